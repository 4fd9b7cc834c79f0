#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "spare/engine/batch/scratch.hpp"
#include "spare/engine/simd/dispatch.hpp"

#ifdef SPARE_X86
#include <immintrin.h>
#endif

namespace spare::detail {

template <class T, std::size_t N>
struct RawVector {
#ifdef SPARE_VECTOR_EXTENSIONS
  // NOLINTBEGIN(modernize-use-using): GCC drops these attributes from a dependent alias.
  typedef T Type __attribute__((vector_size(N * sizeof(T))));
  typedef T Unaligned __attribute__((vector_size(N * sizeof(T)), aligned(alignof(T))));
  // NOLINTEND(modernize-use-using)
#endif
};
template <class T>
struct RawVector<T, 1> {
  using Type = T;
  using Unaligned = T;
};

/// N lanes of T. Pass it by reference: by value, its calling convention depends on the target.
template <class T, std::size_t N>
struct Pack {
  using Raw = typename RawVector<T, N>::Type;
  using Unaligned = typename RawVector<T, N>::Unaligned;
  static constexpr std::size_t kLanes = N;

  Raw raw;

  SPARE_INLINE static Pack Load(const T* from) {
    return {*reinterpret_cast<const Unaligned*>(from)};
  }
  /// Loads the first `count` lanes, or all if there are fewer, and zeros the others.
  SPARE_INLINE static Pack LoadFirst(std::size_t count, const T* from) {
    if (count >= N) return Load(from);
    T lanes[N] = {};
    for (std::size_t lane = 0; lane < count; ++lane) lanes[lane] = from[lane];
    return Load(lanes);
  }
  SPARE_INLINE static Pack All(T value);
  SPARE_INLINE void Store(T* to) const { *reinterpret_cast<Unaligned*>(to) = raw; }
  /// Stores the first `count` lanes, or all if there are fewer.
  SPARE_INLINE void StoreFirst(std::size_t count, T* to) const {
    if (count >= N) return Store(to);
    for (std::size_t lane = 0; lane < count; ++lane) to[lane] = (*this)[lane];
  }

  SPARE_INLINE T operator[]([[maybe_unused]] std::size_t lane) const {
    if constexpr (N == 1) {
      return raw;
    } else {
      return raw[lane];
    }
  }

#define SPARE_PACK_OPERATOR(op)                                        \
  SPARE_INLINE friend Pack operator op(const Pack& a, const Pack& b) { \
    return {static_cast<Raw>(a.raw op b.raw)};                         \
  }                                                                    \
  SPARE_INLINE friend Pack operator op(const Pack& a, T b) { return a op All(b); }
  SPARE_PACK_OPERATOR(+)
  SPARE_PACK_OPERATOR(-)
  SPARE_PACK_OPERATOR(*)
  SPARE_PACK_OPERATOR(/)
  SPARE_PACK_OPERATOR(&)
  SPARE_PACK_OPERATOR(|)
  SPARE_PACK_OPERATOR(^)
#undef SPARE_PACK_OPERATOR
  SPARE_INLINE Pack operator~() const { return {static_cast<Raw>(~raw)}; }
  SPARE_INLINE Pack operator<<(unsigned bits) const { return {static_cast<Raw>(raw << bits)}; }
  SPARE_INLINE Pack operator>>(unsigned bits) const { return {static_cast<Raw>(raw >> bits)}; }
};

template <std::size_t W>
using Reals = Pack<double, W>;

/// As many lanes of T as fit the vector that holds this many doubles.
template <class T>
constexpr std::size_t LanesOf(std::size_t doubles) {
  return doubles == 1 ? 1 : doubles * sizeof(double) / sizeof(T);
}
template <class T, std::size_t W>
using PackOf = Pack<T, LanesOf<T>(W)>;

// Operations for which compilers do not find the one instruction from portable code. They work
// in place, and are inlined once the kernel around them has been inlined into its target.
namespace native {

template <class T, std::size_t N>
SPARE_INLINE void Broadcast(Pack<T, N>& out, T value) {
  out.raw = static_cast<typename Pack<T, N>::Raw>(value - typename Pack<T, N>::Raw{});
}
template <class T, std::size_t N>
SPARE_INLINE void Min(Pack<T, N>& a, const Pack<T, N>& b) {
  a.raw = a.raw < b.raw ? a.raw : b.raw;
}
template <class T, std::size_t N>
SPARE_INLINE void Max(Pack<T, N>& a, const Pack<T, N>& b) {
  a.raw = a.raw > b.raw ? a.raw : b.raw;
}
template <class P>
SPARE_INLINE void TakeIfLess(const P& a, const P& b, const P& taken, P& out) {
  out.raw = a.raw < b.raw ? taken.raw : out.raw;
}
template <class T, std::size_t N>
SPARE_INLINE void MulAdd(const Pack<T, N>& a, const Pack<T, N>& b, Pack<T, N>& c) {
  c.raw = a.raw * b.raw + c.raw;
}
template <class T, std::size_t N>
SPARE_INLINE void Sqrt(Pack<T, N>& a) {
  T lanes[N];
  for (std::size_t i = 0; i < N; ++i) lanes[i] = std::sqrt(a[i]);
  a = Pack<T, N>::Load(lanes);
}
template <class T, std::size_t N>
SPARE_INLINE std::uint64_t NotAbove(const Pack<T, N>& a, const Pack<T, N>& b) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < N; ++i) bits |= std::uint64_t{!(a[i] > b[i])} << i;
  return bits;
}

