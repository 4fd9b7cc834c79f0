#pragma once

#include <tuple>

#include "spare/core/parameters.hpp"
#include "spare/engine/strings/jaro.hpp"

namespace spare {

/// The Jaro-Winkler similarity of short strings such as names (Jaro, 1989; Winkler, 1990).
///
/// With c symbols matched near their own positions, t of them transposed, Jaro's similarity is
/// J = (c/m + c/n + (c - t)/c) / 3. If J > 0.7, each symbol of the common prefix, up to four, adds
/// `PrefixWeight()`·(1 - J). Models Similarity and, as 1 minus that, Dissimilarity.
class JaroWinkler {
 public:
  /// From 0, which gives Jaro's similarity, to 0.25.
  SPARE_ACCESSOR(PrefixWeight, prefixWeight_)

  template <class A, class B, class = detail::IfStrings<A, B>>
  RealType Sim(const A& a, const B& b) const {
    return detail::ComparePacked(a, b, detail::JaroMeasure({prefixWeight_, false}));
  }
  template <class A, class B, class = detail::IfStrings<A, B>>
  RealType Diss(const A& a, const B& b) const {
    return 1 - Sim(a, b);
  }

  static bool Symmetric() { return true; }
  auto Parameters() const { return std::tie(prefixWeight_); }

  template <class T, class = detail::IfStrings<T>>
  Prepared PrepareSim(const SampleList<T>& samples) const {
    return detail::PrepareStrings(samples, detail::JaroMeasure({prefixWeight_, false}));
  }
  template <class T, class = detail::IfStrings<T>>
  Prepared PrepareDiss(const SampleList<T>& samples) const {
    return detail::PrepareStrings(samples, detail::JaroMeasure({prefixWeight_, true}));
  }

 private:
  RealParameter prefixWeight_{"JaroWinkler: the prefix weight", 0.1, 0, 0.25};
};

}  // namespace spare
