#pragma once

#include <algorithm>
#include <cstddef>
#include <tuple>
#include <utility>
#include <vector>

#include "spare/engine/graphs/edits/incumbent.hpp"
#include "spare/engine/graphs/edits/open_stars.hpp"
#include "spare/engine/graphs/edits/vertex_maps.hpp"

namespace spare::detail::ged {

/// The cheapest vertex map, by depth-first branch and bound.
///
/// A node's bound is an assignment of the undecided vertices, with their edges to decided ones
/// priced exactly and the others as stars. Deciding a vertex changes only its neighbours' rows and
/// its image's neighbours' columns, so a node repairs its parent's assignment. The matrix is made
/// square by rows of zeros, and the row of a deleted vertex becomes one of those.
class ExactSearch {
 public:
  explicit ExactSearch(const EditTables& tables)
      : grid_(tables.gains.Steps()), stars_(tables.gains.Steps()) {}

  /// Starts from the pair's solved assignment on branches, and takes at most `work` steps. Returns
  /// a lower bound on the maps that it has not ruled out: infinity if there are none.
  double Run(Incumbent& best, const AssignedMaps& root, double work) {
    best_ = &best;
    stopAt_ = best.WorkDone() + std::min(work, best.WorkLeft());
    unexplored_ = kInfinity;
    const double rebuilding = best.Pair().Rebuilding();
    Visit(rebuilding, rebuilding + Open(root));
    return unexplored_;
  }

 private:
  static constexpr Index kFree = ~Index{0};

  struct Child {
    double bound, cost;
    Index column;
  };

  /// The assignment and its dual solution. A column that is decided has the price minus infinity.
  struct Solution {
    std::vector<double> profits, prices;
    std::vector<Index> columnOf, rowOf;
  };

  /// What a node needs to return to its parent.
  struct Level {
    Solution solution;
    std::vector<Index> rows, columns;
    std::vector<double> cells;
    std::vector<Child> children;
  };

  bool IsReal(Index row) { return row < order_ && stars_.Rows().IsOpen(row); }
  const double* Line(Index row) { return costs_.Row(IsReal(row) ? row : order_); }

  /// Returns the assignment's total.
  double Open(const AssignedMaps& root) {
    EditPair& pair = best_->Pair();
    order_ = pair.A().order;
    width_ = pair.B().order;
    depth_ = 0;
    stars_.Open(pair);
    certain_.Copy(best_->Anchors().Alone());
    costs_.Zeros(order_ + 1, width_);
    if (levels_.size() <= order_) levels_.resize(order_ + 1);
    partial_.assign(order_, width_);
    paths_.Shape(3, width_);
    now_.profits.assign(width_, 0);
    now_.prices.assign(costs_.Stride(), -kInfinity);
    now_.columnOf.assign(width_, kFree);
    now_.rowOf.assign(width_, kFree);
    if (order_ == 0) return 0;
    std::copy_n(root.Solution().ColumnPrices(), width_, now_.prices.data());
    double total = 0;
    for (Index i = 0; i < order_; ++i) {
      std::copy_n(root.Costs().Row(i), width_, costs_.Row(i));
      const Index k = root.Solution().ColumnOf(i);
      now_.rowOf[now_.columnOf[i] = k] = i;
      now_.profits[i] = costs_.Row(i)[k] - now_.prices[k];
      total += costs_.Row(i)[k];
    }
    for (Index k = 0, spare = order_; k < width_; ++k)
      if (now_.rowOf[k] == kFree) now_.columnOf[now_.rowOf[k] = spare++] = k;
    return total;
  }

  /// `decided` is the cost of the map so far, with all the undecided vertices left out.
  void Visit(double decided, double bound) {
    if (bound > best_->Target()) return;
    const Index vertex =
        Dispatch([&](auto lanes) SPARE_KERNEL { return Choose<lanes.value>(bound); });
    // Most searches under a limit find nothing, and would price many maps in vain.
    if (vertex == kFree || best_->WithinLimit()) OfferCompletion();
    if (vertex == kFree || bound > best_->Target()) return;
    Level& level = levels_[depth_++];
    ListChildren(vertex, decided, bound, level.children);
    if (level.children.size() > 1) level.solution = now_;
    for (const Child& child : level.children) {
      if (child.bound > best_->Target()) break;
      if (best_->WorkDone() >= stopAt_) {
        unexplored_ = std::min(unexplored_, child.bound);
        break;
      }
      if (&child != level.children.data()) now_ = level.solution;
      Decide(vertex, child.column, level);
      const double room = best_->Target() - child.cost;
      const double gain =
          Dispatch([&](auto lanes) SPARE_KERNEL { return Repair<lanes.value>(room); });
      if (gain <= room) Visit(child.cost, child.cost + gain);
      Undo(vertex, child.column, level);
    }
    --depth_;
  }

  void OfferCompletion() {
    candidate_ = partial_;
    for (Index i = 0; i < order_; ++i)
      if (IsReal(i) && costs_.Row(i)[now_.columnOf[i]] < 0) candidate_[i] = now_.columnOf[i];
    best_->Offer(candidate_);
  }

