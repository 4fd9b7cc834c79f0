#pragma once

#include <cstddef>

#include "spare/graph/graph.hpp"

namespace spare {

/// The adjacency matrix: 1 for each arc, so also for a loop. Models MatrixRepresentation.
class Adjacency {
 public:
  /// Resizes and fills an Eigen matrix.
  template <class G, class Matrix>
  static void getMatrix(const G& graph, Matrix& out) {
    const auto order = static_cast<std::ptrdiff_t>(graph.Order());
    out.setZero(order, order);
    detail::ForEachArc(graph,
                       [&](std::ptrdiff_t i, std::ptrdiff_t j, std::size_t) { out(i, j) = 1; });
  }
};

}  // namespace spare