#ifdef SPARE_X86
SPARE_AVX2 inline void Broadcast(Reals<4>& out, double x) { out.raw = _mm256_set1_pd(x); }
SPARE_AVX512 inline void Broadcast(Reals<8>& out, double x) { out.raw = _mm512_set1_pd(x); }

SPARE_AVX2 inline void Broadcast(Pack<std::uint64_t, 4>& out, std::uint64_t x) {
  out.raw = reinterpret_cast<decltype(out.raw)>(_mm256_set1_epi64x(static_cast<long long>(x)));
}
SPARE_AVX512 inline void Broadcast(Pack<std::uint64_t, 8>& out, std::uint64_t x) {
  out.raw = reinterpret_cast<decltype(out.raw)>(_mm512_set1_epi64(static_cast<long long>(x)));
}

// The masked forms, with every lane on, spare GCC 12 a false warning about the plain ones.
inline constexpr __mmask8 kEveryLane = 0xff;

inline void Min(Reals<2>& a, const Reals<2>& b) { a.raw = _mm_min_pd(a.raw, b.raw); }
SPARE_AVX2 inline void Min(Reals<4>& a, const Reals<4>& b) { a.raw = _mm256_min_pd(a.raw, b.raw); }
SPARE_AVX512 inline void Min(Reals<8>& a, const Reals<8>& b) {
  a.raw = _mm512_maskz_min_pd(kEveryLane, a.raw, b.raw);
}
inline void Max(Reals<2>& a, const Reals<2>& b) { a.raw = _mm_max_pd(a.raw, b.raw); }
SPARE_AVX2 inline void Max(Reals<4>& a, const Reals<4>& b) { a.raw = _mm256_max_pd(a.raw, b.raw); }
SPARE_AVX512 inline void Max(Reals<8>& a, const Reals<8>& b) {
  a.raw = _mm512_maskz_max_pd(kEveryLane, a.raw, b.raw);
}
SPARE_AVX2 inline void MulAdd(const Reals<4>& a, const Reals<4>& b, Reals<4>& c) {
  c.raw = _mm256_fmadd_pd(a.raw, b.raw, c.raw);
}
SPARE_AVX512 inline void MulAdd(const Reals<8>& a, const Reals<8>& b, Reals<8>& c) {
  c.raw = _mm512_fmadd_pd(a.raw, b.raw, c.raw);
}
SPARE_AVX2 inline void TakeIfLess(const Reals<4>& a, const Reals<4>& b, const Reals<4>& taken,
                                  Reals<4>& out) {
  out.raw = _mm256_blendv_pd(out.raw, taken.raw, _mm256_cmp_pd(a.raw, b.raw, _CMP_LT_OQ));
}
SPARE_AVX512 inline void TakeIfLess(const Reals<8>& a, const Reals<8>& b, const Reals<8>& taken,
                                    Reals<8>& out) {
  out.raw = _mm512_mask_mov_pd(out.raw, _mm512_cmp_pd_mask(a.raw, b.raw, _CMP_LT_OQ), taken.raw);
}
inline void Sqrt(Reals<2>& a) { a.raw = _mm_sqrt_pd(a.raw); }
SPARE_AVX2 inline void Sqrt(Reals<4>& a) { a.raw = _mm256_sqrt_pd(a.raw); }
SPARE_AVX512 inline void Sqrt(Reals<8>& a) { a.raw = _mm512_maskz_sqrt_pd(kEveryLane, a.raw); }
inline std::uint64_t NotAbove(const Reals<2>& a, const Reals<2>& b) {
  return static_cast<unsigned>(_mm_movemask_pd(_mm_cmpngt_pd(a.raw, b.raw)));
}
SPARE_AVX2 inline std::uint64_t NotAbove(const Reals<4>& a, const Reals<4>& b) {
  return static_cast<unsigned>(_mm256_movemask_pd(_mm256_cmp_pd(a.raw, b.raw, _CMP_NGT_UQ)));
}
SPARE_AVX512 inline std::uint64_t NotAbove(const Reals<8>& a, const Reals<8>& b) {
  return _mm512_cmp_pd_mask(a.raw, b.raw, _CMP_NGT_UQ);
}

