#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include "spare/core/random.hpp"
#include "spare/engine/graphs/edits/path_search.hpp"

namespace spare::detail::ged {

/// One thread's working memory for pair after pair of graphs.
class GraphMatcher {
 public:
  explicit GraphMatcher(const EditTables& tables)
      : rule_(tables.rule), pair_(tables), assigned_(tables), search_(tables) {}

  struct Interval {
    double lower, upper;
  };

  /// The cost of the measure's path.
  double Value(const EditGraph& g, const EditGraph& h) {
    return BestWay(g, h, kInfinity).cost / rule_.Divisor(g, h);
  }

  /// The measure's value twice, which may be infinity if it exceeds `cutoff`. The two differ only
  /// where an exact search has run into its work limit.
  Interval Distance(const EditGraph& g, const EditGraph& h, double cutoff) {
    const double divisor = rule_.Divisor(g, h);
    double limit = kInfinity;
    if (cutoff < kInfinity) {
      limit = cutoff * divisor * (1 + 1e-8) + Rounding(g, h);
      if (rule_.LeastCost(g, h) > limit) return {kInfinity, kInfinity};
    }
    const Outcome outcome = BestWay(g, h, limit);
    const bool open = rule_.method == Method::kExact && outcome.cost < kInfinity &&
                      !pair_.Reaches(outcome.cost, outcome.bound);
    return {(open ? outcome.bound : outcome.cost) / divisor, outcome.cost / divisor};
  }

  /// A lower bound from one assignment.
  double QuickBound(const EditGraph& g, const EditGraph& h) {
    pair_.Open(g, h, g.order > h.order);
    return (assigned_.OnBranches(pair_, kInfinity, map_) - Rounding(g, h)) / rule_.Divisor(g, h);
  }

  /// The measure's value, and what no path costs less than.
  Interval Bounds(const EditGraph& g, const EditGraph& h) {
    return BoundsOf(g, h, BestWay(g, h, kInfinity));
  }

  EditPath Path(const EditGraph& g, const EditGraph& h) {
    const Outcome outcome = BestWay(g, h, kInfinity);
    pair_.Open(g, h, outcome.reversed);
    EditPath path = pair_.Itemise(map_);
    const auto [lower, upper] = BoundsOf(g, h, outcome);
    path.cost = upper;
    path.lowerBound = lower;
    path.exact = lower == upper;
    return path;
  }

 private:
  /// The cost is infinite if it is known to exceed the limit, and is otherwise that of `map_`.
  struct Outcome {
    double cost, bound;
    bool reversed;
  };

  /// Covers the rounding of bounds, which are differences from the whole.
  double Rounding(const EditGraph& g, const EditGraph& h) const {
    return 1e-11 * pair_.Tables().gains.Rebuilding(g, h);
  }

  Interval BoundsOf(const EditGraph& g, const EditGraph& h, const Outcome& outcome) {
    double bound = std::max(outcome.bound, rule_.LeastCost(g, h));
    if (rule_.method == Method::kGreedy && !rule_.blended) {
      pair_.Open(g, h, g.order > h.order);
      bound = std::max(bound, assigned_.OnBranches(pair_, kInfinity, map_));
    }
    const double divisor = rule_.Divisor(g, h);
    return {(pair_.Reaches(outcome.cost, bound) ? outcome.cost : bound) / divisor,
            outcome.cost / divisor};
  }

  /// Tied maps differ in cost, so a pair is always taken in the same direction. Where content does
  /// not decide which, both are tried.
  Outcome BestWay(const EditGraph& g, const EditGraph& h, double limit) {
    pacer_.Worked(64 + std::size_t{g.order} * h.order + g.size + h.size);
    const int order = rule_.method == Method::kGreedy ? -1 : CompareByContent(g, h);
    Outcome outcome = OneWay(g, h, order > 0, limit);
    if (order != 0 || outcome.cost == 0) return outcome;
    if (rule_.method == Method::kExact && outcome.cost == kInfinity) return outcome;
    std::swap(map_, otherMap_);
    const Outcome other = OneWay(g, h, true, limit);
    const double bound = std::max(outcome.bound, other.bound);
    if (other.cost < outcome.cost) return {other.cost, bound, true};
    std::swap(map_, otherMap_);
    return {outcome.cost, bound, false};
  }

