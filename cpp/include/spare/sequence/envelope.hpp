#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "spare/core/pack.hpp"
#include "spare/sequence/series_warp.hpp"

namespace spare::detail {

/// The range of the values that each step of another series can be matched with. Every step is
/// matched at least once, so its distances from the envelope bound the warping distance from below
/// (Keogh and Ratanamahatana, 2005).
class Envelope {
 public:
  /// For other series of at most `length` steps, within `band`.
  void Surround(Series series, std::size_t channels, Band band, std::size_t length) {
    series_ = series;
    channels_ = channels;
    size_ = length * channels;
    lows_ = memory_.Reserve(2 * RoundUp(size_, kMostLanes));
    highs_ = lows_ + RoundUp(size_, kMostLanes);
    if (band.Covers(series.length, length)) return Flatten();
    for (std::size_t d = 0; d < channels; ++d) {
      Slide(d, band, 1, lows_);
      Slide(d, band, -1, highs_);
    }
  }

  /// Whether the other series' squared or absolute distances from the envelope exceed `limit`.
  template <std::size_t W>
  SPARE_INLINE bool Exceeds(Series other, bool squares, double limit) const {
    constexpr std::size_t kAtOnce = 2;
    constexpr std::size_t kBetweenChecks = 32 * W;
    // Leaving out the last few values keeps the bound valid.
    const std::size_t size = other.length * channels_ / (kAtOnce * W) * (kAtOnce * W);
    Reals<W> totals[kAtOnce] = {};
    const auto exceeds = [&]() SPARE_KERNEL {
      return Sum(totals[0] + totals[1]) * (1 - 1e-9) > limit;
    };
    for (std::size_t i = 0; i < size;) {
      SPARE_UNROLL
      for (Reals<W>& total : totals) {
        const auto value = Reals<W>::Load(other.values + i);
        const auto gap =
            value - Max(Reals<W>::Load(lows_ + i), Min(Reals<W>::Load(highs_ + i), value));
        total = squares ? MulAdd(gap, gap, total) : total + Abs(gap);
        i += W;
      }
      if (i % kBetweenChecks == 0 && exceeds()) break;
    }
    return exceeds();
  }

  /// The mean squared distance of some unwarped steps: likely neighbours have a low one.
  template <std::size_t W>
  SPARE_INLINE float Guess(Series other) const {
    constexpr std::size_t kMostProbes = 8;
    const std::size_t vectors = std::min(other.length, series_.length) * channels_ / W;
    const std::size_t stride = vectors / kMostProbes + 1;
    Reals<W> total{};
    float probes = 0;
    for (std::size_t v = stride / 2; v < vectors; v += stride, ++probes) {
      const auto gap =
          Reals<W>::Load(other.values + v * W) - Reals<W>::Load(series_.values + v * W);
      total = MulAdd(gap, gap, total);
    }
    return static_cast<float>(std::min(Sum(total), 1e38)) / std::max(probes, 1.0F);
  }

 private:
  /// Without a band, every step has the whole series' range.
  void Flatten() {
    std::copy_n(series_.values, channels_, lows_);
    std::copy_n(series_.values, channels_, highs_);
    for (std::size_t i = 1; i < series_.length; ++i) {
      for (std::size_t d = 0; d < channels_; ++d) {
        lows_[d] = std::min(lows_[d], series_.values[i * channels_ + d]);
        highs_[d] = std::max(highs_[d], series_.values[i * channels_ + d]);
      }
    }
    for (std::size_t i = channels_; i < size_; ++i)
      lows_[i] = lows_[i - channels_], highs_[i] = highs_[i - channels_];
  }

  /// The sliding minimum of `sign` times one channel, by a queue of rising values.
  void Slide(std::size_t channel, Band band, double sign, double* out) {
    const auto value = [&](std::size_t i) {
      return sign * series_.values[i * channels_ + channel];
    };
    queue_.resize(series_.length);
    std::size_t head = 0;
    std::size_t tail = 0;
    std::size_t next = 0;
    for (std::size_t j = 0; j * channels_ < size_; ++j) {
      const auto column = static_cast<std::ptrdiff_t>(j);
      for (; next < ColumnIn(column - band.low + 1, series_.length); queue_[tail++] = next++)
        while (tail > head && value(queue_[tail - 1]) >= value(next)) --tail;
      while (head + 1 < tail && queue_[head] < ColumnIn(column - band.high, series_.length)) ++head;
      out[j * channels_ + channel] = sign * value(queue_[head]);
    }
  }

  Series series_{};
  std::size_t channels_ = 1;
  std::size_t size_ = 0;
  Scratch<double> memory_;
  double* lows_ = nullptr;
  double* highs_ = nullptr;
  std::vector<std::size_t> queue_;
};

}  // namespace spare::detail
