#pragma once

// The matrices of a random walk. A vertex of degree 0 has a zero row.

#include "spare/engine/graphs/matrices/arc_weights.hpp"

namespace spare {
namespace detail {

/// D⁻¹W, where W has `Weigh::Of(graph, edge)` for each arc, and D its row sums.
template <class Weigh>
class WalkMatrix {
 public:
  /// Resizes and fills an Eigen matrix.
  template <class G, class Matrix>
  static void getMatrix(const G& graph, Matrix& out) {
    Weights(graph).WriteOverDegrees(out);
  }

  /// W, from which `Eigenvectors` makes a symmetric matrix with the same eigenvalues.
  template <class G>
  static ArcWeights Weights(const G& graph) {
    return ArcWeights(graph, Weigh{});
  }
};

}  // namespace detail

/// D⁻¹A: each arc out of a vertex is equally likely. Models MatrixRepresentation.
using Transition = detail::WalkMatrix<detail::UnitWeight>;

/// Edge labels, which are numbers of at least 0, over their row sum. Models MatrixRepresentation.
using WTransition = detail::WalkMatrix<detail::ScalarWeight>;

/// `WTransition` on the Euclidean norms of vector edge labels. Models MatrixRepresentation.
using InducedTransition = detail::WalkMatrix<detail::NormWeight>;

/// D^-½ A D^-½. Models MatrixRepresentation.
class SymTransition {
 public:
  template <class G, class Matrix>
  static void getMatrix(const G& graph, Matrix& out) {
    detail::ArcWeights(graph).WriteOverRoots(out);
  }
};

}  // namespace spare
