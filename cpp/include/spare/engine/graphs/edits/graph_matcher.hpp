#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include "spare/core/random.hpp"
#include "spare/engine/graphs/edits/exact_search.hpp"
#include "spare/engine/graphs/edits/refinement.hpp"
#include "spare/engine/graphs/edits/vertex_maps.hpp"

namespace spare::detail::ged {

/// One thread's working memory for pair after pair of graphs.
class GraphMatcher {
 public:
  explicit GraphMatcher(const EditTables& tables)
      : rule_(tables.rule), pair_(tables), assigned_(tables), exact_(tables) {}

  /// The edit distance, or perhaps infinity if it exceeds `cutoff`.
  /// @throws SpareRuntimeError if an exact search runs into its work limit.
  double Distance(const EditGraph& g, const EditGraph& h, double cutoff) {
    const double divisor = rule_.Divisor(g, h);
    double limit = kInfinity;
    if (cutoff < kInfinity) {
      // The margin covers the rounding of bounds, which are differences from the whole.
      limit = cutoff * divisor * (1 + 1e-8) + 1e-11 * pair_.Tables().gains.Rebuilding(g, h);
      if (rule_.LeastCost(g, h) > limit) return kInfinity;
    }
    const Outcome outcome = BestWay(g, h, limit);
    if (rule_.method == Method::kExact && !pair_.Reaches(outcome.cost, outcome.bound) &&
        outcome.bound <= limit)
      throw SpareRuntimeError(Message("PGED ran into its work limit on graphs of ", g.order,
                                      " and ", h.order, " vertices: the distance is from ",
                                      outcome.bound / divisor, " to ", outcome.cost / divisor,
                                      ". Raise the limit, or use BipartiteGED"));
    return outcome.cost / divisor;
  }

  EditPath Path(const EditGraph& g, const EditGraph& h) {
    const Outcome outcome = BestWay(g, h, kInfinity);
    pair_.Open(g, h, outcome.reversed);
    EditPath path = pair_.Itemise(map_);
    double bound = std::max(outcome.bound, rule_.LeastCost(g, h));
    if (rule_.method == Method::kGreedy && !rule_.blended) {
      pair_.Open(g, h, g.order > h.order);
      bound = std::max(bound, assigned_.OnBranches(pair_, kInfinity, map_));
    }
    path.cost = outcome.cost / rule_.Divisor(g, h);
    path.exact = pair_.Reaches(outcome.cost, bound);
    path.lowerBound = path.exact ? path.cost : bound / rule_.Divisor(g, h);
    return path;
  }

 private:
  /// The cost is infinite if it is known to exceed the limit, and is otherwise that of `map_`.
  struct Outcome {
    double cost, bound;
    bool reversed;
  };

  /// Tied maps differ in cost, so a pair is always taken in the same direction. Where content does
  /// not decide which, both are tried.
  Outcome BestWay(const EditGraph& g, const EditGraph& h, double limit) {
    pacer_.Worked(64 + std::size_t{g.order} * h.order + g.size + h.size);
    const int order = rule_.method == Method::kGreedy ? -1 : CompareByContent(g, h);
    Outcome outcome = OneWay(g, h, order > 0, limit);
    if (order != 0 || outcome.cost == 0) return outcome;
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
    const auto open = [&] { return !pair_.Reaches(outcome.cost, outcome.bound); };
    const bool exact = rule_.method == Method::kExact;
    const bool refines =
        rule_.method == Method::kRefined || (exact && pair_.A().order > kFewToRefine);
    if (refines && open())
      outcome.cost =
          refinement_.Improve(pair_, assigned_.Costs(), outcome.cost, outcome.bound, map_);
    if (exact && open()) Prove(outcome, limit);
    return outcome;
  }

  /// A limit first serves only to rule the pair out, so that it cannot change which of several
  /// cheapest maps is found, and with it the last digit.
  void Prove(Outcome& outcome, double limit) {
    if (outcome.cost > limit) {
      double cost = limit;
      if (exact_.Run(pair_, cost, trial_, true) == limit && cost == limit) {
        outcome.cost = outcome.bound = kInfinity;
        return;
      }
    }
    outcome.bound = std::max(outcome.bound, exact_.Run(pair_, outcome.cost, map_, false));
  }

  double BestGreedy() {
    pair_.CompareVertices();
    order_.resize(pair_.A().order);
    std::iota(order_.begin(), order_.end(), 0);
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

  /// Up to this order, the exact search finds a good map sooner than refinement does.
  static constexpr Index kFewToRefine = 7;

  const EditRule& rule_;
  EditPair pair_;
  AssignedMaps assigned_;
  Refinement refinement_;
  ExactSearch exact_;
  FreeColumns free_;
  VertexMap map_, otherMap_, trial_;
  std::vector<Index> order_;
  Pacer pacer_;
};

}  // namespace spare::detail::ged
