#pragma once

#include <cstddef>
#include <type_traits>
#include <vector>

#include "spare/core/parameters.hpp"
#include "spare/engine/series/averaging.hpp"
#include "spare/representative/center.hpp"

namespace spare {
namespace detail {

template <class Series, class Measure>
class BarycenterRule {
 public:
  SPARE_ACCESSOR(DissAgent, agent_)
  /// The most moves in one update.
  SPARE_ACCESSOR(MaxIter, maxIter_)
  /// An update ends with a move that gains at most this share of the cost.
  SPARE_ACCESSOR(Tolerance, tolerance_)

  Series Improve(const SampleList<Series>& members, Span<const double> weights,
                 const Series& start) const {
    const std::vector<double> values =
        SeriesAveraging(agent_.SeriesEngine(), PackedSeries(members), weights)
            .Improve(PackedSeries::Of(start)[0], maxIter_, tolerance_);
    Series centre = start;
    const double* value = values.data();
    const auto take = [&](auto& number) {
      using Number = std::decay_t<decltype(number)>;
      static_assert(std::is_floating_point_v<Number>, "An average needs real values.");
      number = static_cast<Number>(*value++);
    };
    for (auto& step : centre) {
      if constexpr (std::is_arithmetic_v<ElementOf<Series>>) {
        take(step);
      } else {
        for (auto& number : step) take(number);
      }
    }
    return centre;
  }

  bool Descends() const { return agent_.SeriesEngine().Metric(); }

 private:
  Measure agent_;
  NaturalParameter maxIter_{"Barycenter: the iteration limit", 30, 1};
  RealParameter tolerance_ = Fraction("Barycenter: the tolerance", 1e-3);
};

}  // namespace detail

/// The average shape of series under an elastic measure that has a path (Petitjean, Ketterlin and
/// Gançarski, 2011). `Series` is a container of real numbers, or of containers of them. The centre
/// is as long as the member that it starts from. Models Representative.
template <class Series, class Measure>
using Barycenter = Center<Series, detail::BarycenterRule<Series, Measure>>;

}  // namespace spare
