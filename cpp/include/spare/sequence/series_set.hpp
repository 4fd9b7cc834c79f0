#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "spare/core/prepared.hpp"
#include "spare/core/smallest.hpp"
#include "spare/sequence/envelope.hpp"
#include "spare/sequence/series_warp.hpp"

namespace spare::detail {

/// The settings of `Dtw`.
struct WarpRule {
  std::optional<std::size_t> window;
  double unit = 0;  ///< The greatest cost of a step if distances are normalised, and otherwise 0.

  double Divisor(std::size_t m, std::size_t n) const {
    return unit > 0 ? unit * static_cast<double>(std::max<std::size_t>({m, n, 1})) : 1;
  }

  /// The total cost that a pair must not exceed to be within a cutoff.
  double Limit(double cutoff, std::size_t m, std::size_t n) const {
    return cutoff * Divisor(m, n) * (1 + 1e-12);
  }

  static void RequireWarpable(std::size_t m, std::size_t n) {
    if ((m == 0) != (n == 0)) Fail("Dtw: an empty sequence cannot be warped to another");
  }
};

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
  void Finish() {
    std::vector<float> work;
    for (std::size_t i = 0; i + 1 < starts_.size(); ++i) {
      const Series series = At(i);
      for (std::size_t at = 0; at < series.length * channels_; ++at)
        if (!std::isfinite(series.values[at]))
          Fail("Sample ", i, " has ", series.values[at], " at position ", at / channels_);
      const std::size_t width =
          std::min(series.length, 2 * rule_.window.value_or(series.length) + 9);
      work.push_back(4 +
                     std::sqrt(static_cast<float>(series.length * width * (channels_ + 1)) / 50));
    }
    SetWork(std::move(work));
  }

  Series At(std::size_t i) const {
    return {values_.data() + starts_[i] * channels_, starts_[i + 1] - starts_[i]};
  }

  std::vector<Series> At(Indices samples) const {
    std::vector<Series> series;
    series.reserve(samples.size());
    for (const std::size_t i : samples) series.push_back(At(i));
    return series;
  }

  void Fill(const SeriesSet& other, const Block& block) const {
    const std::vector<Series> rows = At(block.rows);
    const std::vector<Series> columns = other.At(block.columns);
    for (const Series& row : rows) WarpRule::RequireWarpable(row.length, columns[0].length);
    for (const Series& column : columns) WarpRule::RequireWarpable(rows[0].length, column.length);
    if (rows[0].length == 0) return void(std::fill_n(block.values, block.Size(), 0.0));
    SeriesWarp warp(formula_, channels_, rule_.window);
    const bool selective = block.cutoffs != nullptr || block.keep > 0;
    if (selective && columns.size() > 2 * LaneCount() && 2 * block.keep < columns.size())
      return Search(warp, rows, columns, block);
    // The distance is symmetric to the bit, so the side that fills the lanes better goes in them.
    if (RoundUp(rows.size(), LaneCount()) * columns.size() <
        RoundUp(columns.size(), LaneCount()) * rows.size()) {
      FillAll(warp, columns, rows, block.values, 1, columns.size());
    } else {
      FillAll(warp, rows, columns, block.values, columns.size(), 1);
    }
  }

  void FillAll(SeriesWarp& warp, Span<const Series> rows, Span<const Series> columns, double* out,
               std::size_t rowStride, std::size_t columnStride) const {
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
        warp.Against(rows[r], nullptr, totals);
        for (std::size_t lane = 0; lane < count; ++lane)
          out[r * rowStride + (first + lane) * columnStride] =
              totals[lane] / rule_.Divisor(rows[r].length, group[lane].length);
      }
      first += count;
    }
  }

  struct Candidate {
    float guess;
    std::size_t column;
  };

  /// For each row: the likely neighbours first, then whatever their distance does not rule out.
  void Search(SeriesWarp& warp, Span<const Series> rows, Span<const Series> columns,
              const Block& block) const {
    const auto shorter = [](Series a, Series b) { return a.length < b.length; };
    const auto [shortest, longest] = std::minmax_element(columns.begin(), columns.end(), shorter);
    std::fill_n(block.values, block.Size(), kInfinity);
    Envelope envelope;
    std::vector<Candidate> candidates(columns.size());
    const std::size_t few =
        block.keep > 0 ? std::min(columns.size(), RoundUp(block.keep, kMostLanes)) : 0;
    for (std::size_t r = 0; r < rows.size(); ++r) {
      const Series row = rows[r];
      Band band(rule_.window, row.length, longest->length);
      band.low = Band(rule_.window, row.length, shortest->length).low;
      envelope.Surround(row, channels_, band, longest->length);
      Dispatch([&](auto lanes) SPARE_KERNEL {
        for (std::size_t c = 0; c < columns.size(); ++c)
          candidates[c] = {few > 0 ? envelope.Guess<lanes.value>(columns[c]) : 0, c};
      });
      std::partial_sort(candidates.data(), candidates.data() + few,
                        candidates.data() + columns.size(),
                        [](const Candidate& a, const Candidate& b) { return a.guess < b.guess; });
      Try(warp, envelope, row, columns, candidates, block, r);
      Checkpoint();
    }
  }

  void Try(SeriesWarp& warp, const Envelope& envelope, Series row, Span<const Series> columns,
           const std::vector<Candidate>& candidates, const Block& block, std::size_t r) const {
    Smallest<double> found;
    found.Reset(block.keep);
    for (std::size_t next = 0; next < candidates.size();) {
      const double cutoff = std::min(block.Cutoff(r), found.Limit());
      Series group[kMostLanes];
      std::size_t places[kMostLanes];
      double limits[kMostLanes];
      double totals[kMostLanes];
      std::size_t count = 0;
      Dispatch([&](auto lanes) SPARE_KERNEL {
        for (; next < candidates.size() && count < lanes; ++next) {
          const Series column = columns[candidates[next].column];
          const double limit = rule_.Limit(cutoff, row.length, column.length);
          group[count] = column;
          places[count] = candidates[next].column;
          limits[count] = limit;
          // The root of a sum is at most the sum of the roots.
          const double bound = warp.Root() ? limit * limit : limit;
          count += envelope.Exceeds<lanes.value>(column, warp.Squares(), bound) ? 0 : 1;
        }
      });
      if (count == 0) break;
      std::fill(limits + count, limits + kMostLanes, -1.0);  // spare lanes keep no cell alive
      warp.Lay({group, count});
      warp.Against(row, cutoff < kInfinity ? limits : nullptr, totals);
      for (std::size_t lane = 0; lane < count; ++lane)
        found.Offer(block.Row(r)[places[lane]] =
                        totals[lane] / rule_.Divisor(row.length, group[lane].length));
    }
  }

  static constexpr std::size_t kUneven = 4;

  VectorFormula formula_;
  WarpRule rule_;
  std::size_t channels_ = 1;
  std::vector<double> values_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace spare::detail
