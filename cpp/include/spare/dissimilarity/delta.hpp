#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "spare/core/types.hpp"
#include "spare/engine/batch/keyed_set.hpp"

namespace spare {

/// 1 if the arguments differ, and otherwise 0. Models Dissimilarity.
class Delta {
 public:
  template <class A, class B,
            class = decltype(std::declval<const A&>() != std::declval<const B&>())>
  static RealType Diss(const A& a, const B& b) {
    return a != b ? 1 : 0;
  }

  static bool Symmetric() { return true; }

  template <class T, class = std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>>>
  static Prepared PrepareDiss(const SampleList<T>& samples) {
    const auto differ = [](T a, std::size_t) { return [a](T b) { return Diss(a, b); }; };
    return detail::PrepareKeys(samples, [](T sample) { return sample; }, differ, true);
  }
};

}  // namespace spare
