#pragma once

// Whole matrices of dissimilarities or similarities.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "spare/core/parallel.hpp"
#include "spare/core/prepared.hpp"
#include "spare/engine/batch/tiling.hpp"
#include "spare/engine/simd/pack.hpp"

namespace spare {

namespace detail {

inline bool AnyNaN(Span<const double> values) {
  return Dispatch([=](auto lanes) SPARE_KERNEL {
    using Lanes = Reals<lanes.value>;
    Lanes sum{}, other{};  // of magnitudes, so that infinities cannot cancel
    std::size_t i = 0;
    for (; i + 2 * lanes <= values.size(); i += 2 * lanes) {
      sum = sum + Abs(Lanes::Load(&values[i]));
      other = other + Abs(Lanes::Load(&values[i + lanes]));
    }
    double total = Sum(sum + other);
    for (; i < values.size(); ++i) total += std::abs(values[i]);
    return std::isnan(total);
  });
}

/// @throws SpareLogicError if a filled block holds NaN.
inline void RequireNumbers(const Block& block) {
  if (!AnyNaN({block.values, block.Size()})) return;
  for (std::size_t r = 0; r < block.rows.size(); ++r)
    for (std::size_t c = 0; c < block.columns.size(); ++c)
      if (std::isnan(block.Row(r)[c])) FailOnNaN(block.rows[r], block.columns[c]);
}

inline bool IsRun(Indices places) {
  const auto breaks = [](std::size_t a, std::size_t b) { return a + 1 != b; };
  return std::adjacent_find(places.begin(), places.end(), breaks) == places.end();
}

/// Copies a filled tile to its place in a matrix, in the order of the addresses there: scattered
/// writes to memory that is not cached would take longer than a cheap measure does.
inline void WriteRows(const Tile& tile, const Block& block, double* out, std::size_t stride) {
  const Indices at = tile.columnsAt;
  const auto [lowest, highest] = std::minmax_element(at.begin(), at.end());
  const bool dense = *highest - *lowest + 1 == at.size() && !tile.onDiagonal;
  const bool inOrder = dense && IsRun(at);
  if (inOrder && at.size() == stride && IsRun(tile.rowsAt))
    return void(std::copy_n(block.values, block.Size(), out + tile.rowsAt[0] * stride));
  std::vector<std::uint32_t> sources(dense && !inOrder ? at.size() : 0);
  for (std::size_t c = 0; c < sources.size(); ++c)
    sources[at[c] - *lowest] = static_cast<std::uint32_t>(c);
  for (std::size_t r = 0; r < tile.rows.size(); ++r) {
    double* line = out + tile.rowsAt[r] * stride;
    const double* row = block.Row(r);
    if (inOrder) {
      std::copy_n(row, at.size(), line + *lowest);
    } else if (dense) {
      line += *lowest;
      SPARE_UNROLL
      for (const std::uint32_t source : sources) *line++ = row[source];
    } else {
      for (std::size_t c = tile.FirstColumn(r); c < at.size(); ++c) line[at[c]] = row[c];
    }
  }
}

}  // namespace detail

/// Writes the row-major matrix between chosen samples of two sets, on the scope's threads.
/// @throws SpareLogicError if the measure gives NaN.
inline void FillMatrix(const Comparison& comparison, Indices rows, Indices columns, double* out) {
  if (comparison.Rows().WholeMatrix(comparison.Columns(), rows, columns, out)) return;
  const bool triangle = comparison.Symmetric() &&
                        std::equal(rows.begin(), rows.end(), columns.begin(), columns.end());
  const std::size_t stride = columns.size();
  const auto need = triangle ? detail::Need::kTriangle : detail::Need::kEveryPair;
  detail::Tiling(comparison, rows, columns, need).Run([&](const detail::Tile& tile) {
    const detail::TileValues values(tile);
    const Block block{tile.rows, tile.columns, values.data()};
    comparison.Fill(block);
    detail::RequireNumbers(block);
    detail::WriteRows(tile, block, out, stride);
    if (!triangle) return;
    const std::size_t height = tile.rows.size();
    const std::size_t width = tile.columns.size();
    for (std::size_t c = 0; c < width; ++c) {
      double* line = out + tile.columnsAt[c] * stride;
      const std::size_t above = tile.onDiagonal ? std::min(c, height) : height;
      for (std::size_t r = 0; r < above; ++r) line[tile.rowsAt[r]] = block.values[r * width + c];
    }
  });
}

inline void FillMatrix(const Comparison& comparison, double* out) {
  const auto rows = detail::AllIndices(comparison.Rows().Size());
  const auto columns = detail::AllIndices(comparison.Columns().Size());
  FillMatrix(comparison, rows, columns, out);
}

inline Table<double> MatrixOf(const Comparison& comparison) {
  Table<double> table(comparison.Rows().Size(), comparison.Columns().Size());
  FillMatrix(comparison, table.values.data());
  return table;
}

/// Dissimilarities from each sample of `x` to each of `y`. 0 threads means every usable core.
template <class Measure, class X, class Y, class = detail::ElementOf<Y>>
Table<double> Pairwise(const Measure& measure, const X& x, const Y& y, std::size_t threads = 0) {
  const ThreadScope scope(threads);
  return MatrixOf({PrepareDiss(measure, ListOf(x)), PrepareDiss(measure, ListOf(y))});
}

/// Dissimilarities within one set; exactly symmetric if the measure is.
template <class Measure, class X>
Table<double> Pairwise(const Measure& measure, const X& x, std::size_t threads = 0) {
  const ThreadScope scope(threads);
  const Prepared set = PrepareDiss(measure, ListOf(x));
  return MatrixOf({set, set});
}

/// `Pairwise` for similarities.
template <class Kernel, class X, class Y, class = detail::ElementOf<Y>>
Table<double> Gram(const Kernel& kernel, const X& x, const Y& y, std::size_t threads = 0) {
  const ThreadScope scope(threads);
  return MatrixOf({PrepareSim(kernel, ListOf(x)), PrepareSim(kernel, ListOf(y))});
}

template <class Kernel, class X>
Table<double> Gram(const Kernel& kernel, const X& x, std::size_t threads = 0) {
  const ThreadScope scope(threads);
  const Prepared set = PrepareSim(kernel, ListOf(x));
  return MatrixOf({set, set});
}

}  // namespace spare
