#pragma once

#include "spare/engine/series/elastic_measure.hpp"

namespace spare {

/// Time warp edit distance (Marteau, 2009), with unit time between steps and Euclidean distances
/// between them. It is a metric. Models Dissimilarity.
class Twe : public detail::ElasticMeasure<Twe> {
 public:
  /// The stiffness: the cost of each unit of time between matched steps.
  SPARE_ACCESSOR(Nu, nu_)
  /// The cost of deleting a step, beyond its distance from the step before it.
  SPARE_ACCESSOR(Lambda, lambda_)

  auto Parameters() const { return ParametersWith(nu_, lambda_); }
  detail::Elastic Engine() const {
    return MakeEngine("Twe", Rule{{}, nu_, nu_ + lambda_}, detail::EuclideanSteps());
  }

 private:
  struct Rule : detail::ElasticRule {
    static constexpr auto kTerm = detail::ElementTerm::kChange;
    static constexpr bool kLooksBack = true, kByOffset = true, kMetric = true;

    double nu, deletion;

    template <class P>
    SPARE_INLINE detail::Ways<P> Enter(const detail::ElasticCell<P>& at) const {
      return {at.diagonal + (at.cost + at.costDiagonal + at.offsetTerm),
              at.above + (at.rowTerm + deletion), at.left + (at.columnTerm + deletion)};
    }

    /// A match pays for the time between the two steps, and between the two before them.
    void OffsetTerms(Span<double> terms) const {
      for (std::size_t k = 0; k < terms.size(); ++k) terms[k] = 2 * static_cast<double>(k) * nu;
    }

    double LeastSingleStep() const { return deletion; }
  };

  RealParameter nu_ = detail::NonNegative("Twe: nu", 0.001);
  RealParameter lambda_ = detail::NonNegative("Twe: lambda", 1);
};

}  // namespace spare
