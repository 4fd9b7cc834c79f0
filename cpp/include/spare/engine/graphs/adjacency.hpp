#pragma once

// The adjacency lists of one graph, in compressed sparse rows.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "spare/graph/graph.hpp"

namespace spare::detail {

/// A vertex has three lists of arcs. An undirected graph has each edge in `kOut` at both its ends,
/// and leaves `kIn` empty. A loop is in `kLoop` alone.
enum Side : unsigned char { kOut, kIn, kLoop, kSides };

/// A view of `AdjacencyLists`. Arcs are numbered from 0 by vertex, then side, then neighbour.
/// The vertex `order`, which can stand for "no vertex", has three empty lists.
struct AdjacencyView {
  std::uint32_t order = 0, size = 0;
  bool directed = false;
  const std::uint32_t* starts = nullptr;      ///< Per vertex and side, the first arc.
  const std::uint32_t* neighbours = nullptr;  ///< Per arc, the vertex at its other end.
  const std::uint32_t* edges = nullptr;       ///< Per arc, the edge's position in the graph.

  std::uint32_t First(std::size_t vertex, std::size_t side) const {
    return starts[vertex * kSides + side];
  }
  std::uint32_t End(std::size_t vertex, std::size_t side) const { return First(vertex, side + 1); }
  std::uint32_t ArcCount() const { return First(order, kOut); }
  bool HasLoop(std::size_t vertex) const { return First(vertex, kLoop) != End(vertex, kLoop); }

  /// In rising order.
  Span<const std::uint32_t> Neighbours(std::size_t vertex, std::size_t side = kOut) const {
    return {neighbours + First(vertex, side), End(vertex, side) - First(vertex, side)};
  }
  /// The other ends of its arcs in either direction, without the loop. Opposite arcs give two.
  Span<const std::uint32_t> Adjacent(std::size_t vertex) const {
    return {neighbours + First(vertex, kOut), First(vertex, kLoop) - First(vertex, kOut)};
  }
  /// The sum of the vertex's row of the adjacency matrix, in which a loop counts once.
  std::uint32_t OutDegree(std::size_t vertex) const {
    return End(vertex, kOut) - First(vertex, kOut) + (HasLoop(vertex) ? 1 : 0);
  }
  /// Calls `visit(neighbour, edge)` for the arcs that leave a vertex, its loop last.
  template <class Visit>
  void ForEachOut(std::size_t vertex, const Visit& visit) const {
    for (std::uint32_t arc = First(vertex, kOut), end = End(vertex, kOut); arc < end; ++arc)
      visit(neighbours[arc], edges[arc]);
    if (HasLoop(vertex)) visit(neighbours[First(vertex, kLoop)], edges[First(vertex, kLoop)]);
  }
};

/// Owns the lists of one graph. `Assign` takes linear time and reuses the memory. A view lasts
/// until the next `Assign`, even if this object is moved.
class AdjacencyLists {
 public:
  AdjacencyView Assign(std::size_t order, bool directed, Span<const Edge> edges) {
    constexpr std::size_t kMostEdges = std::numeric_limits<std::uint32_t>::max() / 2;
    if (edges.size() > kMostEdges) Fail("A graph can have at most ", kMostEdges, " edges here");
    const std::size_t lists = (order + 1) * kSides;
    const std::size_t room = 2 * edges.size();
    memory_.assign(lists + 2 + 2 * room, 0);
    std::uint32_t* const starts = memory_.data();
    std::uint32_t* const neighbours = starts + lists + 2;
    std::uint32_t* const positions = neighbours + room;
    const std::size_t back = directed ? kIn : kOut;
    const auto forEachArc = [&](const auto& visit) {
      for (std::uint32_t e = 0; e < edges.size(); ++e) {
        const std::size_t from = edges[e].from;
        const std::size_t to = edges[e].to;
        visit(from * kSides + (from == to ? kLoop : kOut), edges[e].to, e);
        if (from != to) visit(to * kSides + back, edges[e].from, e);
      }
    };

    // Two stable counting sorts: by neighbour, then by list.
    thread_local std::vector<std::uint32_t> slots;
    thread_local std::vector<Arc> byNeighbour;
    slots.assign(order + 1, 0);
    byNeighbour.resize(room);
    std::uint32_t* const slot = slots.data();
    Arc* const sorted = byNeighbour.data();
    forEachArc([&](std::size_t list, std::size_t neighbour, std::uint32_t) {
      ++starts[list + 2];
      ++slot[neighbour + 1];
    });
    for (std::size_t list = 1; list < lists + 2; ++list) starts[list] += starts[list - 1];
    for (std::size_t vertex = 1; vertex <= order; ++vertex) slot[vertex] += slot[vertex - 1];
    const Span<const Arc> arcs(sorted, slot[order]);
    forEachArc([&](std::size_t list, std::uint32_t neighbour, std::uint32_t edge) {
      sorted[slot[neighbour]++] = {list, neighbour, edge};
    });
    for (const Arc& arc : arcs) {
      const std::uint32_t at = starts[arc.list + 1]++;
      neighbours[at] = arc.neighbour;
      positions[at] = arc.edge;
    }
    return {static_cast<std::uint32_t>(order),
            static_cast<std::uint32_t>(edges.size()),
            directed,
            starts,
            neighbours,
            positions};
  }

  template <class G>
  AdjacencyView Assign(const G& graph) {
    ends_.resize(graph.Size());
    for (std::size_t e = 0; e < ends_.size(); ++e) ends_[e] = graph.EdgeAt(e);
    return Assign(graph.Order(), graph.Directed(), ends_);
  }

 private:
  struct Arc {
    std::size_t list;
    std::uint32_t neighbour, edge;
  };

  std::vector<std::uint32_t> memory_;
  std::vector<Edge> ends_;
};

}  // namespace spare::detail
