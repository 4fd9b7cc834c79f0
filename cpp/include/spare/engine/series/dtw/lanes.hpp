#pragma once

// Dynamic time warping of series of real numbers.

#include <algorithm>
#include <cstddef>
#include <limits>
#include <type_traits>

#include "spare/core/monitor.hpp"
#include "spare/engine/series/dtw/table.hpp"
#include "spare/engine/simd/interleave.hpp"

namespace spare::detail {

/// `length` steps of some number of values, step after step.
template <class T>
struct Series {
  const T* values;
  std::size_t length;
};

/// The cost of matching two steps: a sum over the channels.
struct StepCost {
  bool squares, root;

  StepCost(const VectorFormula& formula, std::size_t channels)
      : squares(formula.terms == Terms::kSquares && !(formula.root && channels == 1)),
        root(formula.root && channels > 1) {}
};

/// Warps a pair of series in each lane, or one pair on all lanes. In double precision every way
/// computes a cell by the same operations, so a value does not depend on which is taken.
template <class T>
class DtwLanes {
 public:
  using Group = Span<const Series<T>>;
  static constexpr std::size_t kMostPairs = LanesOf<T>(kMostLanes);
  static std::size_t Pairs() { return LanesOf<T>(LaneCount()); }

  /// Only single precision takes steps that are `ranges`, as those of PAAn envelopes are.
  DtwLanes(const VectorFormula& formula, std::size_t channels, const Window& window,
           bool ranges = false)
      : cost_(formula, channels),
        ranges_(ranges),
        values_(ranges ? 2 * channels : channels),
        window_(window),
        table_(window) {}

  /// Takes up to `Pairs()` columns, none of them empty.
  void SetColumns(Group columns) {
    count_ = columns.size();
    only_ = columns[0];
    if (Alone()) return;
    std::size_t longest = 0;
    for (std::size_t lane = 0; lane < count_; ++lane)
      longest = std::max(longest, lengths_[lane] = columns[lane].length);
    PackLanes(columns, longest);
  }

  /// Writes the distance to each column from the one row or, in double precision, from a row of its
  /// own; those are of one length. `limits` is null, or has a whole vector of them.
  void Against(Group rows, const T* limits, T* out) {
    if constexpr (!kExact) {
      if (ranges_) return RunSum<StepForm::kRange>(rows, limits, out);
    }
    if (values_ == 1) return RunSum<StepForm::kNumber>(rows, limits, out);
    RunSum<StepForm::kVector>(rows, limits, out);
  }

 private:
  static constexpr bool kExact = std::is_same_v<T, double>;
  static constexpr T kInfinite = std::numeric_limits<T>::infinity();
  static constexpr std::size_t kLeastStriped = 48;

  bool Alone() const { return kExact && count_ == 1; }

  /// Lanes end in steps of infinite cost; what spare lanes hold is never read out.
  void PackLanes(Group group, std::size_t longest) {
    const std::size_t size = longest * values_;
    T* out = columns_.Reserve(size * Pairs());
    Dispatch([&](auto lanes) SPARE_KERNEL {
      using P = PackOf<T, lanes.value>;
      constexpr std::size_t W = P::kLanes;
      const T* from[W];
      std::size_t common = size;
      for (std::size_t lane = 0; lane < W; ++lane) {
        const Series<T>& series = group[lane < group.size() ? lane : 0];
        from[lane] = series.values;
        common = std::min(common, series.length * values_);
      }
      Interleave<P>(from, common, out, W);
      for (std::size_t i = common; i < size; ++i) P::All(kInfinite).Store(out + i * W);
      for (std::size_t lane = 0; lane < group.size(); ++lane)
        for (std::size_t i = common, end = group[lane].length * values_; i < end; ++i)
          out[i * W + lane] = from[lane][i];
    });
  }

  /// Padding rows are minus infinity, which is infinitely far from the columns' padding too.
  T RowValue(Series<T> row, std::ptrdiff_t i, std::size_t value) const {
    const auto at = static_cast<std::size_t>(i);
    return at < row.length ? row.values[at * values_ + value] : -kInfinite;
  }

  template <StepForm Form>
  void RunSum(Group rows, const T* limits, T* out) {
    if (!cost_.squares) return Run<Terms::kAbsolutes, false, Form>(rows, limits, out);
    if constexpr (Form != StepForm::kNumber) {
      if (cost_.root) return Run<Terms::kSquares, true, Form>(rows, limits, out);
    }
    Run<Terms::kSquares, false, Form>(rows, limits, out);
  }

