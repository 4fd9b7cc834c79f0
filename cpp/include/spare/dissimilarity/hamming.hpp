#pragma once

#include <functional>
#include <memory>
#include <numeric>
#include <type_traits>

#include "spare/engine/strings/mismatches.hpp"
#include "spare/engine/vectors/vector_set.hpp"

namespace spare {

/// The number of positions at which two ranges of equal length differ (Hamming, 1950). Elements
/// need `!=`. Models Dissimilarity.
class Hamming {
 public:
  template <class A, class B, class = detail::ElementOf<A>, class = detail::ElementOf<B>>
  static RealType Diss(const A& first, const B& second) {
    const auto a = detail::AsRange(first);
    const auto b = detail::AsRange(second);
    detail::RequireSameLength("Hamming", a.size(), b.size());
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus<>{},
                              std::not_equal_to<>{});
  }

  static bool Symmetric() { return true; }

  template <class T, class E = detail::ElementOf<T>,
            class = std::enable_if_t<std::is_arithmetic_v<E> && sizeof(E) <= 8>>
  static Prepared PrepareDiss(const SampleList<T>& samples) {
    if constexpr (std::is_floating_point_v<E>) {
      return detail::PrepareVectors(samples, {detail::Terms::kMismatches});
    } else {
      using Word = std::make_unsigned_t<std::conditional_t<std::is_same_v<E, bool>, char, E>>;
      return std::make_shared<detail::MismatchSet<Word>>(samples);
    }
  }
};

}  // namespace spare
