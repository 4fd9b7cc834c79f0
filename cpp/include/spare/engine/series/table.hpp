#pragma once

// The elastic table: one sequence against one in each vector lane, in memory for one row.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "spare/core/monitor.hpp"
#include "spare/engine/series/costs.hpp"
#include "spare/engine/series/pass.hpp"
#include "spare/engine/series/window.hpp"
#include "spare/engine/traceback.hpp"

namespace spare::detail {

/// Serves one thread. No sequence may be empty.
class ElasticTable {
 public:
  using Path = std::vector<std::pair<std::size_t, std::size_t>>;

  ElasticTable(const AnyRule& rule, const Window& window, std::size_t groups,
               std::unique_ptr<CostSource> source)
      : rule_(rule), window_(window), groups_(groups), source_(std::move(source)) {
    costs_.Reserve(static_cast<std::size_t>(CostAt(kPassRows, 0)) * lanes_);
  }

  /// Takes up to `LaneCount()` sequences.
  void SetColumns(Span<const ElasticSequence> columns) {
    const auto sameLength = [](const auto& a, const auto& b) { return a.length == b.length; };
    if (!std::equal(columns.begin(), columns.end(), columns_.begin(), columns_.end(), sameLength))
      shapedFor_ = 0;
    columns_.assign(columns.begin(), columns.end());
    longest_ = 0;
    for (const ElasticSequence& column : columns) longest_ = std::max(longest_, column.length);
    source_->SetColumns(columns, longest_);
    const auto pack = [&](LaneRuns& runs, const double* ElasticSequence::* numbers) {
      runs.Reset(groups_, longest_);
      for (std::size_t lane = 0; lane < columns.size(); ++lane)
        for (std::size_t group = 0, n = columns[lane].length; group < groups_; ++group)
          runs.Set(group, lane, columns[lane].*numbers + group * n, n);
    };
    if (rule_.term != ElementTerm::kNone) pack(columnTerms_, &ElasticSequence::terms);
    if (rule_.skips) pack(columnBorders_, &ElasticSequence::borders);
  }

  /// Writes the last cell of each column's table for one group of channels. `limits` is null, or
  /// has one for each column, above which infinity is written.
  void Run(const ElasticSequence& row, std::size_t group, const double* limits, double* totals) {
    Shape(row.length);
    limits_ = limits;
    ElasticPass pass = Start(row, group);
    for (std::size_t top = 0; top < row.length && alive_ < end_; top += kPassRows) {
      const PassExtent& extent = extents_[top / kPassRows];
      const std::ptrdiff_t first = std::max(alive_, extent.first);
      if (first > end_) {
        end_ = alive_;
        break;
      }
      Aim(pass, row, group, top, first);
      const std::ptrdiff_t stop = RunPass(pass, row, group, top, extent.last);
      alive_ = pass.start;
      end_ = stop - kPassRows + 1;
      Trim(static_cast<std::ptrdiff_t>(top) + pass.rows - 1);
      if (!steps_.empty()) KeepSteps(pass, stop);
    }
    for (std::size_t lane = 0; lane < columns_.size(); ++lane) {
      const auto j = static_cast<std::ptrdiff_t>(columns_[lane].length) - 1;
      const bool known = j >= alive_ && j < end_ && (!limits || Line(j)[lane] <= limits[lane]);
      totals[lane] = known ? Line(j)[lane] : kInfinity;
    }
  }

  /// Also writes the matched positions of a cheapest path for each column. Takes two bits a cell.
  void Trace(const ElasticSequence& row, std::size_t group, double* totals, Path* paths) {
    Shape(row.length);
    std::ptrdiff_t widest = 0;
    for (const PassExtent& extent : extents_) widest = std::max(widest, extent.last - extent.first);
    const std::size_t words =
        DivideUp(static_cast<std::size_t>(widest + kPassRows), StepTable::kWordSteps);
    words_.assign(words * kPassRows * lanes_, 0);
    // Row 0 and column 0 of a step table are the borders, where a traceback stops.
    for (std::size_t lane = 0; lane < columns_.size(); ++lane) {
      StepTable& steps = steps_.emplace_back(row.length + 1, words * StepTable::kWordSteps);
      steps.StartRow(0);
      for (std::size_t j = 0; j <= longest_; j += StepTable::kWordSteps) steps.AddWord(~0U);
    }
    Run(row, group, nullptr, totals);
    const std::vector<StepTable> steps = std::exchange(steps_, {});
    for (std::size_t lane = 0; lane < columns_.size(); ++lane) {
      if (!(totals[lane] < kInfinity)) Fail("No alignment of the sequences has a finite cost");
      Path& path = paths[lane];
      path.clear();
      const auto visit = [&](Step step, std::size_t i, std::size_t j) {
        if (step == Step::kBoth || !rule_.skips) path.emplace_back(i - 1, j - 1);
      };
      auto at = steps[lane].TraceBack(row.length, columns_[lane].length, visit);
      while (at.first > 0 && at.second > 0)  // a miss
        at = steps[lane].TraceBack(at.first - 1, at.second - 1, visit);
      std::reverse(path.begin(), path.end());
    }
  }

