#pragma once

#include <memory>
#include <utility>

#include "spare/core/parameters.hpp"
#include "spare/engine/series/dtw/rule.hpp"
#include "spare/engine/series/dtw/set.hpp"
#include "spare/engine/series/elastic_measure.hpp"

namespace spare {

/// Dynamic time warping (Sakoe and Chiba, 1978): the least total cost of a monotone path through
/// the pairs of elements of two ranges. Costs are neither squared nor rooted. Memory is linear.
///
/// Two empty ranges give 0; exactly one throws. Models Dissimilarity.
template <class Dissimilarity>
class Dtw : public detail::ElasticOptions,
            public detail::ElasticCalls<Dtw<Dissimilarity>, Dissimilarity> {
 public:
  /// "On" divides by `MaxDissValue()` times the greater length.
  SPARE_ACCESSOR(Normalization, normalization_)
  SPARE_ACCESSOR(MaxDissValue, maxDiss_)
  SPARE_ACCESSOR(DissAgent, agent_)

  auto Parameters() const { return ParametersWith(normalization_, maxDiss_, agent_); }

  detail::Elastic Engine() const {
    const detail::DtwRule rule{{}, detail::IsOn(normalization_) ? maxDiss_.Value() : 0};
    detail::Elastic elastic = MakeEngine("Dtw", rule, detail::EuclideanSteps());
    if constexpr (detail::kCompiles<detail::FormulaCall, Dissimilarity>) {
      elastic.specialise = [rule](const detail::Elastic& dtw, PackedSeries& series) -> Prepared {
        if (dtw.window.slope < kInfinity || dtw.independent) return nullptr;
        return std::make_shared<detail::DtwSet>(std::move(series), dtw.formula, rule, dtw.window);
      };
    }
    return elastic;
  }

 private:
  StringSwitch normalization_ = detail::OffOrOn("Dtw: the normalization");
  RealParameter maxDiss_ = detail::Positive("Dtw: the greatest dissimilarity", 1);
  Dissimilarity agent_;
};

}  // namespace spare
