#pragma once

#include "spare/engine/graphs/kernels/graph_pair_kernel.hpp"
#include "spare/engine/graphs/kernels/hopper.hpp"

namespace spare {

/// The GraphHopper kernel (Feragen, Kasenburg, Petersen, de Bruijne and Borgwardt, 2013).
///
/// Over all pairs of shortest paths with the same number of edges, it sums a kernel between the
/// vertices at each position. That is 0 where `VertexKey` differs, and otherwise a kernel on
/// `VertexAttributes`. Models Similarity and Dissimilarity.
template <class VertexKey = IgnoreLabel, class VertexAttributes = WholeLabel,
          class EdgeWeight = IgnoreLabel>
class GraphHopper
    : public detail::GraphPairKernel<GraphHopper<VertexKey, VertexAttributes, EdgeWeight>,
                                     VertexKey, IgnoreLabel, VertexAttributes, EdgeWeight> {
 public:
  /// The kernel on real attributes is exp(-|a - b|²/(2σ²)), or with `Linear()` "On" the dot
  /// product.
  SPARE_ACCESSOR(Sigma, sigma_)
  SPARE_ACCESSOR(Linear, linear_)
  auto Parameters() const { return this->ParametersWith(sigma_, linear_); }

  template <class G>
  Prepared Prepare(const SampleList<G>& graphs, bool distance) const {
    const detail::HopperRule rule{{detail::IsOn(linear_), sigma_}};
    return this->Under(rule, this->AllKeyed(graphs), distance);
  }

 private:
  RealParameter sigma_ = detail::SigmaParameter("GraphHopper: sigma");
  StringSwitch linear_ = detail::OffOrOn("GraphHopper: Linear");
};

}  // namespace spare
