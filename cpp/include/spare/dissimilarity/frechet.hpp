#pragma once

#include "spare/engine/series/elastic_measure.hpp"

namespace spare {

/// The discrete Fréchet distance (Eiter and Mannila, 1994): the least, over all warping paths, of
/// the greatest Euclidean distance between matched steps. It obeys the triangle inequality.
/// Models Dissimilarity.
class Frechet : public detail::ElasticMeasure<Frechet> {
 public:
  auto Parameters() const { return ParametersWith(); }
  detail::Elastic Engine() const { return MakeEngine("Frechet", Rule{}, detail::EuclideanSteps()); }

 private:
  struct Rule : detail::ElasticRule {
    static constexpr bool kMetric = true;

    template <class P>
    SPARE_INLINE static P Total(const detail::ElasticCell<P>& at, const P& least) {
      return Max(least, at.cost);
    }
  };
};

}  // namespace spare