 private:
  /// The columns that any row of a pass has in any lane's window, and its steps without a mask.
  struct PassExtent {
    std::ptrdiff_t first, last, freeFrom, freeTo;
  };

  double* Line(std::ptrdiff_t column) const {
    return line_.data() + static_cast<std::size_t>(column + kRowMargin) * lanes_;
  }

  /// Computes what depends on the lengths alone, unless they are those of the last table.
  void Shape(std::size_t m) {
    if (std::exchange(shapedFor_, m) == m) return;
    // Cells beyond the end of a lane's sequence never reach its total, so they need no mask.
    const auto unbounded = static_cast<double>(longest_ + kRowMargin);
    lows_.assign(RoundUp(m, kPassRows) * lanes_, 0);
    highs_.assign(lows_.size(), unbounded);
    const bool windowed = window_.Restricts();
    for (std::size_t lane = 0; lane < columns_.size() && windowed; ++lane) {
      const std::size_t n = columns_[lane].length;
      ForEachRow(window_, m, n, [&](std::size_t i, std::size_t first, std::size_t last) {
        lows_[i * lanes_ + lane] = static_cast<double>(first);
        if (last < n) highs_[i * lanes_ + lane] = static_cast<double>(last);
      });
    }
    const auto range = [&](const std::vector<double>& bounds, std::size_t i) {
      const double* row = &bounds[i * lanes_];
      const auto [least, most] = std::minmax_element(row, row + (windowed ? columns_.size() : 1));
      return std::pair(static_cast<std::ptrdiff_t>(*least), static_cast<std::ptrdiff_t>(*most));
    };
    extents_.clear();
    for (std::size_t top = 0; top < m; top += kPassRows) {
      const std::size_t bottom = std::min(top + kPassRows, m) - 1;
      extents_.push_back(
          {range(lows_, top).first,
           std::min(range(highs_, bottom).second, static_cast<std::ptrdiff_t>(longest_)),
           range(lows_, bottom).second + kPassRows - 1,
           top + kPassRows > m ? 0 : range(highs_, top).first});
    }
    if (rule_.byOffset) SetOffsetTerms(m);
  }

  /// Run 0 of `offsetTerms_` has the term of column - row at `m` more than that.
  void SetOffsetTerms(std::size_t m) {
    offsetTerms_.Reset(1, m + longest_);
    std::vector<double> terms;
    for (std::size_t lane = 0; lane < columns_.size(); ++lane) {
      const std::size_t n = columns_[lane].length;
      if (terms.size() != std::max(m, n)) terms.resize(std::max(m, n)), rule_.OffsetTerms(terms);
      double* out = offsetTerms_[0] + lane;
      for (std::size_t k = 0; k < m; ++k) out[(m - k) * lanes_] = terms[k];
      for (std::size_t k = 1; k < n; ++k) out[(m + k) * lanes_] = terms[k];
    }
  }

  /// Makes the line the top border, and returns what all passes share.
  ElasticPass Start(const ElasticSequence& row, std::size_t group) {
    const std::size_t size = (longest_ + 2 * kRowMargin) * lanes_;
    std::fill_n(line_.Reserve(size), size, kInfinity);
    std::fill_n(Line(-1), lanes_, 0.0);
    alive_ = -1;
    end_ = rule_.skips ? extents_[0].last : 0;
    if (rule_.skips) std::copy_n(columnBorders_[group], Line(end_) - Line(0), Line(0));
    for (std::size_t lane = 0; lane < columns_.size(); ++lane)
      gaps_[lane] = static_cast<double>(columns_[lane].length) - static_cast<double>(row.length);
    Trim(-1);
    for (std::size_t lane = 0; lane < columns_.size() && rule_.bySpread; ++lane)
      spread_[lane] = std::max(row.spreads[group], columns_[lane].spreads[group]);
    ElasticPass pass{};
    if (rule_.term != ElementTerm::kNone) pass.columnTerms = columnTerms_[group];
    pass.spread = spread_;
    pass.costs = costs_.data();
    pass.line = Line(0);
    pass.state = state_;
    if (!steps_.empty()) pass.words = words_.data();
    return pass;
  }

  /// Sets a pass to the rows from `top` on, and the columns from `first` on.
  void Aim(ElasticPass& pass, const ElasticSequence& row, std::size_t group, std::size_t top,
           std::ptrdiff_t first) {
    const std::size_t rows = std::min<std::size_t>(kPassRows, row.length - top);
    pass.rows = static_cast<std::ptrdiff_t>(rows);
    pass.start = first - 1;
    pass.freeFrom = extents_[top / kPassRows].freeFrom;
    pass.freeTo = extents_[top / kPassRows].freeTo;
    pass.lows = &lows_[top * lanes_];
    pass.highs = &highs_[top * lanes_];
    for (std::size_t r = 0, at = group * row.length + top; r < rows; ++r) {
      if (rule_.term != ElementTerm::kNone) pass.rowTerms[r] = row.terms[at + r];
      if (rule_.skips) pass.rowBorders[r] = row.borders[at + r];
    }
    if (rule_.byOffset) pass.offsetTerms = offsetTerms_[0] + (row.length - top) * lanes_;
    std::fill_n(state_, 2 * kPassRows * lanes_, kInfinity);
  }

