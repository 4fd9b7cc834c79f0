#pragma once

// What kernels that also give their induced distance share.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "spare/core/parallel.hpp"
#include "spare/core/prepared.hpp"

namespace spare::detail {

template <class T>
using AnySample = T;

/// Models Similarity and Dissimilarity, given `Derived::Prepare(samples, distance)`, on the
/// sample types for which `Accepts<T>` compiles.
template <class Derived, template <class> class Accepts = AnySample>
class BatchKernel {
 public:
  template <class T, class = Accepts<T>>
  RealType Sim(const T& a, const T& b) const {
    return Pair(a, b, false);
  }
  /// The distance that the kernel induces: sqrt(k(a,a) + k(b,b) - 2k(a,b)).
  template <class T, class = Accepts<T>>
  RealType Diss(const T& a, const T& b) const {
    return Pair(a, b, true);
  }

  template <class T>
  Prepared PrepareSim(const SampleList<T>& samples) const {
    return Self().Prepare(samples, false);
  }
  template <class T>
  Prepared PrepareDiss(const SampleList<T>& samples) const {
    return Self().Prepare(samples, true);
  }
  static bool Symmetric() { return true; }

 protected:
  const Derived& Self() const { return static_cast<const Derived&>(*this); }

 private:
  template <class T>
  double Pair(const T& a, const T& b, bool distance) const {
    Prepared first = Self().Prepare(SampleList<T>::Borrow(a), distance);
    return Comparison(std::move(first), Self().Prepare(SampleList<T>::Borrow(b), distance))
        .At(0, 0);
  }
};

/// Few enough that a small set of costly samples still keeps the threads even.
inline std::size_t SamplesPerTask(std::size_t samples) {
  const std::size_t threads = Context().threads;
  return threads == 1 ? 64 : std::clamp<std::size_t>(samples / (16 * threads), 1, 64);
}

/// Runs work on one sample, so that an error names it.
template <class Work>
void NamingSample(std::size_t sample, const Work& work) {
  try {
    work();
  } catch (const SpareLogicError& error) {
    Fail("Sample ", sample, ": ", error.what());
  }
}

/// Another set's kernel, over sqrt(k(a,a)·k(b,b)) or as the distance that it induces, or both.
/// Once normalised, a sample with k(a,a) = 0 has 1 against another such, and 0 against the rest.
class RescaledSet final : public PreparedSet {
 public:
  static Prepared Of(Prepared kernel, bool normalize, bool distance) {
    if (!normalize && !distance) return kernel;
    return std::make_shared<RescaledSet>(std::move(kernel), normalize, distance);
  }

  RescaledSet(Prepared kernel, bool normalize, bool distance)
      : PreparedSet(kernel->Symmetric(), kernel->Work()),
        kernel_(std::move(kernel)),
        selves_(Size()),
        normalize_(normalize),
        distance_(distance) {
    const Comparison own(kernel_, kernel_);
    ParallelChunks(Size(), SamplesPerTask(Size()), [&](std::size_t first, std::size_t end) {
      for (std::size_t i = first; i < end; ++i) {
        selves_[i] = own.At(i, i);
        if (!std::isfinite(selves_[i]))
          Fail("Sample ", i, ": its kernel with itself is ", selves_[i]);
      }
    });
  }

  Filler Against(const PreparedSet& columns) const override {
    const RescaledSet& other = SameKind(*this, columns);
    return [this, &other, fill = kernel_->Against(*other.kernel_)](const Block& block) {
      fill({block.rows, block.columns, block.values});
      double* value = block.values;
      for (const std::size_t row : block.rows) {
        for (const std::size_t column : block.columns) {
          *value = Finish(*value, selves_[row], other.selves_[column]);
          ++value;
        }
      }
    };
  }

 private:
  double Finish(double both, double a, double b) const {
    if (!normalize_) return std::sqrt(std::max(a + b - 2 * both, 0.0));
    double cosine = a <= 0 && b <= 0 ? 1 : 0;
    if (a > 0 && b > 0)
      cosine = std::clamp(both / (a == b ? a : std::sqrt(a) * std::sqrt(b)), -1.0, 1.0);
    return distance_ ? std::sqrt(2 - 2 * cosine) : cosine;
  }

  Prepared kernel_;
  std::vector<double> selves_;
  bool normalize_, distance_;
};

}  // namespace spare::detail
