#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <tuple>
#include <type_traits>
#include <vector>

#include "spare/engine/batch/range.hpp"
#include "spare/engine/strings/edit_set.hpp"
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
  /// "On" divides by the greater length.
  SPARE_ACCESSOR(Normalization, costs_.normalization)
  SPARE_ACCESSOR(InsertionCost, costs_.insertion)
  SPARE_ACCESSOR(DeletionCost, costs_.deletion)
  SPARE_ACCESSOR(SubstitutionCost, costs_.substitution)

  /// Prices the substitution of one character or integer by another, in that direction only.
  template <class Symbol, class = std::enable_if_t<detail::kIsIntegerSymbol<Symbol>>>
  void SubstitutionSetup(Symbol from, Symbol to, double cost) {
    const double checked = detail::NonNegative("Levenshtein: a substitution cost", cost);
    if (from == to && checked != 0) detail::Fail("Levenshtein: keeping a symbol must cost 0");
    costs_.pairs[{detail::SymbolKey(from), detail::SymbolKey(to)}] = checked;
  }

  template <class A, class B, class X = detail::ElementOf<A>, class Y = detail::ElementOf<B>>
  RealType Diss(const A& first, const B& second) const {
    const auto a = detail::AsRange(first);
    const auto b = detail::AsRange(second);
    if constexpr (std::is_same_v<X, Y> && IsDiscreteLabel<X>::value) {
      if constexpr (detail::kIsIntegerSymbol<X>) {
        if (costs_.Uniform() && b.size() <= 64)
          return Scaled(ShortDistance(a, b) * costs_.insertion, a.size(), b.size());
      }
      if (costs_.BitParallel() && a.size() * b.size() > kWorthPreparing)
        return Comparison(PrepareDiss(SampleList<A>::Borrow(first)),
                          PrepareDiss(SampleList<B>::Borrow(second)))
            .At(0, 0);
    }
    return Scaled(ByRows(a, b, nullptr), a.size(), b.size());
  }

  /// A cheapest edit script, in reading order. Takes two bits per pair of elements.
  template <class A, class B>
  EditScript Align(const A& first, const B& second) const {
    const auto a = ListOf(first);
    const auto b = ListOf(second);
    detail::StepTable steps(a.size() + 1, b.size() + 1);
    EditScript script;
    script.cost =
        Scaled(ByRows(detail::AsRange(first), detail::AsRange(second), &steps), a.size(), b.size());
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

  template <class T, class Symbol = detail::ElementOf<T>,
            class = std::enable_if_t<IsDiscreteLabel<Symbol>::value>>
  Prepared PrepareDiss(const SampleList<T>& samples) const {
    return std::make_shared<detail::EditSet<Symbol>>(samples, costs_);
  }

 private:
  static constexpr std::size_t kWorthPreparing = 500;

  double Scaled(double distance, std::size_t m, std::size_t n) const {
    return detail::IsOn(costs_.normalization) ? detail::EditCosts::Normalised(distance, m, n)
                                              : distance;
  }

  /// Unit costs and a pattern of one word, without allocating.
  template <class A, class B>
  static double ShortDistance(const A& text, const B& pattern) {
    using Word = detail::Pack<std::uint64_t, 1>;
    constexpr std::uint64_t kDirect = 256;
    const auto key = [](auto symbol) { return static_cast<std::uint64_t>(symbol); };
    std::array<std::uint64_t, kDirect> masks;  // only the entries that are read get cleared
    for (const auto symbol : text) masks[key(symbol) % kDirect] = 0;
    for (const auto symbol : pattern) masks[key(symbol) % kDirect] = 0;
    std::array<std::uint64_t, 64> keys;
    std::uint64_t used = 0;
    std::uint64_t wide = 0;
    std::size_t length = 0;
    for (const auto symbol : pattern) {
      masks[key(symbol) % kDirect] |= std::uint64_t{1} << length;
      used |= std::uint64_t{1} << length;
      wide |= keys[length++] = key(symbol);
    }
    auto column = detail::EditColumn<Word>::Start();
    for (const auto symbol : text) {
      std::uint64_t matches = masks[key(symbol) % kDirect];
      if ((wide | key(symbol)) >= kDirect)
        for (std::uint64_t bits = matches; bits != 0; bits &= bits - 1)
          if (keys[detail::LowestBit(bits)] != key(symbol)) matches ^= bits & (0 - bits);
      Word plus{1}, minus{0};
      column.Advance({matches}, plus, minus);
    }
    return static_cast<double>(text.size() + CountBits(column.up & used).raw -
                               CountBits(column.down & used).raw);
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
    return row.back();
  }

  detail::EditCosts costs_;
};

}  // namespace spare
