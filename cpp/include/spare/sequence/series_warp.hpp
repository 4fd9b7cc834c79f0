#pragma once

// Dynamic time warping of series of real numbers.

#include <algorithm>
#include <cstddef>
#include <optional>

#include "spare/core/monitor.hpp"
#include "spare/sequence/warp_table.hpp"

namespace spare::detail {

/// `length` steps of some number of channels, step after step.
struct Series {
  const double* values;
  std::size_t length;
};

/// Warps one series against a group of others, or against one on all lanes. Every way computes a
/// cell by the same operations, so a value does not depend on which is taken.
class SeriesWarp {
 public:
  SeriesWarp(const VectorFormula& formula, std::size_t channels, std::optional<std::size_t> window)
      : squares_(formula.terms == Terms::kSquares && !(formula.root && channels == 1)),
        root_(formula.root && channels > 1),
        channels_(channels),
        window_(window),
        table_(window) {}

  bool Squares() const { return squares_; }
  bool Root() const { return root_; }

  /// Takes up to `LaneCount()` series, none of them empty.
  void Lay(Span<const Series> group) {
    count_ = group.size();
    only_ = group[0];
    if (count_ == 1) return;
    std::size_t longest = 0;
    for (std::size_t lane = 0; lane < count_; ++lane)
      longest = std::max(longest, lengths_[lane] = group[lane].length);
    LayLanes(group, longest);
  }

  /// Writes the distances to the group. `limits` is null, or has a whole vector of them.
  void Against(Series row, const double* limits, double* out) {
    if (channels_ == 1) {
      if (squares_) return Run<Terms::kSquares, false, true>(row, limits, out);
      return Run<Terms::kAbsolutes, false, true>(row, limits, out);
    }
    if (!squares_) return Run<Terms::kAbsolutes, false, false>(row, limits, out);
    if (root_) return Run<Terms::kSquares, true, false>(row, limits, out);
    return Run<Terms::kSquares, false, false>(row, limits, out);
  }

 private:
  static constexpr std::size_t kLeastStriped = 48;

  /// Lanes end in elements of infinite cost; what spare lanes hold is never read out.
  void LayLanes(Span<const Series> group, std::size_t longest) {
    const std::size_t size = longest * channels_;
    double* out = columns_.Reserve(size * LaneCount());
    Dispatch([&](auto lanes) SPARE_KERNEL {
      constexpr std::size_t W = lanes.value;
      const double* from[W];
      std::size_t common = size;
      for (std::size_t lane = 0; lane < W; ++lane) {
        const Series& series = group[lane < group.size() ? lane : 0];
        from[lane] = series.values;
        common = std::min(common, series.length * channels_);
      }
      for (std::size_t i = 0; i < common; ++i) {
        SPARE_UNROLL
        for (std::size_t lane = 0; lane < W; ++lane) out[i * W + lane] = from[lane][i];
      }
      for (std::size_t i = common; i < size; ++i) Reals<W>::All(kInfinity).Store(out + i * W);
      for (std::size_t lane = 0; lane < group.size(); ++lane)
        for (std::size_t i = common, end = group[lane].length * channels_; i < end; ++i)
          out[i * W + lane] = from[lane][i];
    });
  }

  /// Padding rows are minus infinity, which is infinitely far from the columns' padding too.
  double RowValue(Series row, std::ptrdiff_t i, std::size_t channel) const {
    const auto at = static_cast<std::size_t>(i);
    return i >= 0 && at < row.length ? row.values[at * channels_ + channel] : -kInfinity;
  }

  template <Terms Kind, bool Rooted, bool OneChannel>
  void Run(Series row, const double* limits, double* out) {
    const bool striped = count_ == 1 && std::min(row.length, only_.length) >= kLeastStriped &&
                         Band(window_, row.length, only_.length).Covers(row.length, only_.length);
    Dispatch([&](auto lanes) SPARE_KERNEL {
      constexpr std::size_t W = lanes.value;
      using Costs = LaneCosts<Kind, Rooted, OneChannel, kFuses<W>>;
      if (striped) {
        *out = Striped<W, Costs>(row);
      } else if (count_ == 1) {
        InLanes<1, 4, Costs>(row, only_.values, {&only_.length, 1}, limits, out);
      } else {
        InLanes<W, WarpRows<Costs>(W), Costs>(row, columns_.data(), {lengths_, count_}, limits,
                                              out);
      }
    });
  }

