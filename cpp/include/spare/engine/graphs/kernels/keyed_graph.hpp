#pragma once

// A graph as kernels see it, whatever the types of its labels.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <tuple>
#include <type_traits>
#include <vector>

#include "spare/core/parameters.hpp"
#include "spare/engine/features/hashing.hpp"
#include "spare/engine/graphs/adjacency.hpp"
#include "spare/graph/similarity/label_keys.hpp"

namespace spare::detail {

struct KeyedGraph {
  bool directed = false;
  std::vector<Edge> edges;
  std::vector<std::uint64_t> vertexKeys, edgeKeys;  ///< Hashes of the discrete labels.
  std::vector<double> weights;                      ///< Per edge, or none.
  std::vector<double> attributes;                   ///< `dimension` per vertex.
  std::size_t dimension = 0;

  std::size_t Order() const { return vertexKeys.size(); }
  double Weight(std::size_t edge) const { return weights.empty() ? 1 : weights[edge]; }
  AdjacencyView ListsIn(AdjacencyLists& lists) const {
    return lists.Assign(Order(), directed, edges);
  }

  /// Calls `visit(from, to, edge)`; an undirected edge between two vertices is two arcs.
  template <class Visit>
  void ForEachArc(const Visit& visit) const {
    const bool twoWay = !directed;
    for (std::size_t e = 0, size = edges.size(); e < size; ++e) {
      const Edge edge = edges[e];
      visit(edge.from, edge.to, e);
      if (twoWay && edge.from != edge.to) visit(edge.to, edge.from, e);
    }
  }

  /// Makes each vertex's out-degree and in-degree part of its label.
  void LabelByDegrees() {
    std::vector<std::uint64_t> degrees(Order());
    ForEachArc([&](std::size_t from, std::size_t to, std::size_t) {
      degrees[from] += 1;
      degrees[to] += std::uint64_t{1} << 32U;
    });
    for (std::size_t v = 0; v < Order(); ++v) vertexKeys[v] = Chain(vertexKeys[v], degrees[v]);
  }

  void RequireValidNumbers() const {
    if (!weights.empty() && weights.size() != edges.size()) Fail("Each edge needs one weight");
    for (std::size_t e = 0; e < weights.size(); ++e)
      if (!(weights[e] >= 0 && weights[e] <= kLargest))
        Fail("An edge weight must be from 0 to ", kLargest, ", but edge ", e, " has ", weights[e]);
    for (std::size_t i = 0; i < attributes.size(); ++i)
      if (!(std::abs(attributes[i]) <= kLargest))
        Fail("A real attribute must be within ", kLargest, " of 0, but vertex ", i / dimension,
             " has ", attributes[i]);
  }

  /// Leaves room for sums of squares.
  static constexpr double kLargest = 1e100;
};

/// Graphs of any type, each converted when it is asked for.
struct KeyedGraphs {
  std::size_t size;
  std::function<KeyedGraph(std::size_t)> at;
};

/// The keys through which a kernel reads labels.
///
/// `VertexKey` and `EdgeKey` give what must be equal for two labels to be: a number, an enum, a
/// string or a container of those. `VertexAttributes` gives a number or a container of numbers,
/// and `EdgeWeight` a number. `IgnoreLabel` stands for none.
template <class VertexKey, class EdgeKey, class VertexAttributes, class EdgeWeight>
class GraphKeys {
 public:
  SPARE_ACCESSOR(VertexKeyAgent, vertexKey_)
  SPARE_ACCESSOR(EdgeKeyAgent, edgeKey_)
  SPARE_ACCESSOR(VertexAttributesAgent, attributes_)
  SPARE_ACCESSOR(EdgeWeightAgent, weight_)
  /// Whether a vertex's degree is part of its label. "Auto" says so if its type is `NoLabel`.
  SPARE_ACCESSOR(Degrees, degrees_)

  template <class G>
  KeyedGraph Keyed(const G& graph) const {
    KeyedGraph keyed;
    keyed.directed = graph.Directed();
    keyed.vertexKeys.resize(graph.Order());
    for (std::size_t v = 0; v < keyed.Order(); ++v) {
      const auto& label = graph.VertexLabel(v);
      // The second scrambling keeps a vertex label apart from an equal edge label.
      keyed.vertexKeys[v] = Scramble(Fingerprint(vertexKey_(label)));
      Append(attributes_(label), keyed.attributes);
      if (v == 0) keyed.dimension = keyed.attributes.size();
      if (keyed.attributes.size() != (v + 1) * keyed.dimension)
        Fail("Vertices 0 and ", v, " have different numbers of real attributes");
    }
    keyed.edges.resize(graph.Size());
    keyed.edgeKeys.resize(graph.Size());
    for (std::size_t e = 0; e < keyed.edges.size(); ++e) {
      const auto& label = graph.EdgeLabel(e);
      keyed.edges[e] = graph.EdgeAt(e);
      keyed.edgeKeys[e] = Fingerprint(edgeKey_(label));
      Append(weight_(label), keyed.weights);
    }
    keyed.RequireValidNumbers();
    if (IsOn(degrees_) || (std::is_same_v<VertexLabelOf<G>, NoLabel> && degrees_.Value() == "Auto"))
      keyed.LabelByDegrees();
    return keyed;
  }

 protected:
  /// The result refers to this object.
  template <class G>
  KeyedGraphs AllKeyed(const SampleList<G>& graphs) const {
    return {graphs.size(), [this, graphs](std::size_t g) { return Keyed(graphs[g]); }};
  }

  auto KeyParameters() const {
    return std::tie(vertexKey_, edgeKey_, attributes_, weight_, degrees_);
  }

 private:
  template <class T>
  static void Append([[maybe_unused]] const T& value, [[maybe_unused]] std::vector<double>& all) {
    if constexpr (std::is_arithmetic_v<T>) {
      all.push_back(static_cast<double>(value));
    } else if constexpr (!std::is_same_v<T, NoLabel>) {
      static_assert(kIsNumericRange<T>,
                    "The key for real attributes or for weights must return a number or a "
                    "container of numbers; IgnoreLabel takes none.");
      for (const auto number : value) all.push_back(static_cast<double>(number));
    }
  }

  VertexKey vertexKey_;
  EdgeKey edgeKey_;
  VertexAttributes attributes_;
  EdgeWeight weight_;
  StringSwitch degrees_{"Degrees", "Auto", {"Auto", "Off", "On"}};
};

}  // namespace spare::detail
