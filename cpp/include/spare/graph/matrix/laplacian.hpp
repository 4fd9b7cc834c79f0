#pragma once

// A is the adjacency matrix, and D the diagonal matrix of its row sums.

#include <cstddef>

#include "spare/engine/graphs/matrices/arc_weights.hpp"

namespace spare {

/// D - A. Models MatrixRepresentation.
class Laplacian {
 public:
  /// Resizes and fills an Eigen matrix.
  template <class G, class Matrix>
  static void getMatrix(const G& graph, Matrix& out) {
    const detail::ArcWeights arcs(graph);
    arcs.Write(out, -1);
    for (std::ptrdiff_t i = 0; i < out.rows(); ++i)
      out(i, i) += static_cast<typename Matrix::Scalar>(arcs.From(i).size());
  }
};

/// D^-½ (D - A) D^-½, with a zero row for a vertex of degree 0. Models MatrixRepresentation.
class NormalizedLaplacian {
 public:
  template <class G, class Matrix>
  static void getMatrix(const G& graph, Matrix& out) {
    const detail::ArcWeights arcs(graph);
    arcs.OverRootsOfDegrees().Write(out, -1);
    for (std::ptrdiff_t i = 0; i < out.rows(); ++i) out(i, i) += arcs.From(i).empty() ? 0 : 1;
  }
};

}  // namespace spare
