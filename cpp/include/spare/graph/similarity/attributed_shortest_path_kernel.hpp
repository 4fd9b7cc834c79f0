#pragma once

#include "spare/engine/graphs/kernels/graph_pair_kernel.hpp"
#include "spare/engine/graphs/kernels/path_pairs.hpp"

namespace spare {

/// `ShortestPathKernel` with real attributes, which leaves it no explicit features.
///
/// Two shortest paths of one length score the product of a kernel on their starts and on their
/// ends, which is as in `GraphHopper`. Models Similarity and Dissimilarity.
template <class VertexKey = IgnoreLabel, class VertexAttributes = WholeLabel,
          class EdgeWeight = IgnoreLabel>
class AttributedShortestPathKernel
    : public detail::GraphPairKernel<
          AttributedShortestPathKernel<VertexKey, VertexAttributes, EdgeWeight>, VertexKey,
          IgnoreLabel, VertexAttributes, EdgeWeight> {
 public:
  SPARE_ACCESSOR(Sigma, sigma_)
  SPARE_ACCESSOR(Linear, linear_)
  SPARE_ACCESSOR(Resolution, resolution_)
  auto Parameters() const { return this->ParametersWith(sigma_, linear_, resolution_); }

  template <class G>
  Prepared Prepare(const SampleList<G>& graphs, bool distance) const {
    const detail::PathPairRule rule{{detail::IsOn(linear_), sigma_}, resolution_};
    return this->Under(rule, this->AllKeyed(graphs), distance);
  }

 private:
  RealParameter sigma_ = detail::SigmaParameter("ShortestPathKernel: sigma");
  StringSwitch linear_ = detail::OffOrOn("ShortestPathKernel: Linear");
  RealParameter resolution_ = detail::NonNegative("ShortestPathKernel: the resolution", 0);
};

}  // namespace spare
