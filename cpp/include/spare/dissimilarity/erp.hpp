#pragma once

#include <utility>
#include <vector>

#include "spare/engine/series/elastic_measure.hpp"

namespace spare {

/// Edit distance with real penalty (Chen and Ng, 2004): a match costs the Euclidean distance of its
/// steps, and skipping a step costs its distance from a gap value. It obeys the triangle
/// inequality. Models Dissimilarity.
class Erp : public detail::ElasticMeasure<Erp> {
 public:
  /// Sets the gap value, 0 by default: one number for all channels, or a range with one for each.
  template <class T>
  void GapSetup(const T& gap) {
    const auto given = detail::AsVector(gap);
    std::vector<double> values(given.begin(), given.end());
    if (values.empty() || !detail::AllFinite(values))
      detail::Fail("Erp: the gap value g must be a finite number, or one for each channel");
    gap_ = std::move(values);
  }
  const std::vector<double>& Gap() const { return gap_; }

  auto Parameters() const { return ParametersWith(gap_); }
  detail::Elastic Engine() const {
    detail::Elastic elastic = MakeEngine("Erp", Rule{}, detail::EuclideanSteps());
    elastic.gap = gap_;
    return elastic;
  }

 private:
  struct Rule : detail::ElasticRule {
    static constexpr auto kTerm = detail::ElementTerm::kGap;
    static constexpr bool kSkips = true, kMetric = true;

    template <class P>
    SPARE_INLINE static detail::Ways<P> Enter(const detail::ElasticCell<P>& at) {
      return {at.diagonal + at.cost, at.above + at.rowTerm, at.left + at.columnTerm};
    }
    static double Border(double term) { return term; }
  };

  std::vector<double> gap_{0};
};

}  // namespace spare
