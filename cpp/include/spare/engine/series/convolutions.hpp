#pragma once

// The transform of `RandomConvolutions`. Each vector lane has a kernel of its own, so series of any
// lengths fill the lanes, and pooling is a plain loop over time.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "spare/core/parallel.hpp"
#include "spare/engine/simd/pack.hpp"
#include "spare/series/packed_series.hpp"

namespace spare {

/// Kernels in groups of `kGroup`, which share their input, dilation and padding.
///
/// A group's features are ordered by bias, then by pooling, then by kernel.
struct ConvolutionKernels {
  static constexpr std::size_t kGroup = 16, kTaps = 9;

  std::size_t features = 0;  ///< The last group's further ones are left out.
  bool allPoolings = true;
  std::vector<double> means, scales;  ///< Each channel is standardised by these first.
  std::vector<std::uint32_t> dilations;
  /// By group: whether it sees the differences; whether the kernel's middle visits every step, with
  /// zeros beyond the ends. A series shorter than the kernel is always padded.
  std::vector<std::uint8_t> differenced, padded;
  std::vector<std::uint8_t> channels;  ///< By group and channel: whether it is in the input's sum.
  std::vector<float> weights;          ///< By kernel and tap.
  std::vector<float> biases;           ///< By kernel, `Biases()` for each.

  std::size_t Groups() const { return dilations.size(); }
  std::size_t Poolings() const { return allPoolings ? 4 : 1; }
  std::size_t Biases() const { return allPoolings ? 4 : 8; }
  std::size_t GroupFeatures() const { return kGroup * Biases() * Poolings(); }

  void RequireValid() const {
    if (features == 0) detail::Fail("Nothing has been learnt: call Learn before Process");
    const std::size_t groups = detail::DivideUp(features, GroupFeatures());
    if (Groups() != groups || differenced.size() != groups || padded.size() != groups ||
        scales.size() != means.size() || channels.size() != groups * means.size() ||
        weights.size() != groups * kGroup * kTaps || biases.size() != groups * kGroup * Biases())
      detail::Fail("The kernels' arrays do not fit together");
  }
};

namespace detail {

/// One series, as the groups of kernels see it.
class ConvolutionInput {
 public:
  static constexpr std::size_t kTaps = ConvolutionKernels::kTaps;

  /// Output t is the weighted sum of `values[t + tap * dilation]`.
  struct Signal {
    const float* values;
    std::size_t count, dilation;
  };

  explicit ConvolutionInput(const ConvolutionKernels& kernels) : kernels_(kernels) {}

  void Read(SeriesView series) {
    // Keeps every sum finite.
    const auto narrow = [](double value) {
      return static_cast<float>(std::clamp(value, -1e25, 1e25));
    };
    const std::size_t n = length_ = series.length;
    steps_.resize(2 * series.channels * n);
    for (std::size_t d = 0; d < series.channels; ++d) {
      float *levels = &steps_[2 * d * n], *changes = levels + n;
      const double mean = kernels_.means[d], scale = 1 / kernels_.scales[d];
      for (std::size_t t = 0; t < n; ++t) levels[t] = narrow((series[t][d] - mean) * scale);
      for (std::size_t t = 1; t < n; ++t)
        changes[t - 1] = narrow((series[t][d] - series[t - 1][d]) * scale);
      changes[n - 1] = 0;
    }
  }

  /// Valid until the next call.
  Signal Of(std::size_t group) {
    const std::size_t view = kernels_.differenced[group] != 0 ? 1 : 0;
    const std::size_t length = std::max<std::size_t>(length_ - view, 1);
    // From the length on, all taps but the middle one read padding.
    const std::size_t dilation = std::min<std::size_t>(kernels_.dilations[group], length);
    const std::size_t reach = kTaps / 2 * dilation, channels = kernels_.means.size();
    sum_.assign(length + 2 * reach, 0);
    float* sum = &sum_[reach];
    for (std::size_t d = 0; d < channels; ++d) {
      if (kernels_.channels[group * channels + d] == 0) continue;
      const float* steps = &steps_[(2 * d + view) * length_];
      for (std::size_t t = 0; t < length; ++t) sum[t] += steps[t];
    }
    if (kernels_.padded[group] != 0 || length <= 2 * reach) return {sum_.data(), length, dilation};
    return {sum, length - 2 * reach, dilation};
  }