  Outcome OneWay(const EditGraph& g, const EditGraph& h, bool reversed, double limit) {
    pair_.Open(g, h, reversed);
    if (rule_.method == Method::kGreedy) return {BestGreedy(), 0, reversed};
    if (rule_.method == Method::kLabelAssignment) {
      assigned_.OnLabels(pair_, map_);
      return {pair_.Price(map_), 0, reversed};
    }
    Outcome outcome{kInfinity, assigned_.OnBranches(pair_, limit, map_), reversed};
    if (outcome.bound == kInfinity) return outcome;
    outcome.cost = pair_.Price(map_);
    if (rule_.byLabel && g.order == h.order) OfferIdentity(outcome);
    if (rule_.method == Method::kBipartite || pair_.Reaches(outcome.cost, outcome.bound))
      return outcome;
    if (rule_.method == Method::kRefinedIfTied && !g.tied && !h.tied) return outcome;
    return rule_.method == Method::kExact ? Prove(outcome, limit) : Refine(outcome);
  }

  Outcome Refine(Outcome outcome) {
    const double work = PathSearch::WorkFor(rule_.effort, pair_);
    if (rule_.effort == 0 || (work == 0 && pair_.B().order <= kFewToGrow)) {
      outcome.cost =
          refinement_.Improve(pair_, assigned_.Costs(), outcome.cost, outcome.bound, map_);
    } else {
      search_.Run(pair_, assigned_, refinement_, kInfinity, work, map_, outcome.cost,
                  outcome.bound);
    }
    return outcome;
  }

  /// Between equal graphs the assignment is the identity, unless costs depend on the label.
  void OfferIdentity(Outcome& outcome) {
    trial_.resize(map_.size());
    std::iota(trial_.begin(), trial_.end(), 0);
    if (pair_.Price(trial_) > 0) return;
    std::swap(map_, trial_);
    outcome.cost = 0;
  }

  Outcome Prove(const Outcome& assigned, double limit) {
    const auto search = [&](double most, VertexMap& map) {
      Outcome outcome = assigned;
      search_.Run(pair_, assigned_, refinement_, most, rule_.workLimit, map, outcome.cost,
                  outcome.bound);
      if (outcome.bound > most) outcome.cost = outcome.bound = kInfinity;
      return outcome;
    };
    if (assigned.cost <= limit) return search(kInfinity, map_);
    trial_ = map_;
    const Outcome limited = search(limit, map_);
    if (limited.cost == kInfinity || !pair_.Reaches(limited.cost, limited.bound) ||
        pair_.SumsExactly())
      return limited;
    // The limit may have changed which of several cheapest maps is found, and so the last digit.
    const Outcome free = search(kInfinity, trial_);
    return pair_.Reaches(free.cost, free.bound) ? free : limited;
  }

  double BestGreedy() {
    pair_.CompareVertices();
    order_.resize(pair_.A().order);
    std::iota(order_.begin(), order_.end(), 0);
    if (rule_.canonical) OrderByNearest(pair_, nearest_, order_);
    Random random(rule_.seed);
    double best = kInfinity;
    for (std::size_t run = 0; run < rule_.runs && best > 0; ++run) {
      if (run > 0) random.Shuffle(order_);
      MapGreedily(pair_, order_, free_, trial_);
      const double cost = pair_.Price(trial_);
      if (cost < best) std::swap(map_, trial_);
      best = std::min(best, cost);
      pacer_.Worked(16 + order_.size() * pair_.B().order + pair_.A().size);
    }
    return best;
  }

  /// Up to this order, looking ahead finds no better maps than plain refinement does.
  static constexpr Index kFewToGrow = 10;

  const EditRule& rule_;
  EditPair pair_;
  AssignedMaps assigned_;
  Refinement refinement_;
  PathSearch search_;
  FreeColumns free_;
  VertexMap map_, otherMap_, trial_;
  std::vector<Index> order_;
  std::vector<double> nearest_;
  Pacer pacer_;
};

}  // namespace spare::detail::ged
