#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>

#include "spare/core/errors.hpp"

namespace spare::detail {

/// The settings of `Dtw`.
struct WarpRule {
  std::optional<std::size_t> window;
  double unit = 0;  ///< The greatest cost of a step if distances are normalised, and otherwise 0.

  double Divisor(std::size_t m, std::size_t n) const {
    return unit > 0 ? unit * static_cast<double>(std::max<std::size_t>({m, n, 1})) : 1;
  }

  /// The total cost that a pair must not exceed to be within a cutoff, however the division rounds.
  double Limit(double cutoff, std::size_t m, std::size_t n) const {
    return (cutoff + std::numeric_limits<double>::min()) * Divisor(m, n) * (1 + 1e-12);
  }

  static void RequireWarpable(std::size_t m, std::size_t n) {
    if ((m == 0) != (n == 0)) Fail("Dtw: an empty sequence cannot be warped to another");
  }
};

}  // namespace spare::detail
