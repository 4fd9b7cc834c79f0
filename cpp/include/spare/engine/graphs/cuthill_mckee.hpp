#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "spare/engine/graphs/adjacency.hpp"

namespace spare::detail {

/// Renumbers vertices breadth first from a remote one, which gathers the edges near the diagonal
/// of the adjacency matrix (after Cuthill and McKee, 1969). Different graphs then have their edges
/// in much the same cells, and can share vector lanes.
class CuthillMcKeeOrder {
 public:
  /// Sets `places[v]` to the new number of vertex v.
  void Place(std::uint32_t order, Span<const Edge> edges, std::vector<std::uint32_t>& places) {
    places.resize(order);
    if (order <= kTooSmallToGain) return std::iota(places.begin(), places.end(), 0U);
    graph_ = lists_.Assign(order, false, edges);
    std::fill(places.begin(), places.end(), kUnplaced);
    visited_.clear();
    for (std::uint32_t seed = 0; seed < order; ++seed) {
      if (places[seed] != kUnplaced) continue;
      const std::size_t before = visited_.size();
      Search(seed, places);
      const std::uint32_t remote = visited_.back();
      for (std::size_t i = before; i < visited_.size(); ++i) places[visited_[i]] = kUnplaced;
      visited_.resize(before);
      Search(remote, places);
    }
  }

 private:
  static constexpr std::uint32_t kTooSmallToGain = 6;
  static constexpr std::uint32_t kUnplaced = ~std::uint32_t{0};

  void Search(std::uint32_t seed, std::vector<std::uint32_t>& places) {
    const auto visit = [&](std::uint32_t vertex) {
      if (places[vertex] != kUnplaced) return;
      places[vertex] = static_cast<std::uint32_t>(visited_.size());
      visited_.push_back(vertex);
    };
    std::size_t next = visited_.size();
    for (visit(seed); next < visited_.size(); ++next)
      for (const std::uint32_t neighbour : graph_.Neighbours(visited_[next])) visit(neighbour);
  }

  AdjacencyLists lists_;
  AdjacencyView graph_;
  std::vector<std::uint32_t> visited_;
};

}  // namespace spare::detail
