#pragma once

// Whole matrices of dissimilarities or similarities.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "spare/core/parallel.hpp"
#include "spare/core/prepared.hpp"
#include "spare/core/tiling.hpp"

namespace spare {

/// A row-major matrix of results.
template <class T>
struct Table {
  std::size_t rows = 0, columns = 0;
  std::vector<T> values;

  Table() = default;
  Table(std::size_t rowCount, std::size_t columnCount, T value = T{})
      : rows(rowCount), columns(columnCount), values(rowCount * columnCount, value) {}

  T& operator()(std::size_t row, std::size_t column) { return values[row * columns + column]; }
  const T& operator()(std::size_t row, std::size_t column) const {
    return values[row * columns + column];
  }
  Span<const T> Row(std::size_t row) const { return {values.data() + row * columns, columns}; }
};

/// Writes the row-major matrix between chosen samples of two sets, on the scope's threads.
/// @throws SpareLogicError if the measure gives NaN.
inline void FillMatrix(const Comparison& comparison, Indices rows, Indices columns, double* out) {
  const bool triangle = comparison.Symmetric() &&
                        std::equal(rows.begin(), rows.end(), columns.begin(), columns.end());
  const std::size_t stride = columns.size();
  const auto need = triangle ? detail::Need::kTriangle : detail::Need::kEveryPair;
  detail::Tiling(comparison, rows, columns, need).Run([&](const detail::Tile& tile) {
    detail::TileValues values(tile);
    const Block block{tile.rows, tile.columns, values.data()};
    comparison.Fill(block);
    const std::size_t height = tile.rows.size();
    const std::size_t width = tile.columns.size();
    for (std::size_t r = 0; r < height; ++r) {
      double* line = out + tile.rowsAt[r] * stride;
      const double* row = block.Row(r);
      for (std::size_t c = tile.FirstColumn(r); c < width; ++c) {
        if (std::isnan(row[c])) detail::FailOnNaN(tile.rows[r], tile.columns[c]);
        line[tile.columnsAt[c]] = row[c];
      }
    }
    if (!triangle) return;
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
