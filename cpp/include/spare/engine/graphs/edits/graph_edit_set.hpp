#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "spare/core/prepared.hpp"
#include "spare/engine/batch/smallest.hpp"
#include "spare/engine/graphs/edits/graph_matcher.hpp"

namespace spare::detail::ged {

/// The batch form of every edit distance on graphs.
class GraphEditSet final : public PreparedSet {
 public:
  GraphEditSet(const EditRule& rule, const Topology& topology, const SplitLabels& vertexLabels,
               const SplitLabels& edgeLabels, bool symmetric)
      : PreparedSet(symmetric), rule_(rule), graphs_(topology, vertexLabels, edgeLabels) {
    float effort = graphs_.HasKinds() ? 1 : 3;
    if (rule.method == Method::kRefined || rule.runs > 1) effort *= 3;
    if (rule.method == Method::kExact) effort *= 10;
    std::vector<float> work;
    work.reserve(topology.shapes.size());
    for (const EditGraph& graph : graphs_.Graphs())
      work.push_back(effort * (5 + 2 * static_cast<float>(graph.order)));
    SetWork(std::move(work));
  }

  Filler Against(const PreparedSet& columns) const override {
    const GraphEditSet& other = SameKind(*this, columns);
    const auto tables = std::make_shared<const EditTables>(rule_, graphs_, other.graphs_);
    return [this, &other, tables](const Block& block) { Fill(other, *tables, block); };
  }

  bool Prunes() const override { return true; }

  /// From this set's first graph to the other's.
  EditPath PathTo(const GraphEditSet& other) const {
    const EditTables tables(rule_, graphs_, other.graphs_);
    return GraphMatcher(tables).Path(graphs_.Graphs().at(0), other.graphs_.Graphs().at(0));
  }

 private:
  void Fill(const GraphEditSet& other, const EditTables& tables, const Block& block) const {
    GraphMatcher matcher(tables);
    Smallest<double> smallest;
    const std::vector<EditGraph>& targets = other.graphs_.Graphs();
    const std::size_t width = block.columns.size();
    for (std::size_t r = 0; r < block.rows.size(); ++r) {
      const EditGraph& g = graphs_.Graphs()[block.rows[r]];
      smallest.Reset(block.keep < width ? block.keep : 0);
      const auto visit = [&](std::size_t c) {
        const double cutoff = std::min(block.Cutoff(r), smallest.Limit());
        smallest.Offer(block.Row(r)[c] = matcher.Distance(g, targets[block.columns[c]], cutoff));
      };
      // Columns mostly come by order. Those nearest to g's are likeliest to lower the cutoff.
      std::size_t up = 0;
      while (block.keep > 0 && up < width && targets[block.columns[up]].order < g.order) ++up;
      for (std::size_t down = up; down > 0 || up < width;) {
        const bool rise =
            down == 0 || (up < width && targets[block.columns[up]].order +
                                                targets[block.columns[down - 1]].order <
                                            2 * g.order);
        visit(rise ? up++ : --down);
      }
    }
  }

  EditRule rule_;
  EditGraphs graphs_;
};

}  // namespace spare::detail::ged
