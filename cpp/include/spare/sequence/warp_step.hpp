#pragma once

// The inner loop of dynamic time warping, with an independent table in each vector lane.

#include <algorithm>
#include <cstddef>
#include <optional>

#include "spare/core/pack.hpp"
#include "spare/vector/terms.hpp"

namespace spare::detail {

/// A pass takes this many rows through the columns, which keeps as many cells in flight.
constexpr std::size_t WarpRows(std::size_t lanes) { return lanes == 8 ? 8 : 4; }

/// The allowed values of column - row: the window, widened on one side by the gap in length.
struct Band {
  std::ptrdiff_t low, high;

  Band(std::optional<std::size_t> window, std::size_t m, std::size_t n) {
    const auto half = static_cast<std::ptrdiff_t>(std::min(window.value_or(m + n), m + n));
    const auto gap = static_cast<std::ptrdiff_t>(n) - static_cast<std::ptrdiff_t>(m);
    low = std::min<std::ptrdiff_t>(gap, 0) - half;
    high = std::max<std::ptrdiff_t>(gap, 0) + half;
  }

  /// Whether no cell of the m by n table is left out.
  bool Covers(std::size_t m, std::size_t n) const {
    return 1 - low >= static_cast<std::ptrdiff_t>(m) && high + 1 >= static_cast<std::ptrdiff_t>(n);
  }
};

inline std::size_t ColumnIn(std::ptrdiff_t column, std::size_t length) {
  return std::min(static_cast<std::size_t>(std::max<std::ptrdiff_t>(column, 0)), length);
}

/// Costs between a pass's rows and the columns, both stored a vector per element and channel.
template <Terms Kind, bool Root, bool OneChannel>
struct LaneCosts {
  const double* rows;
  const double* columns;
  std::size_t channels;

  template <std::size_t W, std::size_t R>
  SPARE_INLINE void Load(std::size_t j, Reals<W> (&costs)[R]) const {
    if constexpr (OneChannel) {
      const auto column = Reals<W>::Load(columns + j * W);
      SPARE_UNROLL
      for (std::size_t r = 0; r < R; ++r) costs[r] = Reals<W>::Load(rows + r * W) - column;
    } else {
      SPARE_UNROLL
      for (std::size_t r = 0; r < R; ++r) costs[r] = Reals<W>{};
      for (std::size_t d = 0; d < channels; ++d) {
        const auto column = Reals<W>::Load(columns + (j * channels + d) * W);
        SPARE_UNROLL
        for (std::size_t r = 0; r < R; ++r) {
          const auto row = Reals<W>::Load(rows + (d * R + r) * W);
          costs[r] = Term<Kind, false>::Add(costs[r], row, column, nullptr, d);
        }
      }
    }
  }

  template <std::size_t W>
  SPARE_INLINE static Reals<W> Add(const Reals<W>& best, const Reals<W>& cost) {
    if constexpr (OneChannel && Kind == Terms::kSquares) return MulAdd(cost, cost, best);
    if constexpr (OneChannel) return best + Abs(cost);
    if constexpr (Root) return best + Sqrt(cost);
    return best + cost;
  }
};

/// Costs that another measure wrote: `rows[r][j]`.
struct TableCosts {
  const double* const* rows;

  template <std::size_t R>
  SPARE_INLINE void Load(std::size_t j, Reals<1> (&costs)[R]) const {
    SPARE_UNROLL
    for (std::size_t r = 0; r < R; ++r) costs[r] = {rows[r][j]};
  }
  SPARE_INLINE static Reals<1> Add(const Reals<1>& best, const Reals<1>& cost) {
    return best + cost;
  }
};

/// Takes R rows through the columns from `first` up to `last`.
///
/// `line` holds the row above, and gets the last of the R. `lefts` holds the column before `first`
/// from the row above on, and gets the last column. If `Fenced`, `fence + (j - r)·W` is added to
/// row r's cell in column j: infinity outside a lane's band, and otherwise 0.
template <bool Fenced, std::size_t W, std::size_t R1, class Costs>
SPARE_INLINE void WarpColumns(const Costs& costs, std::size_t first, std::size_t last, double* line,
                              Reals<W> (&lefts)[R1], [[maybe_unused]] const double* fence) {
  constexpr std::size_t R = R1 - 1;
  Reals<W> held[R1];  // a copy that the compiler can keep in registers
  SPARE_UNROLL
  for (std::size_t r = 0; r <= R; ++r) held[r] = lefts[r];
  for (std::size_t j = first; j < last; ++j) {
    Reals<W> here[R];
    costs.Load(j, here);
    auto above = Reals<W>::Load(line + j * W);
    SPARE_UNROLL
    for (std::size_t r = 0; r < R; ++r) {
      const auto before = Min(held[r], held[r + 1]);
      held[r] = above;
      above = Costs::Add(Min(before, above), here[r]);
      if constexpr (Fenced) above = above + Reals<W>::Load(fence + (j - first) * W - r * W);
    }
    held[R] = above;
    above.Store(line + j * W);
  }
  SPARE_UNROLL
  for (std::size_t r = 0; r <= R; ++r) lefts[r] = held[r];
}

}  // namespace spare::detail
