#pragma once

// Kernels with an induced distance, and perhaps explicit features, behind one Python type.

#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "module.hpp"
#include "spare/engine/features/feature_kernel.hpp"

namespace spare::bindings {

/// Erasing the type here means that all such kernels share two instantiations of `Measure`.
class AnyKernel : public detail::BatchKernel<AnyKernel> {
 public:
  using Samples = SampleList<SampleRef>;

  /// `kernel` is a `detail::BatchKernel` on the samples of a `Kind` of data set.
  template <class Kind, class Kernel>
  static AnyKernel Of(Kernel kernel) {
    AnyKernel erased;
    if constexpr (detail::kCompiles<SourceCall, Kernel, Kind>) {
      erased.source = [kernel = std::move(kernel)](const Samples& samples) {
        return kernel.Source(samples.Map(ViewAs<Kind>{}));
      };
    } else {
      erased.prepare = [kernel = std::move(kernel)](const Samples& samples, bool distance) {
        return kernel.Prepare(samples.Map(ViewAs<Kind>{}), distance);
      };
    }
    return erased;
  }

  Prepared Prepare(const Samples& samples, bool distance) const;
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): templates see this type.
  bool Symmetric() const { return symmetric; }

  /// A feature kernel has the first, and any other the second.
  std::function<detail::FeatureSource(const Samples&)> source;
  std::function<Prepared(const Samples&, bool distance)> prepare;
  bool symmetric = true;

 private:
  template <class Kernel, class Kind>
  using SourceCall =
      decltype(detail::Some<Kernel>().Source(detail::Some<Samples>().Map(ViewAs<Kind>{})));
};

}  // namespace spare::bindings
