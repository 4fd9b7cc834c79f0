#pragma once

// The inner loop of the elastic table, which is all that is compiled once per rule.
//
// A pass takes `kPassRows` rows through the columns. At step t its row r is at column t - r, so no
// cell of a step waits for another. Row -1 and column -1 are the borders.

#include <cstddef>

#include "spare/engine/series/rule.hpp"
#include "spare/engine/traceback.hpp"

namespace spare::detail {

inline constexpr std::ptrdiff_t kPassRows = 4;
/// The costs of this many steps are computed at a time, which keeps them in the first-level cache.
inline constexpr std::ptrdiff_t kChunkSteps = 64;
/// A pass reads and writes at most this many columns beyond either end of a row.
inline constexpr std::ptrdiff_t kRowMargin = 3 * kPassRows;

/// Where a chunk of costs has those of row r, from -1 on, at its step t, from -2 on. The unit is a
/// vector.
constexpr std::ptrdiff_t CostAt(std::ptrdiff_t r, std::ptrdiff_t t) {
  return (r + 1) * (kChunkSteps + 8) + t + 2;
}

/// Each pointer is to vectors, which have a number for each lane.
struct ElasticPass {
  std::ptrdiff_t rows;              ///< Those beyond this many repeat the row above them.
  std::ptrdiff_t start;             ///< The first step.
  std::ptrdiff_t freeFrom, freeTo;  ///< Between these steps, all cells are in all lanes' windows.
  const double *lows, *highs;       ///< Each row's window: its first column, and one past its last.
  double rowTerms[kPassRows], rowBorders[kPassRows];
  const double* columnTerms;  ///< By column.
  const double* offsetTerms;  ///< By column - r.
  const double* spread;
  const double* costs;
  double* line;   ///< By column: the row above the pass, which the pass's last row replaces.
  double* state;  ///< Between chunks: each row's last cell, and then the cells above those.
  /// For a traceback, zeros to which each row's steps are added, `StepTable::kWordSteps` a number.
  double* words;
};

template <std::size_t W, class Rule>
SPARE_INLINE void ReadInputs(const ElasticPass& pass, std::ptrdiff_t r, std::ptrdiff_t t,
                             std::ptrdiff_t from, ElasticCell<Reals<W>>& at) {
  const auto load = [](const double* vectors, std::ptrdiff_t i) SPARE_KERNEL {
    return Reals<W>::Load(vectors + i * static_cast<std::ptrdiff_t>(W));
  };
  at.cost = load(pass.costs, CostAt(r, t - from));
  if constexpr (Rule::kLooksBack) {
    at.costDiagonal = load(pass.costs, CostAt(r - 1, t - from - 2));
    at.costAbove = load(pass.costs, CostAt(r - 1, t - from - 1));
    at.costLeft = load(pass.costs, CostAt(r, t - from - 1));
  }
  if constexpr (Rule::kTerm != ElementTerm::kNone) {
    at.rowTerm = Reals<W>::All(pass.rowTerms[r]);
    at.columnTerm = load(pass.columnTerms, t - r);
  }
  if constexpr (Rule::kByOffset) at.offsetTerm = load(pass.offsetTerms, t - 2 * r);
  if constexpr (Rule::kBySpread) at.spread = load(pass.spread, 0);
}

/// The `Step` that `Cheapest` would choose, as a number; `kOther` for a miss.
template <class P>
SPARE_INLINE P StepInto(const Ways<P>& ways, const P& misses) {
  const auto code = [](Step step) SPARE_KERNEL { return P::All(static_cast<int>(step)); };
  const P single = IfLess(ways.second, ways.first, code(Step::kSecond), code(Step::kFirst));
  return IfLess(Min(ways.first, ways.second), ways.both, single, misses * code(Step::kOther));
}

/// Runs the steps from `from` up to `to`, whose costs `pass.costs` holds.
template <bool Traced, std::size_t W, class Rule>
SPARE_INLINE void RunSteps(const Rule rule, const ElasticPass pass, std::ptrdiff_t from,
                           std::ptrdiff_t to) {
  using P = Reals<W>;
  constexpr std::ptrdiff_t R = kPassRows;
  constexpr auto kWidth = static_cast<std::ptrdiff_t>(W);
  P left[R], diagonal[R];
  SPARE_UNROLL
  for (std::ptrdiff_t r = 0; r < R; ++r) {
    left[r] = P::Load(pass.state + r * kWidth);
    diagonal[r] = P::Load(pass.state + (R + r) * kWidth);
  }
  for (std::ptrdiff_t t = from; t < to; ++t) {
    P totals[R];
    SPARE_UNROLL
    for (std::ptrdiff_t r = 0; r < R; ++r) {
      ElasticCell<P> at;
      at.diagonal = diagonal[r];
      at.above = diagonal[r] = r == 0 ? P::Load(pass.line + t * kWidth) : left[r - 1];
      at.left = left[r];
      ReadInputs<W, Rule>(pass, r, t, from, at);
      const Ways<P> ways = rule.Enter(at);
      totals[r] = rule.Total(at, Min(Min(ways.first, ways.second), ways.both));
      if constexpr (Traced) {
        const auto done = static_cast<std::size_t>(t - pass.start);
        double* word = pass.words + done / StepTable::kWordSteps * R * W + r * kWidth;
        const P step =
            t - r == -1 ? P::All(static_cast<int>(Step::kOther)) : StepInto(ways, rule.Misses(at));
        MulAdd(step, P::All(1U << done % StepTable::kWordSteps * 2), P::Load(word)).Store(word);
      }
    }
    SPARE_UNROLL
    for (std::ptrdiff_t r = 0; r < R; ++r) left[r] = totals[r];
    if (t < pass.freeFrom || t >= pass.freeTo) {
      const P never = P::All(kInfinity), step = P::All(static_cast<double>(t));
      SPARE_UNROLL
      for (std::ptrdiff_t r = 0; r < R; ++r) {
        const P column = step - static_cast<double>(r);
        left[r] = IfLess(column, P::Load(pass.highs + r * kWidth), left[r], never);
        left[r] = IfLess(column, P::Load(pass.lows + r * kWidth), never, left[r]);
        if (Rule::kSkips && t - r == -1) left[r] = P::All(pass.rowBorders[r]);
        if (r >= pass.rows) left[r] = diagonal[r];
      }
    }
    left[R - 1].Store(pass.line + (t - R + 1) * kWidth);
  }
  SPARE_UNROLL
  for (std::ptrdiff_t r = 0; r < R; ++r) {
    left[r].Store(pass.state + r * kWidth);
    diagonal[r].Store(pass.state + (R + r) * kWidth);
  }
}

/// A rule behind virtual calls. `ElasticRule` describes the members.
class AnyRule {
 public:
  ElementTerm term;
  bool looksBack, byOffset, bySpread, skips, soft, atLeastDtw, weighted, metric, takesEmpty;

