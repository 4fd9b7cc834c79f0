#pragma once

// Searches that never hold the whole matrix.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <mutex>
#include <optional>
#include <tuple>
#include <vector>

#include "spare/core/matrix.hpp"
#include "spare/core/prepared.hpp"
#include "spare/engine/batch/smallest.hpp"
#include "spare/engine/batch/tiling.hpp"
#include "spare/engine/simd/interleave.hpp"
#include "spare/engine/simd/pack.hpp"

namespace spare {

namespace detail {

/// A value that at least `keep` of a row's do not exceed, if it is quick to find one.
template <std::size_t W>
SPARE_INLINE double KeptBelow(const double* row, std::size_t width, std::size_t keep) {
  if (keep == 0 || keep > W || width < W) return kInfinity;
  auto least = Reals<W>::Load(row);
  for (std::size_t c = W; c + W <= width; c += W) least = Min(Reals<W>::Load(row + c), least);
  return KthLane(least, keep);
}

/// At least the cells that a filled block needs; `block.written` is used up.
/// @throws SpareLogicError if the measure gave NaN.
inline std::vector<Cell> NeededCells(const Block& block) {
  std::optional<std::vector<Cell>>& cells = *block.written;
  if (!cells) {
    cells.emplace().reserve(block.rows.size() * (block.keep + 1));
    Dispatch([&](auto lanes) SPARE_KERNEL {
      constexpr std::size_t W = lanes.value;
      const std::size_t width = block.columns.size();
      for (std::size_t r = 0; r < block.rows.size(); ++r) {
        const double* row = block.Row(r);
        const double limit =
            block.Cutoff(r) < kInfinity ? block.Cutoff(r) : KeptBelow<W>(row, width, block.keep);
        std::size_t c = 0;
        for (; c + W <= width; c += W)
          for (auto bits = NotAbove(Reals<W>::Load(row + c), Reals<W>::All(limit)); bits != 0;
               bits &= bits - 1)
            cells->push_back({r, c + LowestBit(bits)});
        for (; c < width; ++c)
          if (!(row[c] > limit)) cells->push_back({r, c});
      }
    });
  }
  for (const auto [r, c] : *cells)
    if (std::isnan(block.Row(r)[c])) FailOnNaN(block.rows[r], block.columns[c]);
  return std::move(*cells);
}

/// The k best neighbours so far of every row, as heaps with the worst on top.
class NeighbourHeaps {
 public:
  NeighbourHeaps(std::size_t rows, std::size_t columns, std::size_t k)
      : table_(rows, k), columns_(columns) {}

  void Search(const Comparison& comparison, const Tile& tile) {
    const bool whole = tile.columns.size() == columns_;
    const std::vector<double> cutoffs = whole ? std::vector<double>() : Cutoffs(tile);
    const TileValues values(tile);
    std::optional<std::vector<Cell>> written;
    const Block block{tile.rows,      tile.columns, values.data(), whole ? nullptr : cutoffs.data(),
                      table_.columns, &written};
    comparison.Fill(block);
    Offer(tile, block, NeededCells(block));
  }

  Table<Neighbour> Sorted() && {
    const std::size_t k = table_.columns;
    for (std::size_t row = 0; row < table_.rows && k > 1; ++row) {
      Neighbour* heap = &table_(row, 0);
      k == 2 ? std::swap(heap[0], heap[1]) : std::sort_heap(heap, heap + k);
    }
    return std::move(table_);
  }

 private:
  /// The distances that a new neighbour of each of the tile's rows must not exceed.
  std::vector<double> Cutoffs(const Tile& tile) {
    std::vector<double> cutoffs;
    cutoffs.reserve(tile.rows.size());
    const std::lock_guard lock(MutexOf(tile));
    for (const std::size_t row : tile.rowsAt) cutoffs.push_back(table_(row, 0).distance);
    return cutoffs;
  }

  void Offer(const Tile& tile, const Block& block, const std::vector<Cell>& cells) {
    const std::size_t k = table_.columns;
    const std::lock_guard lock(MutexOf(tile));
    for (const auto [r, c] : cells) {
      Neighbour* heap = &table_(tile.rowsAt[r], 0);
      const Neighbour candidate{block.Row(r)[c], tile.columnsAt[c]};
      if (!(candidate < *heap)) continue;
      // The candidate replaces the worst, and sinks to its place.
      std::size_t at = 0;
      for (std::size_t child = 1; child < k; at = child, child = 2 * child + 1) {
        if (child + 1 < k && heap[child] < heap[child + 1]) ++child;
        if (!(candidate < heap[child])) break;
        heap[at] = heap[child];
      }
      heap[at] = candidate;
    }
  }

  // Two tiles have the same rows or none in common, so the first row stands for all.
  std::mutex& MutexOf(const Tile& tile) { return mutexes_[tile.rowsAt[0] % mutexes_.size()]; }

