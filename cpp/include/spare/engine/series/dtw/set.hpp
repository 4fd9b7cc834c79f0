#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "spare/core/prepared.hpp"
#include "spare/engine/series/dtw/lanes.hpp"
#include "spare/engine/series/dtw/search.hpp"
#include "spare/series/packed_series.hpp"

namespace spare::detail {

/// The batch form of `Dtw` on series of real numbers, under an unweighted sum over the channels and
/// at most a band for a window. It gives the elastic table's values, sooner.
class DtwSet final : public PreparedSet {
 public:
  DtwSet(PackedSeries series, VectorFormula formula, const DtwRule& rule, const Window& window)
      : PreparedSet(true),
        formula_(std::move(formula)),
        rule_(rule),
        window_(window),
        channels_(series.Channels()),
        series_(std::move(series)) {
    std::vector<float> work;
    for (const SeriesView one : series_) {
      const std::size_t cells = window_.Cells(one.length);
      work.push_back(4 + std::sqrt(static_cast<float>(cells * (channels_ + 1)) / 50));
    }
    SetWork(std::move(work));
  }

  bool Prunes() const override { return true; }

  Filler Against(const PreparedSet& columns) const override {
    const DtwSet& other = SameKind(*this, columns);
    series_.RequireSameChannels(other.series_);
    return [this, &other](const Block& block) { Fill(other, block); };
  }

 private:
  using Steps = Series<double>;

  Steps At(std::size_t i) const { return {series_[i].values, series_[i].length}; }

  std::vector<Steps> At(Indices samples) const {
    std::vector<Steps> series;
    series.reserve(samples.size());
    for (const std::size_t i : samples) series.push_back(At(i));
    return series;
  }

  void Fill(const DtwSet& other, const Block& block) const {
    const std::vector<Steps> rows = At(block.rows);
    const std::vector<Steps> columns = other.At(block.columns);
    for (const Steps& row : rows) RequireWarpable(row.length, columns[0].length);
    for (const Steps& column : columns) RequireWarpable(rows[0].length, column.length);
    if (rows[0].length == 0) return void(std::fill_n(block.values, block.Size(), 0.0));
    const bool selective = block.cutoffs != nullptr || block.keep > 0;
    if (selective && columns.size() > 2 * LaneCount() && 2 * block.keep < columns.size())
      return DtwSearch(formula_, rule_, window_, rows, columns, other.OwnEnvelopes(), block).Run();
    DtwLanes<double> warp(formula_, channels_, window_);
    // The distance is symmetric to the bit, so the side that fills the lanes better goes in them.
    if (RoundUp(rows.size(), LaneCount()) * columns.size() <
        RoundUp(columns.size(), LaneCount()) * rows.size()) {
      FillAll(warp, columns, rows, block.values, 1, columns.size());
    } else {
      FillAll(warp, rows, columns, block.values, columns.size(), 1);
    }
  }

  void FillAll(DtwLanes<double>& warp, Span<const Steps> rows, Span<const Steps> columns,
               double* out, std::size_t rowStride, std::size_t columnStride) const {
    for (std::size_t first = 0; first < columns.size();) {
      // Two series of very different lengths are quicker one by one.
      std::size_t count = 1;
      while (count < std::min(LaneCount(), columns.size() - first) &&
             columns[first + count].length < kUneven * (columns[first].length + 32))
        ++count;
      const auto group = columns.Slice(first, count);
      warp.SetColumns(group);
      for (std::size_t r = 0; r < rows.size(); ++r) {
        double totals[kMostLanes];
        warp.Against(rows.Slice(r, 1), nullptr, totals);
        for (std::size_t lane = 0; lane < count; ++lane)
          out[r * rowStride + (first + lane) * columnStride] =
              totals[lane] / rule_.Divisor(rows[r].length, group[lane].length);
      }
      first += count;
    }
  }

  /// Made by the first search among these series.
  const PaaEnvelopes& OwnEnvelopes() const {
    const std::lock_guard lock(mutex_);
    if (!envelopes_) {
      const std::vector<std::size_t> all = AllIndices(Size());
      const std::vector<Steps> series = At(all);
      const std::size_t longest = DtwSearch::Longest(series);
      envelopes_.emplace(PaaFormat(series, channels_, window_.Widest(longest, longest)), series);
    }
    return *envelopes_;
  }

  static constexpr std::size_t kUneven = 4;

  VectorFormula formula_;
  DtwRule rule_;
  Window window_;
  std::size_t channels_;
  PackedSeries series_;
  mutable std::mutex mutex_;
  mutable std::optional<PaaEnvelopes> envelopes_;
};

}  // namespace spare::detail
