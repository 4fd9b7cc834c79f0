#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "spare/core/monitor.hpp"
#include "spare/engine/graphs/edits/cost_matrix.hpp"

namespace spare::detail::ged {

/// Gives each row of a matrix its own column at the least total cost, by shortest augmenting
/// paths (Jonker and Volgenant, 1987). It allocates only for a larger matrix than any before.
///
/// Ties go to the earliest free column, so where the diagonal holds each row's least cost the
/// result is the identity. Vector width never changes the result.
class Assignment {
 public:
  /// Returns the total, or infinity as soon as that is known to exceed `limit`. The matrix has
  /// finite cells on `grid`, and no more rows than columns.
  double Solve(const CostMatrix& costs, const Grid& grid, double limit = kInfinity) {
    if (costs.Columns() + kGroup >= capacity_) Grow(costs.Columns() + kGroup);
    return Dispatch([&](auto lanes) SPARE_KERNEL {
      constexpr std::size_t W = decltype(lanes)::value;
      if constexpr (W == kMostLanes)
        if (costs.Columns() <= W) return Run<W>(costs, Lanes<1>{}, grid.Step(), limit);
      return Run<W>(costs, costs.Columns(), grid.Step(), limit);
    });
  }

  Index ColumnOf(std::size_t row) const { return columnOf_[row]; }

  /// The dual solution, if there were rows: never positive, and 0 for a free column.
  const double* ColumnPrices() const { return prices_.data(); }

 private:
  template <std::size_t W>
  using Bits = Pack<std::uint64_t, W>;

  /// Columns whose state fits one word, with a bit to spare.
  static constexpr std::size_t kGroup = 56;

  /// As a double this is NaN, which `Min` passes over in its first argument.
  static constexpr std::uint64_t kShut = ~std::uint64_t{0};

  /// Shuts the lanes from `count` on.
  template <std::size_t W>
  SPARE_INLINE static Bits<W> ShutFrom(std::size_t count) {
    static constexpr std::uint64_t kStep[] = {0,     0,     0,     0,     0,     0,     0,    0,
                                              kShut, kShut, kShut, kShut, kShut, kShut, kShut};
    return Bits<W>::Load(kStep + kMostLanes - std::min(count, kMostLanes));
  }
  template <std::size_t W>
  SPARE_INLINE static Bits<W> ShutAt(std::size_t lane) {
    static constexpr std::uint64_t kSpike[] = {0, 0, 0, 0, 0, 0, 0, kShut, 0, 0, 0, 0, 0, 0, 0};
    return Bits<W>::Load(kSpike + kMostLanes - 1 - lane);
  }
  template <std::size_t W>
  SPARE_INLINE static Bits<W> BitsOf(const Reals<W>& reals) {
    return BitCast<std::uint64_t>(reals);
  }

  void Grow(std::size_t columns) {
    capacity_ = 2 * columns;
    for (auto* reals : {&least_, &prices_, &held_, &distances_}) reals->Reserve(capacity_);
    for (auto* bits : {&tags_, &openTags_}) bits->Reserve(capacity_);
    for (auto* indices : {&columnOf_, &rowOf_, &waiting_, &stepRows_, &reachedAt_})
      indices->resize(capacity_);
  }

  /// The vectors of a row start below `span`. It is a constant where one vector holds the row,
  /// which makes the loops over them vanish.
  template <std::size_t W, class Extent>
  SPARE_INLINE double Run(const CostMatrix& costs, Extent span, double step, double limit) {
    if (costs.Rows() == 0) return 0 > limit ? kInfinity : 0;
    double total = FindLeast<W>(costs, span);
    if (total > limit) return kInfinity;
    const std::size_t waiting = TakeLeast<W>(costs, span);
    for (std::size_t w = 0; w < waiting; ++w) {
      total += Augment<W>(costs, span, waiting_[w], step);
      if (total > limit) return kInfinity;
    }
    return total;
  }

  template <std::size_t W, class Extent>
  SPARE_INLINE double FindLeast(const CostMatrix& costs, Extent span) {
    const std::size_t last = (span - 1) / W * W;
    const auto beyond = ShutFrom<W>(costs.Columns() - last);
    const std::size_t rows = costs.Rows();
    double total = 0;
    for (Index row = 0; row < rows; ++row) {
      const double* line = costs.Row(row);
      const auto tail = BitCast<double>(BitsOf(Reals<W>::Load(line + last)) | beyond);
      auto least = Min(tail, Reals<W>::All(kInfinity));
      for (std::size_t c = 0; c < last; c += W) least = Min(Reals<W>::Load(line + c), least);
      total += least_.data()[row] = Least(least);
      waiting_[row] = row;
    }
    return total;
  }

