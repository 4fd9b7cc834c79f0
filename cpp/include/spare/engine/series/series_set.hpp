#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "spare/core/prepared.hpp"
#include "spare/engine/series/series_search.hpp"
#include "spare/engine/series/series_warp.hpp"
#include "spare/engine/vectors/rows.hpp"

namespace spare::detail {

/// The batch form of `Dtw` on series of real numbers, under an unweighted sum over the channels.
class SeriesSet final : public PreparedSet {
 public:
  /// `formula` is a pointer or an optional, and empty if the measure has none.
  template <class Formula>
  static bool Takes(const Formula& formula) {
    return formula && formula->weights.empty() &&
           (formula->terms == Terms::kSquares || formula->terms == Terms::kAbsolutes);
  }

  template <class T>
  SeriesSet(const SampleList<T>& samples, VectorFormula formula, const WarpRule& rule)
      : PreparedSet(true), formula_(std::move(formula)), rule_(rule) {
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const auto series = AsRange(samples[i]);
      if (!series.empty() && starts_.back() == 0) channels_ = AsVector(*series.begin()).size();
      starts_.push_back(starts_.back() + series.size());
    }
    values_.resize(starts_.back() * channels_);
    double* out = values_.data();
    for (std::size_t i = 0; i < samples.size(); ++i) {
      for (const auto& element : AsRange(samples[i])) {
        const auto step = AsVector(element);
        if (step.size() != channels_ || channels_ == 0)
          Fail("Sample ", i, " has a step of ", step.size(), " channels among steps of ",
               channels_);
        for (const auto value : step) *out++ = static_cast<double>(value);
      }
    }
    Finish();
  }

  bool Prunes() const override { return true; }

  Filler Against(const PreparedSet& columns) const override {
    const SeriesSet& other = SameKind(*this, columns);
    if (!values_.empty() && !other.values_.empty() && channels_ != other.channels_)
      Fail("Series have different numbers of channels (", channels_, " and ", other.channels_, ")");
    return [this, &other](const Block& block) { Fill(other, block); };
  }

 private:
  using Steps = Series<double>;

  void Finish() {
    std::vector<float> work;
    for (std::size_t i = 0; i + 1 < starts_.size(); ++i) {
      const Steps series = At(i);
      RequireFinite({series.values, series.length * channels_}, i, channels_);
      const std::size_t width =
          std::min(series.length, 2 * rule_.window.value_or(series.length) + 9);
      work.push_back(4 +
                     std::sqrt(static_cast<float>(series.length * width * (channels_ + 1)) / 50));
    }
    SetWork(std::move(work));
  }

  Steps At(std::size_t i) const {
    return {values_.data() + starts_[i] * channels_, starts_[i + 1] - starts_[i]};
  }

  std::vector<Steps> At(Indices samples) const {
    std::vector<Steps> series;
    series.reserve(samples.size());
    for (const std::size_t i : samples) series.push_back(At(i));
    return series;
  }

  void Fill(const SeriesSet& other, const Block& block) const {
    const std::vector<Steps> rows = At(block.rows);
    const std::vector<Steps> columns = other.At(block.columns);
    for (const Steps& row : rows) WarpRule::RequireWarpable(row.length, columns[0].length);
    for (const Steps& column : columns) WarpRule::RequireWarpable(rows[0].length, column.length);
    if (rows[0].length == 0) return void(std::fill_n(block.values, block.Size(), 0.0));
    const bool selective = block.cutoffs != nullptr || block.keep > 0;
    if (selective && columns.size() > 2 * LaneCount() && 2 * block.keep < columns.size())
      return SeriesSearch(formula_, rule_, rows, columns, other.OwnSketches(), block).Run();
    SeriesWarp<double> warp(formula_, channels_, rule_.window);
    // The distance is symmetric to the bit, so the side that fills the lanes better goes in them.
    if (RoundUp(rows.size(), LaneCount()) * columns.size() <
        RoundUp(columns.size(), LaneCount()) * rows.size()) {
      FillAll(warp, columns, rows, block.values, 1, columns.size());
    } else {
      FillAll(warp, rows, columns, block.values, columns.size(), 1);
    }
  }

  void FillAll(SeriesWarp<double>& warp, Span<const Steps> rows, Span<const Steps> columns,
               double* out, std::size_t rowStride, std::size_t columnStride) const {
    for (std::size_t first = 0; first < columns.size();) {
      // Two series of very different lengths are quicker one by one.
      std::size_t count = 1;
      while (count < std::min(LaneCount(), columns.size() - first) &&
             columns[first + count].length < kUneven * (columns[first].length + 32))
        ++count;
      const auto group = columns.Slice(first, count);
      warp.Lay(group);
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
  const Sketches& OwnSketches() const {
    const std::lock_guard lock(sketching_);
    if (!sketches_) {
      const std::vector<std::size_t> all = AllIndices(Size());
      const std::vector<Steps> series = At(all);
      sketches_.emplace(SketchStyle(series, channels_, rule_.window), series);
    }
    return *sketches_;
  }

  static constexpr std::size_t kUneven = 4;

  VectorFormula formula_;
  WarpRule rule_;
  std::size_t channels_ = 1;
  std::vector<double> values_;
  std::vector<std::size_t> starts_{0};
  mutable std::mutex sketching_;
  mutable std::optional<Sketches> sketches_;
};

}  // namespace spare::detail
