#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <unsupported/Eigen/FFT>
#include <utility>
#include <vector>

#include "spare/core/prepared.hpp"
#include "spare/engine/series/window.hpp"
#include "spare/series/preprocessing.hpp"

namespace spare::detail {

/// The batch form of `Sbd`: 1 minus the greatest normalised cross-correlation.
class CorrelationSet final : public PreparedSet {
 public:
  CorrelationSet(const PackedSeries& series, const Window& window, bool independent,
                 bool standardize)
      : PreparedSet(true),
        window_(window),
        channels_(series.Channels()),
        width_(independent ? 1 : channels_),
        values_(kPadding) {
    series.RequireFinite();
    series.RequireNoneEmpty("Sbd");
    std::vector<float> work;
    std::vector<double> steps;
    for (const SeriesView one : series) {
      steps.assign(one.Values().begin(), one.Values().end());
      if (standardize) ZNormalize::Write(one, 0, steps.data());
      Add({steps.data(), one.length, channels_});
      const std::size_t products = std::min(window.Cells(one.length), 2000 * one.length);
      work.push_back(6 + std::sqrt(static_cast<float>(products * channels_) / 16));
    }
    SetWork(std::move(work));
  }

  Filler Against(const PreparedSet& columns) const override {
    const CorrelationSet& other = SameKind(*this, columns);
    if (Size() > 0 && other.Size() > 0 && channels_ != other.channels_)
      Fail("Series have different numbers of channels (", channels_, " and ", other.channels_, ")");
    return [this, &other](const Block& block) {
      Workspace workspace;
      double* value = block.values;
      for (const std::size_t row : block.rows) {
        for (const std::size_t column : block.columns) {
          double sum = 0;
          for (std::size_t first = 0; first < channels_; first += width_)
            sum += Distance(At(row, first), other.At(column, first), workspace);
          *value++ = sum * static_cast<double>(width_) / static_cast<double>(channels_);
        }
      }
    };
  }

 private:
  /// The direct sum takes this many vectors of shifts at a time.
  static constexpr std::size_t kVectors = 8;
  static constexpr std::size_t kPadding = kVectors * kMostLanes;
  /// Fourier transforms of size N take about as long as this times N log2 N products do with AVX2.
  static constexpr std::size_t kFourierCost = 50;

  /// The channels that share a shift, one after the other, with `kPadding` zeros around each.
  /// Their squares sum to 1, unless all are 0.
  struct Group {
    const double* values;
    std::size_t length, channels;

    const double* operator[](std::size_t d) const { return values + d * (length + kPadding); }
    const double* end() const { return (*this)[channels]; }
    bool Flat() const {
      return std::all_of(values, end(), [](double value) { return value == 0; });
    }
  };

  struct Workspace {
    Eigen::FFT<double> fft{{}, Eigen::FFT<double>::HalfSpectrum};
    std::vector<double> reals;
    std::vector<std::complex<double>> first, second, product;
    Pacer pacer;
  };

  void Add(SeriesView series) {
    starts_.push_back(values_.size());
    lengths_.push_back(series.length);
    for (std::size_t first = 0; first < channels_; first += width_) {
      double largest = 0, squares = 0;
      const auto forValues = [&](const auto& visit) {
        for (const auto step : series)
          for (const double value : step.Slice(first, width_)) visit(value);
      };
      forValues([&](double value) { largest = std::max(largest, std::abs(value)); });
      forValues([&](double value) { squares += (value / largest) * (value / largest); });
      const double norm = largest > 0 ? largest * std::sqrt(squares) : 1;
      for (std::size_t d = first; d < first + width_; ++d) {
        for (const auto step : series) values_.push_back(step[d] / norm);
        values_.resize(values_.size() + kPadding);
      }
    }
  }

  Group At(std::size_t i, std::size_t firstChannel) const {
    return {&values_[starts_[i] + firstChannel * (lengths_[i] + kPadding)], lengths_[i], width_};
  }