  /// Gives rows a free column of their least cost, and returns how many found none.
  template <std::size_t W, class Extent>
  SPARE_INLINE std::size_t TakeLeast(const CostMatrix& costs, Extent span) {
    const std::size_t columns = costs.Columns();
    const std::size_t stride = costs.Stride();
    const double* cells = costs.Row(0);
    const double* leasts = least_.data();
    std::size_t waiting = costs.Rows();
    taken_ = kMostLanes;
    while (taken_ < span) taken_ *= 2;
    for (std::size_t first = 0; first < span; first += kGroup) {
      const std::size_t end = std::min<std::size_t>(span, first + kGroup);
      std::uint64_t free = (std::uint64_t{1} << std::min(columns - first, kGroup)) - 1;
      const std::size_t count = std::exchange(waiting, 0);
      for (std::size_t w = 0; w < count; ++w) {
        const Index row = waiting_[w];
        const auto least = Reals<W>::All(leasts[row]);
        std::uint64_t ties = 0;
        for (std::size_t c = first; c < end; c += W)
          ties |= NotAbove(Reals<W>::Load(cells + row * stride + c), least) << (c - first);
        ties &= free;
        free ^= ties & (0 - ties);
        // Whether there is a tie cannot be predicted. If not, the next group's first column takes
        // the writes, which is harmless while it is free.
        const std::size_t column = first + LowestBit(ties | std::uint64_t{1} << kGroup);
        columnOf_[row] = static_cast<Index>(column);
        rowOf_[column] = row;
        held_.data()[column] = leasts[row];
        waiting_[waiting] = row;
        waiting += ties == 0 ? 1 : 0;
      }
      for (std::size_t c = first; c < end; c += W) Tag<W>(c, columns, ~free >> (c - first));
    }
    return waiting;
  }

  /// A column's tag is its number, with a higher bit if it is taken. It goes into the last digits
  /// of a distance, so that one minimum finds the nearest column and prefers a free one.
  template <std::size_t W>
  SPARE_INLINE void Tag(std::size_t first, std::size_t columns, std::uint64_t busy) {
    static constexpr std::uint64_t kLanes[] = {0, 1, 2, 3, 4, 5, 6, 7};
    const auto lanes = Bits<W>::Load(kLanes);
    const auto flags = (Bits<W>{Bits<W>::All(busy).raw >> lanes.raw} & 1) << LowestBit(taken_);
    (lanes | Bits<W>::All(first) | flags | ShutFrom<W>(columns - first))
        .Store(tags_.data() + first);
    Reals<W>::All(0).Store(prices_.data() + first);
  }

  /// Assigns one more row, and returns what that costs beyond the row's least. Distances start at
  /// `origin`, to keep tagged ones from being subnormal, and carry the step that last shortened
  /// them in their last digits.
  template <std::size_t W, class Extent>
  SPARE_INLINE double Augment(const CostMatrix& costs, Extent span, Index start, double origin) {
    const std::size_t stride = costs.Stride();
    const double* cells = costs.Row(0);
    double* distances = distances_.data();
    double* prices = prices_.data();
    double* held = held_.data();
    std::uint64_t* open = openTags_.data();
    Index* rowOf = rowOf_.data();
    const std::uint64_t taken = taken_;
    const std::uint64_t value = (kShut >> 1U) & ~(2 * taken - 1);
    const auto values = Bits<W>::All(value);
    for (std::size_t c = 0; c < span; c += W) {
      Reals<W>::All(kInfinity).Store(distances + c);
      Bits<W>::Load(tags_.data() + c).Store(open + c);
    }
    Index row = start;
    double offset = origin - least_.data()[row];
    double reach = 0;
    std::size_t column = 0;
    std::uint64_t step = 0;
    for (;; ++step) {
      stepRows_[step] = row;
      const double* line = cells + row * stride;
      const auto steps = Bits<W>::All(step);
      auto nearest = Reals<W>::All(kInfinity);
      for (std::size_t c = 0; c < span; c += W) {
        const auto through = Reals<W>::Load(line + c) - Reals<W>::Load(prices + c) + offset;
        const auto distance =
            Min(BitCast<double>((BitsOf(through) & values) | steps), Reals<W>::Load(distances + c));
        distance.Store(distances + c);
        nearest =
            Min(BitCast<double>((BitsOf(distance) & values) | Bits<W>::Load(open + c)), nearest);
      }
      const std::uint64_t key = BitsOf(Reals<1>{Least(nearest)}).raw;
      column = key & (taken - 1);
      reach = BitCast<double>(Bits<1>{key & value}).raw;
      reachedAt_[column] = static_cast<Index>(BitsOf(Reals<1>{distances[column]}).raw & ~value);
      if ((key & taken) == 0) break;
      std::uint64_t* chunk = open + (span > W ? column / W * W : 0);
      (Bits<W>::Load(chunk) | ShutAt<W>(column % W)).Store(chunk);
      row = rowOf[column];
      offset = reach - (held[column] - prices[column]);
    }
    for (std::size_t c = 0; c < span; c += W) {
      const auto distance = BitCast<double>(BitsOf(Reals<W>::Load(distances + c)) & values);
      const auto change = Min(distance - reach, Reals<W>::All(0));
      (Reals<W>::Load(prices + c) + change).Store(prices + c);
    }
    std::uint64_t* tags = tags_.data() + column / W * W;
    (Bits<W>::Load(tags) | (ShutAt<W>(column % W) & Bits<W>::All(taken))).Store(tags);
    do {
      row = stepRows_[reachedAt_[column]];
      rowOf[column] = row;
      held[column] = cells[row * stride + column];
      column = std::exchange(columnOf_[row], static_cast<Index>(column));
    } while (row != start);
    pacer_.Worked((step + 1) * stride);
    return reach - origin;
  }

  Scratch<double> least_, prices_, distances_;
  Scratch<double> held_;  ///< Per taken column, the cost of its cell.
  Scratch<std::uint64_t> tags_, openTags_;
  std::vector<Index> columnOf_, rowOf_, waiting_, stepRows_, reachedAt_;
  std::size_t capacity_ = 0;
  std::uint64_t taken_ = 0;
  Pacer pacer_;
};

}  // namespace spare::detail::ged
