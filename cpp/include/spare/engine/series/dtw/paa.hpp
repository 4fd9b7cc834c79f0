#pragma once

// Piecewise aggregate (PAA) envelopes: short copies of series, whose DTW distance bounds that of
// the series from below.
//
// An envelope is in single precision, and may have one step for every `stride` of its series: the
// range of their values. Every `stride`-th cell of a warping path, from any of its first `stride`
// cells on, makes a path through the envelopes' table that costs no more. So the series' distance
// is at least `stride` times the envelopes' (Sakurai, Yoshikawa and Faloutsos, 2005).

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "spare/engine/series/dtw/lanes.hpp"

namespace spare::detail {

/// The scale and stride of envelopes. Any give true bounds; these are tight on the given series.
struct PaaFormat {
  std::vector<double> centre;
  double scale = 1;
  std::size_t stride = 1;

  /// Comparing two ranges takes twice the operations of two points, which a shorter stride does
  /// not repay.
  static constexpr std::size_t kLeastStride = 3;

  PaaFormat(Span<const Series<double>> series, std::size_t channels,
            std::optional<std::size_t> window)
      : centre(channels) {
    constexpr std::size_t kSampled = 16;
    const auto forSteps = [&](const auto& visit) {
      for (std::size_t i = 0; i < series.size(); i += DivideUp(series.size(), kSampled))
        for (std::size_t t = 0; t < series[i].length; ++t)
          for (std::size_t d = 0; d < channels; ++d)
            visit(series[i].values + t * channels + d, t, d);
    };
    double steps = 0, starts = 0;
    forSteps([&](const double* value, std::size_t t, std::size_t d) {
      centre[d] += *value;
      steps += d == 0 ? 1 : 0;
      starts += d == 0 && t == 0 ? 1 : 0;
    });
    for (double& sum : centre) sum = std::abs(sum) < 1e300 ? sum / steps : 0;
    double spread = 0, change = 0;
    forSteps([&](const double* value, std::size_t t, std::size_t d) {
      const double move = t > 0 ? *value - *(value - channels) : 0;
      spread += (*value - centre[d]) * (*value - centre[d]);
      change += move * move;
    });
    if (!(spread > 1e-200 && spread < 1e200)) return;
    scale = std::sqrt(steps / spread);
    // A longer stride is cheaper, but its ranges are wider and rule out less. `smooth` is the
    // number of steps in which a series moves by a standard deviation.
    const double smooth = std::sqrt(spread / std::max(change, spread * 1e-9));
    const double best = std::min(std::round(1.5 * std::sqrt(smooth)), std::sqrt(steps / starts));
    if (best < kLeastStride) return;
    stride =
        std::min(static_cast<std::size_t>(best), std::max(window.value_or(SIZE_MAX), kLeastStride));
  }

  std::size_t Channels() const { return centre.size(); }
  bool Ranges() const { return stride > 1; }
  std::size_t Values() const { return Ranges() ? 2 * Channels() : Channels(); }
  /// The last step also takes what is left over.
  std::size_t Length(std::size_t length) const { return std::max<std::size_t>(length / stride, 1); }

  /// The window that holds the coarse form of every path, if lengths differ by at most `lengthGap`.
  Window Shrink(std::optional<std::size_t> halfWidth, std::size_t lengthGap) const {
    if (!halfWidth) return {};
    return {DivideUp(*halfWidth + std::min(lengthGap, stride - 1), stride)};
  }

  void Write(Series<double> series, float* out) const {
    // Clamping brings no two values further apart, and keeps every sum finite.
    constexpr double kLargest = 1e12;
    const std::size_t channels = Channels();
    const std::size_t length = Length(series.length);
    for (std::size_t i = 0; i < length; ++i) {
      const double* first = series.values + i * stride * channels;
      const std::size_t count = i + 1 < length ? stride : series.length - i * stride;
      for (std::size_t d = 0; d < channels; ++d) {
        double least = first[d], most = first[d];
        for (std::size_t t = 1; t < count; ++t) {
          least = std::min(least, first[t * channels + d]);
          most = std::max(most, first[t * channels + d]);
        }
        const auto narrow = [&](double value) {
          return static_cast<float>(
              std::min(std::max((value - centre[d]) * scale, -kLargest), kLargest));
        };
        *out++ = narrow(least);
        if (Ranges()) *out++ = narrow(most);
      }
    }
  }
};

/// The envelopes of some series, none of them empty.
class PaaEnvelopes {
 public:
  PaaEnvelopes(PaaFormat format, Span<const Series<double>> series) : format_(std::move(format)) {
    for (const auto& one : series) starts_.push_back(starts_.back() + format_.Length(one.length));
    float* values = values_.Reserve(starts_.back() * format_.Values());
    for (std::size_t i = 0; i < series.size(); ++i)
      if (series[i].length > 0) format_.Write(series[i], values + starts_[i] * format_.Values());
  }

  const PaaFormat& Format() const { return format_; }

  Series<float> operator[](std::size_t i) const {
    return {values_.data() + starts_[i] * format_.Values(), starts_[i + 1] - starts_[i]};
  }

 private:
  PaaFormat format_;
  std::vector<std::size_t> starts_{0};
  Scratch<float> values_;
};

/// Turns a cutoff on one series' distances into one on its envelope's, rounding included.
class PaaCutoff {
 public:
  /// For a series of `length` steps with this envelope, and others of at most `longest`.
  PaaCutoff(const PaaFormat& format, StepCost cost, Series<float> envelope, std::size_t length,
            std::size_t longest) {
    float largest = 1;
    for (std::size_t i = 0; i < envelope.length * format.Values(); ++i)
      largest = std::max(largest, std::abs(envelope.values[i]));
    // Rounding two steps moves them apart by at most `shift`, and a share of their distance. For
    // squares, (x + shift)² is at most (1 + kShare) x² + (1 + 1 / kShare) shift².
    constexpr double kRounding = 0x1p-23, kShare = 0x1p-12;
    const auto channels = static_cast<double>(format.Channels());
    const auto cells = static_cast<double>(length + longest);
    const double shift = 2 * kRounding * channels * largest;
    const bool squared = cost.squares && !cost.root;
    const double growth = (1 + kShare) * std::exp((cells + channels + 16) * kRounding) /
                          static_cast<double>(std::min(format.stride, length));
    factor_ = growth * (squared ? format.scale * format.scale : format.scale);
    offset_ = growth * cells * (squared ? (1 + 1 / kShare) * shift * shift : shift);
  }

  /// If the series are at most `distance` apart, their envelopes are at most this.
  float Of(double distance) const {
    const double cutoff = distance * factor_ + offset_;
    return cutoff < 1e38 ? static_cast<float>(cutoff) : std::numeric_limits<float>::infinity();
  }

 private:
  double factor_, offset_;
};

}  // namespace spare::detail
