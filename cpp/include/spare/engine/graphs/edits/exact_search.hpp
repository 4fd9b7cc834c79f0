#pragma once

#include <algorithm>
#include <cstddef>
#include <tuple>
#include <vector>

#include "spare/engine/graphs/edits/anchored_gains.hpp"

namespace spare::detail::ged {

/// The cheapest vertex map, by depth-first branch and bound.
///
/// A node's bound is an assignment of the undecided vertices, with their edges to decided ones
/// priced exactly and the others as stars. The assignment completes the map to a candidate, and
/// its dual solution rules out most children before they are visited.
class ExactSearch {
 public:
  explicit ExactSearch(const EditTables& tables) : matcher_(tables.gains.Steps()) {}

  /// Replaces `map` and `cost` by a cheaper map and its cost: the cheapest, or with `anyWillDo` the
  /// first that is found. Returns a lower bound, which is `cost` unless the work limit was hit.
  double Run(EditPair& pair, double& cost, VertexMap& map, bool anyWillDo) {
    pair_ = &pair;
    anchors_.Open(pair);
    best_ = cost;
    bestMap_ = &map;
    enough_ = anyWillDo ? cost : 0;
    unexplored_ = kInfinity;
    work_ = 0;
    partial_.assign(pair.A().order, kUndecided);
    taken_.assign(pair.B().order, 0);
    children_.clear();
    Visit(pair.Rebuilding());
    cost = best_;
    return Beaten(unexplored_) ? best_ : unexplored_;
  }

 private:
  static constexpr Index kUndecided = ~Index{0};
  static constexpr std::size_t kWorkPerNode = 64;

  struct Child {
    double bound, cost;
    Index column;
  };

  /// The labels of the arcs among undecided vertices, per such vertex and side.
  struct OpenStars {
    std::vector<Index> vertices, starts, labels;

    template <class IsOpen>
    void Collect(const LabelledArcs& arcs, const IsOpen& isOpen) {
      const EditGraph& graph = *arcs.graph;
      vertices.clear();
      Index* start = Room(starts, 2 * std::size_t{graph.order} + 1);
      Index* label = Room(labels, 2 * std::size_t{graph.size} + 1);
      Index count = 0;
      for (Index vertex = 0; vertex < graph.order; ++vertex) {
        if (!isOpen(vertex)) continue;
        vertices.push_back(vertex);
        for (std::size_t side = 0; side < graph.Ways(); ++side) {
          *start++ = count;
          for (Index arc = graph.First(vertex, side); arc < graph.End(vertex, side); ++arc) {
            label[count] = arcs.labels[arc];
            count += isOpen(graph.neighbours[arc]) ? 1 : 0;
          }
        }
      }
      *start = count;
    }

    Span<const Index> At(std::size_t list) const {
      return {labels.data() + starts[list], starts[list + 1] - starts[list]};
    }
  };

  bool Beaten(double bound) const { return pair_->Reaches(best_, bound); }

  void Worked(std::size_t steps) {
    work_ += static_cast<double>(steps);
    pacer_.Worked(4 * steps);
  }

  /// `decided` is the cost of the map so far, with all the undecided vertices left out.
  void Visit(double decided) {
    FillCosts();
    const Grid& grid = pair_->Tables().gains.Steps();
    const double gain = assignment_.Solve(costs_, grid, best_ - decided + grid.Step());
    if (Beaten(decided + gain)) return;
    OfferCompletion();
    if (Beaten(decided + gain) || rows_.vertices.empty()) return;
    const std::size_t first = children_.size();
    const Index vertex = Branch(decided, decided + gain);
    const Index none = pair_->B().order;
    for (std::size_t c = first; c < children_.size() && !Beaten(children_[c].bound); ++c) {
      const Child child = children_[c];
      if (best_ < enough_ || work_ > pair_->Tables().rule.workLimit) {
        unexplored_ = std::min(unexplored_, child.bound);
        break;
      }
      partial_[vertex] = child.column;
      if (child.column != none) taken_[child.column] = 1;
      Visit(child.cost);
      if (child.column != none) taken_[child.column] = 0;
    }
    partial_[vertex] = kUndecided;
    children_.resize(first);
  }