  template <std::size_t W, std::size_t R, class Costs>
  SPARE_INLINE void InLanes(Series row, const double* columns, Span<const std::size_t> lengths,
                            const double* limits, double* out) {
    double* rows = rows_.Reserve(R * channels_ * W);
    const auto costsOf = [&](std::ptrdiff_t top, std::size_t, std::size_t) SPARE_KERNEL {
      for (std::size_t d = 0; d < channels_; ++d)
        for (std::size_t r = 0; r < R; ++r)
          Reals<W>::All(RowValue(row, top + static_cast<std::ptrdiff_t>(r), d))
              .Store(rows + (d * R + r) * W);
      return Costs{rows, columns, channels_};
    };
    table_.Run<W, R>(row.length, lengths, limits, costsOf, out);
  }

  /// One pair: each lane takes a stripe of the columns, one pass behind the lane before it.
  template <std::size_t W, class Costs>
  SPARE_INLINE double Striped(Series row) {
    constexpr std::size_t R = WarpRows<Costs>(W);
    const std::size_t width = DivideUp(only_.length, W);
    const std::size_t used = DivideUp(only_.length, width);
    Series stripes[W];
    for (std::size_t lane = 0; lane < used; ++lane)
      stripes[lane] = {only_.values + lane * width * channels_,
                       std::min(width, only_.length - lane * width)};
    LayLanes({stripes, used}, width);
    double* line = line_.Reserve(width * W);
    std::fill_n(line, width * W, kInfinity);
    double* rows = rows_.Reserve(R * channels_ * W);
    std::fill_n(rows, R * channels_ * W, -kInfinity);
    Reals<W> lefts[R + 1];
    for (auto& left : lefts) left = Reals<W>::All(kInfinity);
    const auto padding = static_cast<std::ptrdiff_t>(RoundUp(row.length, R) - row.length);
    for (std::size_t pass = 0; pass + 1 < DivideUp(row.length, R) + used; ++pass) {
      const auto rowAt = [&](std::size_t r) {
        return static_cast<std::ptrdiff_t>(pass * R + r) - padding;
      };
      for (std::size_t r = 0; r <= R; ++r)
        lefts[r] = ShiftedIn(lefts[r], pass == 0 && rowAt(r) == 0 ? 0 : kInfinity);
      for (std::size_t d = 0; d < channels_; ++d) {
        for (std::size_t r = 0; r < R; ++r) {
          double* at = rows + (d * R + r) * W;
          ShiftedIn(Reals<W>::Load(at), RowValue(row, rowAt(r), d)).Store(at);
        }
      }
      WarpColumns<false>(Costs{rows, columns_.data(), channels_}, 0, width, line, lefts, nullptr);
      pacer_.Worked(R * width);
    }
    return line[(stripes[used - 1].length - 1) * W + used - 1];
  }

  /// Each lane moves up by one, and the first gets `value`.
  template <std::size_t W>
  SPARE_INLINE static Reals<W> ShiftedIn(const Reals<W>& lanes, double value) {
    double moved[W] = {value};
    SPARE_UNROLL
    for (std::size_t lane = 1; lane < W; ++lane) moved[lane] = lanes[lane - 1];
    return Reals<W>::Load(moved);
  }

  bool squares_, root_;
  std::size_t channels_;
  std::optional<std::size_t> window_;
  WarpTable table_;
  std::size_t count_ = 0;
  Series only_{};
  std::size_t lengths_[kMostLanes] = {};
  Scratch<double> rows_, columns_, line_;
  Pacer pacer_;
};

}  // namespace spare::detail