  /// Each variant is dispatched apart: in one function they would compete for registers.
  template <Terms Kind, bool Rooted, StepForm Form>
  void Run(Group rows, const T* limits, T* out) {
    const auto dispatch = [](const auto& way) {
      Dispatch([&](auto lanes) SPARE_KERNEL {
        way(lanes, DtwCosts<T, Kind, Rooted, Form, kFuses<lanes.value>>{});
      });
    };
    const Span<const std::size_t> lengths(lengths_, count_);
    if constexpr (kExact) {
      const std::size_t m = rows[0].length;
      const std::size_t n = only_.length;
      if (Alone() && std::min(m, n) >= kLeastStriped && Band(window_, m, n).Covers(m, n))
        return dispatch([&](auto lanes, auto costs) SPARE_KERNEL {
          *out = Striped<lanes.value, decltype(costs)>(rows[0]);
        });
      if (Alone())
        return dispatch([&](auto /*lanes*/, auto costs) SPARE_KERNEL {
          InLanes<1, kLeastDtwRows, decltype(costs)>(rows, only_.values, {&n, 1}, limits, out);
        });
    }
    if constexpr (kExact && Form == StepForm::kNumber) {
      // With a narrow window most cells of a many-row pass lie outside the band, so take fewer
      // rows at a time.
      if (window_.HasBand() && window_.HalfWidth(rows[0].length, only_.length) + 1 < kMostDtwRows)
        return dispatch([&](auto lanes, auto costs) SPARE_KERNEL {
          InLanes<lanes.value, kLeastDtwRows, decltype(costs)>(rows, columns_.data(), lengths,
                                                               limits, out);
        });
    }
    dispatch([&](auto lanes, auto costs) SPARE_KERNEL {
      using Costs = decltype(costs);
      InLanes<LanesOf<T>(lanes.value), DtwRows<Costs>(lanes.value), Costs>(rows, columns_.data(),
                                                                           lengths, limits, out);
    });
  }

  template <std::size_t W, std::size_t R, class Costs>
  SPARE_INLINE void InLanes(Group rows, const T* columns, Span<const std::size_t> lengths,
                            const T* limits, T* out) {
    T* pass = rows_.Reserve(R * values_ * W);
    const auto costsOf = [&](std::ptrdiff_t top, std::size_t, std::size_t) SPARE_KERNEL {
      using P = Pack<T, W>;
      const std::size_t padding = ColumnIn(-top, R) * values_;
      const std::size_t first = ColumnIn(top, rows[0].length) * values_;
      const std::size_t count = R * values_ - padding;
      for (std::size_t i = 0; i < padding; ++i) P::All(-kInfinite).Store(pass + i * W);
      T* steps = pass + padding * W;
      if (kExact && rows.size() > 1) {
        const T* from[W];
        for (std::size_t lane = 0; lane < W; ++lane)
          from[lane] = rows[lane < rows.size() ? lane : 0].values + first;
        Interleave<P>(from, count, steps, W);
      } else {
        const T* from = rows[0].values + first;
        for (std::size_t i = 0; i < count; ++i) P::All(from[i]).Store(steps + i * W);
      }
      return Costs{pass, columns, values_};
    };
    table_.template Run<W, R>(rows[0].length, lengths, limits, costsOf, out);
  }

  /// One pair: each lane takes a stripe of the columns, one pass behind the lane before it.
  template <std::size_t W, class Costs>
  SPARE_INLINE double Striped(Series<T> row) {
    constexpr std::size_t R = DtwRows<Costs>(W);
    const std::size_t width = DivideUp(only_.length, W);
    const std::size_t used = DivideUp(only_.length, width);
    Series<T> stripes[W];
    for (std::size_t lane = 0; lane < used; ++lane)
      stripes[lane] = {only_.values + lane * width * values_,
                       std::min(width, only_.length - lane * width)};
    PackLanes({stripes, used}, width);
    double* line = line_.Reserve(width * W);
    std::fill_n(line, width * W, kInfinity);
    double* rows = rows_.Reserve(R * values_ * W);
    std::fill_n(rows, R * values_ * W, -kInfinity);
    Reals<W> lefts[R + 1];
    for (auto& left : lefts) left = Reals<W>::All(kInfinity);
    const auto padding = static_cast<std::ptrdiff_t>(RoundUp(row.length, R) - row.length);
    for (std::size_t pass = 0; pass + 1 < DivideUp(row.length, R) + used; ++pass) {
      const auto rowAt = [&](std::size_t r) {
        return static_cast<std::ptrdiff_t>(pass * R + r) - padding;
      };
      for (std::size_t r = 0; r <= R; ++r)
        lefts[r] = ShiftedIn(lefts[r], pass == 0 && rowAt(r) == 0 ? 0 : kInfinity);
      for (std::size_t d = 0; d < values_; ++d) {
        for (std::size_t r = 0; r < R; ++r) {
          double* at = rows + (r * values_ + d) * W;
          ShiftedIn(Reals<W>::Load(at), RowValue(row, rowAt(r), d)).Store(at);
        }
      }
      DtwPass<PassShape::kWhole>(Costs{rows, columns_.data(), values_}, 0, width, line, lefts);
      pacer_.Worked(R * width);
    }
    return line[(stripes[used - 1].length - 1) * W + used - 1];
  }

  StepCost cost_;
  bool ranges_;
  std::size_t values_;
  Window window_;
  DtwTable<T> table_;
  std::size_t count_ = 0;
  Series<T> only_{};
  std::size_t lengths_[kMostPairs] = {};
  Scratch<T> rows_, columns_, line_;
  Pacer pacer_;
};

}  // namespace spare::detail