  /// The outputs of one kernel.
  void Outputs(std::size_t kernel, std::vector<float>& outputs) {
    const Signal signal = Of(kernel / ConvolutionKernels::kGroup);
    outputs.assign(signal.count, 0);
    for (std::size_t tap = 0; tap < kTaps; ++tap) {
      const float weight = kernels_.weights[kernel * kTaps + tap];
      const float* values = signal.values + tap * signal.dilation;
      for (std::size_t t = 0; t < signal.count; ++t) outputs[t] += weight * values[t];
    }
  }

 private:
  const ConvolutionKernels& kernels_;
  std::size_t length_ = 0;
  std::vector<float> steps_, sum_;
};

/// The features of one kernel in each lane of F.
template <class F>
class LaneConvolution {
  static constexpr std::size_t N = F::kLanes;
  static constexpr std::size_t kTaps = ConvolutionKernels::kTaps;
  using I = Pack<std::int32_t, N>;

 public:
  /// Weights, biases and features are each a row of `kGroup` numbers, of which this takes N.
  template <bool AllPoolings>
  SPARE_INLINE static void Run(const ConvolutionInput::Signal& signal, const float* weights,
                               const float* biases, float* features) {
    constexpr std::size_t kBiases = AllPoolings ? 4 : 8;
    Pooled pooled[kBiases] = {};
    F outputs[kBlock];
    for (std::size_t first = 0; first < signal.count; first += kBlock) {
      const std::size_t count = std::min(kBlock, signal.count - first);
      Apply(signal.values + first, signal.dilation, weights, count, outputs);
      if constexpr (AllPoolings) {
        for (std::size_t b = 0; b < kBiases; ++b)
          Pool(outputs, first, count, F::Load(biases + b * kGroup), pooled[b]);
      } else {
        Count(outputs, count, biases, pooled);
      }
    }
    const float share = 1 / static_cast<float>(signal.count);
    for (const Pooled& one : pooled) {
      const auto write = [&](const F& feature) SPARE_KERNEL {
        feature.Store(features);
        features += kGroup;
      };
      const F above = Convert<float>(one.above), divisor = Max(above, F::All(1));
      write(above * share);
      if constexpr (AllPoolings) {
        write(one.excess / divisor);
        write(one.positions / divisor * share);
        write(one.longest * share);
      }
    }
  }

 private:
  static constexpr std::size_t kGroup = ConvolutionKernels::kGroup;
  /// This many outputs stay in the first-level cache, and their sums lose few digits.
  static constexpr std::size_t kBlock = 256;

  /// Of the outputs above one bias. Positions count from 1.
  struct Pooled {
    I above;
    F excess, positions, run, longest;
  };

  /// All bits set where a number is negative.
  SPARE_INLINE static I Negative(const F& x) { return BitCast<std::int32_t>(x) >> 31U; }
  SPARE_INLINE static F Where(const I& mask, const F& x) {
    return BitCast<float>(mask & BitCast<std::int32_t>(x));
  }

  SPARE_INLINE static void Apply(const float* values, std::size_t dilation, const float* weights,
                                 std::size_t count, F* outputs) {
    F taps[kTaps];
    SPARE_UNROLL
    for (std::size_t tap = 0; tap < kTaps; ++tap) taps[tap] = F::Load(weights + tap * kGroup);
    for (std::size_t t = 0; t < count; ++t) {
      F sum{};
      SPARE_UNROLL
      for (std::size_t tap = 0; tap < kTaps; ++tap)
        sum = MulAdd(taps[tap], F::All(values[t + tap * dilation]), sum);
      outputs[t] = sum;
    }
  }

