#pragma once

// A is the adjacency matrix, and D the diagonal matrix of its row sums.

#include <cstddef>

#include "spare/engine/graphs/matrices/arc_weights.hpp"

namespace spare {
namespace detail {

template <class Weigh, bool Normalized>
class LaplacianMatrix {
 public:
  /// Resizes and fills an Eigen matrix.
  template <class G, class Matrix>
  static void getMatrix(const G& graph, Matrix& out) {
    const ArcWeights arcs(graph, Weigh{});
    std::ptrdiff_t i = 0;
    const auto addToDiagonal = [&](double value) {
      out(i, i) += static_cast<typename Matrix::Scalar>(value);
      ++i;
    };
    if constexpr (Normalized) {
      for (const double root : arcs.WriteOverRoots(out, -1)) addToDiagonal(root > 0 ? 1 : 0);
    } else {
      arcs.Write(out, -1);
      for (const double degree : arcs.Degrees()) addToDiagonal(degree);
    }
  }
};

}  // namespace detail

/// D - A. Models MatrixRepresentation.
using Laplacian = detail::LaplacianMatrix<detail::UnitWeight, false>;

/// D^-½ (D - A) D^-½, with a zero row for a vertex of degree 0. Models MatrixRepresentation.
using NormalizedLaplacian = detail::LaplacianMatrix<detail::UnitWeight, true>;

/// The same two where A has the edge labels, which are numbers of at least 0.
using WLaplacian = detail::LaplacianMatrix<detail::ScalarWeight, false>;
using WNormalizedLaplacian = detail::LaplacianMatrix<detail::ScalarWeight, true>;

}  // namespace spare
