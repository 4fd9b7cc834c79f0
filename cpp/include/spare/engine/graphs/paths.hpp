#pragma once

// Shortest paths from one vertex at a time.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "spare/core/monitor.hpp"
#include "spare/engine/graphs/adjacency.hpp"

namespace spare::detail {

/// Breadth-first search, or Dijkstra's where there are weights. A search costs only as much as
/// the part of the graph that it reaches.
class PathSearch {
 public:
  /// `weights`, one per edge and not negative, must outlive this object.
  PathSearch(std::size_t order, bool directed, Span<const Edge> edges,
             Span<const double> weights = {})
      : graph_(lists_.Assign(order, directed, edges)),
        weights_(weights),
        lengths_(order, kInfinity),
        reached_(order) {}
  PathSearch(const PathSearch&) = delete;
  PathSearch& operator=(const PathSearch&) = delete;
  ~PathSearch() = default;

  const AdjacencyView& Lists() const { return graph_; }

  /// Returns the vertices that are at most `limit` away, the nearest and so `source` first.
  Span<const std::uint32_t> From(std::uint32_t source, double limit = kInfinity) {
    for (std::size_t i = 0; i < count_; ++i) lengths_[reached_[i]] = kInfinity;
    lengths_[source] = 0;
    weights_.empty() ? BreadthFirst(source, limit) : Dijkstra(source, limit);
    pacer_.Worked(8 * count_);
    return {reached_.data(), count_};
  }

  /// From the last source; infinite for a vertex that was not reached.
  double Length(std::size_t vertex) const { return lengths_[vertex]; }

 private:
  void BreadthFirst(std::uint32_t source, double limit) {
    std::size_t count = 1;
    reached_[0] = source;
    for (std::size_t next = 0; next < count; ++next) {
      const double length = lengths_[reached_[next]] + 1;
      if (length > limit) break;
      for (const std::uint32_t neighbour : graph_.Neighbours(reached_[next])) {
        if (lengths_[neighbour] != kInfinity) continue;
        lengths_[neighbour] = length;
        reached_[count++] = neighbour;
      }
    }
    count_ = count;
  }

  void Dijkstra(std::uint32_t source, double limit) {
    count_ = 0;
    heap_.assign(1, {0, source});
    while (!heap_.empty()) {
      std::pop_heap(heap_.begin(), heap_.end(), std::greater<>());
      const auto [length, vertex] = heap_.back();
      heap_.pop_back();
      if (length > lengths_[vertex]) continue;
      reached_[count_++] = vertex;
      for (std::uint32_t arc = graph_.First(vertex, kOut); arc < graph_.End(vertex, kOut); ++arc) {
        const double through = length + weights_[graph_.edges[arc]];
        const std::uint32_t neighbour = graph_.neighbours[arc];
        if (through >= lengths_[neighbour] || through > limit) continue;
        lengths_[neighbour] = through;
        heap_.emplace_back(through, neighbour);
        std::push_heap(heap_.begin(), heap_.end(), std::greater<>());
      }
    }
  }

  AdjacencyLists lists_;
  AdjacencyView graph_;
  Span<const double> weights_;
  std::vector<double> lengths_;
  std::vector<std::uint32_t> reached_;
  std::size_t count_ = 0;
  std::vector<std::pair<double, std::uint32_t>> heap_;
  Pacer pacer_;
};

/// A path's length as kernels compare it: the nearest multiple of `resolution`. If that is 0, only
/// the last bits of a fraction go, so that 0.1 + 0.2 equals 0.3.
inline double RoundedLength(double length, double resolution) {
  constexpr int kKeptBits = 36;
  if (resolution == 0 && length == std::floor(length)) return length;
  if (resolution > 0) return std::round(RoundedLength(length / resolution, 0)) * resolution;
  const int scale = std::max(kKeptBits - std::ilogb(length), 0);
  return std::ldexp(std::round(std::ldexp(length, scale)), -scale);
}

}  // namespace spare::detail
