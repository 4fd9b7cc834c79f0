#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>

#include "spare/engine/series/rule.hpp"

namespace spare::detail {

/// The cell rule of `Dtw`.
struct DtwRule : ElasticRule {
  static constexpr bool kAtLeastDtw = true, kTakesEmpty = true;

  double unit = 0;  ///< The greatest cost of a step if distances are normalised, and otherwise 0.

  template <class P>
  SPARE_INLINE static P Total(const ElasticCell<P>& at, const P& least) {
    return least + at.cost;
  }

  double Finish(double total, std::size_t m, std::size_t n) const { return total / Divisor(m, n); }

  /// Leaves room for the rounding of the division.
  double Limit(double cutoff, std::size_t m, std::size_t n) const {
    return (cutoff + std::numeric_limits<double>::min()) * Divisor(m, n) * (1 + 1e-12);
  }

  double Divisor(std::size_t m, std::size_t n) const {
    return unit > 0 ? unit * static_cast<double>(std::max<std::size_t>({m, n, 1})) : 1;
  }
};

}  // namespace spare::detail
