#pragma once

#include <cstdint>

#include "spare/engine/graphs/kernels/graph_feature_kernel.hpp"
#include "spare/engine/graphs/paths.hpp"

namespace spare {

/// The shortest-path kernel (Borgwardt and Kriegel, 2005), on discrete vertex labels.
///
/// It counts (label, label, length of a shortest path) over the ordered pairs of distinct vertices
/// that a path joins. `EdgeWeight` gives an edge's length, which is otherwise 1. Models Similarity
/// and Dissimilarity.
template <class VertexKey = WholeLabel, class EdgeWeight = IgnoreLabel>
class ShortestPathKernel
    : public detail::GraphFeatureKernel<ShortestPathKernel<VertexKey, EdgeWeight>, VertexKey,
                                        IgnoreLabel, IgnoreLabel, EdgeWeight> {
 public:
  /// If above 0, lengths are compared as the nearest multiples of it.
  SPARE_ACCESSOR(Resolution, resolution_)
  auto Parameters() const { return this->ParametersWith(resolution_); }

  void Count(const detail::KeyedGraph& graph, detail::FeatureCounts& counts) const {
    detail::PathSearch search(graph.Order(), graph.directed, graph.edges, graph.weights);
    for (std::uint32_t from = 0; from < graph.Order(); ++from) {
      double exact = -1;
      double length = 0;
      std::uint64_t start = 0;
      for (const std::uint32_t to : search.From(from).Slice(1, graph.Order())) {
        if (search.Length(to) != exact) {
          exact = search.Length(to);
          length = detail::RoundedLength(exact, resolution_);
          start = detail::Chain(graph.vertexKeys[from], detail::Fingerprint(length));
        }
        counts.Add(detail::Chain(start, graph.vertexKeys[to]), 1, [&](Occurrence& at) {
          at.roots = at.vertices = {from, to};
          at.description = detail::Message("shortest path of length ", length);
        });
      }
    }
  }

 private:
  RealParameter resolution_ = detail::NonNegative("ShortestPathKernel: the resolution", 0);
};

}  // namespace spare