  virtual ~AnyRule() = default;
  virtual void Run(const ElasticPass& pass, std::ptrdiff_t from, std::ptrdiff_t to) const = 0;
  virtual double LeastSingleStep() const = 0;
  virtual double Border(double elementTerm) const = 0;
  virtual void OffsetTerms(Span<double> terms) const = 0;
  virtual double Finish(double total, std::size_t m, std::size_t n) const = 0;
  virtual double Limit(double cutoff, std::size_t m, std::size_t n) const = 0;

 protected:
  template <class Rule>
  explicit AnyRule(const Rule& /*rule*/)
      : term(Rule::kTerm),
        looksBack(Rule::kLooksBack),
        byOffset(Rule::kByOffset),
        bySpread(Rule::kBySpread),
        skips(Rule::kSkips),
        soft(Rule::kSoft),
        atLeastDtw(Rule::kAtLeastDtw),
        weighted(Rule::kWeighted),
        metric(Rule::kMetric),
        takesEmpty(Rule::kTakesEmpty) {}
};

template <class Rule>
class ErasedRule final : public AnyRule {
 public:
  explicit ErasedRule(const Rule& rule) : AnyRule(rule), rule_(rule) {}

  void Run(const ElasticPass& pass, std::ptrdiff_t from, std::ptrdiff_t to) const override {
    if constexpr (!Rule::kSoft) {
      if (pass.words != nullptr) return RunAs<true>(pass, from, to);
    }
    RunAs<false>(pass, from, to);
  }
  double LeastSingleStep() const override { return rule_.LeastSingleStep(); }
  double Border(double elementTerm) const override { return rule_.Border(elementTerm); }
  void OffsetTerms(Span<double> terms) const override { rule_.OffsetTerms(terms); }
  double Finish(double total, std::size_t m, std::size_t n) const override {
    return rule_.Finish(total, m, n);
  }
  double Limit(double cutoff, std::size_t m, std::size_t n) const override {
    return rule_.Limit(cutoff, m, n);
  }

 private:
  template <bool Traced>
  void RunAs(const ElasticPass& pass, std::ptrdiff_t from, std::ptrdiff_t to) const {
    Dispatch([&](auto lanes)
                 SPARE_KERNEL { RunSteps<Traced, lanes.value>(rule_, pass, from, to); });
  }

  Rule rule_;
};

}  // namespace spare::detail
