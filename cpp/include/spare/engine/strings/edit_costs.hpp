#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "spare/core/parameters.hpp"
#include "spare/engine/simd/pack.hpp"

namespace spare::detail {

template <class T>
inline constexpr bool kIsIntegerSymbol = std::is_integral_v<T> || std::is_enum_v<T>;

template <class T>
std::int64_t SymbolKey(T symbol) {
  return static_cast<std::int64_t>(symbol);
}

/// The prices of `Levenshtein`'s edits.
struct EditCosts {
  RealParameter insertion = NonNegative("Levenshtein: the insertion cost", 1);
  RealParameter deletion = NonNegative("Levenshtein: the deletion cost", 1);
  RealParameter substitution = NonNegative("Levenshtein: the substitution cost", 1);
  std::map<std::pair<std::int64_t, std::int64_t>, double> pairs;
  StringSwitch normalization = OffOrOn("Levenshtein: the normalization");

  bool Uniform() const {
    return pairs.empty() && insertion.Value() == deletion && insertion.Value() == substitution;
  }

  /// Whether a substitution never beats a deletion and an insertion.
  bool IndelsOnly() const { return pairs.empty() && substitution >= insertion + deletion; }
  bool BitParallel() const { return Uniform() || IndelsOnly(); }

  /// The cost of a cheapest script, given its number of edits, under bit-parallel costs.
  double OfEdits(double edits, std::size_t m, std::size_t n) const {
    if (insertion.Value() == deletion) return edits * insertion;
    const double deletions = (edits + static_cast<double>(m) - static_cast<double>(n)) / 2;
    return deletions * deletion + (edits - deletions) * insertion;
  }

  /// A distance between sequences of lengths m and n, as the normalised form gives it.
  static double Normalised(double distance, std::size_t m, std::size_t n) {
    return distance / static_cast<double>(std::max<std::size_t>({m, n, 1}));
  }

  bool Symmetric() const {
    return insertion.Value() == deletion &&
           std::all_of(pairs.begin(), pairs.end(), [&](const auto& pair) {
             return Substitution(pair.first.second, pair.first.first) == pair.second;
           });
  }

  template <class A, class B>
  double Substitution(const A& from, const B& to) const {
    if (from == to) return 0;
    if (pairs.empty()) return substitution;
    if constexpr (kIsIntegerSymbol<A> && kIsIntegerSymbol<B>) {
      const auto found = pairs.find({SymbolKey(from), SymbolKey(to)});
      return found != pairs.end() ? found->second : substitution.Value();
    } else {
      Fail("Levenshtein: costs per pair of symbols need characters or integers as symbols");
    }
  }

  /// What it costs at least to turn a sequence of length m into one of length n.
  double LengthGap(std::size_t m, std::size_t n) const {
    return m > n ? static_cast<double>(m - n) * deletion : static_cast<double>(n - m) * insertion;
  }

  auto Parameters() const {
    std::vector<std::tuple<std::int64_t, std::int64_t, double>> listed;
    listed.reserve(pairs.size());
    for (const auto& [symbols, cost] : pairs)
      listed.emplace_back(symbols.first, symbols.second, cost);
    return std::make_tuple(insertion, deletion, substitution, IsOn(normalization), listed);
  }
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

}  // namespace spare::detail
