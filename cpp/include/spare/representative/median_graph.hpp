#pragma once

#include <cstddef>

#include "spare/engine/graphs/edits/median.hpp"
#include "spare/graph/dissimilarity/edit_distances.hpp"
#include "spare/representative/center.hpp"

namespace spare {
namespace detail {

template <class G, class EditDistance>
class MedianGraphRule {
 public:
  SPARE_ACCESSOR(DissAgent, agent_)
  /// The most rounds of matching and voting in one update.
  SPARE_ACCESSOR(MaxIter, rounds_)

  G Improve(const SampleList<G>& members, Span<const double> weights, const G& start) const {
    const auto graphs = members.template Derive<G>([&](const auto& add) {
      for (std::size_t m = 0; m < members.size(); ++m) add(members[m]);
      add(start);
    });
    const ged::EditRule rule = agent_.Settings();
    const ged::EditInput input = agent_.InputOf(graphs);
    const ged::BorrowedGraph found = ged::MedianSearch(rule, input, weights).Run(rounds_);
    const auto vertexLabels = VertexLabels(graphs);
    const auto edgeLabels = EdgeLabels(graphs);
    G median(start.Directed() ? Direction::kDirected : Direction::kUndirected);
    for (const std::size_t label : found.vertexLabels) median.AddVertex(vertexLabels[label]);
    for (std::size_t e = 0; e < found.edges.size(); ++e)
      median.AddEdge(found.edges[e].from, found.edges[e].to, edgeLabels[found.edgeLabels[e]]);
    return median;
  }

 private:
  EditDistance agent_;
  NaturalParameter rounds_{"MedianGraph: the number of rounds", 20, 1};
};

}  // namespace detail

/// A new `Graph` with a low sum of edit distances to its members, and with labels chosen from
/// theirs. It is a local optimum of that sum. Models Representative.
template <class G, class EditDistance>
using MedianGraph = Center<G, detail::MedianGraphRule<G, EditDistance>>;

}  // namespace spare
