#pragma once

// Transformers from series to series. NaN is a missing value, and infinity an error.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <vector>

#include "spare/core/errors.hpp"
#include "spare/core/parameters.hpp"
#include "spare/series/packed_series.hpp"

namespace spare {
namespace detail {

inline void RequireNoInfinity(SeriesView series, std::size_t sample) {
  const Span<const double> values = series.Values();
  if (AllFinite(values)) return;
  for (std::size_t at = 0; at < values.size(); ++at)
    if (std::isinf(values[at]))
      Fail("Sample ", sample, " has infinity at position ", at / series.channels);
}

/// The series without the steps at its end that are NaN in every channel.
inline SeriesView Unpadded(SeriesView series) {
  const auto missing = [](double value) { return std::isnan(value); };
  while (series.length > 0 &&
         std::all_of(series[series.length - 1].begin(), series[series.length - 1].end(), missing))
    --series.length;
  return series;
}

struct Moments {
  double mean, scale;
};

/// Leaves out missing values; a scale of 1 stands in for no deviation.
inline Moments MomentsOf(SeriesView series, std::size_t channel) {
  const auto average = [&](const auto& term) {
    double total = 0;
    std::size_t known = 0;
    for (std::size_t step = 0; step < series.length; ++step) {
      const double value = series[step][channel];
      if (std::isnan(value)) continue;
      total += term(value);
      ++known;
    }
    return total / static_cast<double>(std::max<std::size_t>(known, 1));
  };
  const double rough = average([](double value) { return value; });
  // The second pass makes the mean of a constant series exact.
  const double mean = rough + average([&](double value) { return value - rough; });
  const double deviation =
      std::sqrt(average([&](double value) { return (value - mean) * (value - mean); }));
  return {mean, deviation > 1e-15 * std::abs(mean) ? deviation : 1};
}

inline void Rescale(SeriesView series, std::size_t channel, Moments moments, double* out) {
  for (std::size_t step = 0; step < series.length; ++step)
    out[step * series.channels + channel] = (series[step][channel] - moments.mean) / moments.scale;
}

/// `Derived` has `Write(series, sample, out)`, which writes `Length(series.length)` steps and names
/// the sample by that number in an error.
template <class Derived>
class SeriesTransformer {
 public:
  static std::size_t Length(std::size_t length) { return length; }

  /// Transforms a range of series. Steps of NaN at the end of one are padding, and are dropped.
  template <class R>
  PackedSeries Process(const R& series) const {
    const PackedSeries given(ListOf(series));
    PackedSeries result(given.Channels());
    for (std::size_t i = 0; i < given.size(); ++i) {
      const SeriesView one = Unpadded(given[i]);
      RequireNoInfinity(one, i);
      double* out = result.Append(Derived::Length(one.length));
      if (one.length > 0) static_cast<const Derived&>(*this).Write(one, i, out);
    }
    return result;
  }
};

}  // namespace detail

/// Gives each channel of each series mean 0 and deviation 1; a constant one becomes 0.
class ZNormalize : public detail::SeriesTransformer<ZNormalize> {
 public:
  static void Write(SeriesView series, std::size_t /*sample*/, double* out) {
    for (std::size_t channel = 0; channel < series.channels; ++channel)
      detail::Rescale(series, channel, detail::MomentsOf(series, channel), out);
  }
};

/// Gives each channel mean 0 and deviation 1 over all steps of the series that it learnt from.
class StandardizeChannels : public detail::SeriesTransformer<StandardizeChannels> {
 public:
  /// One for each channel; `Learn` sets them.
  SPARE_ACCESSOR(Means, means_)
  SPARE_ACCESSOR(Scales, scales_)

  template <class R>
  void Learn(const R& series) {
    const PackedSeries given(ListOf(series));
    for (std::size_t i = 0; i < given.size(); ++i) detail::RequireNoInfinity(given[i], i);
    LearnSteps(given.Joined());
  }

  /// Learns from all the steps, given as one series.
  void LearnSteps(SeriesView steps) {
    means_.clear(), scales_.clear();
    for (std::size_t channel = 0; channel < steps.channels; ++channel) {
      const detail::Moments moments = detail::MomentsOf(steps, channel);
      means_.push_back(moments.mean);
      scales_.push_back(moments.scale);
    }
  }

  void Write(SeriesView series, std::size_t /*sample*/, double* out) const {
    if (means_.empty()) detail::Fail("Nothing has been learnt: call Learn before Process");
    if (series.channels != means_.size() || series.channels != scales_.size())
      detail::Fail("Expected ", means_.size(), " channels, not ", series.channels);
    for (std::size_t channel = 0; channel < series.channels; ++channel)
      detail::Rescale(series, channel, {means_[channel], scales_[channel]}, out);
  }

 private:
  std::vector<double> means_, scales_;
};

/// Fills each missing value on the line between its neighbours, or with the nearest at an end.
class FillGaps : public detail::SeriesTransformer<FillGaps> {
 public:
  static void Write(SeriesView series, std::size_t sample, double* out) {
    const std::size_t stride = series.channels;
    for (std::size_t channel = 0; channel < stride; ++channel, ++out) {
      const auto x = [&](std::size_t step) { return series[step][channel]; };
      std::size_t gap = 0;  // the first step after the last known value
      for (std::size_t step = 0; step < series.length; ++step) {
        if (std::isnan(x(step))) continue;
        for (std::size_t at = gap; at < step; ++at) {
          const double before = x(gap == 0 ? step : gap - 1);
          const double slope = (x(step) - before) / static_cast<double>(step - gap + 1);
          out[at * stride] = slope * static_cast<double>(at - gap + 1) + before;
        }
        out[step * stride] = x(step);
        gap = step + 1;
      }
      if (gap == 0) detail::Fail("Sample ", sample, " has no value at all in channel ", channel);
      for (std::size_t at = gap; at < series.length; ++at) out[at * stride] = x(gap - 1);
    }
  }
};

/// The changes from step to step. A series of one step becomes a single 0.
class Differences : public detail::SeriesTransformer<Differences> {
 public:
  static std::size_t Length(std::size_t length) { return length > 1 ? length - 1 : length; }

  static void Write(SeriesView series, std::size_t /*sample*/, double* out) {
    const Span<const double> x = series.Values();
    if (series.length == 1) std::fill_n(out, x.size(), 0.0);
    std::transform(x.begin() + series.channels, x.end(), x.begin(), out, std::minus{});
  }
};

}  // namespace spare
