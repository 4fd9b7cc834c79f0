#pragma once

#include "spare/engine/series/elastic_measure.hpp"

namespace spare {

/// Move-split-merge (Stefan, Athitsos and Das, 2013): the cheapest way to turn one series into the
/// other by changing values, splitting one in two, and merging two equal ones. It is a metric.
///
/// Channels are independent by default. Together, they follow Shifaz and others (2023), whose
/// distances are squared. Models Dissimilarity.
class Msm : public detail::ElasticMeasure<Msm> {
 public:
  Msm() { Independent() = true; }

  /// The cost of a split or a merge.
  SPARE_ACCESSOR(C, c_)

  auto Parameters() const { return ParametersWith(c_); }
  detail::Elastic Engine() const {
    if (Independent()) return MakeEngine("Msm", Rule<true>{{}, c_}, detail::EuclideanSteps());
    return MakeEngine("Msm", Rule<false>{{}, c_}, detail::SquaredSteps());
  }

 private:
  template <bool OneChannel>
  struct Rule : detail::ElasticRule {
    static constexpr auto kTerm = detail::ElementTerm::kChange;
    static constexpr bool kLooksBack = true, kMetric = true;

    double c;

    template <class P>
    SPARE_INLINE detail::Ways<P> Enter(const detail::ElasticCell<P>& at) const {
      return {at.diagonal + at.cost, at.above + Split(at.rowTerm, at.cost, at.costAbove),
              at.left + Split(at.columnTerm, at.cost, at.costLeft)};
    }

    /// Costs c, plus the distance to the nearer neighbour unless the value lies between the two.
    /// It is `a` and `b` from them, and they are `apart`.
    template <class P>
    SPARE_INLINE P Split(const P& a, const P& b, const P& apart) const {
      if constexpr (OneChannel) return Max(Max(a, b) - apart, P{}) + c;
      return IfLess(apart, a + b, Min(a, b), P{}) + c;
    }

    double LeastSingleStep() const { return c; }
  };

  RealParameter c_ = detail::NonNegative("Msm: c", 1);
};

}  // namespace spare
