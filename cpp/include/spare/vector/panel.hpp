#pragma once

// The register-blocked loop behind every matrix of sums over coordinates.

#include <algorithm>
#include <cstddef>

#include "spare/core/pack.hpp"
#include "spare/core/types.hpp"

namespace spare::detail {

/// Vectors laid side by side: coordinate d of vector c is at `data[d * width + c]`.
template <class T>
struct Panel {
  const T* data;
  std::size_t dimension, width;
};

inline constexpr std::size_t kPanelRows = 4;

/// How many vectors wide a panel is at most: its sums for `kPanelRows` rows fill the registers.
constexpr std::size_t PanelVectors(std::size_t lanes) { return lanes == 8 ? 4 : 2; }

template <class P, std::size_t Vectors, class T, class Add>
SPARE_INLINE void SumPanel(const T* const* rows, const Panel<T>& panel, const Add& add, T* out,
                           std::size_t outStride) {
  P totals[kPanelRows][Vectors] = {};
  const T* line = panel.data;
  for (std::size_t d = 0; d < panel.dimension; ++d, line += panel.width) {
    SPARE_UNROLL
    for (std::size_t r = 0; r < kPanelRows; ++r) {
      const P value = P::All(rows[r][d]);
      SPARE_UNROLL
      for (std::size_t v = 0; v < Vectors; ++v)
        totals[r][v] = add(totals[r][v], value, P::Load(line + v * P::kLanes), d);
    }
  }
  SPARE_UNROLL
  for (std::size_t r = 0; r < kPanelRows; ++r) {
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
  if (panel.width == PanelVectors(W) * P::kLanes)
    return SumPanel<P, PanelVectors(W)>(rows, panel, add, out, outStride);
  for (std::size_t c = 0; c < panel.width; c += P::kLanes)
    SumPanel<P, 1>(rows, Panel<T>{panel.data + c, panel.dimension, panel.width}, add, out + c,
                   outStride);
}

/// Lays `count` vectors side by side, padded with zeros to whole vectors of `lanes`.
/// `value(c)` gives a function from coordinate to value for vector c.
template <class T, class Value>
SPARE_INLINE Panel<T> LayPanel(std::size_t count, std::size_t dimension, std::size_t lanes,
                               const Value& value, T* memory) {
  const std::size_t width = RoundUp(count, lanes);
  if (width > count) std::fill_n(memory, width * dimension, T{});
  for (std::size_t c = 0; c < count; ++c) {
    const auto coordinate = value(c);
    for (std::size_t d = 0; d < dimension; ++d) memory[d * width + c] = coordinate(d);
  }
  return {memory, dimension, width};
}

}  // namespace spare::detail
