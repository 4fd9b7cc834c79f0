#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "spare/core/types.hpp"
#include "spare/engine/simd/pack.hpp"

namespace spare::detail {

inline constexpr double kLn2 = 0.693147180559945309417;

/// `HalvingPower` stops falling at 2^-300, so that a product of three results is never subnormal:
/// processors are many times slower on those.
inline constexpr double kMostHalvings = 300;

/// 2^-r by its Taylor series.
template <std::size_t Degree, std::size_t W>
SPARE_INLINE Reals<W> HalvingSeries(const Reals<W>& r) {
  constexpr auto kTerms = [] {
    std::array<double, Degree + 1> terms{1};
    for (std::size_t i = 1; i <= Degree; ++i)
      terms[i] = terms[i - 1] * -kLn2 / static_cast<double>(i);
    return terms;
  }();
  auto sum = Reals<W>::All(kTerms[Degree]);
  SPARE_UNROLL
  for (std::size_t i = 1; i <= Degree; ++i) sum = MulAdd(sum, r, Reals<W>::All(kTerms[Degree - i]));
  return sum;
}

#ifdef SPARE_X86
/// Multiplies by 2^power, where power is a multiple of 1/16 and the low bits of `tagged` count
/// its sixteenths.
SPARE_AVX512 inline void ScaleBySixteenths(Reals<8>& value, const Reals<8>& power,
                                           const Reals<8>& tagged) {
  const __m512d low = {1.0,
                       1.0442737824274138,
                       1.0905077326652577,
                       1.1387886347566916,
                       1.189207115002721,
                       1.241857812073484,
                       1.2968395546510096,
                       1.3542555469368927};
  const __m512d high = {1.4142135623730951, 1.4768261459394993, 1.5422108254079407,
                        1.6104903319492543, 1.681792830507429,  1.7562521603732995,
                        1.8340080864093424, 1.9152065613971474};
  const __m512d fraction = _mm512_permutex2var_pd(low, _mm512_castpd_si512(tagged.raw), high);
  value.raw = _mm512_maskz_scalef_pd(native::kEveryLane, value.raw * fraction, power.raw);
}
#endif

/// 2^-x for x >= 0, to about 1e-15 of its value, and exactly 1 at 0.
template <std::size_t W>
SPARE_INLINE Reals<W> HalvingPower(const Reals<W>& exponent) {
  // Taking x from a large constant rounds it, and leaves the rounded value in the low bits.
  constexpr double kRounder = W == 8 ? 0x1.8p48 : 0x1.8p52;
  const auto x = Min(exponent, Reals<W>::All(kMostHalvings));
  const auto tagged = Reals<W>::All(kRounder) - x;
  const auto power = tagged - kRounder;
  if constexpr (W == 8) {
    auto value = HalvingSeries<6>(x + power);
    ScaleBySixteenths(value, power, tagged);
    return value;
  } else {
    const auto value = HalvingSeries<12>(x + power);
    return BitCast<double>(BitCast<std::uint64_t>(value) + (BitCast<std::uint64_t>(tagged) << 52U));
  }
}

/// Replaces each x of `vectors` whole vectors by 2^-x.
template <std::size_t W>
SPARE_INLINE void HalvingPowers(double* values, std::size_t vectors) {
  constexpr std::size_t kAtOnce = 4;  // independent chains hide the latency of the series
  for (; vectors >= kAtOnce; vectors -= kAtOnce, values += kAtOnce * W) {
    Reals<W> results[kAtOnce];
    SPARE_UNROLL
    for (std::size_t i = 0; i < kAtOnce; ++i)
      results[i] = HalvingPower(Reals<W>::Load(values + i * W));
    SPARE_UNROLL
    for (std::size_t i = 0; i < kAtOnce; ++i) results[i].Store(values + i * W);
  }
  for (; vectors > 0; --vectors, values += W) HalvingPower(Reals<W>::Load(values)).Store(values);
}

/// Replaces each x by exp(-x), over the whole range of double.
inline void ExpOfNegatives(Span<double> values) {
  Dispatch([=](auto lanes) SPARE_KERNEL {
    constexpr std::size_t W = lanes.value;
    for (std::size_t first = 0; first < values.size(); first += W) {
      const Span<double> some = values.Slice(first, W);
      const auto x = Reals<W>::LoadFirst(some.size(), some.data());
      const auto halvings = x * (1 / kLn2);
      HalvingPower(halvings).StoreFirst(some.size(), some.data());
      auto beyond = NotAbove(Reals<W>::All(kMostHalvings), Abs(halvings));
      for (; beyond != 0; beyond &= beyond - 1)
        some[LowestBit(beyond)] = std::exp(-x[LowestBit(beyond)]);
    }
  });
}

}  // namespace spare::detail
