#pragma once

#include "spare/engine/graphs/kernels/graph_pair_kernel.hpp"
#include "spare/engine/graphs/kernels/walk_series.hpp"

namespace spare {

/// The random walk kernel (Gärtner, Flach and Wrobel, 2003).
///
/// It counts the pairs of walks, one in each graph, that have the same labels. A pair of length l
/// counts decayˡ, times the weights of its edges and the Gaussian kernel on the real attributes
/// at each position. Models Similarity and Dissimilarity.
template <class VertexKey = WholeLabel, class EdgeKey = WholeLabel,
          class VertexAttributes = IgnoreLabel, class EdgeWeight = IgnoreLabel>
class RandomWalkKernel : public detail::GraphPairKernel<
                             RandomWalkKernel<VertexKey, EdgeKey, VertexAttributes, EdgeWeight>,
                             VertexKey, EdgeKey, VertexAttributes, EdgeWeight> {
 public:
  /// One for which the series would diverge is an error that names the limit.
  SPARE_ACCESSOR(Decay, decay_)
  /// "Geometric", or "Exponential", which also divides by l!.
  SPARE_ACCESSOR(Series, series_)
  /// The length of the longest walks; unset by default.
  SPARE_ACCESSOR(Steps, steps_)
  SPARE_ACCESSOR(Sigma, sigma_)
  auto Parameters() const { return this->ParametersWith(decay_, series_, steps_, sigma_); }

  /// A decay below this converges on these graphs, whatever their labels: 1/ρ², with ρ the largest
  /// spectral radius.
  template <class Graphs>
  double SafeDecayLimit(const Graphs& graphs) const {
    return 1 / detail::WalkGrowth(this->AllKeyed(ListOf(graphs)), false, sigma_, 0);
  }

  template <class G>
  Prepared Prepare(const SampleList<G>& graphs, bool distance) const {
    const detail::WalkRule rule{decay_, series_.Value() == "Exponential", steps_.Value(), sigma_};
    const detail::KeyedGraphs keyed = this->AllKeyed(graphs);
    const double growth = rule.CanDiverge() ? WalkGrowth(keyed, true, sigma_, 1 / decay_) : 0;
    if (growth >= 1 / decay_)
      detail::Fail("RandomWalkKernel: the series diverges with a decay of ", rule.decay,
                   "; on these graphs it must be below ", 1 / growth,
                   ". Or limit the steps, or choose the exponential series");
    return this->Under(rule, keyed, distance);
  }

 private:
  RealParameter decay_ = detail::Positive("RandomWalkKernel: the decay", 0.1);
  StringSwitch series_{"RandomWalkKernel: Series", "Geometric", {"Exponential", "Geometric"}};
  OptionalNatural steps_{"RandomWalkKernel: the number of steps"};
  RealParameter sigma_ = detail::SigmaParameter("RandomWalkKernel: sigma");
};

}  // namespace spare
