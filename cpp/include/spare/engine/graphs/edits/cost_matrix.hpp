#pragma once

// The matrices that edit distances work on.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "spare/core/types.hpp"
#include "spare/engine/simd/pack.hpp"

namespace spare::detail::ged {

using Index = std::uint32_t;

/// No weight or label dissimilarity is taken to exceed this, so every sum of products is finite.
inline constexpr double kHuge = 1e140;

constexpr std::size_t Padded(std::size_t count) { return RoundUp(count, kMostLanes); }

/// A reusable matrix whose rows are whole vectors. The cells past the last column mean nothing.
class CostMatrix {
 public:
  /// Leaves the cells undefined.
  void Shape(std::size_t rows, std::size_t columns) {
    rows_ = rows;
    columns_ = columns;
    stride_ = Padded(columns);
    const std::size_t cells = std::max<std::size_t>(rows * stride_, 1);
    if (cells <= capacity_) return;
    capacity_ = cells + cells / 4;
    memory_.Reserve(capacity_);
  }
  void Zeros(std::size_t rows, std::size_t columns) {
    Shape(rows, columns);
    std::fill_n(Row(0), rows * stride_, 0.0);
  }
  void Copy(const CostMatrix& other) {
    Shape(other.rows_, other.columns_);
    std::copy_n(other.Row(0), rows_ * stride_, Row(0));
  }

  std::size_t Rows() const { return rows_; }
  std::size_t Columns() const { return columns_; }
  std::size_t Stride() const { return stride_; }
  double* Row(std::size_t row) { return memory_.data() + row * stride_; }
  const double* Row(std::size_t row) const { return memory_.data() + row * stride_; }

 private:
  Scratch<double> memory_;
  std::size_t rows_ = 0, columns_ = 0, stride_ = 0, capacity_ = 0;
};

/// A table between two data sets, and its transpose for the pairs that are taken in reverse.
class TwoWayTable {
 public:
  /// `fill(matrix)` makes the table.
  template <class Fill>
  void Build(const Fill& fill) {
    auto& [forward, reverse] = ways_;
    fill(forward);
    reverse.Zeros(forward.Columns(), forward.Rows());
    for (std::size_t r = 0; r < forward.Rows(); ++r)
      for (std::size_t c = 0; c < forward.Columns(); ++c) reverse.Row(c)[r] = forward.Row(r)[c];
    built_ = true;
  }

  bool Built() const { return built_; }
  const CostMatrix& Way(bool reversed) const { return ways_[reversed ? 1 : 0]; }

 private:
  std::array<CostMatrix, 2> ways_;
  bool built_ = false;
};

template <std::size_t W>
SPARE_INLINE Reals<W> Gather(const double* line, const Index* positions) {
  if constexpr (W == 1) {
    return {line[*positions]};
  } else {
    Reals<W> lanes{};
    SPARE_UNROLL
    for (std::size_t lane = 0; lane < W; ++lane) lanes.raw[lane] = line[positions[lane]];
    return lanes;
  }
}

/// Whole multiples of a power of two. Sums of them are exact, so equal choices tie exactly.
class Grid {
 public:
  /// `bits` binary digits below `scale`.
  Grid(double scale, int bits) {
    int exponent = 0;
    std::frexp(std::max(scale, 1 / kHuge), &exponent);
    step_ = std::ldexp(1.0, exponent - bits);
  }

  double Step() const { return step_; }

  /// Rounds down, but not a value that only rounding noise has put under a multiple.
  template <std::size_t W>
  SPARE_INLINE Reals<W> Floor(const Reals<W>& value) const {
    const double shift = 0x1.8p52 * step_;
    return value - (0.5 - 0x1p-10) * step_ + shift - shift;
  }
  double Floor(double value) const { return Floor(Reals<1>{value}).raw; }

 private:
  double step_;
};

/// Makes room for `count` elements, and never gives any back.
template <class T>
T* Room(std::vector<T>& items, std::size_t count) {
  if (items.size() < count) items.resize(count);
  return items.data();
}

}  // namespace spare::detail::ged