  /// An undecided vertex with few images left and many edges to settle, or `kFree` if none is left.
  template <std::size_t W>
  SPARE_INLINE Index Choose(double bound) {
    const double room = grid_.Floor(best_->Target() - bound + best_->Quantum() / 2);
    const double* prices = now_.prices.data();
    Index choice = kFree;
    double fewest = kInfinity;
    for (Index i = 0; i < order_; ++i) {
      if (!stars_.Rows().IsOpen(i)) continue;
      const double* line = costs_.Row(i);
      const auto own = Reals<W>::All(room + now_.profits[i]);
      auto left = Reals<W>::All(0);
      for (std::size_t c = 0; c < width_; c += W)
        left = left +
               Max(own - Reals<W>::Load(line + c) + Reals<W>::Load(prices + c), Reals<W>::All(0));
      const double degree = stars_.Rows().Degree(i);
      const double merit = Sum(left) / (degree * degree + 0.01);
      if (merit < fewest || choice == kFree) fewest = merit, choice = i;
    }
    best_->Worked(16 + std::size_t{order_ - depth_} * (4 + width_ / 8));
    return choice;
  }

  /// The most promising come first. Mapping a vertex where that can gain nothing is no better than
  /// leaving it out.
  void ListChildren(Index vertex, double decided, double bound, std::vector<Child>& children) {
    const double rounding = 2 * grid_.Step() * (best_->Pair().A().size + 1);
    const double without = bound - now_.profits[vertex];
    double dearest = -kInfinity;
    children.clear();
    for (Index k = 0; k < width_; ++k) {
      dearest = std::max(dearest, now_.prices[k]);
      if (without + costs_.Row(vertex)[k] - now_.prices[k] > best_->Target()) continue;
      const double certain = certain_.Row(vertex)[k];
      const double half = stars_.Half(vertex, k);
      if (certain + 2 * half < rounding)
        children.push_back({without + certain + half - now_.prices[k], decided + certain, k});
    }
    if (without - dearest <= best_->Target())
      children.push_back({without - dearest, decided, width_});
    std::sort(children.begin(), children.end(), [](const Child& x, const Child& y) {
      return std::tie(x.bound, x.column) < std::tie(y.bound, y.column);
    });
  }

  static void ListOpen(const EditGraph& graph, const OpenStars::Part& part, Index vertex,
                       std::vector<Index>& neighbours) {
    neighbours.clear();
    for (const Index other : graph.Adjacent(vertex))
      if (part.IsOpen(other)) neighbours.push_back(other);
    if (!graph.directed) return;
    std::sort(neighbours.begin(), neighbours.end());
    neighbours.erase(std::unique(neighbours.begin(), neighbours.end()), neighbours.end());
  }

  double Cell(Index i, Index k) { return std::min(certain_.Row(i)[k] + stars_.Half(i, k), 0.0); }

  /// Frees a row and its column, if it has one.
  void Release(Index row) {
    const Index column = std::exchange(now_.columnOf[row], kFree);
    if (column == kFree) return;
    now_.rowOf[column] = kFree;
    waiting_.push_back(row);
  }

  /// Maps `vertex` to `image`, or with `width_` deletes it, and updates the cells that this
  /// changes.
  void Decide(Index vertex, Index image, Level& level) {
    const EditPair& pair = best_->Pair();
    partial_[vertex] = image;
    stars_.Rows().Set(vertex, false);
    ListOpen(pair.A(), stars_.Rows(), vertex, level.rows);
    ListOpen(pair.B(), stars_.Columns(), image, level.columns);
    waiting_.clear();
    Release(vertex);
    if (image != width_) {
      waiting_.clear();
      if (now_.rowOf[image] != kFree) Release(now_.rowOf[image]);
      now_.prices[image] = -kInfinity;
      stars_.Columns().Set(image, false);
      best_->Anchors().Add(vertex, image, 1, certain_);
    }
    double* saved = Room(level.cells, level.rows.size() * width_ + level.columns.size() * order_);
    std::size_t degrees = 0;
    for (const Index i : level.rows) {
      Release(i);
      double* line = costs_.Row(i);
      saved = std::copy_n(line, width_, saved);
      for (Index k = 0; k < width_; ++k) line[k] = Cell(i, k);
      degrees += stars_.Rows().Degree(i) * stars_.Rows().Degree(i);
    }
    for (const Index k : level.columns) saved = UpdateColumn(k, saved);
    best_->Worked(32 + (level.rows.size() + level.columns.size() + degrees / 8) * width_);
  }

  /// Also gives the column the highest price that the assigned rows allow.
  double* UpdateColumn(Index k, double* saved) {
    double price = kInfinity;
    for (Index i = 0; i < order_; ++i) {
      double& cell = costs_.Row(i)[k];
      *saved++ = cell;
      cell = stars_.Rows().IsOpen(i) ? Cell(i, k) : 0;
      price = std::min(price, now_.columnOf[i] != kFree ? cell - now_.profits[i] : kInfinity);
    }
    for (Index row = order_; row < width_; ++row)
      price = std::min(price, now_.columnOf[row] != kFree ? -now_.profits[row] : kInfinity);
    if (price == kInfinity) return saved;
    now_.prices[k] = price;
    const Index owner = now_.rowOf[k];
    if (owner != kFree && Line(owner)[k] - now_.profits[owner] > price) Release(owner);
    return saved;
  }

