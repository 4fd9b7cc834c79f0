#pragma once

// Kernels on pairs of arcs, made of one kernel each for the sources, the targets and the edges.

#include <algorithm>
#include <tuple>

#include "spare/core/concepts.hpp"
#include "spare/core/parameters.hpp"

namespace spare {
namespace detail {

enum class Combination : unsigned char { kProduct, kMinimum, kMean };

template <Combination How, class K1, class K2, class K3>
class TripleKernel {
 public:
  static constexpr Combination kCombination = How;

  SPARE_ACCESSOR(Kernel1Agent, first_)
  SPARE_ACCESSOR(Kernel2Agent, second_)
  SPARE_ACCESSOR(Kernel3Agent, third_)

  template <class T1, class T2, class T3>
  RealType Sim(const T1& a1, const T1& b1, const T2& a2, const T2& b2, const T3& a3,
               const T3& b3) const {
    static_assert(RequireSimilarity<K1, T1>() && RequireSimilarity<K2, T2>() &&
                  RequireSimilarity<K3, T3>());
    const double first = first_.Sim(a1, b1);
    const double second = second_.Sim(a2, b2);
    const double third = third_.Sim(a3, b3);
    if constexpr (How == Combination::kProduct) return first * second * third;
    if constexpr (How == Combination::kMinimum) return std::min({first, second, third});
    return (first + second + third) / 3;
  }

  bool Symmetric() const {
    return IsSymmetric(first_) && IsSymmetric(second_) && IsSymmetric(third_);
  }
  auto Parameters() const { return std::tie(first_, second_, third_); }

 private:
  K1 first_;
  K2 second_;
  K3 third_;
};

}  // namespace detail

/// The product of the three kernels.
template <class K1, class K2, class K3>
using ProductKernel = detail::TripleKernel<detail::Combination::kProduct, K1, K2, K3>;

/// The least of the three kernels.
template <class K1, class K2, class K3>
using MinKernel = detail::TripleKernel<detail::Combination::kMinimum, K1, K2, K3>;

/// The mean of the three kernels.
template <class K1, class K2, class K3>
using AvgKernel = detail::TripleKernel<detail::Combination::kMean, K1, K2, K3>;

}  // namespace spare
