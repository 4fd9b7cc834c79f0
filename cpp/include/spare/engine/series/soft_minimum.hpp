#pragma once

#include <cstddef>

#include "spare/engine/series/rule.hpp"
#include "spare/engine/simd/exp.hpp"

namespace spare::detail {

/// The natural logarithm for x from 1 to 3, to about 2e-16, and exactly 0 at 1.
template <class P>
SPARE_INLINE P LogUpToThree(const P& x) {
  // log(x / pivot) is 2 atanh(z), and the nearer pivot keeps |z| at most 0.2.
  const P pivot = IfLess(x, P::All(1.42), P::All(1), P::All(2));
  const P z = (x - pivot) / (x + pivot);
  const P square = z * z, fourth = square * square;
  // Two half-length chains, for the even and the odd terms, halve the latency.
  P even = P::All(2.0 / 17), odd = P::All(2.0 / 19);
  SPARE_UNROLL
  for (int power = 13; power > 0; power -= 4) {
    even = MulAdd(even, fourth, P::All(2.0 / power));
    odd = MulAdd(odd, fourth, P::All(2.0 / (power + 2)));
  }
  return MulAdd(MulAdd(odd, square, even), z, (pivot - 1) * kLn2);
}

/// -γ log Σ exp(-way / γ) for each of some cells. Their exponentials are computed side by side, and
/// then their logarithms, so that the processor can overlap them.
template <class P, std::size_t N>
SPARE_INLINE void SoftMinima(const Ways<P> (&ways)[N], double gamma, P (&least)[N]) {
  const double scale = 1 / (gamma * kLn2);
  P sums[N];
  SPARE_UNROLL
  for (std::size_t i = 0; i < N; ++i) {
    const P lesser = Min(ways[i].first, ways[i].second);
    least[i] = Min(ways[i].both, lesser);
    sums[i] = HalvingPower((Max(ways[i].both, lesser) - least[i]) * scale) +
              HalvingPower((Max(ways[i].first, ways[i].second) - least[i]) * scale) + 1;
  }
  SPARE_UNROLL
  for (std::size_t i = 0; i < N; ++i)
    least[i] = MulAdd(LogUpToThree(sums[i]), P::All(-gamma), least[i]);
}

}  // namespace spare::detail
