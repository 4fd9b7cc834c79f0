#pragma once

// The sparse feature engine: from one sample's counts to a kernel, on samples of any kind.

#include <cstddef>
#include <memory>

#include "spare/core/parameters.hpp"
#include "spare/engine/batch/batch_kernel.hpp"
#include "spare/engine/features/explanation.hpp"
#include "spare/engine/features/feature_set.hpp"

namespace spare::detail {

/// `Derived` supplies `void Count(const Sample&, FeatureCounts&) const` and `Parameters()`, and may
/// hide `kOverlap`, `kExactSums` and `View`.
template <class Derived, template <class> class Accepts = AnySample>
class FeatureKernel : public BatchKernel<Derived, Accepts> {
 public:
  static constexpr Overlap kOverlap = Overlap::kDot;
  /// Set it if all counts are small whole numbers, which spares sorting them.
  static constexpr bool kExactSums = false;

  /// "On", the default, divides by sqrt(k(a,a)·k(b,b)). "Tanimoto" gives Σ min / Σ max over the two
  /// feature vectors. Under either, a sample without features has 1 against another such sample,
  /// and 0 against the rest.
  SPARE_ACCESSOR(Normalize, normalize_)

  /// Vectors whose dot products are the kernel; under "Tanimoto", which has none, the counts.
  /// The columns are the features that occur in `reference`, or else in `samples`.
  template <class Samples>
  SparseFeatures Features(const Samples& samples) const {
    return ExplicitFeatures(Source(ListOf(samples)), nullptr);
  }
  template <class Samples, class Reference>
  SparseFeatures Features(const Samples& samples, const Reference& reference) const {
    const FeatureSource columns = Source(ListOf(reference));
    return ExplicitFeatures(Source(ListOf(samples)), &columns);
  }

  template <class T>
  Prepared Prepare(const SampleList<T>& samples, bool distance) const {
    return std::make_shared<FeatureSet>(Source(samples), distance);
  }

  /// It refers to this kernel.
  template <class T>
  FeatureSource Source(const SampleList<T>& samples) const {
    const auto count = [&self = this->Self(), samples](std::size_t i, FeatureCounts& counts) {
      self.Count(self.View(samples[i]), counts);
    };
    if (normalize_.Value() == "Tanimoto")
      return {samples.size(), count, Overlap::kIntersection, Normalization::kTanimoto,
              Derived::kExactSums};
    return {samples.size(), count, Derived::kOverlap,
            IsOn(normalize_) ? Normalization::kCosine : Normalization::kNone, Derived::kExactSums};
  }

  /// What `Count` is given for a sample.
  template <class T>
  static const T& View(const T& sample) {
    return sample;  // NOLINT(bugprone-return-const-ref-from-parameter): never given a temporary.
  }

 private:
  StringSwitch normalize_{"Normalize", "On", {"Off", "On", "Tanimoto"}};
};

}  // namespace spare::detail
