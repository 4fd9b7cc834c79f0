#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cstddef>
#include <vector>

#include "spare/engine/graphs/adjacency.hpp"
#include "spare/graph/matrix/eigenvectors.hpp"

namespace spare {
namespace detail {

/// Walks to the unvisited neighbour of largest φ, or else jumps to the unvisited vertex of
/// largest φ. Values within 1e-9 of the largest tie, and the lowest index wins.
inline std::vector<std::size_t> SteepestWalk(const AdjacencyView& graph,
                                             const Eigen::VectorXd& phi) {
  constexpr double kVisited = -1;
  const std::size_t n = graph.order;
  if (static_cast<std::size_t>(phi.size()) != n || !phi.allFinite())
    Fail("EigenSeriation: the representation needs a finite first column with a row per vertex");
  std::vector<double> heights(n);
  std::transform(phi.begin(), phi.end(), heights.begin(), [](double x) { return std::abs(x); });
  std::vector<std::size_t> walk, choices;
  Pacer pacer;
  while (walk.size() < n) {
    if (choices.empty())
      for (std::size_t i = 0; i < n; ++i)
        if (heights[i] != kVisited) choices.push_back(i);
    double highest = 0;
    for (const std::size_t i : choices) highest = std::max(highest, heights[i]);
    std::size_t next = n;
    for (const std::size_t i : choices)
      if (heights[i] >= highest - 1e-9) next = std::min(next, i);
    walk.push_back(next);
    heights[next] = kVisited;
    pacer.Worked(n);
    choices.clear();
    for (const std::size_t neighbour : graph.Neighbours(next))
      if (heights[neighbour] != kVisited) choices.push_back(neighbour);
  }
  return walk;
}

}  // namespace detail

/// Turns a graph into a sequence by a walk that follows a leading eigenvector (Robles-Kelly and
/// Hancock, 2005). Models Seriation.
///
/// With φ the magnitudes in the representation's first column, the walk starts at the largest φ
/// and goes to the unvisited neighbour of largest φ. Where there is none, it jumps.
template <class Representation = Eigenvectors<>>
class EigenSeriation {
 public:
  SPARE_ACCESSOR(RepresentationAgent, representation_)

  /// The vertices in the order of the walk.
  template <class G>
  std::vector<std::size_t> Walk(const G& graph) const {
    detail::AdjacencyLists lists;
    if constexpr (detail::kIsInstance<Eigenvectors, Representation>) {
      return detail::SteepestWalk(lists.Assign(graph), representation_.Leading(graph));
    } else {
      Eigen::MatrixXd matrix;
      representation_.getMatrix(graph, matrix);
      Eigen::VectorXd first;
      if (matrix.cols() > 0) first = matrix.col(0);
      return detail::SteepestWalk(lists.Assign(graph), first);
    }
  }

  /// Replaces the contents of a container by the vertex labels in that order.
  template <class G, class Sequence>
  void Seriate(const G& graph, Sequence& sequence) const {
    const std::vector<std::size_t> walk = Walk(graph);
    sequence.clear();
    for (const std::size_t vertex : walk) sequence.push_back(graph.VertexLabel(vertex));
  }

 private:
  Representation representation_;
};

}  // namespace spare
