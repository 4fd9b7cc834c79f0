#pragma once

#include <cstdint>

#include "spare/engine/graphs/kernels/graph_feature_kernel.hpp"
#include "spare/engine/graphs/kernels/graphlets.hpp"

namespace spare {

/// The graphlet kernel (Shervashidze et al., 2009), with labels and directions.
///
/// It counts the induced subgraphs of `Size()` vertices by their class under isomorphism. Models
/// Similarity and Dissimilarity.
template <class VertexKey = WholeLabel, class EdgeKey = WholeLabel>
class GraphletKernel
    : public detail::GraphFeatureKernel<GraphletKernel<VertexKey, EdgeKey>, VertexKey, EdgeKey> {
 public:
  SPARE_ACCESSOR(Size, size_)
  /// "On", the default, counts connected subgraphs alone.
  SPARE_ACCESSOR(Connected, connected_)
  /// If above 0, each graph's counts are estimated from this many random draws.
  SPARE_ACCESSOR(Samples, samples_)
  /// The draws start afresh from it for each graph.
  SPARE_ACCESSOR(Seed, seed_)
  auto Parameters() const { return this->ParametersWith(size_, connected_, samples_, seed_); }

  void Count(const detail::KeyedGraph& graph, detail::FeatureCounts& counts) const {
    detail::GraphletCounter counter(graph, size_, detail::IsOn(connected_), counts);
    samples_ == 0 ? counter.CountAll() : counter.Sample(samples_, seed_);
  }

 private:
  NaturalParameter size_{"GraphletKernel: the size", 5, 1, detail::Graphlet::kMostVertices};
  StringSwitch connected_{"GraphletKernel: Connected", "On", {"Off", "On"}};
  NaturalParameter samples_{"GraphletKernel: the number of samples", 0, 0};
  std::uint64_t seed_ = 0;
};

}  // namespace spare