using Floats4 = Pack<float, 4>;
using Floats8 = Pack<float, 8>;
using Floats16 = Pack<float, 16>;
SPARE_AVX2 inline void Broadcast(Floats8& out, float x) { out.raw = _mm256_set1_ps(x); }
SPARE_AVX512 inline void Broadcast(Floats16& out, float x) { out.raw = _mm512_set1_ps(x); }
SPARE_AVX2 inline void Min(Floats8& a, const Floats8& b) { a.raw = _mm256_min_ps(a.raw, b.raw); }
SPARE_AVX512 inline void Min(Floats16& a, const Floats16& b) {
  a.raw = _mm512_maskz_min_ps(0xffff, a.raw, b.raw);
}
SPARE_AVX2 inline void Max(Floats8& a, const Floats8& b) { a.raw = _mm256_max_ps(a.raw, b.raw); }
SPARE_AVX512 inline void Max(Floats16& a, const Floats16& b) {
  a.raw = _mm512_maskz_max_ps(0xffff, a.raw, b.raw);
}
inline void Sqrt(Floats4& a) { a.raw = _mm_sqrt_ps(a.raw); }
SPARE_AVX2 inline void Sqrt(Floats8& a) { a.raw = _mm256_sqrt_ps(a.raw); }
SPARE_AVX512 inline void Sqrt(Floats16& a) { a.raw = _mm512_maskz_sqrt_ps(0xffff, a.raw); }
inline std::uint64_t NotAbove(const Floats4& a, const Floats4& b) {
  return static_cast<unsigned>(_mm_movemask_ps(_mm_cmpngt_ps(a.raw, b.raw)));
}
SPARE_AVX2 inline std::uint64_t NotAbove(const Floats8& a, const Floats8& b) {
  return static_cast<unsigned>(_mm256_movemask_ps(_mm256_cmp_ps(a.raw, b.raw, _CMP_NGT_UQ)));
}
SPARE_AVX512 inline std::uint64_t NotAbove(const Floats16& a, const Floats16& b) {
  return _mm512_cmp_ps_mask(a.raw, b.raw, _CMP_NGT_UQ);
}
#endif

}  // namespace native

template <class T, std::size_t N>
SPARE_INLINE Pack<T, N> Pack<T, N>::All(T value) {
  Pack out;
  native::Broadcast(out, value);
  return out;
}

template <class T, std::size_t N>
SPARE_INLINE Pack<T, N> Min(const Pack<T, N>& a, const Pack<T, N>& b) {
  Pack<T, N> out{a.raw};
  native::Min(out, b);
  return out;
}

template <class T, std::size_t N>
SPARE_INLINE Pack<T, N> Max(const Pack<T, N>& a, const Pack<T, N>& b) {
  Pack<T, N> out{a.raw};
  native::Max(out, b);
  return out;
}

template <class T, std::size_t N>
SPARE_INLINE Pack<T, N> Sqrt(const Pack<T, N>& a) {
  Pack<T, N> out{a.raw};
  native::Sqrt(out);
  return out;
}

