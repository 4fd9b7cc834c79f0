#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "spare/core/prepared.hpp"
#include "spare/engine/batch/smallest.hpp"
#include "spare/engine/graphs/edits/set_pair.hpp"

namespace spare::detail::ged {

/// Fills a block of edit distances row by row, and skips what its cutoffs allow.
class RowSearch {
 public:
  explicit RowSearch(const SetPair& sets) : sets_(sets), matchers_(sets) {}

  /// @throws WorkLimitError if a needed exact distance is unfinished, unless the rule collects
  /// such.
  void Fill(const Block& block) {
    if (block.Size() == 0) return;
    block_ = &block;
    const bool plain = sets_.rule.method != Method::kExact && !sets_.rule.byLabel;
    if (plain && block.keep == 0 && block.cutoffs == nullptr) return FillAll(block);
    const std::size_t keep = block.keep < block.columns.size() ? block.keep : 0;
    if (sets_.Filters() && (keep > 0 || block.cutoffs != nullptr)) {
      filter_ = &sets_.Filter();
      counts_ = sets_.ColumnCounts().graphs.data();
    }
    for (row_ = 0; row_ < block.rows.size(); ++row_) {
      smallest_.Reset(keep);
      unfinished_.clear();
      if (filter_ != nullptr) own_.emplace(filter_->Of(G()));
      if (keep == 0) {
        for (std::size_t c = 0; c < block.columns.size(); ++c) Visit(c, block.Cutoff(row_));
      } else if (sets_.rule.method == Method::kExact) {
        ByGrowingRadius();
      } else {
        ByOrder();
      }
      Report();
    }
  }

 private:
  struct Candidate {
    double bound;
    std::size_t column;
    bool assigned;  ///< Whether the bound is that of an assignment.
  };

  const EditGraph& G() const { return sets_.from.Graphs()[block_->rows[row_]]; }
  const EditGraph& H(std::size_t c) const { return sets_.to.Graphs()[block_->columns[c]]; }
  double Cutoff() const { return std::min(block_->Cutoff(row_), smallest_.Limit()); }

  /// On small graphs the bookkeeping of a search would add a tenth to a whole matrix.
  void FillAll(const Block& block) {
    const EditGraph* const rows = sets_.from.Graphs().data();
    const EditGraph* const columns = sets_.to.Graphs().data();
    GraphMatcher& matcher = matchers_.For(rows[block.rows[0]], columns[block.columns[0]]);
    double* value = block.values;
    for (const std::size_t row : block.rows)
      for (const std::size_t column : block.columns)
        *value++ = matcher.Value(rows[row], columns[column]);
  }

  double CountBound(std::size_t c) const {
    if (filter_ == nullptr) return 0;
    const Counts& other = counts_[block_->columns[c]];
    const double bound = filter_->Bound(*own_, other) * (1 - 1e-9);
    return sets_.rule.perVertex ? bound / std::max(own_->order + other.order, 1) : bound;
  }

  /// Returns whether the cell got a value.
  bool Visit(std::size_t c, double cutoff) {
    double& value = block_->Row(row_)[c] = kInfinity;
    if (CountBound(c) > cutoff) return false;
    const EditGraph& g = G();
    const EditGraph& h = H(c);
    const auto [lower, upper] = matchers_.For(g, h).Distance(g, h, cutoff);
    if (lower < upper)
      unfinished_.push_back({block_->rows[row_], block_->columns[c], lower, upper});
    smallest_.Offer(value = upper);
    return value < kInfinity;
  }

  /// Columns mostly come by order. Those nearest to the row's are likeliest to lower the cutoff.
  void ByOrder() {
    const std::size_t width = block_->columns.size();
    const Index order = G().order;
    std::size_t up = 0;
    while (up < width && H(up).order < order) ++up;
    for (std::size_t down = up; down > 0 || up < width;) {
      const bool rise = down == 0 || (up < width && H(up).order + H(down - 1).order < 2 * order);
      Visit(rise ? up++ : --down, Cutoff());
    }
  }

  /// Ruling a pair out takes time that grows steeply with the cutoff, so it rises step by step.
  void ByGrowingRadius() {
    constexpr Index kSmallOrder = 10;
    constexpr double kGrowth = 1.15;
    if (G().order <= kSmallOrder) return ByOrder();
    std::fill_n(block_->Row(row_), block_->columns.size(), kInfinity);
    waiting_.clear();
    for (std::size_t c = 0; c < block_->columns.size(); ++c)
      waiting_.push_back({CountBound(c), c, false});
    double radius = 0;
    for (std::size_t round = 0; !waiting_.empty(); ++round) {
      double next = kInfinity;
      std::size_t left = 0;
      for (Candidate candidate : waiting_) {
        if (Settles(candidate, radius)) continue;
        waiting_[left++] = candidate;
        next = std::min(next, candidate.bound);
      }
      waiting_.resize(left);
      radius = std::max({next, radius * kGrowth, radius + Stride(round)}) * (1 + 1e-6);
    }
  }

  /// Returns whether the column has its value, or needs none.
  bool Settles(Candidate& candidate, double radius) {
    auto& [bound, c, assigned] = candidate;
    if (bound > Cutoff()) return true;
    // One assignment may put a pair off for many rounds.
    if (bound <= radius && !std::exchange(assigned, true))
      bound = std::max(bound, matchers_.For(G(), H(c)).QuickBound(G(), H(c)));
    return bound <= radius && (Visit(c, std::min(radius, Cutoff())) || radius >= Cutoff());
  }

  /// About one edit. A long search ends in one step, in case the edits that count are far dearer.
  double Stride(std::size_t round) const {
    const auto& [vertex, edge] = sets_.rule.weights;
    double least = kHuge;
    for (const double price : {vertex.insertion, vertex.deletion, edge.insertion, edge.deletion})
      if (price > 0) least = std::min(least, price);
    return round > 64 ? kInfinity : least / sets_.rule.Divisor(G(), G());
  }

  void Report() const {
    for (const UnfinishedPair& pair : unfinished_) {
      if (pair.lower > Cutoff()) continue;
      if (!sets_.rule.unfinished)
        throw WorkLimitError(pair, G().order, sets_.to.Graphs()[pair.column].order);
      sets_.rule.unfinished->Add(pair);
    }
  }

  const SetPair& sets_;
  Matchers matchers_;
  const Block* block_ = nullptr;
  std::size_t row_ = 0;
  const CountFilter* filter_ = nullptr;
  const Counts* counts_ = nullptr;
  std::optional<Counts> own_;
  Smallest<double> smallest_;
  std::vector<UnfinishedPair> unfinished_;
  std::vector<Candidate> waiting_;
};

}  // namespace spare::detail::ged
