#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>

#include "spare/engine/series/elastic_measure.hpp"

namespace spare {

/// Edit distance on real sequences (Chen, Özsu and Oria, 2005): the fewest insertions, deletions
/// and substitutions, over the greater length. Two steps count as the same if they are equal, or
/// their Euclidean distance is below epsilon. Models Dissimilarity.
class Edr : public detail::ElasticMeasure<Edr> {
 public:
  /// 0, the default, takes a quarter of the greater standard deviation of each two series. On other
  /// elements, which have none, only equal ones are then the same.
  SPARE_ACCESSOR(Epsilon, epsilon_)

  auto Parameters() const { return ParametersWith(epsilon_); }
  detail::Elastic Engine() const {
    const double least = std::max<double>(epsilon_, std::numeric_limits<double>::min());
    return MakeEngine("Edr", Rule{{}, least, epsilon_ > 0 ? 0 : 0.25}, detail::EuclideanSteps());
  }

 private:
  struct Rule : detail::ElasticRule {
    static constexpr bool kSkips = true, kBySpread = true;

    double epsilon, share;

    template <class P>
    SPARE_INLINE detail::Ways<P> Enter(const detail::ElasticCell<P>& at) const {
      const P threshold = Max(at.spread * share, P::All(epsilon));
      return {at.diagonal + IfLess(at.cost, threshold, P{}, P::All(1)), at.above + 1, at.left + 1};
    }

    static double LeastSingleStep() { return 1; }
    static double Finish(double edits, std::size_t m, std::size_t n) {
      return edits / static_cast<double>(std::max(m, n));
    }
    static double Limit(double cutoff, std::size_t m, std::size_t n) {
      return cutoff * static_cast<double>(std::max(m, n)) + 0.5;
    }
  };

  RealParameter epsilon_ = detail::NonNegative("Edr: epsilon", 0);
};

}  // namespace spare
