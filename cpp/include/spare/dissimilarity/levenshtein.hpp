#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <vector>

#include "spare/engine/batch/range.hpp"
#include "spare/engine/strings/bit_parallel.hpp"
#include "spare/engine/strings/weighted_edits.hpp"
#include "spare/engine/traceback.hpp"

namespace spare {

/// One change of an edit script. `from` and `to` are how far the two sequences have been read.
struct SequenceEdit {
  enum Kind : std::uint8_t { kSubstitution, kDeletion, kInsertion };

  Kind kind;
  std::size_t from, to;
  RealType cost;
};

struct EditScript {
  RealType cost = 0;  ///< As `Diss` gives it: the edits' total, normalised if that is on.
  std::vector<SequenceEdit> edits;
};

/// The least cost of the insertions, deletions and substitutions that turn one range into another
/// (Levenshtein, 1966). Elements need `==`. Models Dissimilarity.
class Levenshtein {
 public:
  /// "On" divides by the greater length. `Normalization` is the SPARE paper's name for it.
  SPARE_ACCESSOR(Normalize, costs_.normalize)
  SPARE_ACCESSOR(Normalization, costs_.normalize)
  SPARE_ACCESSOR(InsertionCost, costs_.insertion)
  SPARE_ACCESSOR(DeletionCost, costs_.deletion)
  SPARE_ACCESSOR(SubstitutionCost, costs_.substitution)

  /// Prices the substitution of one character or integer by another, in that direction only.
  template <class Symbol, class = std::enable_if_t<detail::kIsIntegerSymbol<Symbol>>>
  void SubstitutionSetup(Symbol from, Symbol to, double cost) {
    const double checked = detail::NonNegative("Levenshtein: a substitution cost", cost);
    if (from == to && checked != 0) detail::Fail("Levenshtein: keeping a symbol must cost 0");
    costs_.pairs.Set(detail::SymbolKey(from), detail::SymbolKey(to), checked);
  }

  template <class A, class B, class X = detail::ElementOf<A>, class = detail::ElementOf<B>>
  RealType Diss(const A& first, const B& second) const {
    const auto a = detail::AsRange(first);
    const auto b = detail::AsRange(second);
    if constexpr (detail::kCompiles<detail::IfStrings, A, B>) {
      if (detail::kIsIntegerSymbol<X> || a.size() * b.size() > kWorthPacking) {
        if (costs_.Uniform())
          return detail::BitParallelPair<detail::EditColumn>(first, second, costs_.Scale());
        if (costs_.IndelsOnly())
          return detail::BitParallelPair<detail::IndelColumn>(first, second, costs_.Scale());
      }
    }
    return ByRows(a, b, nullptr);
  }

  /// A cheapest edit script, in reading order. Takes two bits per pair of elements.
  template <class A, class B>
  EditScript Align(const A& first, const B& second) const {
    const auto a = ListOf(first);
    const auto b = ListOf(second);
    detail::StepTable steps(a.size() + 1, b.size() + 1);
    EditScript script;
    script.cost = ByRows(detail::AsRange(first), detail::AsRange(second), &steps);
    steps.TraceBack(a.size(), b.size(), [&](detail::Step step, std::size_t i, std::size_t j) {
      if (step == detail::Step::kFirst) {
        script.edits.push_back({SequenceEdit::kDeletion, i - 1, j, costs_.deletion});
      } else if (step == detail::Step::kSecond) {
        script.edits.push_back({SequenceEdit::kInsertion, i, j - 1, costs_.insertion});
      } else if (!(a[i - 1] == b[j - 1])) {
        script.edits.push_back(
            {SequenceEdit::kSubstitution, i - 1, j - 1, costs_.Substitution(a[i - 1], b[j - 1])});
      }
    });
    std::reverse(script.edits.begin(), script.edits.end());
    return script;
  }

  bool Symmetric() const { return costs_.Symmetric(); }
  auto Parameters() const { return std::tie(costs_); }

  template <class T, class = detail::IfStrings<T>>
  Prepared PrepareDiss(const SampleList<T>& samples) const {
    return detail::PrepareStrings(samples, BatchForm());
  }

 private:
  static constexpr std::size_t kWorthPacking =
      500;  // cells, below which hashing symbols costs more

  detail::StringMeasure BatchForm() const {
    if (costs_.Uniform()) return detail::BitParallelMeasure<detail::EditColumn>(costs_.Scale());
    if (costs_.IndelsOnly()) return detail::BitParallelMeasure<detail::IndelColumn>(costs_.Scale());
    return detail::WeightedEditMeasure(costs_);
  }

  /// The definition, row by row in linear memory.
  template <class A, class B>
  double ByRows(const A& a, const B& b, detail::StepTable* steps) const {
    const std::size_t length = b.size();
    std::vector<double> row(length + 1), substitutions(length);
    detail::FirstEditRow<1>(costs_.insertion, length, row.data());
    const auto note = [&](const auto& both, const auto& first, const auto& second) {
      if (steps != nullptr) steps->Add(detail::Cheapest(both.raw, first.raw, second.raw));
    };
    if (steps != nullptr) {
      steps->StartRow(1);
      for (std::size_t j = 0; j < length; ++j) steps->Add(detail::Step::kSecond);
    }
    detail::Pacer pacer;
    for (const auto& symbol : a) {
      std::transform(b.begin(), b.end(), substitutions.begin(),
                     [&](const auto& other) { return costs_.Substitution(symbol, other); });
      if (steps != nullptr) steps->StartRow(0), steps->Add(detail::Step::kFirst);
      const double* costs = substitutions.data();
      detail::NextEditRows<1, 1>(costs_.insertion, costs_.deletion, &costs, length, row.data(),
                                 note);
      pacer.Worked(length);
    }
    return costs_.Scale().Divided(row.back(), a.size(), length);
  }

  detail::EditCosts costs_;
};

}  // namespace spare