  /// Restores all but the assignment.
  void Undo(Index vertex, Index image, const Level& level) {
    const double* saved = level.cells.data() + level.rows.size() * width_;
    for (const Index k : level.columns)
      for (Index i = 0; i < order_; ++i) costs_.Row(i)[k] = *saved++;
    for (std::size_t r = 0; r < level.rows.size(); ++r)
      std::copy_n(level.cells.data() + r * width_, width_, costs_.Row(level.rows[r]));
    if (image != width_) {
      best_->Anchors().Add(vertex, image, -1, certain_);
      stars_.Columns().Set(image, true);
    }
    stars_.Rows().Set(vertex, true);
    partial_[vertex] = width_;
  }

  /// Assigns the waiting rows. Returns the total, or infinity once it is known to exceed `room`.
  template <std::size_t W>
  SPARE_INLINE double Repair(double room) {
    const double* prices = now_.prices.data();
    double total = 0;
    for (Index k = 0; k < width_; ++k) {
      const Index owner = now_.rowOf[k];
      total +=
          (prices[k] > -kInfinity ? prices[k] : 0) + (owner != kFree ? now_.profits[owner] : 0);
    }
    for (const Index row : waiting_) {
      const double* line = Line(row);
      auto least = Reals<W>::All(kInfinity);
      for (std::size_t c = 0; c < width_; c += W)
        least = Min(Reals<W>::Load(line + c) - Reals<W>::Load(prices + c), least);
      total += now_.profits[row] = Least(least);
    }
    for (const Index row : waiting_) {
      if (total > room) break;
      total += Augment<W>(row, room - total);
    }
    return total;
  }

  /// Assigns a row along a shortest augmenting path, and returns that path's length.
  template <std::size_t W>
  SPARE_INLINE double Augment(Index start, double room) {
    using P = Reals<W>;
    const std::size_t width = width_;
    double* prices = now_.prices.data();
    double* distances = paths_.Row(0);
    double* previous = paths_.Row(1);
    double* penalties = paths_.Row(2);  // rule out a reached column, and favour a free one on a tie
    const double penalty = grid_.Step() / 8;
    for (std::size_t c = 0; c < width; c += W) {
      P::All(kInfinity).Store(distances + c);
      P::All(penalty).Store(penalties + c);
    }
    for (Index k = 0; k < width; ++k) penalties[k] = now_.rowOf[k] == kFree ? 0 : penalty;
    reached_.clear();
    double reach = 0;
    Index column = 0;
    for (Index row = start; row != kFree; row = now_.rowOf[column]) {
      reached_.push_back({row, reach});
      const double* line = Line(row);
      const P offset = P::All(reach - now_.profits[row]);
      const P from = P::All(row);
      P nearest = P::All(kInfinity);
      for (std::size_t c = 0; c < width; c += W) {
        const P old = P::Load(distances + c);
        const P through = Max(P::Load(line + c) - P::Load(prices + c) + offset, P::All(reach));
        IfLess(through, old, from, P::Load(previous + c)).Store(previous + c);
        Min(through, old).Store(distances + c);
        nearest = Min(Min(through, old) + P::Load(penalties + c), nearest);
      }
      nearest = P::All(Least(nearest));
      for (std::size_t c = 0;; c += W) {
        const auto ties = NotAbove(P::Load(distances + c) + P::Load(penalties + c), nearest);
        if (ties == 0) continue;
        column = static_cast<Index>(c + LowestBit(ties));
        break;
      }
      reach = distances[column];
      penalties[column] = kInfinity;
      if (reach > room) break;
    }
    best_->Worked(reached_.size() * (4 + width / 8));
    if (reach > room) return kInfinity;
    for (const auto& [row, distance] : reached_) now_.profits[row] += reach - distance;
    for (std::size_t c = 0; c < width; c += W)
      (P::Load(prices + c) + Min(P::Load(distances + c) - reach, P::All(0))).Store(prices + c);
    while (column != kFree) {
      const auto row = static_cast<Index>(previous[column]);
      now_.rowOf[column] = row;
      column = std::exchange(now_.columnOf[row], column);
    }
    return reach;
  }

  Grid grid_;
  Incumbent* best_ = nullptr;
  Index order_ = 0, width_ = 0, depth_ = 0;
  double stopAt_ = 0, unexplored_ = 0;
  OpenStars stars_;
  CostMatrix certain_, costs_, paths_;
  Solution now_;
  std::vector<Level> levels_;
  VertexMap partial_, candidate_;
  std::vector<Index> waiting_;
  std::vector<std::pair<Index, double>> reached_;
};

}  // namespace spare::detail::ged