  template <std::size_t Biases>
  SPARE_INLINE static void Count(const F* outputs, std::size_t count, const float* biases,
                                 Pooled (&pooled)[Biases]) {
    I above[Biases] = {};
    for (std::size_t t = 0; t < count; ++t) {
      SPARE_UNROLL
      for (std::size_t b = 0; b < Biases; ++b)
        above[b] = above[b] - Negative(F::Load(biases + b * kGroup) - outputs[t]);
    }
    SPARE_UNROLL
    for (std::size_t b = 0; b < Biases; ++b) pooled[b].above = pooled[b].above + above[b];
  }

  SPARE_INLINE static void Pool(const F* outputs, std::size_t first, std::size_t count,
                                const F& bias, Pooled& pooled) {
    // Integers keep the chains from one step to the next short.
    I above{}, sums{}, run = Convert<std::int32_t>(pooled.run);
    F deficit{}, longest = pooled.longest;
    for (std::size_t t = 0; t < count; ++t) {
      const F below = bias - outputs[t];
      const I mask = Negative(below);
      above = above - mask;
      sums = sums + above;
      deficit = deficit + Where(mask, below);
      run = (run - mask) & mask;
      longest = Max(longest, Convert<float>(run));
    }
    // An output at position p of the block was counted in `sums` count + 1 - p times.
    const F positions = Convert<float>(above * static_cast<std::int32_t>(count + 1) - sums);
    pooled.positions =
        pooled.positions + positions + Convert<float>(above) * static_cast<float>(first);
    pooled.above = pooled.above + above;
    pooled.excess = pooled.excess - deficit;
    pooled.run = Convert<float>(run);
    pooled.longest = longest;
  }
};

/// Turns `count` numbers for each kernel into `count` rows of `kGroup` for each group.
inline std::vector<float> ByGroup(const std::vector<float>& byKernel, std::size_t count) {
  constexpr std::size_t kGroup = ConvolutionKernels::kGroup;
  std::vector<float> rows(byKernel.size());
  for (std::size_t k = 0; k < byKernel.size() / count; ++k)
    for (std::size_t i = 0; i < count; ++i)  // adding 0 turns -0, which reads as negative, into 0
      rows[(k / kGroup * count + i) * kGroup + k % kGroup] = byKernel[k * count + i] + 0.0F;
  return rows;
}

/// Writes a row of features for each series, on the scope's threads.
inline void Convolve(const ConvolutionKernels& kernels, const PackedSeries& series, float* out) {
  constexpr std::size_t kGroup = ConvolutionKernels::kGroup, kTaps = ConvolutionKernels::kTaps;
  kernels.RequireValid();
  series.RequireFinite();
  series.RequireNoneEmpty("RandomConvolutions");
  if (series.size() > 0 && series.Channels() != kernels.means.size())
    Fail("Expected ", kernels.means.size(), " channels, not ", series.Channels());
  const std::vector<float> weights = ByGroup(kernels.weights, kTaps);
  const std::vector<float> biases = ByGroup(kernels.biases, kernels.Biases());
  const Progress progress(series.size());
  ParallelFor(series.size(), [&](std::size_t i) {
    ConvolutionInput input(kernels);
    input.Read(series[i]);
    std::vector<float> features(kernels.GroupFeatures());
    Pacer pacer;
    for (std::size_t g = 0; g < kernels.Groups(); ++g) {
      const ConvolutionInput::Signal signal = input.Of(g);
      const auto run = [&](auto all) {
        Dispatch([&](auto lanes) SPARE_KERNEL {
          using F = PackOf<float, lanes.value>;
          for (std::size_t k = 0; k < kGroup; k += F::kLanes)
            LaneConvolution<F>::template Run<decltype(all)::value>(
                signal, &weights[g * kTaps * kGroup + k],
                &biases[g * kernels.Biases() * kGroup + k], &features[k]);
        });
      };
      kernels.allPoolings ? run(std::true_type{}) : run(std::false_type{});
      const std::size_t first = g * features.size();
      std::copy_n(features.data(), std::min(features.size(), kernels.features - first),
                  out + i * kernels.features + first);
      pacer.Worked(signal.count * kGroup);
    }
    progress.Advance();
  });
}

}  // namespace detail
}  // namespace spare
