#pragma once

#include <algorithm>
#include <cstddef>

#include "spare/core/parameters.hpp"
#include "spare/core/prepared.hpp"
#include "spare/engine/series/quantiles.hpp"

namespace spare {

/// Turns series into vectors of quantiles over fixed intervals of four views of each channel: its
/// values, its smoothed differences, its second differences and its spectrum. Follows QUANT
/// (Dempster, Schmidt and Webb, 2024). Works in single precision, on the scope's threads.
///
/// A series of another length than `Length()` is first resampled to that, linearly.
class IntervalQuantiles {
 public:
  /// A view is cut into 1, 2, 4, ... intervals, this many times.
  SPARE_ACCESSOR(Depth, depth_)
  /// An interval has about one quantile for this many steps.
  SPARE_ACCESSOR(Divisor, divisor_)
  /// `Learn` sets these two: the greatest length, and the number of channels.
  SPARE_ACCESSOR(Length, length_)
  SPARE_ACCESSOR(Channels, channels_)

  template <class R>
  void Learn(const R& range) {
    const PackedSeries series = Checked(range);
    if (series.size() == 0) detail::Fail("IntervalQuantiles needs at least one series");
    std::size_t longest = 0;
    for (const SeriesView one : series) longest = std::max(longest, one.length);
    length_ = longest;
    channels_ = series.Channels();
  }

  std::size_t NumFeatures() const { return Plan().Features() * channels_; }

  /// A row of features for each series.
  template <class R>
  Table<float> Process(const R& range) const {
    Table<float> table(detail::AsRange(range).size(), NumFeatures());
    Process(range, table.values.data());
    return table;
  }

  template <class R>
  void Process(const R& range, float* out) const {
    const detail::QuantilePlan plan = Plan();
    const PackedSeries series = Checked(range);
    if (series.size() > 0 && series.Channels() != channels_)
      detail::Fail("Expected ", channels_.Value(), " channels, not ", series.Channels());
    plan.Run(series, out);
  }

 private:
  template <class R>
  static PackedSeries Checked(const R& range) {
    PackedSeries series(ListOf(range));
    series.RequireFinite();
    series.RequireNoneEmpty("IntervalQuantiles");
    return series;
  }

  detail::QuantilePlan Plan() const {
    if (length_ == 0) detail::Fail("Nothing has been learnt: call Learn before Process");
    return {length_, depth_, divisor_};
  }

  NaturalParameter depth_{"The depth", 6, 1};
  NaturalParameter divisor_{"The divisor", 4, 1};
  NaturalParameter length_{"The length", 0, 0};
  NaturalParameter channels_{"The number of channels", 1, 1};
};

}  // namespace spare
