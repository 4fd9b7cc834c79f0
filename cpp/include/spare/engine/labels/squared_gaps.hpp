#pragma once

// The one vectorised comparison of real labels, under graph kernels and edit distances alike.

#include <cstddef>

#include "spare/engine/simd/pack.hpp"

namespace spare::detail {

enum class Gaps : unsigned char {
  kPlain,           ///< Σ gap²; the weights are not read.
  kWeighted,        ///< Σ weight·gap².
  kWeightedOrNone,  ///< The same, where a coordinate that is NaN on either side adds nothing.
};

/// Coordinate d of label i is at `first[i * labelStride + d * coordinateStride]`.
struct RowLabels {
  const double* first;
  std::size_t labelStride, coordinateStride;
};

/// Coordinate d of W labels is the vector at `first + d * coordinateStride`.
struct LaneLabels {
  const double* first;
  std::size_t coordinateStride;
};

/// Adds to `sums[r]` the squared gaps between row label r and the label in each lane. It subtracts
/// before it scales, so a large common offset costs no digits.
template <Gaps How, std::size_t W, std::size_t Rows>
SPARE_INLINE void AddSquaredGaps(const RowLabels rows, const LaneLabels lanes,
                                 std::size_t dimension, [[maybe_unused]] const double* weights,
                                 Reals<W> (&sums)[Rows]) {
  for (std::size_t d = 0; d < dimension; ++d) {
    const auto column = Reals<W>::Load(lanes.first + d * lanes.coordinateStride);
    SPARE_UNROLL
    for (std::size_t r = 0; r < Rows; ++r) {
      const auto gap = column - rows.first[r * rows.labelStride + d * rows.coordinateStride];
      if constexpr (How == Gaps::kPlain) {
        sums[r] = MulAdd(gap, gap, sums[r]);
      } else if constexpr (How == Gaps::kWeighted) {
        sums[r] = MulAdd(gap * weights[d], gap, sums[r]);
      } else {
        // `Max` returns its second argument where the first is NaN.
        sums[r] = MulAdd(Max(gap * gap, Reals<W>::All(0)), Reals<W>::All(weights[d]), sums[r]);
      }
    }
  }
}

}  // namespace spare::detail
