#pragma once

// Searches that never hold the whole matrix.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <mutex>
#include <tuple>
#include <vector>

#include "spare/core/matrix.hpp"
#include "spare/core/pack.hpp"
#include "spare/core/prepared.hpp"
#include "spare/core/tiling.hpp"

namespace spare {

/// Neighbours are ordered by distance, and equally distant ones by index.
struct Neighbour {
  double distance = kInfinity;
  std::size_t index = std::numeric_limits<std::size_t>::max();

  friend bool operator<(const Neighbour& a, const Neighbour& b) {
    return a.distance < b.distance || (a.distance == b.distance && a.index < b.index);
  }
};

namespace detail {

/// The first position from `first` on whose value is not above `limit`, or else `size`.
inline std::size_t NextNotAbove(const double* values, std::size_t first, std::size_t size,
                                double limit) {
  return Dispatch([=](auto lanes) SPARE_KERNEL {
    constexpr std::size_t W = decltype(lanes)::value;
    const auto limits = Reals<W>::All(limit);
    std::size_t i = first;
    while (i + W <= size && NotAbove(Reals<W>::Load(values + i), limits) == 0) i += W;
    while (i < size && values[i] > limit) ++i;
    return i;
  });
}

/// The k best neighbours so far of every row, as heaps with the worst on top.
class NeighbourHeaps {
 public:
  NeighbourHeaps(std::size_t rows, std::size_t k) : table_(rows, k) {}

  /// The distances that a new neighbour of each of the tile's rows must not exceed.
  std::vector<double> Cutoffs(const Tile& tile) {
    std::vector<double> cutoffs;
    cutoffs.reserve(tile.rows.size());
    const std::lock_guard lock(MutexOf(tile));
    for (const std::size_t row : tile.rowsAt) cutoffs.push_back(table_(row, 0).distance);
    return cutoffs;
  }

  void Offer(const Tile& tile, const Block& block) {
    const std::size_t width = tile.columns.size();
    const std::lock_guard lock(MutexOf(tile));
    for (std::size_t r = 0; r < tile.rows.size(); ++r) {
      Neighbour* heap = &table_(tile.rowsAt[r], 0);
      Neighbour* end = heap + table_.columns;
      const double* row = block.Row(r);
      for (std::size_t c = 0; (c = NextNotAbove(row, c, width, heap->distance)) < width; ++c) {
        if (std::isnan(row[c])) FailOnNaN(tile.rows[r], tile.columns[c]);
        const Neighbour candidate{row[c], tile.columnsAt[c]};
        if (!(candidate < *heap)) continue;
        std::pop_heap(heap, end);
        end[-1] = candidate;
        std::push_heap(heap, end);
      }
    }
  }

  Table<Neighbour> Sorted() && {
    for (std::size_t row = 0; row < table_.rows; ++row)
      std::sort_heap(&table_(row, 0), &table_(row, 0) + table_.columns);
    return std::move(table_);
  }

 private:
  // Two tiles have the same rows or none in common, so the first row stands for all.
  std::mutex& MutexOf(const Tile& tile) { return mutexes_[tile.rowsAt[0] % mutexes_.size()]; }

  Table<Neighbour> table_;
  std::array<std::mutex, 61> mutexes_;
};

}  // namespace detail

/// For each chosen row, its `k` nearest chosen columns (all, if there are fewer), nearest first.
/// A neighbour's index is its position in `columns`.
inline Table<Neighbour> NearestOf(const Comparison& comparison, Indices rows, Indices columns,
                                  std::size_t k) {
  k = std::min(k, columns.size());
  if (k == 0) return {rows.size(), 0};
  detail::NeighbourHeaps heaps(rows.size(), k);
  detail::Tiling(comparison, rows, columns, detail::Need::kNearest)
      .Run([&](const detail::Tile& tile) {
        detail::TileValues values(tile);
        const std::vector<double> cutoffs = heaps.Cutoffs(tile);
        const Block block{tile.rows, tile.columns, values.data(), cutoffs.data(), k};
        comparison.Fill(block);
        heaps.Offer(tile, block);
      });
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
    TileValues values(tile);
    const std::vector<double> cutoffs(tile.rows.size(), radius);
    const Block block{tile.rows, tile.columns, values.data(), cutoffs.data()};
    comparison.Fill(block);
    std::vector<ClosePair> found;
    const std::size_t width = tile.columns.size();
    for (std::size_t r = 0; r < tile.rows.size(); ++r) {
      const double* row = block.Row(r);
      for (std::size_t c = tile.FirstColumn(r); (c = NextNotAbove(row, c, width, radius)) < width;
           ++c) {
        if (std::isnan(row[c])) FailOnNaN(tile.rows[r], tile.columns[c]);
        found.push_back({tile.rows[r], tile.columns[c], row[c]});
      }
    }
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
