#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "spare/core/types.hpp"
#include "spare/engine/text_serialisation.hpp"

namespace spare::detail {

inline constexpr std::size_t kMostFuzzyItems = std::size_t{1} << 24U;

inline std::size_t CheckedCount(const char* who, const char* what, double count) {
  return WholeNumber(who, what, count, 1, kMostFuzzyItems);
}

inline std::size_t CheckedIndex(const char* who, const char* what, std::size_t i,
                                std::size_t count) {
  if (i >= count) Fail(who, ": there is no ", what, " ", i, " among ", count);
  return i;
}

/// Takes whole numbers from the sequence that describes a structure.
class SetupReader {
 public:
  SetupReader(const char* who, std::vector<double> values)
      : who_(who), values_(std::move(values)) {}

  std::size_t Count(const char* what) { return CheckedCount(who_, what, Next(what)); }
  std::size_t Index(const char* what, std::size_t count) {
    return WholeNumber(who_, what, Next(what), 0, count - 1);
  }
  void RequireEnd() const {
    if (read_ < values_.size()) Fail(who_, ": ", values_.size() - read_, " values are left over");
  }

 private:
  double Next(const char* what) {
    if (read_ == values_.size()) Fail(who_, ": the sequence ends before ", what);
    return values_[read_++];
  }

  const char* who_;
  std::vector<double> values_;
  std::size_t read_ = 0;
};

/// For each variable its terms, each an index into a pool of functions.
class Layout {
 public:
  Layout() = default;

  /// Reads `poolSize, variableCount`, then per variable `termCount, index, index, ...`.
  explicit Layout(SetupReader reader) : poolSize_(reader.Count("the pool size")) {
    for (std::size_t left = reader.Count("the number of variables"); left > 0; --left) {
      for (std::size_t terms = reader.Count("a number of terms"); terms > 0; --terms)
        terms_.push_back(reader.Index("an index into the pool", poolSize_));
      starts_.push_back(terms_.size());
    }
    reader.RequireEnd();
  }

  std::size_t PoolSize() const { return poolSize_; }
  std::size_t Variables() const { return starts_.size() - 1; }
  std::size_t Terms() const { return terms_.size(); }

  /// Where a variable's terms start among all terms.
  std::size_t FirstTerm(std::size_t variable) const { return starts_[variable]; }
  Indices TermsOf(std::size_t variable) const {
    return {terms_.data() + starts_[variable], starts_[variable + 1] - starts_[variable]};
  }

  std::vector<double> Sequence() const {
    std::vector<std::size_t> sequence{poolSize_, Variables()};
    for (std::size_t v = 0; v < Variables(); ++v) {
      sequence.push_back(TermsOf(v).size());
      sequence.insert(sequence.end(), TermsOf(v).begin(), TermsOf(v).end());
    }
    return {sequence.begin(), sequence.end()};
  }

 private:
  std::size_t poolSize_ = 0;
  std::vector<std::size_t> starts_{0}, terms_;
};

/// A layout with its pool of evaluators.
template <class Evaluator>
struct TermPool {
  Layout layout;
  std::vector<Evaluator> functions;

  TermPool() = default;
  TermPool(const char* who, std::vector<double> sequence)
      : layout({who, std::move(sequence)}), functions(layout.PoolSize()) {}

  void Save(std::ostream& out) const {
    WriteReals(out, layout.Sequence());
    for (const Evaluator& function : functions) function.Save(out);
  }
  static TermPool Load(const char* who, std::istream& in) {
    TermPool pool(who, ReadReals(in));
    for (Evaluator& function : pool.functions) function.Load(in);
    return pool;
  }
};

}  // namespace spare::detail
