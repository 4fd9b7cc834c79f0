#pragma once

// The features of the neighbourhood subgraph pairwise distance kernel.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "spare/engine/features/counts.hpp"
#include "spare/engine/graphs/kernels/keyed_graph.hpp"
#include "spare/engine/graphs/paths.hpp"

namespace spare::detail {

/// Distances take no notice of direction, but the subgraphs that are compared keep it.
class NeighbourhoodPairs {
 public:
  NeighbourhoodPairs(const KeyedGraph& graph, std::size_t radius, std::size_t distance)
      : graph_(graph),
        radius_(radius),
        search_(graph.Order(), false, graph.edges),
        hashes_((radius + 1) * graph.Order()),
        pairs_(distance + 1),
        places_(graph.Order()) {
    for (std::uint32_t root = 0; root < graph.Order(); ++root) {
      const auto reached = search_.From(root, static_cast<double>(std::max(radius, distance)));
      for (const std::uint32_t v : reached)
        if (Depth(v) <= distance) pairs_[Depth(v)].push_back({root, v});
      HashNeighbourhoods(reached);
    }
  }

  /// Gives the counts of each radius and distance length 1.
  void Count(FeatureCounts& counts) {
    for (std::size_t radius = 0; radius <= radius_; ++radius) {
      const std::uint64_t* const hashes = hashes_.data() + radius * graph_.Order();
      for (std::size_t distance = 0; distance < pairs_.size(); ++distance) {
        const std::uint64_t group = Chain(0, radius, distance);
        counts.StartGroup(pairs_[distance].size());
        for (const Edge pair : pairs_[distance])
          counts.Add(Chain(group + hashes[pair.from], hashes[pair.to]), 1,
                     [&](Occurrence& at) { Locate(pair, radius, distance, at); });
        double square = 0;
        for (const Feature& feature : counts.Group()) square += feature.value * feature.value;
        const double length = std::sqrt(square);
        for (Feature& feature : counts.Group()) feature.value /= length;
        counts.Worked(pairs_[distance].size());
      }
    }
  }

 private:
  struct Arc {
    std::uint32_t from, to;
    std::uint64_t label;
  };

  std::size_t Depth(std::uint32_t vertex) const {
    return static_cast<std::size_t>(search_.Length(vertex));
  }

  /// Grows the subgraph around `reached[0]` layer by layer.
  void HashNeighbourhoods(Span<const std::uint32_t> reached) {
    arcs_.clear();
    labels_.clear();
    std::uint64_t hash = 0;
    std::uint32_t size = 0;
    for (std::size_t radius = 0; radius <= radius_; ++radius) {
      const std::uint32_t before = size;
      for (; size < reached.size() && Depth(reached[size]) == radius; ++size)
        places_[reached[size]] = size;
      for (std::uint32_t i = before; i < size; ++i) AddVertex(reached[i], radius);
      if (size > before) hash = RefinedHash();
      hashes_[radius * graph_.Order() + reached[0]] = hash;
    }
  }

  /// Adds a vertex, with its edges to itself and to the vertices before it.
  void AddVertex(std::uint32_t vertex, std::size_t depth) {
    const AdjacencyView& lists = search_.Lists();
    labels_.push_back(Chain(graph_.vertexKeys[vertex], depth));
    for (std::uint32_t arc = lists.First(vertex, kOut); arc < lists.End(vertex, kLoop); ++arc) {
      const std::uint32_t other = lists.neighbours[arc];
      if (search_.Length(other) > static_cast<double>(depth) || places_[other] > places_[vertex])
        continue;
      const auto [from, to] = graph_.edges[lists.edges[arc]];
      const std::uint64_t label = graph_.edgeKeys[lists.edges[arc]];
      arcs_.push_back({places_[from], places_[to], label});
      if (!graph_.directed && from != to) arcs_.push_back({places_[to], places_[from], label});
    }
  }

  /// An invariant of the rooted subgraph: its colours, once refinement splits no more of them.
  std::uint64_t RefinedHash() {
    colours_ = labels_;
    for (std::size_t classes = Distinct(), before = 0; classes > before; classes = Distinct()) {
      before = classes;
      sums_ = colours_;
      for (const Arc& arc : arcs_) {
        const std::uint64_t both = Scramble(3 * colours_[arc.from] + colours_[arc.to] + arc.label);
        sums_[arc.from] += both;
        sums_[arc.to] += Scramble(both);
      }
      for (std::size_t i = 0; i < sums_.size(); ++i) colours_[i] = Scramble(~sums_[i]);
      pacer_.Worked(arcs_.size());
    }
    std::uint64_t hash = 0;
    for (const std::uint64_t colour : colours_) hash += colour;
    return Scramble(hash);
  }

  std::size_t Distinct() {
    numbers_.Reset(colours_.size());
    for (const std::uint64_t colour : colours_) numbers_.Add(colour);
    return numbers_.Size();
  }

  void Locate(Edge pair, std::size_t radius, std::size_t distance, Occurrence& at) {
    at.roots = {pair.from};
    if (distance > 0) at.roots.push_back(pair.to);
    for (const std::uint32_t root : at.roots)
      for (const std::uint32_t v : search_.From(root, static_cast<double>(radius)))
        at.vertices.push_back(v);
    std::sort(at.vertices.begin(), at.vertices.end());
    at.vertices.erase(std::unique(at.vertices.begin(), at.vertices.end()), at.vertices.end());
    at.description = distance == 0 ? "neighbourhood of radius " + std::to_string(radius)
                                   : "neighbourhoods of radius " + std::to_string(radius) +
                                         " and distance " + std::to_string(distance);
  }

  const KeyedGraph& graph_;
  std::size_t radius_;
  PathSearch search_;
  std::vector<std::uint64_t> hashes_;     ///< Per radius and root.
  std::vector<std::vector<Edge>> pairs_;  ///< Per distance.
  std::vector<std::uint32_t> places_;     ///< Per vertex, its number in the present subgraph.
  std::vector<Arc> arcs_;
  std::vector<std::uint64_t> labels_, colours_, sums_;
  HashNumbers numbers_;
  Pacer pacer_;
};

}  // namespace spare::detail
