#pragma once

#include "spare/engine/graphs/kernels/colours.hpp"
#include "spare/engine/graphs/kernels/graph_feature_kernel.hpp"

namespace spare {

/// The Weisfeiler-Lehman subtree kernel (Shervashidze et al., 2011), with edge labels.
///
/// Each iteration relabels a vertex by its label and the multiset of (edge label, label at the
/// other end) over its outgoing arcs. The kernel is the dot product of the counts of all labels,
/// the original ones included. Models Similarity and, as the distance that the kernel induces,
/// Dissimilarity.
///
/// A key maps a label to what is compared: a number, an enum, a string or a container of those.
template <class VertexKey = WholeLabel, class EdgeKey = WholeLabel>
class WeisfeilerLehman
    : public detail::GraphFeatureKernel<WeisfeilerLehman<VertexKey, EdgeKey>, VertexKey, EdgeKey> {
 public:
  static constexpr bool kExactSums = true;

  /// The first iteration finds the degrees by itself.
  WeisfeilerLehman() { this->Degrees() = "Off"; }

  SPARE_ACCESSOR(Iterations, iterations_)
  auto Parameters() const { return this->ParametersWith(iterations_); }

  void Count(const detail::KeyedGraph& graph, detail::FeatureCounts& counts) const {
    detail::CountSubtrees(graph, iterations_, counts);
  }

 private:
  NaturalParameter iterations_{"WeisfeilerLehman: the number of iterations", 3, 0, 1000};
};

}  // namespace spare
