#pragma once

#include "spare/engine/series/elastic_measure.hpp"

namespace spare {

/// Amerced DTW (Herrmann and Webb, 2023): DTW on squared distances, with a penalty for each step
/// off the diagonal direction. Models Dissimilarity.
class Adtw : public detail::ElasticMeasure<Adtw> {
 public:
  SPARE_ACCESSOR(WarpPenalty, penalty_)

  auto Parameters() const { return ParametersWith(penalty_); }
  detail::Elastic Engine() const {
    return MakeEngine("Adtw", Rule{{}, penalty_}, detail::SquaredSteps());
  }

 private:
  struct Rule : detail::ElasticRule {
    static constexpr bool kAtLeastDtw = true;

    double penalty;

    template <class P>
    SPARE_INLINE detail::Ways<P> Enter(const detail::ElasticCell<P>& at) const {
      return {at.diagonal, at.above + penalty, at.left + penalty};
    }
    template <class P>
    SPARE_INLINE static P Total(const detail::ElasticCell<P>& at, const P& least) {
      return least + at.cost;
    }
    double LeastSingleStep() const { return penalty; }
  };

  RealParameter penalty_ = detail::NonNegative("Adtw: the warp penalty", 1);
};

}  // namespace spare
