#pragma once

// The cells of an m by n table that a path may visit. Every window holds a path, and is the same
// when the two sequences change places.

#include <algorithm>
#include <cstddef>
#include <optional>

#include "spare/core/types.hpp"

namespace spare::detail {

/// A cell must satisfy all three limits.
struct Window {
  std::optional<std::size_t> steps = std::nullopt;  ///< The half-width of the Sakoe-Chiba band.
  double share = 1;                                 ///< The same, over the shorter length.
  double slope = kInfinity;                         ///< The steepest side of Itakura's window.

  bool HasBand() const { return steps || share < 1; }
  bool Restricts() const { return HasBand() || slope < kInfinity; }

  std::size_t HalfWidth(std::size_t m, std::size_t n) const {
    const std::size_t half = steps.value_or(m + n);
    if (share >= 1) return half;
    return std::min(half, static_cast<std::size_t>(share * static_cast<double>(std::min(m, n))));
  }

  /// The greatest half-width for sequences up to these lengths, if there is a band.
  std::optional<std::size_t> Widest(std::size_t m, std::size_t n) const {
    return HasBand() ? std::optional(HalfWidth(m, n)) : std::nullopt;
  }

  /// About how many cells are computed for two sequences of this length.
  std::size_t Cells(std::size_t length) const {
    return length * std::min(length, 2 * HalfWidth(length, length) + 9);
  }
};

/// The allowed values of column - row: the half-width, plus on one side the gap in length.
struct Band {
  std::ptrdiff_t low, high;

  Band(const Window& window, std::size_t m, std::size_t n) {
    const auto half = static_cast<std::ptrdiff_t>(window.HalfWidth(m, n));
    const auto gap = static_cast<std::ptrdiff_t>(n) - static_cast<std::ptrdiff_t>(m);
    low = std::min<std::ptrdiff_t>(gap, 0) - half;
    high = std::max<std::ptrdiff_t>(gap, 0) + half;
  }

  /// Whether no cell of the m by n table is left out.
  bool Covers(std::size_t m, std::size_t n) const {
    return 1 - low >= static_cast<std::ptrdiff_t>(m) && high + 1 >= static_cast<std::ptrdiff_t>(n);
  }
};

/// Clamps a column to 0...length.
inline std::size_t ColumnIn(std::ptrdiff_t column, std::size_t length) {
  return std::min(static_cast<std::size_t>(std::max<std::ptrdiff_t>(column, 0)), length);
}

/// Whether a cell lies in Itakura's parallelogram, whose sides leave the first and the last cell at
/// `slope` and 1 / `slope` times the diagonal's slope. The cells that the diagonal crosses count
/// too: between unequal lengths the parallelogram alone may hold no path.
inline bool InParallelogram(double slope, std::size_t i, std::size_t j, std::size_t m,
                            std::size_t n) {
  const auto withinSlope = [&](std::size_t row, std::size_t column) {
    const auto down = static_cast<double>(row * (n - 1));
    const auto across = static_cast<double>(column * (m - 1));
    return down <= slope * across && across <= slope * down;
  };
  return (j * m < (i + 1) * n && i * n < (j + 1) * m) ||
         (withinSlope(i, j) && withinSlope(m - 1 - i, n - 1 - j));
}

/// Calls `visit(row, first, last)` with each row's allowed columns, from `first` up to `last`.
/// Neither falls from one row to the next.
template <class Visit>
void ForEachRow(const Window& window, std::size_t m, std::size_t n, const Visit& visit) {
  const Band band(window, m, n);
  const bool sloped = window.slope < kInfinity;
  std::size_t first = 0, last = sloped ? 0 : n;
  for (std::size_t i = 0; i < m; ++i) {
    if (sloped) {
      while (!InParallelogram(window.slope, i, first, m, n)) ++first;
      last = std::max(last, first + 1);
      while (last < n && InParallelogram(window.slope, i, last, m, n)) ++last;
    }
    const auto row = static_cast<std::ptrdiff_t>(i);
    visit(i, std::max(first, ColumnIn(row + band.low, n)), ColumnIn(row + band.high + 1, last));
  }
}

}  // namespace spare::detail
