#pragma once

// A graph's vertices grouped by label, so that kernels visit only the pairs whose labels are equal.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "spare/engine/graphs/kernels/keyed_graph.hpp"
#include "spare/engine/simd/dispatch.hpp"

namespace spare::detail {

/// Consecutive points.
struct PointRange {
  std::uint32_t first, count;
};

/// Points with one padded array per coordinate, from which a whole vector can be read anywhere.
class Points {
 public:
  Points() = default;
  Points(std::size_t count, std::size_t dimension) : stride_(count + kMostLanes) {
    Extend(dimension);
  }

  /// Adds coordinates of 0 until there are this many.
  void Extend(std::size_t dimension) {
    dimension_ = std::max(dimension_, dimension);
    values_.resize(dimension_ * stride_);
  }

  std::size_t Dimension() const { return dimension_; }
  std::size_t Stride() const { return stride_; }
  double& At(std::size_t point, std::size_t d) { return values_[d * stride_ + point]; }
  const double* data() const { return values_.data(); }

 private:
  std::size_t stride_ = 0, dimension_ = 0;
  std::vector<double> values_;
};

/// The items of a sorted list that have one key.
struct KeyRun {
  std::uint64_t key;
  PointRange range;
};

/// The runs of `count` keys in rising order.
template <class KeyAt>
std::vector<KeyRun> RunsOf(std::size_t count, const KeyAt& keyAt) {
  std::vector<KeyRun> runs;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (runs.empty() || runs.back().key != keyAt(i)) runs.push_back({keyAt(i), {i, 0}});
    ++runs.back().range.count;
  }
  return runs;
}

/// Calls `visit(range of a, range of b)` for each key that both have.
template <class Visit>
void ForEachCommonKey(const std::vector<KeyRun>& a, const std::vector<KeyRun>& b,
                      const Visit& visit) {
  auto right = b.begin();
  for (const KeyRun& left : a) {
    while (right != b.end() && right->key < left.key) ++right;
    if (right == b.end()) return;
    if (right->key == left.key) visit(left.range, right->range);
  }
}

/// A graph's vertices, sorted by their discrete labels.
struct SortedVertices {
  std::vector<std::uint32_t> places;  ///< Per vertex, its point.
  std::vector<KeyRun> runs;
  std::size_t count = 0;  ///< Of points.
  Points attributes;

  SortedVertices() = default;
  /// With `merge`, the vertices of a label share one point if they have no real attributes.
  explicit SortedVertices(const KeyedGraph& graph, bool merge = false)
      : places(graph.Order()), count(graph.Order()), attributes(count, graph.dimension) {
    std::vector<std::pair<std::uint64_t, std::uint32_t>> sorted(count);
    for (std::uint32_t v = 0; v < count; ++v) sorted[v] = {graph.vertexKeys[v], v};
    std::sort(sorted.begin(), sorted.end());
    runs = RunsOf(count, [&](std::size_t i) { return sorted[i].first; });
    for (std::uint32_t i = 0; i < count; ++i) {
      const std::size_t v = sorted[i].second;
      places[v] = i;
      for (std::size_t d = 0; d < graph.dimension; ++d)
        attributes.At(i, d) = graph.attributes[v * graph.dimension + d];
    }
    if (!merge || graph.dimension > 0) return;
    count = runs.size();
    for (std::uint32_t r = 0; r < count; ++r) {
      const PointRange range = std::exchange(runs[r].range, {r, 1});
      for (std::size_t i = 0; i < range.count; ++i) places[sorted[range.first + i].second] = r;
    }
  }
};

}  // namespace spare::detail