/// `a < b ? then : otherwise` in each lane.
template <class P>
SPARE_INLINE P IfLess(const P& a, const P& b, const P& then, const P& otherwise) {
  P out{otherwise.raw};
  native::TakeIfLess(a, b, then, out);
  return out;
}

/// One bit for each lane in which a > b does not hold.
template <class T, std::size_t N>
SPARE_INLINE std::uint64_t NotAbove(const Pack<T, N>& a, const Pack<T, N>& b) {
  return native::NotAbove(a, b);
}

/// Whether the target with this many lanes rounds a * b + c once.
#ifdef __FP_FAST_FMA
template <std::size_t W>
inline constexpr bool kFuses = true;
#else
template <std::size_t W>
inline constexpr bool kFuses = W > kBaselineLanes;
#endif

/// a * b + c, fused where the target can. Left to itself, a compiler fuses scalar code in one
/// loop and not in another: one lane that must match a vector's bits passes `Fused`.
template <bool Fused = false, class T, std::size_t N>
SPARE_INLINE Pack<T, N> MulAdd(const Pack<T, N>& a, const Pack<T, N>& b, const Pack<T, N>& c) {
  Pack<T, N> out{c.raw};
  if constexpr (Fused && N == 1) {
    out.raw = std::fma(a.raw, b.raw, c.raw);
  } else {
    native::MulAdd(a, b, out);
  }
  return out;
}

/// Combines the lanes pairwise, by halves.
template <class T, std::size_t N, class Combine>
SPARE_INLINE T Reduce(const Pack<T, N>& a, [[maybe_unused]] const Combine& combine) {
  if constexpr (N == 1) {
    return a.raw;
  } else {
    Pack<T, N / 2> halves[2];
    std::memcpy(halves, &a.raw, sizeof halves);
    return Reduce(combine(halves[0], halves[1]), combine);
  }
}

template <class T, std::size_t N>
SPARE_INLINE T Sum(const Pack<T, N>& lanes) {
  return Reduce(lanes, [](const auto& a, const auto& b) SPARE_KERNEL { return a + b; });
}

template <class T, std::size_t N>
SPARE_INLINE T Least(const Pack<T, N>& lanes) {
  return Reduce(lanes, [](const auto& a, const auto& b) SPARE_KERNEL { return Min(a, b); });
}

template <class To, class T, std::size_t N>
SPARE_INLINE Pack<To, N> Convert(const Pack<T, N>& from) {
#ifdef SPARE_VECTOR_EXTENSIONS
  if constexpr (N > 1)
    return {__builtin_convertvector(from.raw, typename Pack<To, N>::Raw)};
  else
#endif
    return {static_cast<To>(from.raw)};
}

template <class To, class T, std::size_t N>
SPARE_INLINE Pack<To, N> BitCast(const Pack<T, N>& from) {
  static_assert(sizeof(To) == sizeof(T));
  Pack<To, N> to;
  std::memcpy(&to.raw, &from.raw, sizeof to.raw);
  return to;
}

template <class T, std::size_t N>
SPARE_INLINE Pack<T, N> Abs(const Pack<T, N>& a) {
  if constexpr (N == 1) {
    return {std::abs(a.raw)};
  } else {
    using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
    return BitCast<T>(BitCast<Bits>(a) & (~Bits{0} >> 1U));
  }
}

/// Replaces values by `map(a vector of them)`. The last few go through a whole vector too, so that
/// a result does not depend on its place.
template <class Map>
void MapLanes(double* values, std::size_t count, const Map& map) {
  Dispatch([=](auto lanes) SPARE_KERNEL {
    using P = Reals<lanes.value>;
    std::size_t i = 0;
    for (; i + lanes <= count; i += lanes) map(P::Load(values + i)).Store(values + i);
    if (i < count) map(P::LoadFirst(count - i, values + i)).StoreFirst(count - i, values + i);
  });
}

/// The position of the lowest set bit, of which there must be one.
SPARE_INLINE std::size_t LowestBit(std::uint64_t bits) {
#ifdef __GNUC__
  return static_cast<std::size_t>(__builtin_ctzll(bits));
#else
  std::size_t position = 0;
  while ((bits >> position & 1U) == 0) ++position;
  return position;
#endif
}

SPARE_INLINE void Prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
  __builtin_prefetch(address);
#endif
}

}  // namespace spare::detail