  Table<Neighbour> table_;
  std::size_t columns_;
  std::array<std::mutex, 61> mutexes_;
};

}  // namespace detail

/// For each chosen row, its `k` nearest chosen columns (all, if there are fewer), nearest first.
/// A neighbour's index is its position in `columns`.
inline Table<Neighbour> NearestOf(const Comparison& comparison, Indices rows, Indices columns,
                                  std::size_t k) {
  k = std::min(k, columns.size());
  if (k == 0) return {rows.size(), 0};
  if (auto whole = comparison.Rows().WholeNearest(comparison.Columns(), rows, columns, k))
    return std::move(*whole);
  detail::NeighbourHeaps heaps(rows.size(), columns.size(), k);
  detail::Tiling(comparison, rows, columns, detail::Need::kNearest)
      .Run([&](const detail::Tile& tile) { heaps.Search(comparison, tile); });
  return std::move(heaps).Sorted();
}

inline Table<Neighbour> NearestOf(const Comparison& comparison, std::size_t k) {
  const auto rows = detail::AllIndices(comparison.Rows().Size());
  const auto columns = detail::AllIndices(comparison.Columns().Size());
  return NearestOf(comparison, rows, columns, k);
}

/// A pair of samples, and their dissimilarity.
struct ClosePair {
  std::size_t row, column;
  double distance;
};

namespace detail {

/// Calls `take(pairs)`, one call at a time, until it has had each pair that is at most `radius`
/// apart. In a symmetric comparison a pair comes in one order only.
inline void ForEachWithin(const Comparison& comparison, double radius,
                          const std::function<void(const std::vector<ClosePair>&)>& take) {
  if (!(radius >= 0)) Fail("The radius must be a number of at least 0, not ", radius);
  const auto rows = AllIndices(comparison.Rows().Size());
  const auto columns = AllIndices(comparison.Columns().Size());
  std::mutex mutex;
  const Need need = comparison.Symmetric() ? Need::kTriangle : Need::kEveryPair;
  Tiling(comparison, rows, columns, need).Run([&](const Tile& tile) {
    const TileValues values(tile);
    const std::vector<double> cutoffs(tile.rows.size(), radius);
    std::optional<std::vector<Cell>> written;
    const Block block{tile.rows, tile.columns, values.data(), cutoffs.data(), 0, &written};
    comparison.Fill(block);
    std::vector<ClosePair> found;
    for (const auto [r, c] : NeededCells(block))
      if (c >= tile.FirstColumn(r) && block.Row(r)[c] <= radius)
        found.push_back({tile.rows[r], tile.columns[c], block.Row(r)[c]});
    const std::lock_guard lock(mutex);
    take(found);
  });
}

}  // namespace detail

/// The pairs that are at most `radius` apart, ordered by row and then by column.
/// @throws SpareRuntimeError if there are more than `most`.
inline std::vector<ClosePair> WithinOf(const Comparison& comparison, double radius,
                                       std::size_t most = std::numeric_limits<std::size_t>::max()) {
  std::vector<ClosePair> pairs;
  detail::ForEachWithin(comparison, radius, [&](const std::vector<ClosePair>& found) {
    for (const ClosePair& pair : found) {
      pairs.push_back(pair);
      if (comparison.Symmetric() && pair.row != pair.column)
        pairs.push_back({pair.column, pair.row, pair.distance});
    }
    if (pairs.size() > most)
      throw SpareRuntimeError(detail::Message("More than ", most, " pairs are within ", radius,
                                              ", which is more than fits in memory"));
  });
  std::sort(pairs.begin(), pairs.end(), [](const ClosePair& a, const ClosePair& b) {
    return std::tie(a.row, a.column) < std::tie(b.row, b.column);
  });
  return pairs;
}

/// Groups the samples of one set that are linked by steps of at most `radius`, in either
/// direction. Groups are numbered in order of their first sample. Memory is linear.
inline std::vector<std::size_t> ComponentsOf(const Prepared& set, double radius) {
  std::vector<std::size_t> parents = detail::AllIndices(set->Size());
  const auto root = [&](std::size_t i) {
    for (; parents[i] != i; i = parents[i]) parents[i] = parents[parents[i]];
    return i;
  };
  detail::ForEachWithin({set, set}, radius, [&](const std::vector<ClosePair>& found) {
    for (const ClosePair& pair : found) {
      const std::size_t a = root(pair.row);
      const std::size_t b = root(pair.column);
      parents[std::max(a, b)] = std::min(a, b);
    }
  });
  std::vector<std::size_t> groups(parents.size());
  std::size_t count = 0;
  for (std::size_t i = 0; i < groups.size(); ++i)
    groups[i] = root(i) == i ? count++ : groups[root(i)];
  return groups;
}

/// The pairs of a sample of `x` and one of `y` that are at most `radius` apart.
template <class Measure, class X, class Y>
std::vector<ClosePair> Within(const Measure& measure, const X& x, const Y& y, double radius,
                              std::size_t threads = 0) {
  const ThreadScope scope(threads);
  const Prepared rows = PrepareDiss(measure, ListOf(x));
  const bool same = static_cast<const void*>(&x) == static_cast<const void*>(&y);
  return WithinOf({rows, same ? rows : PrepareDiss(measure, ListOf(y))}, radius);
}

/// For each query, its `k` nearest samples. 0 threads means every usable core.
template <class Measure, class Queries, class Samples>
Table<Neighbour> Nearest(const Measure& measure, const Queries& queries, const Samples& samples,
                         std::size_t k = 1, std::size_t threads = 0) {
  const ThreadScope scope(threads);
  return NearestOf({PrepareDiss(measure, ListOf(queries)), PrepareDiss(measure, ListOf(samples))},
                   k);
}

}  // namespace spare
