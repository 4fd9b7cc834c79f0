#pragma once

// Updates of RᵀR, where R is upper triangular and row-major. Orthogonal steps on R keep the digits
// that updating an inverse loses.

#include <Eigen/Core>
#include <Eigen/Jacobi>
#include <cmath>
#include <cstddef>
#include <vector>

#include "spare/engine/representatives/vector_model.hpp"
#include "spare/engine/simd/pack.hpp"

namespace spare::detail {

/// Sums of squares between this and its inverse lose nothing to overflow or underflow.
inline constexpr double kMostSquares = 0x1p900;

/// Adds rowᵀ·row by Givens rotations. R is as wide as `row`, which is used up.
inline void AbsorbRow(std::vector<double>& factor, std::vector<double>& row) {
  const std::size_t width = row.size();
  for (std::size_t i = 0; i * width < factor.size(); ++i) {
    double* line = &factor[i * width];
    Eigen::JacobiRotation<double> rotation;
    double length = 0;
    rotation.makeGivens(line[i], row[i], &length);
    const double cosine = rotation.c(), sine = -rotation.s();
    line[i] = length;
    for (std::size_t j = i + 1; j < width; ++j) {
      const double old = line[j];
      line[j] = cosine * old + sine * row[j];
      row[j] = cosine * row[j] - sine * old;
    }
  }
}

/// The x with Rx = b, where b is one more column to the right of R.
inline void SolveAugmented(const std::vector<double>& factor, std::vector<double>& x) {
  using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const auto size = static_cast<Eigen::Index>(x.size());
  const Eigen::Map<const RowMajor> system(factor.data(), size, size + 1);
  Eigen::Map<Eigen::VectorXd>(x.data(), size) =
      system.leftCols(size).triangularView<Eigen::Upper>().solve(system.col(size));
}

/// The dot product of `count` values, a multiple of `kPanelStep`.
template <class P>
SPARE_INLINE double PanelDot(const double* a, const double* b, std::size_t count) {
  constexpr std::size_t kVectors = kPanelStep / P::kLanes;
  P sums[kVectors] = {};
  for (std::size_t i = 0; i < count; i += kPanelStep) {
    SPARE_UNROLL
    for (std::size_t v = 0; v < kVectors; ++v)
      sums[v] = MulAdd(P::Load(a + i + v * P::kLanes), P::Load(b + i + v * P::kLanes), sums[v]);
  }
  for (std::size_t v = 1; v < kVectors; ++v) sums[0] = sums[0] + sums[v];
  return Sum(sums[0]);
}

/// Adds XᵀX by a Householder reflection per column. Column j of X is the `count` values at
/// `x + j * count`, which are used up; `count` is a multiple of `kPanelStep`.
///
/// With AVX2 and up to 32 columns, this is at least twice as fast as Eigen's `HouseholderQR` of R
/// stacked on X.
inline void AbsorbRows(std::vector<double>& factor, double* x, std::size_t width,
                       std::size_t count) {
  const bool reflected = Dispatch([&](auto lanes) SPARE_KERNEL {
    using P = Reals<lanes.value>;
    if (!(PanelDot<P>(x, x, width * count) < kMostSquares)) return false;
    for (std::size_t i = 0; i * width < factor.size(); ++i)
      if (factor[i * width + i] * factor[i * width + i] < 1 / kMostSquares) return false;
    for (std::size_t i = 0; i * width < factor.size(); ++i) {
      double* line = &factor[i * width];
      const double* pivot = x + i * count;
      const double length = std::hypot(line[i], std::sqrt(PanelDot<P>(pivot, pivot, count)));
      for (std::size_t j = i + 1; j < width; ++j) {
        double* column = x + j * count;
        const double old = line[j];
        line[j] = line[i] / length * old + PanelDot<P>(pivot, column, count) / length;
        const P share = P::All(-(old + line[j]) / (line[i] + length));
        SPARE_UNROLL
        for (std::size_t c = 0; c < count; c += lanes)
          MulAdd(share, P::Load(pivot + c), P::Load(column + c)).Store(column + c);
      }
      line[i] = length;
    }
    return true;
  });
  if (reflected) return;
  std::vector<double> row(width);
  for (std::size_t c = 0; c < count; ++c) {
    for (std::size_t j = 0; j < width; ++j) row[j] = x[j * count + c];
    AbsorbRow(factor, row);
  }
}

}  // namespace spare::detail
