#pragma once

// Graph kernels without explicit features, which are computed pair by pair.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "spare/engine/batch/batch_kernel.hpp"
#include "spare/engine/graphs/kernels/keyed_graph.hpp"

namespace spare::detail {

/// A hash of everything in a graph, in the order of its vertices and edges.
inline std::uint64_t ContentHash(const KeyedGraph& graph) {
  std::uint64_t hash =
      Chain(graph.directed ? 1 : 0, Fingerprint(graph.vertexKeys), Fingerprint(graph.edgeKeys),
            Fingerprint(graph.weights), Fingerprint(graph.attributes));
  for (const Edge edge : graph.edges) hash = Chain(hash, std::uint64_t{edge.from} << 32U | edge.to);
  return hash;
}

/// A `Rule` has `Item Prepare(const KeyedGraph&) const`, `static float Work(const Item&)`, a type
/// `Workspace`, and `double Compare(const Item&, const Item&, Workspace&) const`.
///
/// A pair is always taken in the order of its graphs' hashes, so that rounding cannot make a value
/// depend on which of them is the row.
template <class Rule>
class GraphPairSet final : public PreparedSet {
 public:
  GraphPairSet(Rule rule, const KeyedGraphs& graphs)
      : PreparedSet(true), rule_(std::move(rule)), entries_(graphs.size) {
    std::vector<float> work(graphs.size);
    ParallelChunks(graphs.size, SamplesPerTask(graphs.size),
                   [&](std::size_t first, std::size_t end) {
                     for (std::size_t g = first; g < end; ++g) {
                       NamingSample(g, [&] {
                         const KeyedGraph graph = graphs.at(g);
                         entries_[g] = {rule_.Prepare(graph), ContentHash(graph), graph.Order(),
                                        graph.dimension};
                       });
                       work[g] = Rule::Work(entries_[g].item);
                     }
                   });
    SetWork(std::move(work));
  }

  Filler Against(const PreparedSet& columns) const override {
    return [this, &other = SameKind(*this, columns)](const Block& block) {
      typename Rule::Workspace workspace;
      Pacer pacer;
      double* value = block.values;
      for (const std::size_t row : block.rows) {
        for (const std::size_t column : block.columns) {
          const Entry* a = &entries_[row];
          const Entry* b = &other.entries_[column];
          if (a->order > 0 && b->order > 0 && a->dimension != b->dimension)
            Fail("The vertices of samples ", row, " and ", column, " have ", a->dimension, " and ",
                 b->dimension, " real attributes");
          if (std::tie(b->order, b->hash) < std::tie(a->order, a->hash)) std::swap(a, b);
          *value++ = rule_.Compare(a->item, b->item, workspace);
          pacer.Worked(static_cast<std::size_t>(Work()[row] * other.Work()[column]));
        }
      }
    };
  }

 private:
  struct Entry {
    typename Rule::Item item;
    std::uint64_t hash = 0;
    std::size_t order = 0, dimension = 0;
  };

  Rule rule_;
  std::vector<Entry> entries_;
};

/// The base of such a kernel, which supplies `Prepare(graphs, distance)`.
template <class Derived, class VertexKey, class EdgeKey, class VertexAttributes, class EdgeWeight>
class GraphPairKernel : public BatchKernel<Derived, VertexLabelOf>,
                        public GraphKeys<VertexKey, EdgeKey, VertexAttributes, EdgeWeight> {
 public:
  /// "On", the default, divides by sqrt(k(G,G)·k(H,H)). A graph with k(G,G) = 0 then has 1 against
  /// another such graph, and 0 against the rest.
  SPARE_ACCESSOR(Normalize, normalize_)

 protected:
  template <class Rule>
  Prepared Under(Rule rule, const KeyedGraphs& graphs, bool distance) const {
    return RescaledSet::Of(std::make_shared<GraphPairSet<Rule>>(std::move(rule), graphs),
                           IsOn(normalize_), distance);
  }

  /// For `Parameters()`: those of this class, and the kernel's own.
  template <class... Own>
  auto ParametersWith(const Own&... own) const {
    return std::tuple_cat(this->KeyParameters(), std::tie(normalize_, own...));
  }

 private:
  StringSwitch normalize_{"Normalize", "On", {"Off", "On"}};
};

}  // namespace spare::detail
