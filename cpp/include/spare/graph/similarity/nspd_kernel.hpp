#pragma once

#include "spare/engine/graphs/kernels/graph_feature_kernel.hpp"
#include "spare/engine/graphs/kernels/neighbourhood_pairs.hpp"

namespace spare {

/// The neighbourhood subgraph pairwise distance kernel (Costa and De Grave, 2010).
///
/// For each r up to `Radius()` and d up to `Distance()`, it counts the ordered pairs of vertices
/// that are d apart by the two rooted subgraphs within r of them. The kernel is the sum over r and
/// d of the cosines of those counts. Models Similarity and Dissimilarity.
template <class VertexKey = WholeLabel, class EdgeKey = WholeLabel>
class NspdKernel
    : public detail::GraphFeatureKernel<NspdKernel<VertexKey, EdgeKey>, VertexKey, EdgeKey> {
 public:
  SPARE_ACCESSOR(Radius, radius_)
  SPARE_ACCESSOR(Distance, distance_)
  auto Parameters() const { return this->ParametersWith(radius_, distance_); }

  void Count(const detail::KeyedGraph& graph, detail::FeatureCounts& counts) const {
    detail::NeighbourhoodPairs(graph, radius_, distance_).Count(counts);
  }

 private:
  NaturalParameter radius_{"NspdKernel: the radius", 3, 0, 100};
  NaturalParameter distance_{"NspdKernel: the distance", 4, 0, 1000};
};

}  // namespace spare
