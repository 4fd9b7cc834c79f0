#pragma once

// The choice of vector instructions. A kernel is one force-inlined template on the number of
// double lanes; `Dispatch` inlines it into a function compiled for the best available target.

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <cstdlib>
#include <string>
#include <type_traits>

#include "spare/core/errors.hpp"

#if defined(__GNUC__) && !defined(SPARE_NO_VECTOR_EXTENSIONS)
#define SPARE_VECTOR_EXTENSIONS 1
#define SPARE_KERNEL __attribute__((always_inline))
#define SPARE_UNROLL _Pragma("GCC unroll 16")
#if defined(__x86_64__)
#define SPARE_X86 1
#define SPARE_AVX2 __attribute__((target("avx2,fma,bmi,bmi2,popcnt")))
#define SPARE_AVX512 \
  __attribute__((target("avx2,fma,bmi,bmi2,popcnt,avx512f,avx512dq,avx512bw,avx512vl")))
#endif
#else
#define SPARE_KERNEL
#define SPARE_UNROLL
#endif
#define SPARE_INLINE SPARE_KERNEL inline

namespace spare {

enum class SimdTarget : unsigned char { kBaseline, kAvx2, kAvx512 };

inline const char* SimdName(SimdTarget target) {
  if (target == SimdTarget::kAvx512) return "avx512";
  return target == SimdTarget::kAvx2 ? "avx2" : "baseline";
}

namespace detail {

inline SimdTarget SupportedSimd() {
#ifdef SPARE_X86
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2"))
    return SimdTarget::kBaseline;
  const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                    __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
  return wide ? SimdTarget::kAvx512 : SimdTarget::kAvx2;
#else
  return SimdTarget::kBaseline;
#endif
}

inline SimdTarget SimdCap() {
  const char* setting = std::getenv("SPARE_SIMD");
  if (setting == nullptr || *setting == '\0') return SimdTarget::kAvx512;
  std::string name = setting;
  for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  for (const auto target : {SimdTarget::kBaseline, SimdTarget::kAvx2, SimdTarget::kAvx512})
    if (name == SimdName(target)) return target;
  Fail("SPARE_SIMD must be baseline, avx2 or avx512, not '", setting, "'");
}

}  // namespace detail

/// The best target of this processor, capped by the environment variable `SPARE_SIMD`.
inline SimdTarget ActiveSimd() {
  static const SimdTarget target = std::min(detail::SupportedSimd(), detail::SimdCap());
  return target;
}

namespace detail {

#ifdef SPARE_VECTOR_EXTENSIONS
inline constexpr std::size_t kBaselineLanes = 2;
#else
inline constexpr std::size_t kBaselineLanes = 1;
#endif
inline constexpr std::size_t kMostLanes = 8;

template <std::size_t W>
using Lanes = std::integral_constant<std::size_t, W>;

/// Doubles per vector on the active target.
inline std::size_t LaneCount() { return kBaselineLanes << static_cast<unsigned>(ActiveSimd()); }

#ifdef SPARE_X86
template <class Kernel>
SPARE_AVX512 auto RunAvx512(const Kernel& kernel) {
  return kernel(Lanes<8>{});
}
template <class Kernel>
SPARE_AVX2 auto RunAvx2(const Kernel& kernel) {
  return kernel(Lanes<4>{});
}
#endif

/// Calls `kernel(Lanes<W>{})`. Write it as `[&](auto lanes) SPARE_KERNEL { ... }`, and mark all
/// that it calls with vectors `SPARE_INLINE`.
template <class Kernel>
auto Dispatch(const Kernel& kernel) {
#ifdef SPARE_X86
  if (ActiveSimd() == SimdTarget::kAvx512) return RunAvx512(kernel);
  if (ActiveSimd() == SimdTarget::kAvx2) return RunAvx2(kernel);
#endif
  return kernel(Lanes<kBaselineLanes>{});
}

}  // namespace detail
}  // namespace spare
