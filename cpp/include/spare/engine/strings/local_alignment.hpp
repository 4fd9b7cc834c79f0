#pragma once

// Local alignment with affine gaps (Smith and Waterman, 1981; Gotoh, 1982), a pair in each lane.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "spare/core/parallel.hpp"
#include "spare/core/parameters.hpp"
#include "spare/engine/simd/pack.hpp"
#include "spare/engine/strings/packed_strings.hpp"
#include "spare/engine/strings/symbol_table.hpp"

namespace spare::detail {

/// The scores of `SmithWaterman`.
struct AlignmentScores {
  static constexpr double kLargest = 1e100;  // sums of scores stay finite

  RealParameter match{"SmithWaterman: the match score", 1, 0, kLargest};
  RealParameter mismatch{"SmithWaterman: the mismatch score", -1, -kLargest, kLargest};
  RealParameter openGap{"SmithWaterman: the score of opening a gap", -1, -kLargest, 0};
  RealParameter extendGap{"SmithWaterman: the score of extending a gap", -1, -kLargest, 0};
  SymbolTable pairs;

  void Check() const {
    if (openGap.Value() > extendGap)
      Fail("SmithWaterman: opening a gap (", openGap.Value(),
           ") must not score more than extending one (", extendGap.Value(), ")");
  }

  template <class A, class B>
  double Of(const A& a, const B& b) const {
    return pairs.OfSymbols(a, b, a == b ? match : mismatch);
  }

  auto Parameters() const { return std::tie(match, mismatch, openGap, extendGap, pairs); }
};

/// Moves `Rows` rows down the table. For each position and lane, `cells` holds the best score of
/// an alignment that ends there, and `gaps` that of one that goes on into a gap in the next row.
template <bool Affine, std::size_t Rows, class P, class T>
SPARE_INLINE void NextLocalRows(const T* const* profiles, std::size_t length, const P& open,
                                const P& extend, T* cells, T* gaps, P& best) {
  constexpr std::size_t N = P::kLanes;
  P lefts[Rows + 1] = {}, rowGaps[Rows] = {};
  for (std::size_t at = 0; at < length * N; at += N) {
    P above = P::Load(cells + at), gap{};
    if constexpr (Affine) gap = P::Load(gaps + at);
    SPARE_UNROLL
    for (std::size_t r = 0; r < Rows; ++r) {
      const P paired = Max(lefts[r] + P::Load(profiles[r] + at), P{});
      best = Max(best, paired);
      lefts[r].raw = above.raw;
      if constexpr (Affine) {
        above = Max(Max(paired, rowGaps[r]), gap);
        const P opened = above + open;
        rowGaps[r] = Max(rowGaps[r] + extend, opened);
        gap = Max(gap + extend, opened);
      } else {
        above = Max(paired, Max(lefts[r + 1], above) + open);
      }
    }
    lefts[Rows].raw = above.raw;
    above.Store(cells + at);
    if constexpr (Affine) gap.Store(gaps + at);
  }
}

/// Fills blocks with the scores of the best local alignments.
class LocalAligner {
 public:
  explicit LocalAligner(AlignmentScores scores) : scores_(std::move(scores)) {
    scores_.Check();
    std::vector<double> all{scores_.match, scores_.mismatch, scores_.openGap, scores_.extendGap};
    for (const auto& entry : scores_.pairs.Entries()) all.push_back(entry.second);
    const auto [lowest, highest] = std::minmax_element(all.begin(), all.end());
    highest_ = *highest;
    for (const double factor : {16, 8, 4, 2, 1}) {
      const auto whole = [=](double score) { return score * factor == std::floor(score * factor); };
      if (std::all_of(all.begin(), all.end(), whole) && 2 * *lowest * factor >= kLeastShort)
        factor_ = factor;
    }
  }

  /// Scores that are whole numbers after a few doublings run in 16-bit lanes while totals fit
  /// there. Both kinds of lane are then exact, and so give the same values.
  void operator()(const StringBlock& strings) const {
    std::size_t longestRow = 1;
    for (const Text row : strings.rows) longestRow = std::max(longestRow, row.size());
    for (std::size_t first = 0; first < strings.columns.size();) {
      ColumnGroup group = strings.Group(first, LanesOf<Short>(LaneCount()));
      const auto pairs = static_cast<double>(std::min(longestRow, group.longest) + 1);
      if (factor_ > 0 && pairs * highest_ * factor_ <= std::numeric_limits<Short>::max()) {
        Fill<Short>(strings, group, factor_, kLeastShort);
      } else {
        group = strings.Group(first, LaneCount());
        Fill<double>(strings, group, 1, -kInfinity);
      }
      first += group.texts.size();
    }
  }

 private:
  using Short = std::int16_t;
  static constexpr Short kLeastShort = std::numeric_limits<Short>::min();
  static constexpr std::size_t kRows = 4;

