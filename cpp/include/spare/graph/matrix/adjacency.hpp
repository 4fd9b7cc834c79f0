#pragma once

#include <cmath>
#include <cstddef>

#include "spare/engine/graphs/matrices/arc_weights.hpp"

namespace spare {
namespace detail {

template <class Weigh>
class AdjacencyMatrix {
 public:
  /// Resizes and fills an Eigen matrix.
  template <class G, class Matrix>
  static void getMatrix(const G& graph, Matrix& out) {
    const auto order = static_cast<std::ptrdiff_t>(graph.Order());
    out.setZero(order, order);
    ForEachArc(graph, [&](std::ptrdiff_t i, std::ptrdiff_t j, std::size_t edge) {
      const double weight = Weigh::Of(graph, edge);
      if (!std::isfinite(weight))
        Fail("An edge weight must be finite, but edge ", edge, " has ", weight);
      out(i, j) = static_cast<typename Matrix::Scalar>(weight);
    });
  }
};

}  // namespace detail

/// The adjacency matrix: 1 for each arc, so also for a loop. Models MatrixRepresentation.
using Adjacency = detail::AdjacencyMatrix<detail::UnitWeight>;

/// `Adjacency` with each edge's label, a number of either sign. Models MatrixRepresentation.
using WAdjacency = detail::AdjacencyMatrix<detail::ScalarWeight>;

}  // namespace spare