  void FillCosts() {
    const EditGraph& a = pair_->A();
    const EditGraph& b = pair_->B();
    certain_.Copy(anchors_.Alone());
    Worked(kWorkPerNode + a.size + b.size + std::size_t{a.order} * b.order / 8);
    for (Index i = 0; i < a.order; ++i)
      if (partial_[i] < b.order) Worked(anchors_.Add(i, partial_[i], 1, certain_) / 4);
    rows_.Collect(pair_->ArcsOfA(), [&](Index i) { return partial_[i] == kUndecided; });
    columns_.Collect(pair_->ArcsOfB(), [&](Index k) { return taken_[k] == 0; });
    stars_.Zeros(rows_.vertices.size(), columns_.vertices.size());
    costs_.Zeros(stars_.Rows(), stars_.Columns());
    const CostMatrix& edgeGains = pair_->EdgeGains();
    const bool uniform = pair_->Tables().uniformEdges && a.size > 0 && b.size > 0;
    const std::size_t ways = a.Ways();
    for (std::size_t r = 0; r < costs_.Rows(); ++r) {
      double* cells = stars_.Row(r);
      for (std::size_t side = 0; side < ways; ++side) {
        const auto star = rows_.At(r * ways + side);
        for (std::size_t c = 0; c < costs_.Columns() && !star.empty(); ++c) {
          const auto other = columns_.At(c * ways + side);
          const auto common = static_cast<Index>(std::min(star.size(), other.size()));
          cells[c] +=
              uniform ? common * edgeGains.Row(0)[0] : matcher_.Match(edgeGains, star, other);
        }
        if (!uniform) Worked(costs_.Columns() * star.size() * star.size() / 2);
      }
      const double* certain = certain_.Row(rows_.vertices[r]);
      for (std::size_t c = 0; c < costs_.Columns(); ++c)
        costs_.Row(r)[c] = std::min(certain[columns_.vertices[c]] + cells[c] / 2, 0.0);
      Worked(costs_.Columns());
    }
  }

  void OfferCompletion() {
    candidate_ = partial_;
    for (std::size_t r = 0; r < costs_.Rows(); ++r) {
      const Index c = assignment_.ColumnOf(r);
      candidate_[rows_.vertices[r]] =
          costs_.Row(r)[c] < 0 ? columns_.vertices[c] : pair_->B().order;
    }
    const double cost = pair_->Price(candidate_);
    if (cost < best_) *bestMap_ = candidate_;
    best_ = std::min(best_, cost);
  }

  /// Chooses a vertex with few images left and many edges to settle, and lists its children, the
  /// most promising first. Mapping it where that can gain nothing is no better than leaving it out.
  Index Branch(double decided, double bound) {
    const double* prices = assignment_.ColumnPrices();
    const std::size_t ways = pair_->A().Ways();
    const auto profitOf = [&](std::size_t r) {
      return costs_.Row(r)[assignment_.ColumnOf(r)] - prices[assignment_.ColumnOf(r)];
    };
    std::size_t row = 0;
    double fewest = kInfinity;
    for (std::size_t r = 0; r < costs_.Rows(); ++r) {
      const double room = best_ - bound + profitOf(r);
      double left = std::max(room, 0.0);
      for (std::size_t c = 0; c < costs_.Columns(); ++c)
        left += costs_.Row(r)[c] < 0 ? std::max(room - costs_.Row(r)[c] + prices[c], 0.0) : 0;
      const double degree = rows_.starts[(r + 1) * ways] - rows_.starts[r * ways];
      const double merit = left / (degree * degree + 0.01);
      if (merit < fewest) fewest = merit, row = r;
    }
    const Index vertex = rows_.vertices[row];
    const double rounding = 2 * pair_->Tables().gains.Steps().Step() * (pair_->A().size + 1);
    const double without = bound - profitOf(row);
    const std::size_t first = children_.size();
    children_.push_back({without, decided, pair_->B().order});
    for (std::size_t c = 0; c < costs_.Columns(); ++c) {
      const Index k = columns_.vertices[c];
      const double certain = certain_.Row(vertex)[k];
      const double star = stars_.Row(row)[c];
      const Child child{without + certain + star / 2 - prices[c], decided + certain, k};
      if (certain + star < rounding && child.bound < best_) children_.push_back(child);
    }
    std::sort(children_.begin() + static_cast<std::ptrdiff_t>(first), children_.end(),
              [](const Child& x, const Child& y) {
                return std::tie(x.bound, x.column) < std::tie(y.bound, y.column);
              });
    return vertex;
  }

  EditPair* pair_ = nullptr;
  VertexMap* bestMap_ = nullptr;
  double best_ = 0, enough_ = 0, unexplored_ = 0, work_ = 0;
  VertexMap partial_, candidate_;
  std::vector<Index> taken_;
  std::vector<Child> children_;
  OpenStars rows_, columns_;
  AnchoredGains anchors_;
  CostMatrix certain_, stars_, costs_;
  Assignment assignment_;
  StarMatcher matcher_;
  Pacer pacer_;
};

}  // namespace spare::detail::ged