  /// Padding scores so low that no alignment passes through it, which fills up rows as well.
  template <class T>
  void Fill(const StringBlock& strings, const ColumnGroup& group, double factor, T padding) const {
    const std::size_t width = LanesOf<T>(LaneCount()), size = group.longest * width;
    const auto score = [&](Code a, Code b) {
      const double otherwise = a == b ? scores_.match : scores_.mismatch;
      return factor * scores_.pairs.OfCodes(strings.alphabet, a, b, otherwise);
    };
    Profiles<T> profiles(group, width, strings.alphabet.size, score, padding);
    Scratch<T> memory;
    T* cells = memory.Reserve(3 * size);
    T* padded = cells + 2 * size;
    std::fill_n(padded, size, padding);
    const auto open = static_cast<T>(factor * scores_.openGap);
    const auto extend = static_cast<T>(factor * scores_.extendGap);
    Pacer pacer;
    for (std::size_t r = 0; r < strings.rows.size(); ++r) {
      const Text text = strings.rows[r];
      std::fill_n(cells, open == extend ? size : 2 * size, T{0});
      T scores[LanesOf<T>(kMostLanes)];
      Dispatch([&](auto lanes) SPARE_KERNEL {
        using P = PackOf<T, lanes.value>;
        const P opens = P::All(open), extends = P::All(extend);
        P best{};
        for (std::size_t i = 0; i < text.size(); i += kRows) {
          const T* rows[kRows];
          for (std::size_t k = 0; k < kRows; ++k)
            rows[k] = i + k < text.size() ? profiles.Of(text[i + k]) : padded;
          if (open == extend) {
            NextLocalRows<false, kRows>(rows, group.longest, opens, opens, cells, cells, best);
          } else {
            NextLocalRows<true, kRows>(rows, group.longest, opens, extends, cells, cells + size,
                                       best);
          }
          profiles.Trim();
          pacer.Worked(kRows * group.longest);
        }
        best.Store(scores);
      });
      for (std::size_t lane = 0; lane < group.texts.size(); ++lane)
        strings.Out(r, group)[lane] = scores[lane] * (1 / factor);
    }
  }

  AlignmentScores scores_;
  double highest_, factor_ = 0;
};

inline StringMeasure LocalAlignmentMeasure(const AlignmentScores& scores) {
  return {LocalAligner(scores), 0.2F, scores.pairs.Symmetric(scores.mismatch)};
}

/// The scores of another set over the geometric mean of the two samples' scores with themselves,
/// or 1 minus that.
class RelativeScores final : public PreparedSet {
 public:
  /// `own` has a negative entry for each sample whose own score is still to be computed.
  RelativeScores(Prepared scores, std::vector<double> own, bool distance)
      : PreparedSet(scores->Symmetric(), scores->Work()),
        scores_(std::move(scores)),
        own_(std::move(own)),
        distance_(distance) {
    const Comparison within(scores_, scores_);
    ParallelChunks(Size(), 64, [&](std::size_t first, std::size_t last) {
      for (std::size_t i = first; i < last; ++i)
        if (own_[i] < 0) own_[i] = within.At(i, i);
    });
  }

  Filler Against(const PreparedSet& columns) const override {
    const RelativeScores& other = SameKind(*this, columns);
    return [this, &other, fill = scores_->Against(*other.scores_)](const Block& block) {
      fill({block.rows, block.columns, block.values});
      double* value = block.values;
      for (const std::size_t row : block.rows) {
        for (const std::size_t column : block.columns) {
          const double a = own_[row], b = other.own_[column];
          const double share = a * b > 0 ? std::min(*value / std::sqrt(a * b), 1.0) : a == b;
          *value++ = distance_ ? 1 - share : share;
        }
      }
    };
  }

 private:
  Prepared scores_;
  std::vector<double> own_;
  bool distance_;
};

/// Finds a string's score with itself without aligning, where no symbol of it scores less against
/// itself than against another, or less than 0.
class DiagonalScore {
 public:
  explicit DiagonalScore(const AlignmentScores& scores) : scores_(scores) {
    for (const auto& [pair, score] : scores.pairs.Entries())
      highest_.Set(pair.first, pair.first, std::max(score, highest_.Of(pair.first, pair.first, 0)));
  }

  /// Negative if the string must be aligned.
  template <class R>
  double operator()(const R& text) const {
    double total = 0;
    for (const auto& symbol : AsRange(text)) {
      const double score = scores_.Of(symbol, symbol);
      if (score < std::max(highest_.OfSymbols(symbol, symbol, 0), scores_.mismatch.Value()))
        return -1;
      total += score;
    }
    return total;
  }

 private:
  const AlignmentScores& scores_;
  SymbolTable highest_;  ///< On the diagonal, the highest score that is listed for a symbol.
};

}  // namespace spare::detail
