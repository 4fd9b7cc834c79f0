#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "spare/core/parallel.hpp"
#include "spare/engine/graphs/edits/edit_rule.hpp"
#include "spare/engine/graphs/edits/stars.hpp"

namespace spare::detail::ged {

/// What is computed once for all the pairs between two sets.
struct EditTables {
  EditTables(const EditRule& editRule, const EditGraphs& from, const EditGraphs& to,
             double dearestIndel)
      : rule(editRule),
        gains(rule, dearestIndel),
        vertices(from.VertexLabels(), to.VertexLabels()),
        edges(from.EdgeLabels(), to.EdgeLabels()) {
    RequireOneDirection(from, to);
    if (!from.HasKinds() || !to.HasKinds()) return;
    std::vector<double> scratch;
    kindCosts.Build([&](CostMatrix& out) {
      edges.Fill(from.Kinds(), to.Kinds(), false, out, scratch);
      uniformEdges = true;
      for (std::size_t r = 0; r < out.Rows(); ++r)
        for (std::size_t c = 0; c < out.Columns(); ++c) uniformEdges &= out.Row(r)[c] == 0;
    });
    kindGains.Build([&](CostMatrix& out) {
      gains.OfEdges(kindCosts.Way(false), out);
      gains.SubtractIndels(from.KindIndels(), to.KindIndels(), false, out);
    });
    const std::size_t cells = from.StarCentres().size() * to.StarCentres().size();
    if (rule.method >= Method::kBipartite && !rule.byLabel && cells > 0 && cells <= kMostStarCells)
      starGains.Build([&](CostMatrix& out) { MatchStars(from, to, out); });
  }

  EditRule rule;
  GainRule gains;
  LabelCosts vertices, edges;
  TwoWayTable kindCosts, kindGains, starGains;
  bool uniformEdges = false;  ///< Every edge substitution is known to be free.

 private:
  static constexpr std::size_t kMostStarCells = std::size_t{1} << 20U;
  static constexpr std::size_t kStarCellsPerTask = 4096;

  static void RequireOneDirection(const EditGraphs& from, const EditGraphs& to) {
    const auto first = [](const EditGraphs& set, bool directed) {
      const auto& graphs = set.Graphs();
      const auto is = [&](const EditGraph& graph) { return graph.directed == directed; };
      return static_cast<std::size_t>(std::find_if(graphs.begin(), graphs.end(), is) -
                                      graphs.begin());
    };
    for (const bool directed : {true, false}) {
      const std::size_t row = first(from, directed);
      const std::size_t column = first(to, !directed);
      if (row < from.Graphs().size() && column < to.Graphs().size())
        Fail("There is no edit distance between a directed and an undirected graph: sample ", row,
             " on the first side is ", directed ? "directed" : "undirected", ", and sample ",
             column, " on the second is not");
    }
  }

  void MatchStars(const EditGraphs& from, const EditGraphs& to, CostMatrix& out) const {
    out.Zeros(from.StarCentres().size(), to.StarCentres().size());
    ParallelChunks(out.Rows(), DivideUp(kStarCellsPerTask, out.Columns()), [&](auto r, auto end) {
      StarMatcher matcher(gains.Steps());
      for (; r < end; ++r) {
        const auto [g, i] = from.StarCentres()[r];
        const LabelledArcs a{&from.Graphs()[g], from.Graphs()[g].kinds};
        for (std::size_t c = 0; c < out.Columns(); ++c) {
          const auto [h, k] = to.StarCentres()[c];
          const LabelledArcs b{&to.Graphs()[h], to.Graphs()[h].kinds};
          out.Row(r)[c] = matcher.Between(kindGains.Way(false), a, i, b, k);
        }
      }
    });
  }
};

}  // namespace spare::detail::ged
