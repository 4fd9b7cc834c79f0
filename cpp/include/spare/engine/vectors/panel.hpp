#pragma once

// The register-blocked loop behind every matrix of sums over coordinates.

#include <algorithm>
#include <cstddef>

#include "spare/core/types.hpp"
#include "spare/engine/simd/interleave.hpp"
#include "spare/engine/simd/pack.hpp"

namespace spare::detail {

/// Vectors laid side by side: coordinate d of vector c is at `data[d * width + c]`.
template <class T>
struct Panel {
  const T* data;
  std::size_t dimension, width;
};

inline constexpr std::size_t kPanelRows = 8;

/// How many vectors wide a panel is at most: its sums for half of `kPanelRows` fill the registers.
constexpr std::size_t PanelVectors(std::size_t lanes) { return lanes == 8 ? 4 : 2; }

template <class P, std::size_t Rows, std::size_t Vectors, class T, class Add>
SPARE_INLINE void SumPanel(const T* const* rows, const Panel<T>& panel, const Add& add, T* out,
                           std::size_t outStride) {
  P totals[Rows][Vectors] = {};
  const T* line = panel.data;
  for (std::size_t d = 0; d < panel.dimension; ++d, line += panel.width) {
    SPARE_UNROLL
    for (std::size_t r = 0; r < Rows; ++r) {
      const P value = P::All(rows[r][d]);
      SPARE_UNROLL
      for (std::size_t v = 0; v < Vectors; ++v)
        totals[r][v] = add(totals[r][v], value, P::Load(line + v * P::kLanes), d);
    }
  }
  SPARE_UNROLL
  for (std::size_t r = 0; r < Rows; ++r) {
    SPARE_UNROLL
    for (std::size_t v = 0; v < Vectors; ++v)
      totals[r][v].Store(out + r * outStride + v * P::kLanes);
  }
}

/// Writes the sums between `kPanelRows` rows and a panel whose width is a whole number of vectors.
template <std::size_t W, class T, class Add>
SPARE_INLINE void SumRows(const T* const* rows, const Panel<T>& panel, const Add& add, T* out,
                          std::size_t outStride) {
  using P = PackOf<T, W>;
  if (panel.width == PanelVectors(W) * P::kLanes) {
    for (std::size_t top = 0; top < kPanelRows; top += kPanelRows / 2)
      SumPanel<P, kPanelRows / 2, PanelVectors(W)>(rows + top, panel, add, out + top * outStride,
                                                   outStride);
    return;
  }
  for (std::size_t c = 0; c < panel.width; c += P::kLanes)
    SumPanel<P, kPanelRows, 1>(rows, Panel<T>{panel.data + c, panel.dimension, panel.width}, add,
                               out + c, outStride);
}

/// Lays `count` vectors side by side; the last repeats to fill a whole P. `vector(c)` points to
/// one.
template <class P, class T, class Vector>
SPARE_INLINE Panel<T> LayPanel(std::size_t count, std::size_t dimension, const Vector& vector,
                               T* memory) {
  const std::size_t width = RoundUp(count, P::kLanes);
  for (std::size_t first = 0; first < width; first += P::kLanes) {
    const T* from[P::kLanes];
    for (std::size_t lane = 0; lane < P::kLanes; ++lane)
      from[lane] = vector(std::min(first + lane, count - 1));
    Interleave<P>(from, dimension, memory + first, width);
  }
  return {memory, dimension, width};
}

}  // namespace spare::detail
