#pragma once

// Lower bounds on the DTW cost between a query and the windows of a signal, with consecutive
// windows in the lanes of a vector.
//
// Every path crosses each L-shaped layer of cells around the table's two corners, and each column
// between those, so the cheapest cells of all these add up to a bound. The layers extend LB_Kim,
// and the columns are LB_Keogh's (Rakthanmanon and others, 2012; Tan, Petitjean and Webb, 2019).

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include "spare/engine/series/costs.hpp"
#include "spare/engine/series/elastic.hpp"

namespace spare::detail {

class SubsequenceBounds {
 public:
  /// The query is normalised already, if windows are to be.
  SubsequenceBounds(const Elastic& elastic, SeriesView query, bool normalise)
      : rule_(elastic.rule),
        length_(query.length),
        halfWidth_(elastic.window.HalfWidth(length_, length_)),
        layers_(std::min(kMostLayers, length_ / 2)),
        normalise_(normalise),
        channels_(query.channels) {
    const SeriesCosts costs(elastic.formula, query.channels, elastic.Groups(query.channels));
    squares_ = costs.Squares() && !costs.Root();
    // A Euclidean norm is at least the sum of the absolute values over the root of their number.
    if (costs.Root()) scale_ = std::sqrt(static_cast<double>(query.channels));
    for (std::size_t d = 0; d < query.channels; ++d) {
      Channel& channel = channels_[d];
      for (const auto step : query) channel.values.push_back(step[d]);
      for (std::size_t j = layers_; j + layers_ < length_; ++j) {
        const double* values = channel.values.data();
        const auto [low, high] = std::minmax_element(
            values + j - std::min(j, halfWidth_), values + std::min(j + halfWidth_ + 1, length_));
        channel.columns.push_back({j, *low, *high});
        Checkpoint();
      }
      // Where the envelope is furthest from 0, a normalised window is likeliest to miss it.
      std::sort(channel.columns.begin(), channel.columns.end(), [](auto& a, auto& b) {
        return std::max(a.low, -a.high) > std::max(b.low, -b.high);
      });
    }
  }

  /// What one thread computes about `count` windows of each channel.
  struct Windows {
    std::vector<double> values;         ///< Less the first, if they are to be normalised.
    std::vector<double> means, scales;  ///< A window's value is (value - mean) * scale.
    std::vector<double> bounds;         ///< 0, or minus infinity where rounding may be too large.
    std::vector<double> sums, squares;
  };

  /// Adds to `kept` the starts, from `first` up to `last`, of the windows that may be within the
  /// cutoff.
  void Screen(SeriesView signal, std::size_t first, std::size_t last, double cutoff,
              Windows& windows, std::vector<std::size_t>& kept) const {
    const std::size_t count = last - first;
    Read(signal, first, count, windows);
    const double limit = Limit(cutoff);
    const auto run = [&](auto squares) {
      Dispatch([&](auto lanes) SPARE_KERNEL {
        for (std::size_t at = 0; at < count; at += lanes)
          for (auto bits = Within<lanes.value, decltype(squares)::value>(windows, at, limit);
               bits != 0; bits &= bits - 1)
            if (at + LowestBit(bits) < count) kept.push_back(first + at + LowestBit(bits));
      });
    };
    squares_ ? run(std::true_type{}) : run(std::false_type{});
  }

 private:
  /// Layer k takes about 4k operations, and is reached only by the windows that pass the others.
  static constexpr std::size_t kMostLayers = 16;
  /// The relative error that a window's mean and scale may have.
  static constexpr double kTolerance = 1e-6;

  /// The least and the greatest value of the query that a column can be matched with.
  struct Column {
    std::size_t position;
    double low, high;
  };

  struct Channel {
    std::vector<double> values;
    std::vector<Column> columns;
  };

  /// A bound above this proves that a window is beyond the cutoff, whatever the rounding.
  double Limit(double cutoff) const {
    const auto length = static_cast<double>(length_);
    const double terms = length * static_cast<double>(channels_.size());
    const double error = normalise_ ? kTolerance * (1 + std::sqrt(length)) : 0;
    const double limit = rule_->Limit(cutoff, length_, length_) * scale_ * (1 + 1e-9) +
                         std::numeric_limits<double>::min();
    return squares_ ? std::pow(std::sqrt(limit) + error * std::sqrt(terms), 2)
                    : limit + error * terms;
  }

