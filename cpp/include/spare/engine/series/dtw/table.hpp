#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <tuple>
#include <vector>

#include "spare/core/monitor.hpp"
#include "spare/engine/series/dtw/pass.hpp"
#include "spare/engine/series/window.hpp"
#include "spare/engine/simd/pack.hpp"

namespace spare::detail {

/// Warps one sequence against one in each lane, in memory for one row of the tables.
///
/// The table is padded on top, to a whole number of passes, with rows of infinite cost.
template <class T>
class DtwTable {
 public:
  explicit DtwTable(const Window& window) : window_(window) {}

  /// Writes each lane's distance; with `limits`, infinity where it exceeds the lane's limit.
  ///
  /// `costsOf(top, first, last)` gives the costs of the pass whose first row is `top`, which is
  /// negative in the padding. At most the columns from `first` up to `last` are read.
  template <std::size_t W, std::size_t R, class CostsOf>
  SPARE_INLINE void Run(std::size_t m, Span<const std::size_t> lengths, const T* limits,
                        const CostsOf& costsOf, T* out) {
    using P = Pack<T, W>;
    const std::size_t n = *std::max_element(lengths.begin(), lengths.end());
    SetBands(m, lengths, W, R);
    const auto infinity = P::All(kInfinite);
    const auto limit = limits != nullptr ? P::Load(limits) : infinity;
    T* line = line_.Reserve(n * W);
    for (std::size_t j = 0; j < n; ++j) infinity.Store(line + j * W);
    // Only the cells of `line` from `alive` up to `end` can lie on a path within the limits.
    std::size_t alive = 0;
    std::size_t end = 0;
    const auto rows = static_cast<std::ptrdiff_t>(R);
    const auto padding = static_cast<std::ptrdiff_t>(RoundUp(m, R) - m);
    for (std::ptrdiff_t top = -padding; top < static_cast<std::ptrdiff_t>(m); top += rows) {
      const std::size_t first = std::max(alive, ColumnIn(top + outer_.low, n));
      const std::size_t last = ColumnIn(top + rows + outer_.high, n);
      const auto costs = costsOf(top, first, last);
      P lefts[R + 1];
      for (std::size_t r = 0; r <= R; ++r)
        lefts[r] = top <= 0 && top + static_cast<std::ptrdiff_t>(r) == 0 ? P{} : infinity;
      if (first > alive) lefts[0] = P::Load(line + (first - 1) * W);
      const std::size_t freeFrom = ColumnIn(top + rows - 1 + inner_.low, n);
      const std::size_t freeTo = ColumnIn(top + inner_.high + 1, n);
      std::size_t j = first;
      if constexpr (decltype(costs)::kByCell && W > 1) {
        // A band that all lanes share needs no mask away from the table's edges.
        const auto band = static_cast<std::size_t>(outer_.high - outer_.low + 1);
        const bool shared = outer_.low == inner_.low && outer_.high == inner_.high;
        if (limits == nullptr && shared && last - first == band + R - 1 && band >= 2 * R - 2) {
          DtwPass<PassShape::kSlanted>(costs, first, first + band, line, lefts);
          j = last;
        }
      }
      for (std::size_t goal = limits != nullptr ? std::min(last, end + R) : last; j < goal;) {
        const bool free = j >= freeFrom && j < freeTo;
        const std::size_t stop = std::min(goal, free ? freeTo : j < freeFrom ? freeFrom : goal);
        if (free) {
          DtwPass<PassShape::kWhole>(costs, j, stop, line, lefts);
        } else {
          DtwPass<PassShape::kMasked>(costs, j, stop, line, lefts, MaskAt(j, top, W, R));
        }
        j = stop;
        if (j == goal && j < last && AnyWithin(lefts, limit)) goal = std::min(last, j + R);
      }
      pacer_.Worked(R * (std::max(j, first) - first) + R);
      alive = first;
      end = j;
      if (limits != nullptr) Trim(limit, alive, end);
      if (alive >= end) break;
    }
    for (std::size_t lane = 0; lane < lengths.size(); ++lane) {
      const std::size_t j = lengths[lane] - 1;
      const bool known = j >= alive && j < end && !(line[j * W + lane] > limit[lane]);
      out[lane] = known ? line[j * W + lane] : kInfinite;
    }
  }

 private:
  static constexpr T kInfinite = std::numeric_limits<T>::infinity();

  template <class P, std::size_t N>
  SPARE_INLINE static bool AnyWithin(const P (&cells)[N], const P& limit) {
    auto least = cells[0];
    for (std::size_t r = 1; r < N; ++r) least = Min(least, cells[r]);
    return NotAbove(least, limit) != 0;
  }

  /// Drops the cells at both ends that exceed the limit in every lane.
  template <class P>
  SPARE_INLINE void Trim(const P& limit, std::size_t& alive, std::size_t& end) const {
    const auto dead = [&](std::size_t j) SPARE_KERNEL {
      return NotAbove(P::Load(line_.data() + j * P::kLanes), limit) == 0;
    };
    while (end > alive && dead(end - 1)) --end;
    while (alive < end && dead(alive)) ++alive;
  }

  /// Sets the band that holds all lanes' bands, the one that all hold, and the mask of each lane's
  /// own.
  void SetBands(std::size_t m, Span<const std::size_t> lengths, std::size_t lanes,
                std::size_t rows) {
    const auto [shortest, longest] = std::minmax_element(lengths.begin(), lengths.end());
    if (!window_.HasBand() || window_.HalfWidth(m, *shortest) >= std::max(m, *longest)) {
      outer_ = inner_ = Band({}, m + rows, *longest + rows);
      return;
    }
    outer_ = inner_ = Band(window_, m, *shortest);
    for (std::size_t lane = 0; lane < lengths.size() && *shortest < *longest; ++lane) {
      const Band band(window_, m, lengths[lane]);
      outer_.low = std::min(outer_.low, band.low), outer_.high = std::max(outer_.high, band.high);
      inner_.low = std::max(inner_.low, band.low), inner_.high = std::min(inner_.high, band.high);
    }
    const auto sizes = std::tuple(m, lanes, rows);
    if (sizes == maskedSizes_ &&
        std::equal(lengths.begin(), lengths.end(), maskedLengths_.begin(), maskedLengths_.end()))
      return;
    maskedSizes_ = sizes;
    maskedLengths_.assign(lengths.begin(), lengths.end());
    const std::size_t size = static_cast<std::size_t>(outer_.high - outer_.low) + 2 * rows + 1;
    T* mask = mask_.Reserve(size * lanes);
    std::fill_n(mask, size * lanes, kInfinite);
    for (std::size_t lane = 0; lane < lengths.size(); ++lane) {
      const Band band(window_, m, lengths[lane]);
      for (std::ptrdiff_t offset = band.low; offset <= band.high; ++offset)
        mask[(static_cast<std::size_t>(offset - outer_.low) + rows) * lanes + lane] = 0;
    }
  }

  const T* MaskAt(std::size_t column, std::ptrdiff_t top, std::size_t lanes,
                  std::size_t rows) const {
    const std::ptrdiff_t offset = static_cast<std::ptrdiff_t>(column) - top - outer_.low;
    return mask_.data() + (static_cast<std::size_t>(offset) + rows) * lanes;
  }

  Window window_;
  Band outer_{{}, 0, 0}, inner_{{}, 0, 0};
  Scratch<T> line_, mask_;
  // What `mask_` was made for.
  std::tuple<std::size_t, std::size_t, std::size_t> maskedSizes_;
  std::vector<std::size_t> maskedLengths_;
  Pacer pacer_;
};

}  // namespace spare::detail
