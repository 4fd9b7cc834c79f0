#pragma once

#include "spare/engine/graphs/kernels/colours.hpp"
#include "spare/engine/graphs/kernels/graph_feature_kernel.hpp"

namespace spare {

/// The Weisfeiler-Lehman optimal assignment kernel (Kriege, Giscard and Wilson, 2016).
///
/// Two vertices score the number of iterations in which they have the same label, and the kernel
/// is the best total of a one-to-one assignment. Labels only ever split, so that is the histogram
/// intersection of the counts of `WeisfeilerLehman`. Models Similarity and Dissimilarity.
template <class VertexKey = WholeLabel, class EdgeKey = WholeLabel>
class WLOptimalAssignment
    : public detail::GraphFeatureKernel<WLOptimalAssignment<VertexKey, EdgeKey>, VertexKey,
                                        EdgeKey> {
 public:
  static constexpr detail::Overlap kOverlap = detail::Overlap::kIntersection;
  static constexpr bool kExactSums = true;

  SPARE_ACCESSOR(Iterations, iterations_)
  auto Parameters() const { return this->ParametersWith(iterations_); }

  void Count(const detail::KeyedGraph& graph, detail::FeatureCounts& counts) const {
    detail::CountSubtrees(graph, iterations_, counts);
  }

 private:
  NaturalParameter iterations_{"WLOptimalAssignment: the number of iterations", 5, 0, 1000};
};

}  // namespace spare
