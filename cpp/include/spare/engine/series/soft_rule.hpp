#pragma once

// The rule of the measures that sum over all paths, of the product of a kernel on each match.
//
// Such sums overflow, so a cell holds minus a binary logarithm of its sum. It is the logarithm that
// is linear between powers of two: the total k + r, with k whole and |r| at most 1/2, stands for
// the sum (3/2 - r) / 2^k. That loses no more digits than the true one, and converts both ways by
// moving bits, where the true one would take a logarithm and two more exponentials in each cell.

#include <cmath>
#include <cstdint>

#include "spare/engine/series/rule.hpp"
#include "spare/engine/simd/exp.hpp"

namespace spare::detail {

/// `Derived` may hide `Weigh`.
template <class Derived>
struct SoftRule : ElasticRule {
  static constexpr bool kSoft = true;

  double rate;  ///< The kernel of a match is exp(-rate * cost).

  /// A cell's sum, given the product of the kernel and the three sums before it, and the kernel.
  /// The product comes scaled, so it may only be multiplied.
  template <class P>
  SPARE_INLINE static P Weigh(const P& product, const P& /*kernel*/) {
    return {product.raw};
  }

  template <class P>
  SPARE_INLINE P Total(const ElasticCell<P>& at, const P& least) const {
    // The limits on `base` and `rest` matter only where totals are too large to have fractions.
    const P base = Min(Rounded(least), least + 1);
    const P sum = SumOf(at.diagonal - base) + (SumOf(at.above - base) + SumOf(at.left - base));
    const P halvings = at.cost * (rate / kLn2), whole = Rounded(halvings);
    const P rest = Max(Min(halvings - whole, P::All(1)), P::All(-1));
    const P factor = HalvingSeries<12>(rest);
    const P kernel = Halved(factor, P::All(kRounder) - Min(whole, P::All(kMostHalvings)));
    return base + whole + TotalOf(Derived::Weigh(sum * factor, kernel));
  }

  /// Minus the natural logarithm of the sum that a total stands for. The table starts at total 0,
  /// which is the sum 3/2.
  static double NegativeLog(double total) {
    const double whole = std::round(total);
    return total < kInfinity ? whole * kLn2 - std::log1p((whole - total) / 1.5) : total;
  }

 private:
  /// Adding this rounds a number to a whole one, and leaves that in the low bits.
  static constexpr double kRounder = 0x1.8p52;

  template <class P>
  SPARE_INLINE static P Rounded(const P& x) {
    return x + kRounder - kRounder;
  }

  /// x / 2^k, where `tagged` is `kRounder` - k.
  template <class P>
  SPARE_INLINE static P Halved(const P& x, const P& tagged) {
    return BitCast<double>(BitCast<std::uint64_t>(x) + (BitCast<std::uint64_t>(tagged) << 52U));
  }

  template <class P>
  SPARE_INLINE static P SumOf(const P& total) {
    const P capped = Min(total, P::All(kMostHalvings)), tagged = P::All(kRounder) - capped;
    return Halved(P::All(1.5) - (capped + (tagged - kRounder)), tagged);
  }

  template <class P>
  SPARE_INLINE static P TotalOf(const P& sum) {
    constexpr std::uint64_t kUnit = std::uint64_t{1} << 52U;
    const auto bits = BitCast<std::uint64_t>(sum);
    const P mantissa = BitCast<double>((bits & (kUnit - 1)) | 1023 * kUnit);
    const P exponent = BitCast<double>(bits >> 52U | (1023 + 52) * kUnit) - (0x1p52 + 1023);
    return P::All(1.5) - mantissa - exponent;
  }
};

}  // namespace spare::detail
