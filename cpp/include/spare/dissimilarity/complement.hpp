#pragma once

#include <algorithm>
#include <cmath>
#include <tuple>
#include <type_traits>

#include "spare/core/parameters.hpp"
#include "spare/core/prepared.hpp"

namespace spare {

/// `MaxValue()` minus a similarity. Throws if the similarity exceeds it by more than rounding
/// error. Models Dissimilarity.
template <class SimilarityType>
class Complement {
 public:
  SPARE_ACCESSOR(MaxValue, max_)
  SPARE_ACCESSOR(Similarity, agent_)

  template <class T, class = std::enable_if_t<kIsSimilarity<SimilarityType, T>>>
  RealType Diss(const T& a, const T& b) const {
    return From(max_, agent_.Sim(a, b));
  }

  bool Symmetric() const { return IsSymmetric(agent_); }
  auto Parameters() const { return std::tie(max_, agent_); }

  template <class T>
  Prepared PrepareDiss(const SampleList<T>& samples) const {
    return detail::MapValues(spare::PrepareSim(agent_, samples),
                             [max = max_.Value()](double value) { return From(max, value); });
  }

 private:
  static double From(double max, double similarity) {
    if (similarity > max + 1e-9 * std::max(1.0, std::abs(max)))
      detail::Fail("Complement: the similarity ", similarity, " exceeds the maximum ", max);
    return similarity > max ? 0 : max - similarity;
  }

  RealParameter max_ = detail::Finite("Complement: the maximum", 1);
  SimilarityType agent_;
};

}  // namespace spare
