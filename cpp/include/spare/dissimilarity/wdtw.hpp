#pragma once

#include <cmath>
#include <cstddef>

#include "spare/engine/series/elastic_measure.hpp"
#include "spare/engine/simd/exp.hpp"

namespace spare {

/// Weighted DTW (Jeong, Jeong and Omitaomu, 2011): each squared distance counts
/// 1 / (1 + exp(-g(|i - j| - L / 2))) times, where L is the greater length. Models Dissimilarity.
class Wdtw : public detail::ElasticMeasure<Wdtw> {
 public:
  /// How steeply the weight rises away from the diagonal.
  SPARE_ACCESSOR(G, g_)

  auto Parameters() const { return ParametersWith(g_); }
  detail::Elastic Engine() const {
    return MakeEngine("Wdtw", Rule{{}, g_}, detail::SquaredSteps());
  }

 private:
  struct Rule : detail::ElasticRule {
    static constexpr bool kByOffset = true, kWeighted = true;

    double g;

    template <class P>
    SPARE_INLINE static P Total(const detail::ElasticCell<P>& at, const P& least) {
      return MulAdd(at.cost, at.offsetTerm, least);
    }

    void OffsetTerms(Span<double> weights) const {
      const double middle = static_cast<double>(weights.size()) / 2;
      // Weights much nearer to 0 than exp(-600) would make all series equal.
      if (g * middle > 600)
        detail::Fail("Wdtw: g = ", g, " is too large for ", weights.size(),
                     " steps, since the weights near the diagonal round to 0. Use at most ",
                     600 / middle);
      for (std::size_t k = 0; k < weights.size(); ++k)
        weights[k] = g * std::abs(static_cast<double>(k) - middle);
      detail::ExpOfNegatives(weights);
      for (std::size_t k = 0; k < weights.size(); ++k)
        weights[k] = (2 * k < weights.size() ? weights[k] : 1) / (1 + weights[k]);
    }
  };

  RealParameter g_ = detail::NonNegative("Wdtw: g", 0.05);
};

}  // namespace spare
