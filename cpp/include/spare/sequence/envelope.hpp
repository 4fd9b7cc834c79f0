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
  struct Estimate {
    double bound;
    double guess;  ///< The unwarped distance per step: likely neighbours have a low one.
  };

  /// For other series of at most `length` steps, within `band`.
  void Surround(Series series, std::size_t channels, Band band, std::size_t length) {
    series_ = series;
    channels_ = channels;
    lows_.resize(length * channels);
    highs_.resize(length * channels);
    if (band.Covers(series.length, length)) return Flatten();
    for (std::size_t d = 0; d < channels; ++d) {
      Slide(d, band, 1, lows_);
      Slide(d, band, -1, highs_);
    }
  }

  template <std::size_t W>
  SPARE_INLINE Estimate Of(Series other, bool squares) const {
    const std::size_t size = other.length * channels_;
    const std::size_t common = std::min(other.length, series_.length) * channels_;
    Reals<W> bound{}, guess{};
    const auto add = [&](Reals<W>& total, const Reals<W>& gap) SPARE_KERNEL {
      total = squares ? MulAdd(gap, gap, total) : total + Abs(gap);
    };
    // Leaving out the last part of a vector keeps the bound valid.
    for (std::size_t i = 0; i + W <= size; i += W) {
      const auto value = Reals<W>::Load(other.values + i);
      add(bound, value - Max(Reals<W>::Load(&lows_[i]), Min(Reals<W>::Load(&highs_[i]), value)));
      if (i + W <= common) add(guess, value - Reals<W>::Load(series_.values + i));
    }
    return {Sum(bound), Sum(guess) / static_cast<double>(common)};
  }

 private:
  /// Without a band, every step has the whole series' range.
  void Flatten() {
    std::copy_n(series_.values, channels_, lows_.begin());
    std::copy_n(series_.values, channels_, highs_.begin());
    for (std::size_t i = 1; i < series_.length; ++i) {
      for (std::size_t d = 0; d < channels_; ++d) {
        lows_[d] = std::min(lows_[d], series_.values[i * channels_ + d]);
        highs_[d] = std::max(highs_[d], series_.values[i * channels_ + d]);
      }
    }
    for (std::size_t i = channels_; i < lows_.size(); ++i)
      lows_[i] = lows_[i - channels_], highs_[i] = highs_[i - channels_];
  }

  /// The sliding minimum of `sign` times one channel, by a queue of rising values.
  void Slide(std::size_t channel, Band band, double sign, std::vector<double>& out) {
    const auto value = [&](std::size_t i) {
      return sign * series_.values[i * channels_ + channel];
    };
    queue_.resize(series_.length);
    std::size_t head = 0;
    std::size_t tail = 0;
    std::size_t next = 0;
    for (std::size_t j = 0; j * channels_ < out.size(); ++j) {
      const auto column = static_cast<std::ptrdiff_t>(j);
      for (; next < ColumnIn(column - band.low + 1, series_.length); queue_[tail++] = next++)
        while (tail > head && value(queue_[tail - 1]) >= value(next)) --tail;
      while (head + 1 < tail && queue_[head] < ColumnIn(column - band.high, series_.length)) ++head;
      out[j * channels_ + channel] = sign * value(queue_[head]);
    }
  }

  Series series_{};
  std::size_t channels_ = 1;
  std::vector<double> lows_, highs_;
  std::vector<std::size_t> queue_;
};

}  // namespace spare::detail
