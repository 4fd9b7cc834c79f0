#pragma once

// Edit distances under real costs, by the table of the definition with a pair in each lane.

#include <cstddef>
#include <tuple>

#include "spare/core/parameters.hpp"
#include "spare/engine/simd/pack.hpp"
#include "spare/engine/strings/packed_strings.hpp"
#include "spare/engine/strings/symbol_table.hpp"

namespace spare::detail {

/// The parameters of `Levenshtein`.
struct EditCosts {
  RealParameter insertion = NonNegative("Levenshtein: the insertion cost", 1);
  RealParameter deletion = NonNegative("Levenshtein: the deletion cost", 1);
  RealParameter substitution = NonNegative("Levenshtein: the substitution cost", 1);
  SymbolTable pairs;
  StringSwitch normalize = OffOrOn("Levenshtein: the normalization");

  bool Uniform() const {
    return pairs.Empty() && insertion.Value() == deletion && insertion.Value() == substitution;
  }
  /// Whether a substitution never beats a deletion and an insertion.
  bool IndelsOnly() const { return pairs.Empty() && substitution >= insertion + deletion; }
  bool Symmetric() const { return insertion.Value() == deletion && pairs.Symmetric(substitution); }

  EditScale Scale() const {
    return {IsOn(normalize) ? Divisor::kGreaterLength : Divisor::kOne, insertion, deletion};
  }

  template <class A, class B>
  double Substitution(const A& from, const B& to) const {
    return from == to ? 0 : pairs.OfSymbols(from, to, substitution);
  }

  auto Parameters() const { return std::tie(insertion, deletion, substitution, normalize, pairs); }
};

/// Writes the first row of the edit table, which has `length + 1` cells of W lanes.
template <std::size_t W>
SPARE_INLINE void FirstEditRow(double insertion, std::size_t length, double* row) {
  Reals<W> cost{};
  for (std::size_t j = 0; j <= length; ++j, cost = cost + insertion) cost.Store(row + j * W);
}

/// Replaces a row of the edit table by the one `Rows` further on, given each new row's
/// substitution costs. `note(both, first, second)` sees the three ways into each inner cell.
template <std::size_t W, std::size_t Rows, class Note>
SPARE_INLINE void NextEditRows(double insertion, double deletion, const double* const* costs,
                               std::size_t length, double* row, const Note& note) {
  Reals<W> lefts[Rows + 1] = {Reals<W>::Load(row)};
  for (std::size_t r = 1; r <= Rows; ++r) lefts[r] = lefts[r - 1] + deletion;
  lefts[Rows].Store(row);
  for (std::size_t j = 0; j < length; ++j) {
    auto above = Reals<W>::Load(row + (j + 1) * W);
    SPARE_UNROLL
    for (std::size_t r = 0; r < Rows; ++r) {
      const auto both = lefts[r] + Reals<W>::Load(costs[r] + j * W);
      const auto first = above + deletion;
      const auto second = lefts[r + 1] + insertion;
      note(both, first, second);
      lefts[r] = above;
      above = Min(Min(both, second), first);
    }
    lefts[Rows] = above;
    above.Store(row + (j + 1) * W);
  }
}

/// Leaves the table's last row in `row`.
template <std::size_t W>
SPARE_INLINE void LastEditRow(const EditScale& costs, Text text, Profiles<double>& profiles,
                              std::size_t length, double* row, Pacer& pacer) {
  constexpr std::size_t kRows = 4;
  const auto unseen = [](const auto&... /*ways*/) SPARE_KERNEL {};
  FirstEditRow<W>(costs.insertion, length, row);
  for (std::size_t i = 0; i < text.size();) {
    const std::size_t count = text.size() - i >= kRows ? kRows : 1;
    const double* substitutions[kRows];
    for (std::size_t k = 0; k < count; ++k) substitutions[k] = profiles.Of(text[i++]);
    if (count == kRows) {
      NextEditRows<W, kRows>(costs.insertion, costs.deletion, substitutions, length, row, unseen);
    } else {
      NextEditRows<W, 1>(costs.insertion, costs.deletion, substitutions, length, row, unseen);
    }
    profiles.Trim();
    pacer.Worked(count * length);
  }
}

inline void FillWeightedEdits(const EditCosts& costs, const StringBlock& strings) {
  const EditScale scale = costs.Scale();
  const auto least = [&](std::size_t m, std::size_t n) { return scale.Least(m, n); };
  const auto substitution = [&](Code from, Code to) {
    return from == to ? 0 : costs.pairs.OfCodes(strings.alphabet, from, to, costs.substitution);
  };
  const std::size_t width = LaneCount();
  Scratch<double> memory;
  Pacer pacer;
  for (std::size_t first = 0; first < strings.columns.size(); first += width) {
    const ColumnGroup group = strings.Group(first, width);
    Profiles<double> profiles(group, width, strings.alphabet.size, substitution, 0);
    double* row = memory.Reserve((group.longest + 1) * width);
    for (std::size_t r = 0; r < strings.rows.size(); ++r) {
      if (strings.SkipsByLength(r, group, least)) continue;
      const Text text = strings.rows[r];
      Dispatch([&](auto lanes) SPARE_KERNEL {
        LastEditRow<lanes.value>(scale, text, profiles, group.longest, row, pacer);
      });
      for (std::size_t lane = 0; lane < group.texts.size(); ++lane) {
        const std::size_t length = group.texts[lane].size();
        strings.Out(r, group)[lane] =
            scale.Divided(row[length * width + lane], text.size(), length);
      }
    }
  }
}

inline StringMeasure WeightedEditMeasure(const EditCosts& costs) {
  return {[costs](const StringBlock& strings) { FillWeightedEdits(costs, strings); }, 0.25F,
          costs.Symmetric()};
}

}  // namespace spare::detail
