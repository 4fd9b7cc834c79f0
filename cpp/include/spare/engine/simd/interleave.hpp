#pragma once

// Moves values across vector lanes.

#include <cstddef>
#include <utility>

#include "spare/engine/simd/pack.hpp"

#if defined(SPARE_VECTOR_EXTENSIONS) && defined(__has_builtin)
#if __has_builtin(__builtin_shufflevector)
#define SPARE_SHUFFLES 1
#endif
#endif

namespace spare::detail {

#ifdef SPARE_SHUFFLES
/// Transposes a square of lanes, by swapping the off-diagonal blocks of each size from `Size` down.
template <std::size_t Size, class P, std::size_t N, std::size_t... I>
SPARE_INLINE void SwapBlocks(P (&square)[N], [[maybe_unused]] std::index_sequence<I...> lanes) {
  if constexpr (Size > 0) {
    SPARE_UNROLL
    for (std::size_t i = 0; i < N; ++i) {
      if ((i & Size) != 0) continue;
      const P a{square[i].raw}, b{square[i + Size].raw};
      square[i].raw = __builtin_shufflevector(a.raw, b.raw, ((I & Size) ? N + I - Size : I)...);
      square[i + Size].raw =
          __builtin_shufflevector(a.raw, b.raw, ((I & Size) ? N + I : I + Size)...);
    }
    SwapBlocks<Size / 2>(square, lanes);
  }
}
#endif

/// Each lane moves up by one, and the first gets `value`.
template <class T, std::size_t N>
SPARE_INLINE Pack<T, N> ShiftedIn(const Pack<T, N>& lanes, T value) {
  T moved[N] = {value};
  SPARE_UNROLL
  for (std::size_t lane = 1; lane < N; ++lane) moved[lane] = lanes[lane - 1];
  return Pack<T, N>::Load(moved);
}

/// `out[i * stride + lane] = from[lane][i]` for each of P's lanes, and each i below `count`.
template <class P, class T>
SPARE_INLINE void Interleave(const T* const* from, std::size_t count, T* out, std::size_t stride) {
  constexpr std::size_t N = P::kLanes;
#ifdef SPARE_SHUFFLES
  if (count >= N) {
    for (std::size_t next = 0; next < count; next += N) {
      const std::size_t first = next + N <= count ? next : count - N;
      P square[N];
      SPARE_UNROLL
      for (std::size_t lane = 0; lane < N; ++lane) square[lane] = P::Load(from[lane] + first);
      SwapBlocks<N / 2>(square, std::make_index_sequence<N>{});
      SPARE_UNROLL
      for (std::size_t i = 0; i < N; ++i) square[i].Store(out + (first + i) * stride);
    }
    return;
  }
#endif
  for (std::size_t i = 0; i < count; ++i) {
    SPARE_UNROLL
    for (std::size_t lane = 0; lane < N; ++lane) out[i * stride + lane] = from[lane][i];
  }
}

}  // namespace spare::detail
