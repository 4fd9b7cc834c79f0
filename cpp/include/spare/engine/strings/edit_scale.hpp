#pragma once

#include <cstddef>
#include <cstdint>

#include "spare/engine/simd/pack.hpp"

namespace spare::detail {

/// What a normalised distance is divided by.
enum class Divisor : std::uint8_t { kOne, kGreaterLength, kBothLengths };

/// Turns the number of edits from a string of length m to one of length n into a distance.
struct EditScale {
  Divisor divisor = Divisor::kOne;
  /// Unequal costs are for edits that are all insertions and deletions.
  double insertion = 1, deletion = 1;

  bool Plain() const { return divisor == Divisor::kOne && insertion == 1 && deletion == 1; }

  template <class P>
  SPARE_INLINE P Of(const P& edits, const P& m, const P& n) const {
    if (insertion == deletion) return Divided(edits * insertion, m, n);
    const P deletions = (edits + m - n) * 0.5;
    return Divided(MulAdd(deletions, P::All(deletion), (edits - deletions) * insertion), m, n);
  }

  template <class P>
  SPARE_INLINE P Divided(const P& cost, const P& m, const P& n) const {
    if (divisor == Divisor::kOne) return {cost.raw};
    if (divisor == Divisor::kBothLengths) return cost / Max(m + n, P::All(1));
    return cost / Max(Max(m, n), P::All(1));
  }

  double Of(std::size_t edits, std::size_t m, std::size_t n) const {
    return Of(Real(edits), Real(m), Real(n)).raw;
  }
  double Divided(double cost, std::size_t m, std::size_t n) const {
    return Divided(Reals<1>{cost}, Real(m), Real(n)).raw;
  }

  /// The least distance between strings of these lengths.
  double Least(std::size_t m, std::size_t n) const { return Of(m > n ? m - n : n - m, m, n); }

 private:
  static Reals<1> Real(std::size_t count) { return {static_cast<double>(count)}; }
};

}  // namespace spare::detail
