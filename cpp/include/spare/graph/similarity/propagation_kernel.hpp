#pragma once

#include <cstdint>

#include "spare/engine/graphs/kernels/graph_feature_kernel.hpp"
#include "spare/engine/graphs/kernels/propagation.hpp"

namespace spare {

/// The propagation kernel (Neumann, Garnett, Bauckhage and Kersting, 2016).
///
/// Each iteration replaces a vertex's distribution over labels, and its real attributes, by the
/// weighted mean of its out-neighbours'. Before the first and after each, vertices are counted by
/// randomly placed bins: of `Width()` along a random projection of the distribution, and of width
/// 1 along each real attribute. Models Similarity and Dissimilarity.
template <class VertexKey = WholeLabel, class VertexAttributes = IgnoreLabel,
          class EdgeWeight = IgnoreLabel>
class PropagationKernel
    : public detail::GraphFeatureKernel<PropagationKernel<VertexKey, VertexAttributes, EdgeWeight>,
                                        VertexKey, IgnoreLabel, VertexAttributes, EdgeWeight> {
 public:
  static constexpr bool kExactSums = true;

  SPARE_ACCESSOR(Iterations, iterations_)
  SPARE_ACCESSOR(Width, width_)
  /// The distance between distributions that the bins follow: "TotalVariation" or "Hellinger".
  SPARE_ACCESSOR(Metric, metric_)
  SPARE_ACCESSOR(Seed, seed_)
  auto Parameters() const { return this->ParametersWith(iterations_, width_, metric_, seed_); }

  void Count(const detail::KeyedGraph& graph, detail::FeatureCounts& counts) const {
    const bool hellinger = metric_.Value() == "Hellinger";
    detail::PropagationRule{iterations_, width_, hellinger, seed_}.Count(graph, counts);
  }

 private:
  NaturalParameter iterations_{"PropagationKernel: the number of iterations", 4, 0, 1000};
  RealParameter width_{"PropagationKernel: the width", 0.01, 1e-10};
  StringSwitch metric_{
      "PropagationKernel: Metric", "TotalVariation", {"Hellinger", "TotalVariation"}};
  std::uint64_t seed_ = 0;
};

}  // namespace spare
