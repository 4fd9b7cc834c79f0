#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "spare/engine/graphs/edits/orbits.hpp"
#include "spare/engine/graphs/edits/refinement.hpp"
#include "spare/engine/graphs/edits/relaxation.hpp"

namespace spare::detail::ged {

/// Branch and bound on the linear relaxation, which is nearly tight on sparse graphs.
///
/// A node's bound is an optimal assignment on the relaxation's Lagrangian. Variables whose reduced
/// cost exceeds the gap are removed. A node either maps a vertex to an image, or forbids that pair
/// and all that are symmetric to it. Rounded solutions, polished, are the candidates.
class RelaxedSearch {
 public:
  /// Larger relaxations would take too much memory.
  static bool Fits(const EditPair& pair) {
    return Relaxation::SizeFor(pair.A(), pair.B()) <= 300'000;
  }

  RelaxedSearch(Incumbent& best, Refinement& refinement)
      : best_(best),
        refinement_(refinement),
        pair_(best.Pair()),
        ofA_(best, true),
        ofB_(best, false) {}

  /// Takes at most `work` steps, and unless it `branches` only solves the root. Returns a lower
  /// bound on the maps that it has not ruled out: infinity if there are none.
  double Run(double bound, double work, bool branches) {
    stopAt_ = best_.WorkDone() + std::min(work, best_.WorkLeft());
    Relaxation root(best_);
    best_.Worked(16 * root.Size());
    bound = Solve(root, bound, true);
    return branches ? Visit(std::move(root), bound) : bound;
  }

 private:
  bool Ended(double bound) const { return bound > best_.Target() || best_.WorkDone() >= stopAt_; }

  /// Takes a solved node.
  double Visit(Relaxation node, double bound) {
    double open = kInfinity;
    while (!Ended(bound)) {
      const std::size_t chosen = Choose(node);
      if (chosen == node.Vertices().size()) return open;  // its only map has been offered
      const Index i = node.Vertices()[chosen].row;
      const Index k = node.Vertices()[chosen].column;
      Relaxation child = node;
      child.Force(chosen);
      rows_.push_back(i);
      columns_.push_back(k);
      const double childBound = Solve(child, bound, false);
      open = std::min(open, Visit(std::move(child), childBound));
      rows_.pop_back();
      columns_.pop_back();
      if (Ended(bound)) break;
      const std::vector<char> rows = ofA_.Of(i, rows_, best_);
      const std::vector<char> columns = ofB_.Of(k, columns_, best_);
      keptVertices_.clear();
      for (const auto& x : node.Vertices())
        keptVertices_.push_back(static_cast<char>(1 - rows[x.row] * columns[x.column]));
      keptEdges_.assign(node.Edges().size(), 1);
      node.Keep(keptVertices_, keptEdges_);
      bound = Solve(node, bound, false);
    }
    return bound > best_.Target() ? open : std::min(open, bound);
  }

  /// Iterates until the node is ruled out, or its bound rises too slowly for that.
  double Solve(Relaxation& node, double bound, bool root) {
    constexpr std::size_t kSteps = 40;
    history_.clear();
    for (std::size_t round = 0; !Ended(bound); ++round) {
      node.Iterate(kSteps);
      best_.Worked((kSteps + 16) * node.Size() / 2);
      const double certified = Bound(node);
      bound = std::max(bound, certified);
      if (root) Round(node);
      if (bound > best_.Target()) break;
      history_.push_back(round == 0 ? certified : std::max(certified, history_.back()));
      const bool promising = pair_.Rebuilding() + node.Estimate() > best_.Target();
      Reduce(node, certified);
      // The bound rises by fits and starts, so progress is judged over the last half of the rounds.
      // The numbers were chosen on molecules of 30 to 60 atoms.
      const double patience = root ? 6 : promising ? 10 : 2;
      const double rise = history_.back() - history_[round / 2];
      if (round >= (root ? 16 : 2) && rise * patience <= best_.Target() - history_.back()) break;
    }
    if (!root && bound <= best_.Target()) Round(node);
    return bound;
  }

  /// Solves the assignment on the Lagrangian.
  double Bound(const Relaxation& node) {
    const Grid& grid = pair_.Tables().gains.Steps();
    node.Certify(vertexCosts_, edgeCosts_);
    costs_.Zeros(pair_.A().order, pair_.B().order);
    forced_ = pair_.Rebuilding();
    for (std::size_t v = 0; v < vertexCosts_.size(); ++v) {
      const auto& x = node.Vertices()[v];
      vertexCosts_[v] = grid.Floor(vertexCosts_[v]);
      if (x.least > 0)
        forced_ += vertexCosts_[v];
      else
        costs_.Row(x.row)[x.column] = std::min(vertexCosts_[v], 0.0);
    }
    best_.Worked(8 * costs_.Rows() * costs_.Columns());
    return forced_ + assignment_.Solve(costs_, grid);
  }