  /// Takes the windows' moments from running sums, which start afresh with each call.
  void Read(SeriesView signal, std::size_t first, std::size_t count, Windows& windows) const {
    const std::size_t steps = count + length_ - 1, stride = steps + kMostLanes;
    windows.values.resize(stride * channels_.size());
    windows.means.assign(windows.values.size(), 0);
    windows.scales.assign(windows.values.size(), 1);
    windows.bounds.assign(stride, 0);
    windows.sums.resize(stride + 1), windows.squares.resize(stride + 1);
    double *sums = windows.sums.data(), *squares = windows.squares.data();
    const auto m = static_cast<double>(length_), span = static_cast<double>(steps);
    for (std::size_t d = 0; d < channels_.size(); ++d) {
      const double origin = normalise_ ? signal[first][d] : 0;
      double* values = &windows.values[d * stride];
      double sum = 0, square = 0;
      for (std::size_t i = 0; i < steps; ++i) {
        const double value = values[i] = signal[first + i][d] - origin;
        sums[i + 1] = sum += value;
        squares[i + 1] = square += value * value;
      }
      if (!normalise_) continue;
      // A scatter above this is known to the tolerance, both here and in `ZNormalize`.
      constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
      const double least = 16 * kEpsilon / kTolerance * span * std::sqrt(span / m) * square +
                           m * std::pow(100 * kEpsilon / kTolerance * origin, 2) + 1e-280;
      Dispatch([&](auto lanes) SPARE_KERNEL {
        using P = Reals<lanes.value>;
        for (std::size_t at = 0; at < count; at += lanes) {
          const P total = P::Load(sums + at + length_) - P::Load(sums + at), mean = total * (1 / m);
          const P scatter = P::Load(squares + at + length_) - P::Load(squares + at) - total * mean;
          const P trusted = P::All(least), scale = Sqrt(P::All(m) / Max(scatter, trusted));
          IfLess(trusted, scatter, mean, P{}).Store(&windows.means[d * stride + at]);
          IfLess(trusted, scatter, scale, P{}).Store(&windows.scales[d * stride + at]);
          IfLess(trusted, scatter, P::Load(&windows.bounds[at]), P::All(-kInfinity))
              .Store(&windows.bounds[at]);
        }
      });
    }
  }

  /// A bit for each window from `at` on whose bound is within the limit.
  template <std::size_t W, bool Squares>
  SPARE_INLINE std::uint64_t Within(const Windows& windows, std::size_t at, double limit) const {
    using P = Reals<W>;
    P bound = P::Load(&windows.bounds[at]);
    const auto add = [&](const P& gap)
                         SPARE_KERNEL { bound = Squares ? MulAdd(gap, gap, bound) : bound + gap; };
    const auto within = [&]() SPARE_KERNEL { return NotAbove(bound, P::All(limit)); };
    for (const Channel& channel : channels_) {
      const P mean = P::Load(&windows.means[at]), scale = P::Load(&windows.scales[at]);
      const double *values = &windows.values[at], *query = channel.values.data();
      const auto value = [&](std::size_t j)
                             SPARE_KERNEL { return (P::Load(values + j) - mean) * scale; };
      const std::size_t end = length_ - 1;
      P head[kMostLayers], tail[kMostLayers];
      const auto addLayer = [&](std::size_t k) SPARE_KERNEL {
        head[k] = value(k), tail[k] = value(end - k);
        P early = Abs(head[k] - query[k]), late = Abs(tail[k] - query[end - k]);
        for (std::size_t i = k - std::min(k, halfWidth_); i < k; ++i) {
          early = Min(early, Min(Abs(head[k] - query[i]), Abs(head[i] - query[k])));
          late = Min(late, Min(Abs(tail[k] - query[end - i]), Abs(tail[i] - query[end - k])));
        }
        add(early), add(late);
      };
      // The outer layers are cheap and rule out most windows; the inner ones go last.
      const std::size_t outer = std::min<std::size_t>(layers_, 3);
      for (std::size_t k = 0; k < outer; ++k) addLayer(k);
      for (std::size_t c = 0; c < channel.columns.size(); ++c) {
        if (c % 8 == 0 && within() == 0) return 0;
        const Column& column = channel.columns[c];
        const P x = value(column.position);
        add(Max(Max(x - column.high, P::All(column.low) - x), P{}));
      }
      for (std::size_t k = outer; k < layers_; ++k) {
        if (within() == 0) return 0;
        addLayer(k);
      }
      at += windows.bounds.size();
    }
    return within();
  }

  std::shared_ptr<const AnyRule> rule_;
  std::size_t length_, halfWidth_, layers_;
  bool normalise_, squares_;
  double scale_ = 1;
  std::vector<Channel> channels_;
};

}  // namespace spare::detail
