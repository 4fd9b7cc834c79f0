#pragma once

#include <cmath>
#include <type_traits>

#include "spare/engine/vectors/vector_set.hpp"

namespace spare {

/// |a - b|, for any type with a `-` whose result has an `abs`. Built-in numbers are converted to
/// double first, so unsigned ones do not wrap. Models Dissimilarity.
class ModuleDistance {
 public:
  template <class A, class B, class = decltype(detail::Some<A>() - detail::Some<B>())>
  static RealType Diss(const A& a, const B& b) {
    using std::abs;
    if constexpr (std::is_arithmetic_v<A> && std::is_arithmetic_v<B>) {
      return abs(static_cast<double>(a) - static_cast<double>(b));
    } else {
      return static_cast<double>(abs(a - b));
    }
  }

  static bool Symmetric() { return true; }
  static const detail::VectorFormula* Formula() {
    static const detail::VectorFormula formula{detail::Terms::kAbsolutes};
    return &formula;
  }

  template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
  static Prepared PrepareDiss(const SampleList<T>& samples) {
    return detail::PrepareVectors(samples, *Formula());
  }
};

}  // namespace spare