  /// Removes the variables that no map of interest can use, by two dual solutions: the
  /// assignment's, and the solver's own, which is less tight but spreads its slack over more
  /// variables.
  void Reduce(Relaxation& node, double bound) {
    const auto& vertices = node.Vertices();
    keptVertices_.assign(vertices.size(), 1);
    keptEdges_.assign(node.Edges().size(), 1);
    reduced_.assign(vertices.size(), 0);
    const auto strike = [&](double room) {
      for (std::size_t v = 0; v < vertices.size(); ++v)
        if (reduced_[v] > room) keptVertices_[v] = 0;
      for (std::size_t e = 0; e < keptEdges_.size(); ++e) {
        const auto [source, target] = node.Edges()[e].ends;
        if (edgeCosts_[e] + reduced_[source] + reduced_[target] > room) keptEdges_[e] = 0;
      }
    };
    const double* prices = assignment_.ColumnPrices();
    for (std::size_t v = 0; v < vertices.size(); ++v) {
      const auto& x = vertices[v];
      const Index taken = assignment_.ColumnOf(x.row);
      const double profit = costs_.Row(x.row)[taken] - prices[taken];
      if (x.least == 0) reduced_[v] = vertexCosts_[v] - profit - prices[x.column];
    }
    strike(best_.Target() - bound);
    double own = forced_;
    for (Index i = 0; i < pair_.A().order; ++i) own -= node.RowPrice(i);
    for (Index k = 0; k < pair_.B().order; ++k) own -= node.ColumnPrice(k);
    for (std::size_t v = 0; v < vertices.size(); ++v) {
      const auto& x = vertices[v];
      const double both = node.RowPrice(x.row) + node.ColumnPrice(x.column);
      own += x.least > 0 ? both : std::min(vertexCosts_[v] + both, 0.0);
      reduced_[v] = x.least > 0 ? 0 : std::max(vertexCosts_[v] + both, 0.0);
    }
    strike(std::max(best_.Target() - own, 0.0));
    const auto struck = std::count(keptVertices_.begin(), keptVertices_.end(), 0) +
                        std::count(keptEdges_.begin(), keptEdges_.end(), 0);
    // Removal restarts the solver, which a few variables do not repay.
    if (8 * static_cast<std::size_t>(struck) > keptVertices_.size() + keptEdges_.size())
      node.Keep(keptVertices_, keptEdges_);
  }

  void Round(const Relaxation& node) {
    const Grid grid(1, 16);
    costs_.Zeros(pair_.A().order, pair_.B().order);
    for (const auto& x : node.Vertices())
      costs_.Row(x.row)[x.column] = -grid.Floor(std::min(x.value, 2.0F));
    rounding_.Solve(costs_, grid);
    map_.resize(costs_.Rows());
    for (Index i = 0; i < map_.size(); ++i) map_[i] = rounding_.ColumnOf(i);
    refinement_.Polish(pair_, best_.Anchors(), map_);
    best_.Offer(map_);
    best_.Worked(6 * costs_.Rows() * costs_.Columns());
  }

  /// The undecided x on which the most edges depend while it is far from 1.
  std::size_t Choose(const Relaxation& node) {
    const auto& vertices = node.Vertices();
    reduced_.assign(vertices.size(), 0);
    for (const auto& z : node.Edges())
      for (const Index end : z.ends) reduced_[end] -= z.gain * z.value;
    std::size_t choice = vertices.size();
    double most = -kInfinity;
    map_.assign(pair_.A().order, pair_.B().order);
    for (std::size_t v = 0; v < vertices.size(); ++v) {
      const auto& x = vertices[v];
      if (x.least > 0) map_[x.row] = x.column;
      const double merit = reduced_[v] * (1 - x.value);
      if (x.least == 0 && merit > most) most = merit, choice = v;
    }
    if (choice == vertices.size()) best_.Offer(map_);
    return choice;
  }

  Incumbent& best_;
  Refinement& refinement_;
  EditPair& pair_;
  Orbits ofA_, ofB_;
  double stopAt_ = 0;
  double forced_ = 0;  ///< The part of the last bound that the decided pairs settle.
  std::vector<Index> rows_, columns_;  ///< The decided pairs.
  std::vector<double> vertexCosts_, edgeCosts_, reduced_, history_;
  std::vector<char> keptVertices_, keptEdges_;
  CostMatrix costs_;
  Assignment assignment_, rounding_;
  VertexMap map_;
};

}  // namespace spare::detail::ged
