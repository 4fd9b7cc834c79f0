#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "spare/core/prepared.hpp"
#include "spare/engine/batch/smallest.hpp"
#include "spare/engine/series/dtw/paa.hpp"
#include "spare/engine/series/dtw/rule.hpp"

namespace spare::detail {

/// Fills a block that needs only its smallest warping distances. All pairs are warped as envelopes;
/// each row's best go first, and then those that their distances do not rule out.
class DtwSearch {
 public:
  using Group = Span<const Series<double>>;

  /// `envelopes` are those of the set that the columns are from.
  DtwSearch(const VectorFormula& formula, const DtwRule& rule, const Window& window, Group rows,
            Group columns, const PaaEnvelopes& envelopes, const Block& block)
      : rule_(rule),
        rows_(rows),
        columns_(columns),
        block_(block),
        rowEnvelopes_(envelopes.Format(), rows),
        columnEnvelopes_(envelopes),
        exact_(formula, Format().Channels(), window),
        coarse_(formula, Format().Channels(),
                Format().Shrink(window.Widest(Longest(rows), Longest(columns)),
                                LengthGap(rows, columns)),
                Format().Ranges()) {
    const std::size_t longest = Longest(columns);
    const StepCost cost(formula, Format().Channels());
    searches_.reserve(rows.size());
    for (std::size_t r = 0; r < rows.size(); ++r) {
      searches_.push_back({{Format(), cost, rowEnvelopes_[r], rows[r].length, longest}, {}, {}});
      searches_[r].found.Reset(block.keep);
    }
  }

  void Run() {
    std::fill_n(block_.values, block_.Size(), kInfinity);
    // Envelopes of stride 1 are slow enough to abandon early, so the first few columns go ahead
    // to set a cutoff.
    std::size_t count = Format().Ranges() ? columns_.size() : DtwLanes<float>::kMostPairs;
    for (std::size_t first = 0; first < columns_.size(); first += count, count *= 4) {
      Screen(first, std::min(first + count, columns_.size()));
      Verify();
    }
  }

  static std::size_t Longest(Group group) {
    std::size_t longest = 0;
    for (const auto& series : group) longest = std::max(longest, series.length);
    return longest;
  }

 private:
  struct Candidate {
    float coarse;
    std::size_t column;

    bool operator<(const Candidate& other) const { return coarse < other.coarse; }
  };

  struct RowSearch {
    PaaCutoff cutoff;
    Smallest<double> found;
    std::vector<Candidate> candidates;
  };

  static std::size_t LengthGap(Group rows, Group columns) {
    const std::size_t longest = std::max(Longest(rows), Longest(columns));
    std::size_t shortest = longest;
    for (const Group group : {rows, columns})
      for (const auto& series : group) shortest = std::min(shortest, series.length);
    return longest - shortest;
  }

  const PaaFormat& Format() const { return columnEnvelopes_.Format(); }

  /// The total cost that row r and a column of this length must not exceed to be needed.
  double Limit(std::size_t r, std::size_t length) const {
    const double cutoff = std::min(block_.Cutoff(r), searches_[r].found.Limit());
    return rule_.Limit(cutoff, rows_[r].length, length);
  }

  bool RuledOut(std::size_t r, const Candidate& candidate) const {
    return candidate.coarse > searches_[r].cutoff.Of(Limit(r, columns_[candidate.column].length));
  }

  void Screen(std::size_t first, std::size_t last) {
    constexpr std::size_t kMost = DtwLanes<float>::kMostPairs;
    for (; first < last; first += DtwLanes<float>::Pairs()) {
      const std::size_t count = std::min(DtwLanes<float>::Pairs(), last - first);
      Series<float> group[kMost];
      for (std::size_t c = 0; c < count; ++c)
        group[c] = columnEnvelopes_[block_.columns[first + c]];
      coarse_.SetColumns({group, count});
      const std::size_t longest = Longest(columns_.Slice(first, count));
      for (std::size_t r = 0; r < rows_.size(); ++r) {
        const float limit = searches_[r].cutoff.Of(Limit(r, longest));
        const Series<float> row = rowEnvelopes_[r];
        float limits[kMost], totals[kMost];
        std::fill_n(limits, kMost, limit);
        coarse_.Against({&row, 1}, limit < kInfinity ? limits : nullptr, totals);
        for (std::size_t c = 0; c < count; ++c)
          if (totals[c] <= limit) searches_[r].candidates.push_back({totals[c], first + c});
      }
    }
  }

  void Verify() {
    const std::size_t few = std::max(block_.keep, LaneCount() / rows_.size());
    for (std::size_t r = 0; r < rows_.size(); ++r) {
      std::vector<Candidate>& all = searches_[r].candidates;
      const auto best = all.begin() + static_cast<std::ptrdiff_t>(std::min(few, all.size()));
      std::partial_sort(all.begin(), best, all.end());
      std::for_each(all.begin(), best, [&](const Candidate& candidate) { Queue(r, candidate); });
      all.erase(all.begin(), best);
    }
    Flush();
    for (std::size_t r = 0; r < rows_.size(); ++r) {
      std::vector<Candidate>& all = searches_[r].candidates;
      const auto ruledOut = [&](const Candidate& candidate) { return RuledOut(r, candidate); };
      all.erase(std::remove_if(all.begin(), all.end(), ruledOut), all.end());
      std::sort(all.begin(), all.end());
      for (const Candidate& candidate : all) Queue(r, candidate);
      all.clear();
    }
    Flush();
  }

  /// Rows of one length share a vector.
  void Queue(std::size_t r, const Candidate& candidate) {
    if (RuledOut(r, candidate)) return;
    if (!queue_.empty() && rows_[queue_[0].row].length != rows_[r].length) Flush();
    queue_.push_back({r, candidate.column});
    if (queue_.size() == LaneCount()) Flush();
  }

  void Flush() {
    if (queue_.empty()) return;
    Series<double> rows[kMostLanes], columns[kMostLanes];
    double limits[kMostLanes], totals[kMostLanes];
    std::fill_n(limits, kMostLanes, -1.0);  // spare lanes keep no cell alive
    for (std::size_t lane = 0; lane < queue_.size(); ++lane) {
      const auto [r, c] = queue_[lane];
      rows[lane] = rows_[r];
      columns[lane] = columns_[c];
      limits[lane] = Limit(r, columns_[c].length);
    }
    const bool oneRow = queue_.front().row == queue_.back().row;
    const bool limited = *std::max_element(limits, limits + kMostLanes) < kInfinity;
    exact_.SetColumns({columns, queue_.size()});
    exact_.Against({rows, oneRow ? 1 : queue_.size()}, limited ? limits : nullptr, totals);
    for (std::size_t lane = 0; lane < queue_.size(); ++lane) {
      const auto [r, c] = queue_[lane];
      block_.Row(r)[c] = totals[lane] / rule_.Divisor(rows[lane].length, columns[lane].length);
      searches_[r].found.Offer(block_.Row(r)[c]);
    }
    queue_.clear();
  }

  const DtwRule& rule_;
  Group rows_, columns_;
  const Block& block_;
  PaaEnvelopes rowEnvelopes_;
  const PaaEnvelopes& columnEnvelopes_;
  DtwLanes<double> exact_;
  DtwLanes<float> coarse_;
  std::vector<RowSearch> searches_;
  std::vector<Cell> queue_;
};

}  // namespace spare::detail
