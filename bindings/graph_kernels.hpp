#pragma once

// The labels that Python hands to graph kernels, and the keys that read them.

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "any_kernel.hpp"

namespace spare::bindings {

/// Per label, a hash of each discrete attribute, and some real numbers.
class KernelLabels final : public Dataset {
 public:
  KernelLabels(Array<std::uint64_t> hashes, Array<double> numbers)
      : Dataset(static_cast<std::size_t>(hashes.shape(0))),
        hashes_(std::move(hashes)),
        numbers_(std::move(numbers)),
        hashCount_(static_cast<std::size_t>(hashes_.shape(1))),
        numberCount_(static_cast<std::size_t>(numbers_.shape(1))) {
    detail::RequireSameLength("The labels", Size(), RowCount(numbers_, numberCount_));
  }

  Span<const std::uint64_t> Hashes(std::size_t i) const {
    return {hashes_.data() + i * hashCount_, hashCount_};
  }
  Span<const double> Numbers(std::size_t i) const {
    return {numbers_.data() + i * numberCount_, numberCount_};
  }

 private:
  Array<std::uint64_t> hashes_;
  Array<double> numbers_;
  std::size_t hashCount_, numberCount_;
};

struct HashesKey {
  auto operator()(const SampleRef& label) const {
    return As<KernelLabels>(*label.set).Hashes(label.index);
  }
};

struct NumbersKey {
  auto operator()(const SampleRef& label) const {
    return As<KernelLabels>(*label.set).Numbers(label.index);
  }
};

/// What every graph kernel has: the setting of `Normalize`, and whether to use degrees.
using KernelOptions = std::pair<std::string, bool>;

inline const char* OnOrOff(bool on) { return on ? "On" : "Off"; }

template <class Kernel>
AnyKernel OnGraphs(Kernel kernel, const KernelOptions& options) {
  kernel.Normalize() = options.first;
  kernel.Degrees() = OnOrOff(options.second);
  return AnyKernel::Of<Graphs>(std::move(kernel));
}

}  // namespace spare::bindings
