#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "spare/core/parallel.hpp"
#include "spare/core/parameters.hpp"
#include "spare/core/prepared.hpp"
#include "spare/core/random.hpp"
#include "spare/engine/series/convolutions.hpp"
#include "spare/series/preprocessing.hpp"

namespace spare {

/// Turns series of any lengths into vectors, by pooling the outputs of dilated random kernels on
/// the series and its differences. Follows MiniRocket (Dempster, Schmidt and Webb, 2021) and
/// MultiRocket (Tan and others, 2022). Works in single precision, on the scope's threads.
///
/// Standardise the features before a linear model.
class RandomConvolutions {
 public:
  SPARE_ACCESSOR(NumFeatures, features_)
  /// "All" gives four features for each kernel and bias: the share of the outputs that exceed the
  /// bias, their mean excess, their mean position, and their longest run. "Ppv" gives the first.
  SPARE_ACCESSOR(Pooling, pooling_)
  /// Whether half of the kernels see the changes from step to step.
  SPARE_ACCESSOR(UseDifferences, differences_)
  SPARE_ACCESSOR(Seed, seed_)

  /// What `Learn` chose.
  SPARE_ACCESSOR(Kernels, kernels_)

  /// Draws the kernels, and takes their biases from their outputs on these series.
  template <class R>
  void Learn(const R& range) {
    const PackedSeries series(ListOf(range));
    series.RequireFinite();
    series.RequireNoneEmpty("RandomConvolutions");
    if (series.size() == 0) detail::Fail("RandomConvolutions needs at least one series");
    ConvolutionKernels kernels = Draw(series);
    SetBiases(series, kernels);
    kernels_ = std::move(kernels);
  }

  /// A row of features for each series.
  template <class R>
  Table<float> Process(const R& range) const {
    Table<float> table(detail::AsRange(range).size(), kernels_.features);
    Process(range, table.values.data());
    return table;
  }

  template <class R>
  void Process(const R& range, float* out) const {
    detail::Convolve(kernels_, PackedSeries(ListOf(range)), out);
  }

 private:
  static constexpr std::size_t kGroup = ConvolutionKernels::kGroup;
  static constexpr std::size_t kTaps = ConvolutionKernels::kTaps;

  ConvolutionKernels Draw(const PackedSeries& series) const {
    ConvolutionKernels kernels;
    kernels.features = features_;
    kernels.allPoolings = pooling_ == "All";
    StandardizeChannels standard;
    standard.LearnSteps(series.Joined());
    kernels.means = standard.Means();
    kernels.scales = standard.Scales();
    std::vector<std::size_t> lengths;
    for (const SeriesView one : series) lengths.push_back(one.length);
    std::sort(lengths.begin(), lengths.end());
    Random random(seed_);
    std::vector<unsigned> patterns;
    const std::size_t groups = detail::DivideUp(features_, kernels.GroupFeatures());
    for (std::size_t g = 0; g < groups; ++g) {
      // Dilations are evenly spaced in their logarithm, up to the one that spans a median series.
      const bool differenced = differences_ && g / 2 % 2 == 1;
      const double span = static_cast<double>(lengths[lengths.size() / 2]) - (differenced ? 2 : 1);
      const double share = (static_cast<double>(g) + 0.5) / static_cast<double>(groups);
      kernels.dilations.push_back(
          static_cast<std::uint32_t>(std::pow(std::max(span / (kTaps - 1), 1.0), share)));
      kernels.differenced.push_back(differenced ? 1 : 0);
      kernels.padded.push_back(g % 2 == 0 ? 1 : 0);
      DrawChannels(series.Channels(), random, kernels.channels);
      for (std::size_t k = 0; k < kGroup; ++k) {
        if (patterns.empty()) patterns = Patterns(), random.Shuffle(patterns);
        for (std::size_t tap = 0; tap < kTaps; ++tap)
          kernels.weights.push_back((patterns.back() >> tap & 1U) != 0 ? 2 : -1);
        patterns.pop_back();
      }
    }
    return kernels;
  }

  /// The 84 ways to choose the three taps that weigh 2, as bits. The others weigh -1.
  static std::vector<unsigned> Patterns() {
    std::vector<unsigned> patterns;
    for (unsigned a = 0; a < kTaps; ++a)
      for (unsigned b = 0; b < a; ++b)
        for (unsigned c = 0; c < b; ++c) patterns.push_back(1U << a | 1U << b | 1U << c);
    return patterns;
  }

  /// Appends a flag for each channel; up to nine are set, and mostly few.
  static void DrawChannels(std::size_t channels, Random& random, std::vector<std::uint8_t>& flags) {
    const std::size_t most = std::min<std::size_t>(channels, 9);
    const auto count =
        static_cast<std::size_t>(std::pow(static_cast<double>(most + 1), random.Uniform()));
    std::vector<std::uint8_t> chosen(channels);
    std::fill_n(chosen.begin(), std::min(count, most), 1);
    random.Shuffle(chosen);
    flags.insert(flags.end(), chosen.begin(), chosen.end());
  }

  /// Each kernel's biases are quantiles of its outputs on one series, at levels that steps of the
  /// golden ratio spread evenly.
  void SetBiases(const PackedSeries& series, ConvolutionKernels& kernels) const {
    constexpr double kGoldenStep = 0.3819660112501051;
    const std::size_t biases = kernels.Biases();
    kernels.biases.resize(kernels.Groups() * kGroup * biases);
    detail::ParallelFor(kernels.Groups(), [&](std::size_t g) {
      Random random(seed_ + g + 1);
      detail::ConvolutionInput input(kernels);
      std::vector<float> outputs;
      for (std::size_t k = g * kGroup; k < (g + 1) * kGroup; ++k) {
        input.Read(series[random.Below(series.size())]);
        input.Outputs(k, outputs);
        for (std::size_t b = k * biases; b < (k + 1) * biases; ++b) {
          const double level = std::fmod(static_cast<double>(b + 1) * kGoldenStep, 1.0);
          const auto at = outputs.begin() +
                          static_cast<std::ptrdiff_t>(level * static_cast<double>(outputs.size()));
          std::nth_element(outputs.begin(), at, outputs.end());
          kernels.biases[b] = *at;
        }
      }
    });
  }

  NaturalParameter features_{"The number of features", 50000, 1};
  StringSwitch pooling_{"The pooling", "All", {"All", "Ppv"}};
  bool differences_ = true;
  std::uint64_t seed_ = 0;
  ConvolutionKernels kernels_;
};

}  // namespace spare
