#pragma once

#include "spare/engine/graphs/kernels/graph_feature_kernel.hpp"
#include "spare/engine/graphs/kernels/labelled_paths.hpp"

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
    ForEachShortestPath(graph, counts.Explaining(), [&](const detail::PathGroup& paths) {
      const double length = detail::RoundedLength(paths.length, resolution_);
      const auto feature = detail::Chain(graph.vertexKeys[paths.from], detail::Fingerprint(length),
                                         graph.vertexKeys[paths.to]);
      counts.Add(feature, paths.count, [&](Occurrence& at) {
        at.roots = at.vertices = {paths.from, paths.to};
        at.description = detail::Message("shortest path of length ", length);
      });
    });
  }

 private:
  RealParameter resolution_ = detail::NonNegative("ShortestPathKernel: the resolution", 0);
};

}  // namespace spare
