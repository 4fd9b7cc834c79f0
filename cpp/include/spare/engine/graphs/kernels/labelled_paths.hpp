#pragma once

// The shortest paths between all pairs of vertices, grouped by their lengths and end labels.

#include <algorithm>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "spare/engine/graphs/kernels/keyed_graph.hpp"
#include "spare/engine/graphs/kernels/sorted_vertices.hpp"
#include "spare/engine/graphs/paths.hpp"

namespace spare::detail {

/// `count` ordered pairs of vertices, with the labels of `from` and `to`, that are `length` apart.
struct PathGroup {
  std::uint32_t from, to;
  double length, count;
};

/// Breadth-first search from 64 vertices at once, with a bit for each.
class BitParallelSearch {
 public:
  static constexpr std::uint32_t kSources = 64;

  explicit BitParallelSearch(const KeyedGraph& graph) : sorted_(graph), vertices_(graph.Order()) {
    for (std::uint32_t v = 0; v < graph.Order(); ++v) vertices_[sorted_.places[v]] = v;
    arcs_.reserve(2 * graph.edges.size());
    graph.ForEachArc([&](std::size_t from, std::size_t to, std::size_t) {
      arcs_.push_back({sorted_.places[from], sorted_.places[to]});
    });
  }

  /// The vertices, sorted by label.
  const std::vector<std::uint32_t>& Vertices() const { return vertices_; }

  /// Visits the paths that start at `Vertices()` from `first` on, and returns the longest length.
  template <class Visit>
  std::size_t From(std::uint32_t first, const Visit& visit) {
    const auto order = static_cast<std::uint32_t>(vertices_.size());
    const std::uint32_t end = std::min(first + kSources, order);
    memory_.assign(std::size_t{3} * order, 0);
    std::uint64_t* const seen = memory_.data();
    std::uint64_t* const frontier = seen + order;
    std::uint64_t* const next = frontier + order;
    labels_.clear();
    for (const KeyRun& run : sorted_.runs) {
      std::uint64_t bits = 0;
      const std::uint32_t last = std::min(run.range.first + run.range.count, end);
      for (std::uint32_t i = std::max(run.range.first, first); i < last; ++i)
        bits |= seen[i] = frontier[i] = std::uint64_t{1} << (i - first);
      if (bits != 0) labels_.emplace_back(vertices_[run.range.first], bits);
    }
    for (std::size_t length = 1;; ++length) {
      for (const Edge arc : arcs_) next[arc.to] |= frontier[arc.from];
      for (std::uint32_t i = 0; i < order; ++i) {
        frontier[i] = std::exchange(next[i], 0) & ~seen[i];
        seen[i] |= frontier[i];
      }
      Tally(frontier, static_cast<double>(length));
      if (groups_.empty()) return length - 1;
      for (const PathGroup& group : groups_) visit(group);
      pacer_.Worked(arcs_.size() + order * labels_.size());
    }
  }

 private:
  void Tally(const std::uint64_t* frontier, double length) {
    groups_.clear();
    // The vector targets also have the instruction that counts bits.
    Dispatch([&](auto /*lanes*/) SPARE_KERNEL {
      for (const KeyRun& run : sorted_.runs) {
        const Span<const std::uint64_t> reached(frontier + run.range.first, run.range.count);
        std::uint64_t any = 0;
        for (const std::uint64_t sources : reached) any |= sources;
        for (const auto& [from, bits] : labels_) {
          if ((any & bits) == 0) continue;
          std::size_t count = 0;
          for (const std::uint64_t sources : reached)
            count += std::bitset<64>(sources & bits).count();
          groups_.push_back({from, vertices_[run.range.first], length, static_cast<double>(count)});
        }
      }
    });
  }

  SortedVertices sorted_;
  std::vector<std::uint32_t> vertices_;
  std::vector<Edge> arcs_;
  std::vector<std::uint64_t> memory_;
  std::vector<std::pair<std::uint32_t, std::uint64_t>> labels_;  ///< A source, and all like it.
  std::vector<PathGroup> groups_;
  Pacer pacer_;
};

/// Calls `visit(PathGroup)` for the ordered pairs of distinct vertices that a path joins. With
/// `singly`, each group is one pair.
template <class Visit>
void ForEachShortestPath(const KeyedGraph& graph, bool singly, const Visit& visit) {
  // A step of the bit-parallel search passes over the whole graph, which deep graphs do not repay.
  constexpr std::size_t kDeep = 256;
  BitParallelSearch many(graph);
  std::uint32_t done = 0;
  for (bool suits = !singly && graph.weights.empty(); suits && done < graph.Order();) {
    suits = many.From(done, visit) < kDeep;
    done += BitParallelSearch::kSources;
  }
  if (done >= graph.Order()) return;
  PathSearch one(graph.Order(), graph.directed, graph.edges, graph.weights);
  for (; done < graph.Order(); ++done) {
    const std::uint32_t from = many.Vertices()[done];
    for (const std::uint32_t to : one.From(from).Slice(1, graph.Order()))
      visit(PathGroup{from, to, one.Length(to), 1});
  }
}

}  // namespace spare::detail
