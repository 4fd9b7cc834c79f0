#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <tuple>
#include <vector>

#include "spare/core/monitor.hpp"
#include "spare/engine/series/warp_step.hpp"
#include "spare/engine/simd/pack.hpp"

namespace spare::detail {

/// Warps one sequence against one in each lane, in memory for one row of the tables.
///
/// The table is padded on top, to a whole number of passes, with rows of infinite cost.
template <class T>
class WarpTable {
 public:
  explicit WarpTable(std::optional<std::size_t> window) : window_(window) {}

  /// Writes each lane's distance; with `limits`, infinity where it exceeds the lane's limit.
  ///
  /// `costsOf(top, first, last)` gives the costs of the pass whose first row is `top`, which is
  /// negative in the padding. At most the columns from `first` up to `last` are read.
  template <std::size_t W, std::size_t R, class CostsOf>
  SPARE_INLINE void Run(std::size_t m, Span<const std::size_t> lengths, const T* limits,
                        const CostsOf& costsOf, T* out) {
    using P = Pack<T, W>;
    const std::size_t n = *std::max_element(lengths.begin(), lengths.end());
    LayFence(m, lengths, W, R);
    const auto infinity = P::All(kNever);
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
        // A band that all lanes share needs no fence away from the table's edges.
        const auto band = static_cast<std::size_t>(outer_.high - outer_.low + 1);
        const bool shared = outer_.low == inner_.low && outer_.high == inner_.high;
        if (limits == nullptr && shared && last - first == band + R - 1 && band >= 2 * R - 2) {
          WarpColumns<PassShape::kSlanted>(costs, first, first + band, line, lefts);
          j = last;
        }
      }
      for (std::size_t goal = limits != nullptr ? std::min(last, end + R) : last; j < goal;) {
        const bool free = j >= freeFrom && j < freeTo;
        const std::size_t stop = std::min(goal, free ? freeTo : j < freeFrom ? freeFrom : goal);
        if (free) {
          WarpColumns<PassShape::kWhole>(costs, j, stop, line, lefts);
        } else {
          WarpColumns<PassShape::kFenced>(costs, j, stop, line, lefts, FenceAt(j, top, W, R));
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
      out[lane] = known ? line[j * W + lane] : kNever;
    }
  }

 private:
  static constexpr T kNever = std::numeric_limits<T>::infinity();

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

  /// Sets the band that holds all lanes' bands, the one that all hold, and the fence between.
  void LayFence(std::size_t m, Span<const std::size_t> lengths, std::size_t lanes,
                std::size_t rows) {
    const auto [shortest, longest] = std::minmax_element(lengths.begin(), lengths.end());
    const Band narrow(window_, m, *shortest), wide(window_, m, *longest);
    if (!window_ || *window_ >= std::max(m, *longest)) {
      outer_ = inner_ = Band(std::nullopt, m + rows, *longest + rows);
      return;
    }
    outer_.low = narrow.low, outer_.high = wide.high;
    inner_.low = wide.low, inner_.high = narrow.high;
    const auto sizes = std::tuple(m, lanes, rows);
    if (sizes == fencedSizes_ &&
        std::equal(lengths.begin(), lengths.end(), fenced_.begin(), fenced_.end()))
      return;
    fencedSizes_ = sizes;
    fenced_.assign(lengths.begin(), lengths.end());
    const std::size_t size = static_cast<std::size_t>(outer_.high - outer_.low) + 2 * rows + 1;
    T* fence = fence_.Reserve(size * lanes);
    std::fill_n(fence, size * lanes, kNever);
    for (std::size_t lane = 0; lane < lengths.size(); ++lane) {
      const Band band(window_, m, lengths[lane]);
      for (std::ptrdiff_t offset = band.low; offset <= band.high; ++offset)
        fence[(static_cast<std::size_t>(offset - outer_.low) + rows) * lanes + lane] = 0;
    }
  }

  const T* FenceAt(std::size_t column, std::ptrdiff_t top, std::size_t lanes,
                   std::size_t rows) const {
    const std::ptrdiff_t offset = static_cast<std::ptrdiff_t>(column) - top - outer_.low;
    return fence_.data() + (static_cast<std::size_t>(offset) + rows) * lanes;
  }

  std::optional<std::size_t> window_;
  Band outer_{0, 0, 0}, inner_{0, 0, 0};
  Scratch<T> line_, fence_;
  // What `fence_` was laid for.
  std::tuple<std::size_t, std::size_t, std::size_t> fencedSizes_;
  std::vector<std::size_t> fenced_;
  Pacer pacer_;
};

}  // namespace spare::detail