  double Distance(Group a, Group b, Workspace& workspace) const {
    if (a.Flat() || b.Flat()) return a.Flat() && b.Flat() ? 0 : 1;
    if (std::equal(a.values, a.end(), b.values, b.end())) return 0;
    // One order for both, so that the value is symmetric to the bit.
    if (std::lexicographical_compare(b.values, b.end(), a.values, a.end())) std::swap(a, b);
    const Band band(window_, a.length, b.length);
    const std::ptrdiff_t low = std::max(band.low, 1 - static_cast<std::ptrdiff_t>(a.length));
    const std::ptrdiff_t high = std::min(band.high, static_cast<std::ptrdiff_t>(b.length) - 1);
    std::size_t bits = 2;
    while (std::size_t{1} << bits < a.length + b.length - 1) ++bits;
    const std::size_t products =
        std::min(a.length * b.length,
                 std::min(a.length, b.length) * static_cast<std::size_t>(high - low + 1));
    workspace.pacer.Worked(products / 8);
    const double best = products > kFourierCost * (bits << bits)
                            ? ByFourier(a, b, low, high, std::size_t{1} << bits, workspace)
                            : Directly(a, b, low, high);
    return std::clamp(1 - best, 0.0, 2.0);
  }

  /// The greatest Σ a[i] b[i + shift] for a shift from `low` to `high`.
  static double Directly(Group a, Group b, std::ptrdiff_t low, std::ptrdiff_t high) {
    return Dispatch([&](auto lanes) SPARE_KERNEL {
      using P = Reals<lanes.value>;
      constexpr auto kShifts = static_cast<std::ptrdiff_t>(kVectors * lanes.value);
      double best = -1;
      for (std::ptrdiff_t shift = low; shift <= high; shift += kShifts) {
        P sums[kVectors] = {};
        const std::size_t first = ColumnIn(1 - shift - kShifts, a.length);
        const std::size_t last = ColumnIn(static_cast<std::ptrdiff_t>(b.length) - shift, a.length);
        for (std::size_t d = 0; d < a.channels; ++d) {
          const double *x = a[d], *y = b[d] + (static_cast<std::ptrdiff_t>(first) + shift);
          for (std::size_t i = first; i < last; ++i, ++y) {
            SPARE_UNROLL
            for (std::size_t v = 0; v < kVectors; ++v)
              sums[v] = MulAdd(P::All(x[i]), P::Load(y + v * lanes), sums[v]);
          }
        }
        double found[kVectors * lanes.value];
        SPARE_UNROLL
        for (std::size_t v = 0; v < kVectors; ++v) sums[v].Store(found + v * lanes);
        for (std::ptrdiff_t s = 0; s < std::min(kShifts, high + 1 - shift); ++s)
          best = std::max(best, found[s]);
      }
      return best;
    });
  }

  static double ByFourier(Group a, Group b, std::ptrdiff_t low, std::ptrdiff_t high,
                          std::size_t size, Workspace& work) {
    const auto count = static_cast<Eigen::Index>(size);
    const auto transform = [&](const double* values, std::size_t length, auto& spectrum) {
      work.reals.assign(values, values + length);
      work.reals.resize(size);
      spectrum.resize(size / 2 + 1);
      work.fft.fwd(spectrum.data(), work.reals.data(), count);
    };
    work.product.assign(size / 2 + 1, 0);
    for (std::size_t d = 0; d < a.channels; ++d) {
      transform(a[d], a.length, work.first);
      transform(b[d], b.length, work.second);
      for (std::size_t k = 0; k <= size / 2; ++k)
        work.product[k] += std::conj(work.first[k]) * work.second[k];
    }
    work.fft.inv(work.reals.data(), work.product.data(), count);
    double best = -1;
    for (std::ptrdiff_t shift = low; shift <= high; ++shift)
      best = std::max(best, work.reals[static_cast<std::size_t>(shift) & (size - 1)]);
    return best;
  }

  Window window_;
  std::size_t channels_, width_;
  std::vector<double> values_;
  std::vector<std::size_t> starts_, lengths_;
};

}  // namespace spare::detail
