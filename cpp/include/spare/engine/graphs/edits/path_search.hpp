#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "spare/engine/graphs/edits/annealing.hpp"
#include "spare/engine/graphs/edits/exact_search.hpp"
#include "spare/engine/graphs/edits/growth.hpp"
#include "spare/engine/graphs/edits/relaxed_search.hpp"

namespace spare::detail::ged {

/// Closes the gap between a map and a lower bound, as far as a given amount of work can. It runs
/// the searches in the order of their cost, and gives most of the work to the one that suits.
class PathSearch {
 public:
  explicit PathSearch(const EditTables& tables) : exact_(tables) {}

  /// The steps that an effort allows. At an effort of 1, tiny graphs get none.
  static double WorkFor(double effort, const EditPair& pair) {
    return std::max(kWorkPerVertex * (effort * (pair.A().order + pair.B().order) - 16), 0.0);
  }

  /// Takes the assignment's map, cost and bound, and improves all three. The bound becomes
  /// infinite if no map is within `limit`.
  void Run(EditPair& pair, const AssignedMaps& root, Refinement& refinement, double limit,
           double work, VertexMap& map, double& cost, double& bound) {
    best_.Open(pair, map, cost, limit, work);
    bound_ = bound;
    Search(root, refinement);
    cost = best_.Cost();
    bound = best_.BoundFrom(bound_);
  }

 private:
  // The shares of work were chosen on molecules.
  static constexpr double kWorkPerVertex = 7000;
  static constexpr double kDecidingWorkPerCell = 2000;
  /// Up to this order, branch and bound finds a good map sooner than local search does.
  static constexpr Index kTinyOrder = 7;
  /// Up to this order it mostly finishes sooner than the relaxation is solved.
  static constexpr Index kSmallOrder = 14;
  static constexpr double kSparseDegree = 3;

  bool Ends(double bound) {
    bound_ = std::max(bound_, bound);
    return bound_ > best_.Target() || best_.WorkLeft() <= 0;
  }

  void Search(const AssignedMaps& root, Refinement& refinement) {
    EditPair& pair = best_.Pair();
    const double cells = static_cast<double>(pair.A().order) * pair.B().order;
    const bool exact = pair.Tables().rule.method == Method::kExact;
    if (exact && pair.A().order <= kTinyOrder)
      return void(Ends(exact_.Run(best_, root, kInfinity)));
    // Most pairs of a similarity search are ruled out here, and good maps would not help with that.
    if (!best_.WithinLimit() && Ends(exact_.Run(best_, root, kDecidingWorkPerCell * cells))) return;
    const bool thorough = best_.WorkLeft() > 0;
    growth_.Run(best_, root, refinement, bound_, thorough ? 24 : 8, thorough ? 4 : 1);
    if (Ends(bound_)) return;
    best_.FindQuantum();
    const bool sparse = IsSparse(pair);
    const double unit = kWorkPerVertex * (pair.A().order + pair.B().order);
    const double first = pair.A().order <= kSmallOrder ? 10 * unit : unit / 16;
    if (Ends(bound_) || Ends(exact_.Run(best_, root, std::min(first, best_.WorkLeft() / 2))))
      return;
    Anneal(root,
           RelaxedSearch::Fits(pair) && sparse
               ? 8 * unit
               : std::clamp(best_.WorkLeft() / 2, 8 * unit, 256 * unit),
           2 * unit);
    if (Ends(bound_)) return;
    if (RelaxedSearch::Fits(pair)) {
      const double work = sparse ? kInfinity : std::min(best_.WorkLeft() / 4, 200 * unit);
      if (Ends(RelaxedSearch(best_, refinement).Run(bound_, work, sparse))) return;
    }
    Ends(exact_.Run(best_, root, kInfinity));
  }

  /// Spends `work` on runs of at most `each` steps.
  void Anneal(const AssignedMaps& root, double work, double each) {
    const double allowed = std::min(work, best_.WorkLeft());
    const auto runs = static_cast<std::uint64_t>(std::ceil(allowed / each));
    for (std::uint64_t seed = 1; seed <= runs && !Ends(bound_); ++seed)
      annealing_.Run(best_, root.Costs(), bound_, allowed / static_cast<double>(runs), seed);
  }

  /// Whether the relaxation is likely to be tight. It is blind to an edge that costs more to
  /// substitute than to delete and insert.
  bool IsSparse(const EditPair& pair) const {
    const EditGraph& a = pair.A();
    const EditGraph& b = pair.B();
    if (std::min(a.size * 2.0 / a.order, b.size * 2.0 / b.order) >
        kSparseDegree * static_cast<double>(a.Ways()))
      return false;
    return std::all_of(a.Joins().begin(), a.Joins().end(), [&](const auto& x) {
      return std::all_of(b.Joins().begin(), b.Joins().end(),
                         [&](const auto& y) { return best_.Anchors().OfArcs(x.arc, y.arc) <= 0; });
    });
  }

  Incumbent best_;
  double bound_ = 0;
  ExactSearch exact_;
  Growth growth_;
  Annealing annealing_;
};

}  // namespace spare::detail::ged
