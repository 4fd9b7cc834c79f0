#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <vector>

#include "spare/engine/features/feature_kernel.hpp"

namespace spare {

/// The spectrum kernel (Leslie, Eskin and Noble, 2002): the dot product of the counts of all runs
/// of `K()` consecutive symbols. A shorter range counts as one feature, itself, so that it differs
/// from other short ones. Symbols are numbers, enums or strings. Models Similarity and, as the
/// distance that the kernel induces, Dissimilarity.
class SpectrumKernel : public detail::FeatureKernel<SpectrumKernel> {
 public:
  static constexpr bool kExactSums = true;

  SPARE_ACCESSOR(K, k_)
  auto Parameters() const { return std::tie(k_, Normalize()); }

  template <class R>
  void Count(const R& range, detail::FeatureCounts& counts) const {
    std::vector<std::uint64_t> symbols;
    for (const auto& symbol : detail::AsRange(range))
      symbols.push_back(detail::Fingerprint(symbol));
    const std::size_t k = std::min<std::size_t>(k_, symbols.size());
    for (std::size_t first = 0; k > 0 && first + k <= symbols.size(); ++first) {
      std::uint64_t hash = k;
      for (std::size_t i = first; i < first + k; ++i) hash = detail::Chain(hash, symbols[i]);
      counts.Add(hash);
      counts.Worked(k);
    }
  }

 private:
  NaturalParameter k_{"SpectrumKernel: k", 3, 1};
};

}  // namespace spare
