#pragma once

#include <cmath>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>

#include "spare/engine/graphs/kernels/graph_pair_kernel.hpp"
#include "spare/engine/graphs/kernels/wasserstein.hpp"

namespace spare {

/// The Wasserstein Weisfeiler-Lehman kernel exp(-γW) (Togninalli et al., 2019).
///
/// W is the cost of the best transport of one graph's vertices to the other's. Moving a vertex
/// costs `LabelWeight()` times the share of the iterations in which the two have different labels,
/// plus the Euclidean distance between their real attributes after all the iterations. Each
/// iteration averages those with the mean of the out-neighbours' attributes times the edge weights.
/// Models Similarity and Dissimilarity.
template <class VertexKey = WholeLabel, class EdgeKey = WholeLabel,
          class VertexAttributes = IgnoreLabel, class EdgeWeight = IgnoreLabel>
class WassersteinWL
    : public detail::BatchKernel<WassersteinWL<VertexKey, EdgeKey, VertexAttributes, EdgeWeight>,
                                 VertexLabelOf>,
      public detail::GraphKeys<VertexKey, EdgeKey, VertexAttributes, EdgeWeight> {
  template <class Key>
  static constexpr bool kUses = !std::is_same_v<Key, IgnoreLabel>;

 public:
  SPARE_ACCESSOR(Iterations, iterations_)
  SPARE_ACCESSOR(Gamma, gamma_)
  /// 1 at first, or 0 if the keys take real attributes alone.
  SPARE_ACCESSOR(LabelWeight, labelWeight_)
  /// What `Diss` gives: the distance that the kernel induces, "Induced", or W, "Wasserstein".
  SPARE_ACCESSOR(Distance, distance_)
  auto Parameters() const {
    return std::tuple_cat(this->KeyParameters(),
                          std::tie(iterations_, gamma_, labelWeight_, distance_));
  }

  template <class G>
  Prepared Prepare(const SampleList<G>& graphs, bool distance) const {
    Prepared costs;
    if constexpr (kUses<VertexAttributes>) {
      costs = std::make_shared<detail::GraphPairSet<detail::WassersteinRule>>(
          detail::WassersteinRule{iterations_, labelWeight_}, this->AllKeyed(graphs));
    } else {
      costs = detail::LabelWasserstein(this->AllKeyed(graphs), iterations_, labelWeight_);
    }
    if (distance && distance_.Value() == "Wasserstein") return costs;
    const auto finish = [gamma = gamma_.Value(), distance](Span<double> values) {
      for (double& value : values)
        value = distance ? std::sqrt(2 * std::abs(std::expm1(-gamma * value))) : gamma * value;
      if (!distance) detail::ExpOfNegatives(values);
    };
    return std::make_shared<detail::MappedSet>(std::move(costs), finish);
  }

 private:
  NaturalParameter iterations_{"WassersteinWL: the number of iterations", 3, 0, 1000};
  RealParameter gamma_ = detail::Positive("WassersteinWL: gamma", 1);
  RealParameter labelWeight_{"WassersteinWL: the label weight",
                             kUses<VertexKey> || kUses<EdgeKey> || !kUses<VertexAttributes> ? 1 : 0,
                             0, 1e100};
  StringSwitch distance_{"WassersteinWL: Distance", "Induced", {"Induced", "Wasserstein"}};
};

}  // namespace spare
