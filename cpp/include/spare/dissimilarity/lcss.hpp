#pragma once

#include <algorithm>
#include <cstddef>

#include "spare/engine/series/elastic_measure.hpp"

namespace spare {

/// The share of the shorter series that is left out of a longest common subsequence (Vlachos,
/// Kollios and Gunopulos, 2002). Two steps match if their Euclidean distance is at most epsilon.
/// Models Dissimilarity.
class Lcss : public detail::ElasticMeasure<Lcss> {
 public:
  SPARE_ACCESSOR(Epsilon, epsilon_)

  auto Parameters() const { return ParametersWith(epsilon_); }
  detail::Elastic Engine() const {
    return MakeEngine("Lcss", Rule{{}, epsilon_}, detail::EuclideanSteps());
  }

 private:
  /// Counts the unmatched steps of both series: unlike the matches, that total can be pruned.
  struct Rule : detail::ElasticRule {
    static constexpr bool kSkips = true;

    double epsilon;

    template <class P>
    SPARE_INLINE detail::Ways<P> Enter(const detail::ElasticCell<P>& at) const {
      return {MulAdd(Misses(at), P::All(2), at.diagonal), at.above + 1, at.left + 1};
    }
    template <class P>
    SPARE_INLINE P Misses(const detail::ElasticCell<P>& at) const {
      return IfLess(P::All(epsilon), at.cost, P::All(1), P{});
    }

    static double LeastSingleStep() { return 1; }
    static double Finish(double unmatched, std::size_t m, std::size_t n) {
      const double matches = (static_cast<double>(m + n) - unmatched) / 2;
      return 1 - matches / static_cast<double>(std::min(m, n));
    }
    static double Limit(double cutoff, std::size_t m, std::size_t n) {
      const double matches = (1 - cutoff) * static_cast<double>(std::min(m, n));
      return static_cast<double>(m + n) - 2 * matches + 0.5;
    }
  };

  RealParameter epsilon_ = detail::NonNegative("Lcss: epsilon", 1);
};

}  // namespace spare