  /// Runs a pass up to column `last`, or until no later cell can be within the limits. Returns the
  /// step that it stopped before.
  std::ptrdiff_t RunPass(const ElasticPass& pass, const ElasticSequence& row, std::size_t group,
                         std::size_t top, std::ptrdiff_t last) {
    const std::ptrdiff_t back = rule_.looksBack ? 1 : 0;
    const std::ptrdiff_t whole = last + kPassRows - 1;
    double* costs = costs_.data() + static_cast<std::size_t>(CostAt(0, -2 * back)) * lanes_;
    std::ptrdiff_t goal = limits_ != nullptr ? std::min(whole, end_ + 2 * kPassRows + 1) : whole;
    for (std::ptrdiff_t from = pass.start; from < goal;) {
      const std::ptrdiff_t to = std::min(goal, from + kChunkSteps);
      source_->Fill(row,
                    {group, static_cast<std::ptrdiff_t>(top), -back, from - 2 * back, to, costs});
      rule_.Run(pass, from, to);
      from = to;
      if (to == goal && to < whole && GoesOn(pass, static_cast<std::ptrdiff_t>(top), to - 1))
        goal = std::min(whole, to + 4 * kPassRows);
    }
    pacer_.Worked(static_cast<std::size_t>(kPassRows * (goal - pass.start)));
    return goal;
  }

  /// Whether in any lane the cell at this column - row, plus the steps from there to the last
  /// cell's diagonal, is within the limit.
  bool Alive(const double* cell, std::ptrdiff_t offset) const {
    bool alive = false;
    for (std::size_t lane = 0; lane < columns_.size(); ++lane)
      alive |= cell[lane] + singleStep_ * std::abs(static_cast<double>(offset) - gaps_[lane]) <=
               limits_[lane];
    return alive;
  }

  /// Whether any cell is alive that the steps after this one would read.
  bool GoesOn(const ElasticPass& pass, std::ptrdiff_t top, std::ptrdiff_t step) const {
    const auto alive = [&](std::ptrdiff_t slot, std::ptrdiff_t r, std::ptrdiff_t column) {
      return Alive(state_ + static_cast<std::size_t>(slot) * lanes_,
                   column - top - std::min(r, pass.rows - 1));
    };
    for (std::ptrdiff_t r = kPassRows - 1; r >= 0; --r)
      if (alive(r, r, step - r) || alive(kPassRows + r, r - 1, step - r)) return true;
    return false;
  }

  /// Drops the cells at both ends of the line, which holds this row, that are not alive.
  void Trim(std::ptrdiff_t row) {
    if (limits_ == nullptr) return;
    const std::ptrdiff_t written = end_;
    while (end_ > alive_ && !Alive(Line(end_ - 1), end_ - 1 - row)) --end_;
    while (alive_ < end_ && !Alive(Line(alive_), alive_ - row)) ++alive_;
    std::fill(Line(end_), Line(written), kInfinity);
  }

  /// Moves the steps of a pass to the lanes' step tables.
  void KeepSteps(const ElasticPass& pass, std::ptrdiff_t stop) {
    const std::size_t words =
        DivideUp(static_cast<std::size_t>(stop - pass.start), StepTable::kWordSteps);
    for (std::size_t lane = 0; lane < steps_.size(); ++lane) {
      for (std::size_t r = 0; r < static_cast<std::size_t>(pass.rows); ++r) {
        steps_[lane].StartRow(static_cast<std::size_t>(pass.start + 1) - r);  // may wrap around
        for (std::size_t word = 0; word < words; ++word)
          steps_[lane].AddWord(
              static_cast<std::uint32_t>(words_[(word * kPassRows + r) * lanes_ + lane]));
      }
    }
    std::fill_n(words_.begin(), words * kPassRows * lanes_, 0.0);
  }

  const AnyRule& rule_;
  Window window_;
  std::size_t groups_, lanes_ = LaneCount();
  std::unique_ptr<CostSource> source_;

  std::vector<ElasticSequence> columns_;
  std::size_t longest_ = 0;
  LaneRuns columnTerms_, columnBorders_;

  std::size_t shapedFor_ = 0;  ///< The length of the row that these four are for.
  std::vector<double> lows_, highs_;
  std::vector<PassExtent> extents_;
  LaneRuns offsetTerms_;

  const double* limits_ = nullptr;
  double singleStep_ = rule_.LeastSingleStep();
  double gaps_[kMostLanes] = {};  ///< Each column's length less the row's.
  /// Only the line's cells from `alive_` up to `end_` can lie on a path within the limits.
  std::ptrdiff_t alive_ = 0, end_ = 0;
  Scratch<double> line_, costs_;
  alignas(64) double state_[2 * kPassRows * kMostLanes] = {};
  double spread_[kMostLanes] = {};
  std::vector<double> words_;
  std::vector<StepTable> steps_;
  Pacer pacer_;
};

}  // namespace spare::detail
