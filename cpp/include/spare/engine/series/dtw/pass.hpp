#pragma once

// The inner loop of plain DTW, with an independent table in each vector lane. Unlike the elastic
// table's, it computes each cost in the cell that uses it, which pays for a rule this cheap.

#include <cstddef>
#include <limits>

#include "spare/engine/simd/pack.hpp"
#include "spare/engine/vectors/terms.hpp"

namespace spare::detail {

inline constexpr std::size_t kLeastDtwRows = 4, kMostDtwRows = 8;

/// A pass takes this many rows through the columns, which keeps as many cells in flight. Costs
/// over several channels keep the processor busy with fewer.
template <class Costs>
constexpr std::size_t DtwRows(std::size_t lanes) {
  return lanes == 8 && Costs::kByCell ? kMostDtwRows : kLeastDtwRows;
}

/// What a step of a series is: one number, one in each channel, or a range in each channel, stored
/// as its least and its greatest value.
enum class StepForm : unsigned char { kNumber, kVector, kRange };

/// Costs between a pass's rows and the columns, both stored a vector per step and value.
template <class T, Terms Kind, bool Root, StepForm Form, bool Fused>
struct DtwCosts {
  /// Whether one cell's cost is as cheap alone as with the rest of its column.
  static constexpr bool kByCell = Form == StepForm::kNumber;

  const T* rows;
  const T* columns;
  std::size_t values;  ///< Of one step.

  template <class P>
  SPARE_INLINE P AddCell(const P& best, std::size_t r, std::size_t j) const {
    return Add(best, P::Load(rows + r * P::kLanes), P::Load(columns + j * P::kLanes));
  }

  template <class P, std::size_t R>
  SPARE_INLINE void LoadColumn(std::size_t j, P (&costs)[R]) const {
    const auto column = [&](std::size_t d) SPARE_KERNEL {
      return P::Load(columns + (j * values + d) * P::kLanes);
    };
    const auto row = [&](std::size_t r, std::size_t d)
                         SPARE_KERNEL { return P::Load(rows + (r * values + d) * P::kLanes); };
    SPARE_UNROLL
    for (std::size_t r = 0; r < R; ++r) costs[r] = P{};
    for (std::size_t d = 0; d < values; d += Form == StepForm::kRange ? 2 : 1) {
      SPARE_UNROLL
      for (std::size_t r = 0; r < R; ++r) {
        if constexpr (Form == StepForm::kRange) {
          const P gap = Max(Max(row(r, d) - column(d + 1), column(d) - row(r, d + 1)), P{});
          costs[r] = Kind == Terms::kSquares ? MulAdd(gap, gap, costs[r]) : costs[r] + gap;
        } else {
          costs[r] = Add(costs[r], row(r, d), column(d));
        }
      }
    }
    if constexpr (Root) {
      SPARE_UNROLL
      for (std::size_t r = 0; r < R; ++r) costs[r] = Sqrt(costs[r]);
    }
  }

 private:
  template <class P>
  SPARE_INLINE static P Add(const P& total, const P& a, const P& b) {
    return Term<Kind, false>::template Add<Fused>(total, a, b, nullptr, 0);
  }
};

/// Which cells of its columns a pass computes.
enum class PassShape : unsigned char {
  kWhole,
  /// All, and the band mask `mask + (j - r)·W` is added to row r's cell in column j: infinity
  /// outside a lane's band, and otherwise 0.
  kMasked,
  /// A band of at least 2R - 2 cells: each row starts and ends one column after the row above.
  kSlanted,
};

/// Takes R rows through the columns from `first` up to `last`.
///
/// `line` holds the row above, and gets the last of the R. `lefts` holds the column before `first`
/// from the row above on, and gets the last column.
template <PassShape Shape, class T, std::size_t W, std::size_t R1, class Costs>
SPARE_INLINE void DtwPass(const Costs costs, std::size_t first, std::size_t last, T* line,
                          Pack<T, W> (&lefts)[R1], [[maybe_unused]] const T* mask = nullptr) {
  using P = Pack<T, W>;
  constexpr std::size_t R = R1 - 1;
  // Per row, the cell to the left of its next one, and the cell above that.
  P left[R], diagonal[R];
  SPARE_UNROLL
  for (std::size_t r = 0; r < R; ++r) left[r] = lefts[r + 1], diagonal[r] = lefts[r];
  const auto advance = [&](std::size_t r, std::size_t j, const auto& addCost) SPARE_KERNEL {
    const auto above = r == 0 ? P::Load(line + j * W) : left[r - 1];
    left[r] = addCost(Min(Min(diagonal[r], left[r]), above));
    if constexpr (Shape == PassShape::kMasked)
      left[r] = left[r] + P::Load(mask + (j - first) * W - r * W);
    diagonal[r] = above;
    if (r == R - 1) left[r].Store(line + j * W);
  };
  if constexpr (Costs::kByCell) {
    // Each row runs one column behind the row above, so no cell of a step waits for another.
    const auto everyRow = [](std::size_t) { return true; };
    const auto step = [&](std::size_t t, const auto& takesPart) SPARE_KERNEL {
      SPARE_UNROLL
      for (std::size_t i = 1; i <= R; ++i) {
        const std::size_t r = R - i;
        if (!takesPart(r)) continue;
        advance(r, t - r,
                [&](const auto& best) SPARE_KERNEL { return costs.AddCell(best, r, t - r); });
      }
    };
    if constexpr (Shape == PassShape::kSlanted) {
      SPARE_UNROLL
      for (std::size_t t = 0; t < 2 * R - 2; ++t) {
        if (t % 2 == 1) diagonal[t / 2 + 1] = left[t / 2];
        step(first + t, [t](std::size_t r) { return 2 * r <= t; });
      }
      for (std::size_t t = first + 2 * R - 2; t < last; ++t) step(t, everyRow);
      SPARE_UNROLL
      for (std::size_t t = 0; t < 2 * R - 2; ++t) {
        step(last + t, [t](std::size_t r) { return 2 * r > t; });
        if (t % 2 == 0) left[t / 2] = P::All(std::numeric_limits<T>::infinity());
      }
      return;
    }
    // That takes R - 1 more steps, which a short run of columns does not repay.
    const bool skewed = Shape == PassShape::kWhole && last - first >= 4 * R;
    for (std::size_t j = first; j < last && !skewed; ++j) {
      SPARE_UNROLL
      for (std::size_t r = 0; r < R; ++r)
        advance(r, j, [&](const auto& best) SPARE_KERNEL { return costs.AddCell(best, r, j); });
    }
    for (std::size_t t = first; t + 1 < last + R && skewed; ++t) {
      if (t + 1 == first + R)
        for (; t < last; ++t) step(t, everyRow);
      step(t, [&](std::size_t r) { return t >= first + r && t < last + r; });
    }
  } else {
    for (std::size_t j = first; j < last; ++j) {
      P here[R];
      costs.LoadColumn(j, here);
      SPARE_UNROLL
      for (std::size_t r = 0; r < R; ++r)
        advance(r, j, [&](const auto& best) SPARE_KERNEL { return best + here[r]; });
    }
  }
  lefts[0] = diagonal[0];
  SPARE_UNROLL
  for (std::size_t r = 0; r < R; ++r) lefts[r + 1] = left[r];
}

}  // namespace spare::detail
