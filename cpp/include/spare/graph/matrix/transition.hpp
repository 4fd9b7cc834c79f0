#pragma once

// The matrices of a random walk. A vertex of degree 0 has a zero row.

#include <cmath>
#include <cstddef>
#include <type_traits>

#include "spare/engine/batch/range.hpp"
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
    Weights(graph).OverDegrees().Write(out);
  }

  /// W, from which `Eigenvectors` makes a symmetric matrix with the same eigenvalues.
  template <class G>
  static ArcWeights Weights(const G& graph) {
    return {graph, [&](std::size_t edge) {
              const double weight = Weigh::Of(graph, edge);
              if (!(weight >= 0 && weight < kInfinity))
                Fail("An edge weight must be finite and not negative, but edge ", edge, " has ",
                     weight);
              return weight;
            }};
  }
};

struct UnitWeight {
  template <class G>
  static double Of(const G& /*graph*/, std::size_t /*edge*/) {
    return 1;
  }
};

struct ScalarWeight {
  template <class G>
  static double Of(const G& graph, std::size_t edge) {
    const auto& label = graph.EdgeLabel(edge);
    if constexpr (kIsNumericRange<EdgeLabelOf<G>>) {
      if (AsRange(label).size() != 1)
        Fail("WTransition needs one number per edge, not ", AsRange(label).size(),
             "; InducedTransition takes vectors");
      return static_cast<double>(*AsRange(label).begin());
    } else {
      static_assert(std::is_convertible_v<EdgeLabelOf<G>, double>,
                    "WTransition needs edge labels that are numbers.");
      return static_cast<double>(label);
    }
  }
};

struct NormWeight {
  template <class G>
  static double Of(const G& graph, std::size_t edge) {
    static_assert(kIsNumericRange<EdgeLabelOf<G>>,
                  "InducedTransition needs edge labels that are vectors of numbers.");
    const auto& label = graph.EdgeLabel(edge);
    double norm = 0;
    for (const auto value : AsRange(label)) norm = std::hypot(norm, static_cast<double>(value));
    return norm;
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
    detail::ArcWeights(graph).OverRootsOfDegrees().Write(out);
  }
};

}  // namespace spare
