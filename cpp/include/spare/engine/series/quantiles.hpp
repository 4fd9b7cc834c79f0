#pragma once

// The transform of `IntervalQuantiles`. Each vector lane has a series of its own, and a sorting
// network, whose comparisons do not depend on the values, sorts an interval of all at once.

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <vector>

#include "spare/core/parallel.hpp"
#include "spare/engine/series/magnitude_spectrum.hpp"
#include "spare/engine/simd/pack.hpp"
#include "spare/series/packed_series.hpp"

namespace spare::detail {

/// Batcher's merge exchange (Knuth's Algorithm 5.2.2M), on `count` vectors.
template <class F>
SPARE_INLINE void SortLanes(float* values, std::size_t count) {
  std::size_t top = 1;
  while (2 * top < count) top *= 2;
  for (std::size_t p = top; p > 0; p /= 2) {
    for (std::size_t q = 2 * top, r = 0, d = p; q > p; q /= 2, r = p, d = q - p) {
      // Visits each i whose bit p equals r's.
      for (std::size_t i = r; i + d < count; i = (((i | p) + 1) & ~p) | r) {
        float *low = values + i * F::kLanes, *high = low + d * F::kLanes;
        const F a = F::Load(low), b = F::Load(high);
        Min(a, b).Store(low);
        Max(a, b).Store(high);
      }
    }
  }
}

/// The intervals and quantiles of one channel of series of one length.
class QuantilePlan {
 public:
  QuantilePlan(std::size_t length, std::size_t depth, std::size_t divisor)
      : sizes_{length, std::max<std::size_t>(length, 2) - 1, std::max<std::size_t>(length, 3) - 2,
               length / 2 + 1} {
    for (const std::size_t size : sizes_) {
      const auto add = [&](std::size_t first, std::size_t last) {
        const std::size_t quantiles = 1 + (last - first - 1) / divisor;
        intervals_.push_back({steps_ + first, last - first, quantiles});
        features_ += quantiles;
      };
      for (std::size_t level = 0, parts = 1; level < depth && parts <= size; ++level, parts *= 2) {
        for (std::size_t i = 0; i < parts; ++i) add(i * size / parts, (i + 1) * size / parts);
        // The same intervals again, half their length on, unless most have a single step.
        const std::size_t shift = DivideUp(size, 2 * parts);
        for (std::size_t i = 0; i + 1 < parts && 2 * size > 3 * parts; ++i)
          add(i * size / parts + shift, (i + 1) * size / parts + shift);
      }
      steps_ += size;
    }
  }

  /// Of each channel.
  std::size_t Features() const { return features_; }

  /// Writes a row of features for each series, channel after channel, on the scope's threads.
  void Run(const PackedSeries& series, float* out) const {
    const std::size_t lanes = LanesOf<float>(LaneCount()), channels = series.Channels();
    const Progress progress(series.size() * channels);
    ParallelChunks(series.size() * channels, 64, [&](std::size_t from, std::size_t to) {
      MagnitudeSpectrum spectrum(sizes_[0]);
      std::vector<double> views(steps_);
      Scratch<float> memory;
      float* steps = memory.Reserve((steps_ + sizes_[0] + features_) * lanes);
      float *sorted = steps + steps_ * lanes, *features = sorted + sizes_[0] * lanes;
      std::fill(steps, sorted, 0.0F);
      for (std::size_t first = from; first < to; first += lanes) {
        const std::size_t count = std::min(lanes, to - first);
        for (std::size_t lane = 0; lane < count; ++lane) {
          WriteViews(series[(first + lane) / channels], (first + lane) % channels, spectrum,
                     views.data());
          // Keeps every sum finite.
          for (std::size_t i = 0; i < steps_; ++i)
            steps[i * lanes + lane] = static_cast<float>(std::max(-1e30, std::min(1e30, views[i])));
        }
        Dispatch([&](auto width) SPARE_KERNEL {
          WriteQuantiles<PackOf<float, width.value>>(steps, sorted, features);
        });
        for (std::size_t lane = 0; lane < count; ++lane)
          for (std::size_t f = 0; f < features_; ++f)
            out[(first + lane) * features_ + f] = features[f * lanes + lane];
        progress.Advance(count);
      }
    });
  }

 private:
  struct Interval {
    std::size_t first, length, quantiles;
  };

  /// Writes the channel at the planned length, its differences averaged over five steps, its second
  /// differences, and its spectrum. A view that a short series lacks is a single 0.
  void WriteViews(SeriesView series, std::size_t channel, MagnitudeSpectrum& spectrum,
                  double* x) const {
    const std::size_t n = sizes_[0];
    const double stride = static_cast<double>(series.length - 1) /
                          static_cast<double>(std::max<std::size_t>(n - 1, 1));
    for (std::size_t t = 0; t < n; ++t) {
      const double at = static_cast<double>(t) * stride;
      const auto before = static_cast<std::size_t>(at);
      const double a = series[before][channel];
      const double b = series[std::min(before + 1, series.length - 1)][channel];
      x[t] = a + (b - a) * (at - static_cast<double>(before));
    }
    double *slopes = x + n, *bends = slopes + sizes_[1];
    slopes[0] = bends[0] = 0;
    for (std::size_t t = 0; t + 1 < n; ++t) {
      // The first and the last difference repeat beyond the ends.
      const std::size_t low = std::max<std::size_t>(t, 2) - 2, high = std::min(t + 3, n - 1);
      slopes[t] = (x[high] - x[low] + static_cast<double>(low + 2 - t) * (x[1] - x[0]) +
                   static_cast<double>(t + 3 - high) * (x[n - 1] - x[n - 2])) /
                  5;
    }
    for (std::size_t t = 0; t + 2 < n; ++t) bends[t] = (x[t + 2] - x[t + 1]) - (x[t + 1] - x[t]);
    spectrum.Of(x, bends + sizes_[2]);
  }

  /// An interval's quantiles are evenly spaced, and every second one is less its mean. A lone one
  /// is the median.
  template <class F>
  SPARE_INLINE void WriteQuantiles(const float* steps, float* sorted, float* out) const {
    constexpr std::size_t N = F::kLanes;
    for (const auto& [first, length, quantiles] : intervals_) {
      // Summing the distances from one value keeps more digits.
      const F origin = F::Load(steps + first * N);
      F sum{};
      for (std::size_t i = 0; i < length; ++i) {
        const F value = F::Load(steps + (first + i) * N);
        sum = sum + (value - origin);
        value.Store(sorted + i * N);
      }
      const F mean = origin + sum / static_cast<float>(length);
      SortLanes<F>(sorted, length);
      const auto last = static_cast<double>(length - 1);
      const double stride = quantiles > 1 ? last / static_cast<double>(quantiles - 1) : 0;
      for (std::size_t q = 0; q < quantiles; ++q, out += N) {
        const double at = quantiles > 1 ? static_cast<double>(q) * stride : last / 2;
        const auto before = static_cast<std::size_t>(at);
        const F a = F::Load(sorted + before * N);
        const F b = F::Load(sorted + std::min(before + 1, length - 1) * N);
        const F value =
            MulAdd(b - a, F::All(static_cast<float>(at - static_cast<double>(before))), a);
        (q % 2 == 1 ? value - mean : value).Store(out);
      }
      if (length > 4096) Checkpoint();
    }
  }

  std::array<std::size_t, 4> sizes_;
  std::size_t steps_ = 0, features_ = 0;
  std::vector<Interval> intervals_;
};

}  // namespace spare::detail
