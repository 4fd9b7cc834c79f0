#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <tuple>
#include <type_traits>

#include "spare/core/parameters.hpp"
#include "spare/core/prepared.hpp"
#include "spare/engine/simd/dispatch.hpp"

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
    double value = agent_.Sim(a, b);
    From(max_, {&value, 1});
    return value;
  }

  bool Symmetric() const { return IsSymmetric(agent_); }
  auto Parameters() const { return std::tie(max_, agent_); }

  template <class T>
  Prepared PrepareDiss(const SampleList<T>& samples) const {
    return std::make_shared<detail::MappedSet>(
        spare::PrepareSim(agent_, samples),
        [max = max_.Value()](Span<double> values) { From(max, values); });
  }

 private:
  /// In place, and in loops without an exit, which compilers vectorise.
  static void From(double max, Span<double> similarities) {
    const double limit = max + 1e-9 * std::max(1.0, std::abs(max));
    const auto exceeds = [limit](double similarity) { return similarity > limit; };
    detail::Dispatch([=](auto /*lanes*/) SPARE_KERNEL {
      std::size_t excesses = 0;
      for (const double value : similarities) excesses += exceeds(value) ? 1 : 0;
      if (excesses > 0)
        detail::Fail("Complement: the similarity ",
                     *std::find_if(similarities.begin(), similarities.end(), exceeds),
                     " exceeds the maximum ", max);
      for (double& value : similarities) value = max - std::min(value, max);
    });
  }

  RealParameter max_ = detail::Finite("Complement: the maximum", 1);
  SimilarityType agent_;
};

}  // namespace spare
