#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "spare/core/monitor.hpp"
#include "spare/graph/dissimilarity/cost_matrix.hpp"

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
    if (costs.Stride() > capacity_ || capacity_ == 0) Grow(costs.Stride() + kMostLanes);
    return Dispatch([&](auto lanes) SPARE_KERNEL {
      constexpr std::size_t W = decltype(lanes)::value;
      double total = FindLeast<W>(costs);
      if (total > limit) return kInfinity;
      const std::size_t waiting = TakeLeast<W>(costs);
      if (waiting > 0) Tag<W>(costs.Columns());
      for (std::size_t w = 0; w < waiting; ++w) {
        total += Augment<W>(costs, waiting_[w], grid.Step());
        if (total > limit) return kInfinity;
      }
      return total;
    });
  }

  Index ColumnOf(std::size_t row) const { return columnOf_[row]; }

  /// The dual solution: never positive, and 0 for a free column.
  const double* ColumnPrices() const { return prices_.data(); }

 private:
  template <std::size_t W>
  using Bits = Pack<std::uint64_t, W>;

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
    for (auto* reals : {&least_, &prices_, &profits_, &distances_}) reals->Reserve(capacity_);
    for (auto* bits : {&tags_, &openTags_, &free_}) bits->Reserve(capacity_);
    for (auto* indices : {&columnOf_, &rowOf_, &waiting_, &stepRows_, &reachedAt_})
      indices->resize(capacity_);
  }

  template <std::size_t W>
  SPARE_INLINE double FindLeast(const CostMatrix& costs) {
    const std::size_t columns = costs.Columns();
    const std::size_t last = columns > 0 ? (columns - 1) / W * W : 0;
    double total = 0;
    for (std::size_t row = 0; row < costs.Rows(); ++row) {
      const double* line = costs.Row(row);
      const auto tail = BitsOf(Reals<W>::Load(line + last)) | ShutFrom<W>(columns - last);
      auto least = Min(BitCast<double>(tail), Reals<W>::All(kInfinity));
      for (std::size_t c = 0; c < last; c += W) least = Min(Reals<W>::Load(line + c), least);
      total += least_.data()[row] = Least(least);
    }
    return total;
  }

  /// Gives rows a free column of their least cost, and returns how many found none.
  template <std::size_t W>
  SPARE_INLINE std::size_t TakeLeast(const CostMatrix& costs) {
    const std::size_t columns = costs.Columns();
    std::uint64_t* free = free_.data();
    for (std::size_t c = 0; c < columns; c += 64)
      free[c / 64] = kShut >> (64 - std::min<std::size_t>(columns - c, 64));
    for (std::size_t c = 0; c < columns; c += W) {
      Reals<W>::All(0).Store(prices_.data() + c);
      Reals<W>::All(0).Store(profits_.data() + c);
    }
    std::size_t waiting = 0;
    for (Index row = 0; row < costs.Rows(); ++row) {
      const double* line = costs.Row(row);
      const auto least = Reals<W>::All(least_.data()[row]);
      std::size_t first = 0;
      std::uint64_t ties = 0;
      for (;; first += 64) {
        const std::size_t end = std::min(columns, first + 64);
        for (std::size_t c = first; c < end; c += W)
          ties |= NotAbove(Reals<W>::Load(line + c), least) << (c - first);
        ties &= free[first / 64];
        if (end == columns || ties != 0) break;
      }
      // Whether there is a tie cannot be predicted, so a spare column takes the writes if not.
      const std::size_t found = first + LowestBit(ties | std::uint64_t{1} << 63U);
      const std::size_t miss = ties == 0 ? 1 : 0;
      const std::size_t column = found + miss * (costs.Stride() - found);
      free[first / 64] ^= ties & (0 - ties);
      columnOf_[row] = static_cast<Index>(column);
      rowOf_[column] = row;
      profits_.data()[column] = least_.data()[row];
      waiting_[waiting] = row;
      waiting += miss;
    }
    return waiting;
  }

  /// A column's tag is its number, with a higher bit if it is taken. It goes into the last digits
  /// of a distance, so that one minimum finds the nearest column and prefers a free one.
  template <std::size_t W>
  SPARE_INLINE void Tag(std::size_t columns) {
    static constexpr std::uint64_t kLanes[] = {0, 1, 2, 3, 4, 5, 6, 7};
    unsigned digits = 3;
    while (columns > std::size_t{1} << digits) ++digits;
    taken_ = std::uint64_t{1} << digits;
    const auto lanes = Bits<W>::Load(kLanes);
    for (std::size_t c = 0; c < columns; c += W) {
      const auto busy = Bits<W>::All(~free_.data()[c / 64] >> c % 64);
      const Bits<W> flags = Bits<W>{busy.raw >> lanes.raw} & 1;
      ((lanes + c) | flags << digits | ShutFrom<W>(columns - c)).Store(tags_.data() + c);
    }
  }

  /// Assigns one more row, and returns what that costs beyond the row's least. Distances start at
  /// `origin`, to keep tagged ones from being subnormal, and carry the step that last shortened
  /// them in their last digits.
  template <std::size_t W>
  SPARE_INLINE double Augment(const CostMatrix& costs, Index start, double origin) {
    const std::size_t columns = costs.Columns();
    const std::size_t stride = costs.Stride();
    const double* cells = costs.Row(0);
    double* distances = distances_.data();
    double* prices = prices_.data();
    double* profits = profits_.data();
    std::uint64_t* open = openTags_.data();
    Index* rowOf = rowOf_.data();
    const std::uint64_t taken = taken_;
    const std::uint64_t value = (kShut >> 1U) & ~(2 * taken - 1);
    for (std::size_t c = 0; c < columns; c += W) {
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
      auto nearest = Reals<W>::All(kInfinity);
      for (std::size_t c = 0; c < columns; c += W) {
        const auto through = Reals<W>::Load(line + c) - Reals<W>::Load(prices + c) + offset;
        const auto distance =
            Min(BitCast<double>((BitsOf(through) & value) | step), Reals<W>::Load(distances + c));
        distance.Store(distances + c);
        nearest =
            Min(BitCast<double>((BitsOf(distance) & value) | Bits<W>::Load(open + c)), nearest);
      }
      const std::uint64_t key = BitsOf(Reals<1>{Least(nearest)}).raw;
      column = key & (taken - 1);
      reach = BitCast<double>(Bits<1>{key & value}).raw;
      reachedAt_[column] = static_cast<Index>(BitsOf(Reals<1>{distances[column]}).raw & ~value);
      if ((key & taken) == 0) break;
      std::uint64_t* chunk = open + column / W * W;
      (Bits<W>::Load(chunk) | ShutAt<W>(column % W)).Store(chunk);
      row = rowOf[column];
      offset = reach - profits[column];
    }
    for (std::size_t c = 0; c < columns; c += W) {
      const auto distance = BitCast<double>(BitsOf(Reals<W>::Load(distances + c)) & value);
      const auto change = Min(distance - reach, Reals<W>::All(0));
      (Reals<W>::Load(prices + c) + change).Store(prices + c);
      (Reals<W>::Load(profits + c) - change).Store(profits + c);
    }
    tags_.data()[column] |= taken;
    do {
      row = stepRows_[reachedAt_[column]];
      rowOf[column] = row;
      profits[column] = cells[row * stride + column] - prices[column];
      column = std::exchange(columnOf_[row], static_cast<Index>(column));
    } while (row != start);
    pacer_.Worked((step + 1) * columns);
    return reach - origin;
  }

  Scratch<double> least_, prices_, distances_;
  Scratch<double> profits_;  ///< Per taken column, the dual value of its row.
  Scratch<std::uint64_t> tags_, openTags_, free_;
  std::vector<Index> columnOf_, rowOf_, waiting_, stepRows_, reachedAt_;
  std::size_t capacity_ = 0;
  std::uint64_t taken_ = 0;
  Pacer pacer_;
};

}  // namespace spare::detail::ged
