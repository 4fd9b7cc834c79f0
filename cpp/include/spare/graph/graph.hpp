#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>
#include <vector>

#include "spare/core/concepts.hpp"
#include "spare/core/errors.hpp"
#include "spare/core/sample_list.hpp"

namespace spare {

/// The label of an unlabelled vertex or edge.
struct NoLabel {
  friend bool operator==(NoLabel /*a*/, NoLabel /*b*/) { return true; }
  friend bool operator!=(NoLabel /*a*/, NoLabel /*b*/) { return false; }
};

/// The two vertices of an edge.
struct Edge {
  std::uint32_t from, to;
};

enum class Direction : bool { kUndirected, kDirected };

/// A labelled graph on vertices 0...n-1. Loops are allowed, and parallel edges are not.
///
/// Measures accept any type with its const members `Order`, `Size`, `Directed`, `EdgeAt`,
/// `VertexLabel` and `EdgeLabel`.
template <class VertexLabelType, class EdgeLabelType = NoLabel>
class Graph {
 public:
  Graph() = default;
  explicit Graph(Direction direction) : direction_(direction) {}

  /// Returns the new vertex.
  std::size_t AddVertex(VertexLabelType label = {}) {
    if (Order() == kNone) detail::Fail("A graph can have at most ", kNone, " vertices");
    vertices_.push_back({std::move(label)});
    return Order() - 1;
  }

  /// Returns the new edge's position.
  /// @throws SpareLogicError if a vertex does not exist, or the edge does.
  std::size_t AddEdge(std::size_t from, std::size_t to, EdgeLabelType label = {}) {
    if (from >= Order() || to >= Order())
      detail::Fail("The edge ", from, "-", to, " names a vertex that a graph of order ", Order(),
                   " does not have");
    if (HasEdge(from, to)) detail::Fail("The edge ", from, "-", to, " is already in the graph");
    if (Size() == kNone) detail::Fail("A graph can have at most ", kNone, " edges");
    const auto position = static_cast<std::uint32_t>(Size());
    const Edge edge{static_cast<std::uint32_t>(from), static_cast<std::uint32_t>(to)};
    edges_.push_back({std::move(label), edge, vertices_[from].lastOut, vertices_[to].lastIn});
    vertices_[from].lastOut = vertices_[to].lastIn = position;
    return position;
  }

  bool HasEdge(std::size_t from, std::size_t to) const {
    return from < Order() && to < Order() &&
           (HasArc(from, to) || (!Directed() && HasArc(to, from)));
  }

  std::size_t Order() const { return vertices_.size(); }
  std::size_t Size() const { return edges_.size(); }
  bool Directed() const { return direction_ == Direction::kDirected; }

  Edge EdgeAt(std::size_t edge) const { return edges_.at(edge).ends; }
  const VertexLabelType& VertexLabel(std::size_t i) const { return vertices_.at(i).label; }
  VertexLabelType& VertexLabel(std::size_t i) { return vertices_.at(i).label; }
  const EdgeLabelType& EdgeLabel(std::size_t edge) const { return edges_.at(edge).label; }
  EdgeLabelType& EdgeLabel(std::size_t edge) { return edges_.at(edge).label; }

 private:
  static constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

  // The edges out of a vertex, and those into it, are linked lists.
  struct StoredVertex {
    VertexLabelType label;
    std::uint32_t lastOut = kNone, lastIn = kNone;
  };
  struct StoredEdge {
    EdgeLabelType label;
    Edge ends;
    std::uint32_t earlierOut, earlierIn;
  };

  /// Walks both lists in step, so the cost is that of the shorter.
  bool HasArc(std::size_t from, std::size_t to) const {
    std::uint32_t out = vertices_[from].lastOut;
    std::uint32_t in = vertices_[to].lastIn;
    for (; out != kNone && in != kNone; out = edges_[out].earlierOut, in = edges_[in].earlierIn)
      if (edges_[out].ends.to == to || edges_[in].ends.from == from) return true;
    return false;
  }

  Direction direction_ = Direction::kUndirected;
  std::vector<StoredVertex> vertices_;
  std::vector<StoredEdge> edges_;
};

using VectorGraph = Graph<std::vector<double>, std::vector<double>>;

template <class G>
using VertexLabelOf = std::decay_t<decltype(detail::Some<G>().VertexLabel(0))>;
template <class G>
using EdgeLabelOf = std::decay_t<decltype(detail::Some<G>().EdgeLabel(0))>;

namespace detail {

/// Calls `visit(from, to, edge)` for each arc: an undirected edge between two distinct vertices
/// is one in each direction.
template <class G, class Visit>
void ForEachArc(const G& graph, const Visit& visit) {
  for (std::size_t e = 0; e < graph.Size(); ++e) {
    const Edge edge = graph.EdgeAt(e);
    visit(edge.from, edge.to, e);
    if (!graph.Directed() && edge.from != edge.to) visit(edge.to, edge.from, e);
  }
}

/// The vertex labels of all the graphs, one graph after another.
template <class G>
SampleList<VertexLabelOf<G>> VertexLabels(const SampleList<G>& graphs) {
  return graphs.template Derive<VertexLabelOf<G>>([&](const auto& add) {
    for (std::size_t g = 0; g < graphs.size(); ++g)
      for (std::size_t i = 0; i < graphs[g].Order(); ++i) add(graphs[g].VertexLabel(i));
  });
}

template <class G>
SampleList<EdgeLabelOf<G>> EdgeLabels(const SampleList<G>& graphs) {
  return graphs.template Derive<EdgeLabelOf<G>>([&](const auto& add) {
    for (std::size_t g = 0; g < graphs.size(); ++g)
      for (std::size_t e = 0; e < graphs[g].Size(); ++e) add(graphs[g].EdgeLabel(e));
  });
}

/// A list of graphs without their labels, which are numbered as the two functions above list them.
struct Topology {
  struct Shape {
    std::size_t firstVertex, firstEdge;
    std::uint32_t order, size;
    bool directed;
  };

  std::vector<Shape> shapes;
  std::vector<Edge> edges;

  Topology() = default;
  template <class G>
  explicit Topology(const SampleList<G>& graphs) {
    shapes.reserve(graphs.size());
    std::size_t vertices = 0;
    for (std::size_t g = 0; g < graphs.size(); ++g) {
      const G& graph = graphs[g];
      shapes.push_back({vertices, edges.size(), static_cast<std::uint32_t>(graph.Order()),
                        static_cast<std::uint32_t>(graph.Size()), graph.Directed()});
      vertices += graph.Order();
      for (std::size_t e = 0; e < graph.Size(); ++e) edges.push_back(graph.EdgeAt(e));
    }
  }

  Span<const Edge> EdgesOf(const Shape& shape) const {
    return {edges.data() + shape.firstEdge, shape.size};
  }
};

}  // namespace detail
}  // namespace spare
