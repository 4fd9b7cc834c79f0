#pragma once

// A kernel between the vertices of two graphs: 0 where their discrete labels differ, and otherwise
// a function of their real attributes.

#include <algorithm>
#include <cstddef>

#include "spare/engine/graphs/kernels/sorted_vertices.hpp"
#include "spare/engine/labels/squared_gaps.hpp"
#include "spare/engine/simd/exp.hpp"

namespace spare::detail {

/// A value for each pair of points of two ranges, over the coordinates that both sets have.
class PointTable {
 public:
  void SquaredDistances(const Points& a, PointRange rows, const Points& b, PointRange columns) {
    Fill<false>(a, rows, b, columns);
  }
  void Dots(const Points& a, PointRange rows, const Points& b, PointRange columns) {
    Fill<true>(a, rows, b, columns);
  }

  /// A whole number of vectors. The cells past the last column are finite, and mean nothing.
  std::size_t Stride() const { return stride_; }
  double* Row(std::size_t row) const { return memory_.data() + row * stride_; }

 private:
  static constexpr std::size_t kRowsAtOnce = 4;

  template <bool Dot>
  void Fill(const Points& a, PointRange rows, const Points& b, PointRange columns) {
    const std::size_t stride = stride_ = RoundUp(columns.count, LaneCount());
    double* const out = memory_.Reserve(RoundUp(rows.count, kRowsAtOnce) * stride);
    const std::size_t dimension = std::min(a.Dimension(), b.Dimension());
    if (dimension == 0) return void(std::fill_n(out, rows.count * stride, 0.0));
    const RowLabels left{a.data() + rows.first, 1, a.Stride()};
    const LaneLabels right{b.data() + columns.first, b.Stride()};
    Dispatch([=](auto lanes) SPARE_KERNEL {
      constexpr std::size_t W = lanes.value;
      for (std::size_t r = 0; r < rows.count; r += kRowsAtOnce) {
        for (std::size_t c = 0; c < stride; c += W) {
          Reals<W> sums[kRowsAtOnce] = {};
          if constexpr (Dot) {
            for (std::size_t d = 0; d < dimension; ++d) {
              const auto column = Reals<W>::Load(right.first + d * right.coordinateStride + c);
              const double* const row = left.first + d * left.coordinateStride + r;
              SPARE_UNROLL
              for (std::size_t i = 0; i < kRowsAtOnce; ++i)
                sums[i] = MulAdd(column, Reals<W>::All(row[i]), sums[i]);
            }
          } else {
            AddSquaredGaps<Gaps::kPlain>({left.first + r, 1, left.coordinateStride},
                                         {right.first + c, right.coordinateStride}, dimension,
                                         nullptr, sums);
          }
          SPARE_UNROLL
          for (std::size_t i = 0; i < kRowsAtOnce; ++i) sums[i].Store(out + (r + i) * stride + c);
        }
        if (r % 64 == 60) Checkpoint();
      }
    });
  }

  Scratch<double> memory_;
  std::size_t stride_ = 0;
};

/// exp(-|a - b|²/(2σ²)), or the dot product. Without real attributes both are 1.
struct AttributeKernel {
  bool linear;
  double sigma;

  void Fill(const SortedVertices& a, PointRange rows, const SortedVertices& b, PointRange columns,
            PointTable& table) const {
    if (linear && a.attributes.Dimension() > 0)
      return table.Dots(a.attributes, rows, b.attributes, columns);
    table.SquaredDistances(a.attributes, rows, b.attributes, columns);
    const double halvings = 0.5 / (sigma * sigma * kLn2);
    MapLanes(table.Row(0), rows.count * table.Stride(),
             [=](const auto& square) SPARE_KERNEL { return HalvingPower(square * halvings); });
  }
};

/// The range of σ in which the factor above is finite and not 0.
inline RealParameter SigmaParameter(const char* name) { return {name, 1, 1e-100, 1e100}; }

}  // namespace spare::detail
