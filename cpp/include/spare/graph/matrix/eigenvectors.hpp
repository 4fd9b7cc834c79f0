#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

#include "spare/core/parameters.hpp"
#include "spare/engine/graphs/matrices/arc_weights.hpp"
#include "spare/engine/graphs/matrices/perron_vector.hpp"
#include "spare/engine/graphs/matrices/spectrum.hpp"
#include "spare/graph/matrix/adjacency.hpp"

namespace spare {
namespace detail {

/// A symmetric matrix whose eigenvectors, times `scales` if there are any, are the wanted ones.
struct EigenProblem {
  Eigen::MatrixXd symmetric;
  Eigen::VectorXd scales;

  /// The left eigenvectors of D⁻¹W are D^½ times those of D^-½ W D^-½.
  static EigenProblem OfWalk(const ArcWeights& weights) {
    EigenProblem problem;
    const std::vector<double> roots = weights.WriteOverRoots(problem.symmetric);
    problem.scales.resize(problem.symmetric.rows());
    double* scale = problem.scales.data();
    for (const double root : roots) *scale++ = root > 0 ? root : 1;
    return problem;
  }

  Eigen::MatrixXd Largest(Eigen::Index count) const {
    if (symmetric.size() == 0) return {};
    const auto perron = count == 1 ? PerronVector::Of(symmetric) : std::nullopt;
    Eigen::MatrixXd vectors =
        perron ? Scaled(*perron)
               : Scaled(Spectrum(symmetric, count).Vectors(std::min(count, symmetric.rows())));
    for (Eigen::Index k = 0; k < vectors.cols(); ++k) {
      Orthonormalize(vectors, k, k);
      // Of entries that tie but for rounding, the first decides the sign, and becomes the largest.
      const double largest = vectors.col(k).cwiseAbs().maxCoeff();
      Eigen::Index i = 0;
      while (std::abs(vectors(i, k)) < largest - 1e-13) ++i;
      if (vectors(i, k) < 0) vectors.col(k) *= -1;
      vectors(i, k) = largest;
    }
    return vectors;
  }

  Eigen::VectorXd Leading() const {
    if (symmetric.size() == 0) return {};
    if (const auto perron = PerronVector::Of(symmetric)) return Scaled(*perron).normalized();
    const Spectrum spectrum(symmetric);
    Eigen::MatrixXd basis = Scaled(spectrum.Vectors(spectrum.LeadingMultiplicity()));
    Eigen::VectorXd projection = Eigen::VectorXd::Zero(basis.rows());
    for (Eigen::Index k = 0; k < basis.cols(); ++k) {
      for (int pass = 0; pass < 2 && scales.size() > 0; ++pass) Orthonormalize(basis, 0, k);
      projection += (basis.cols() > 1 ? basis.col(k).sum() : 1) * basis.col(k);
    }
    return projection;
  }

 private:
  Eigen::MatrixXd Scaled(Eigen::MatrixXd vectors) const {
    if (scales.size() > 0) vectors.array().colwise() *= scales.array();
    return vectors;
  }
};

template <class Representation, class G>
using WalkWeightsCall = decltype(ArcWeights(Some<Representation>().Weights(Some<G>())));

}  // namespace detail

/// The eigenvectors of the `K()` largest eigenvalues of another representation, as columns of
/// length 1 whose entry of largest magnitude is positive. Models MatrixRepresentation.
///
/// A transition matrix of an undirected graph gives its left eigenvectors, so the first is the
/// stationary distribution. Any other matrix must be symmetric.
template <class Representation = Adjacency>
class Eigenvectors {
 public:
  SPARE_ACCESSOR(K, k_)
  SPARE_ACCESSOR(RepresentationAgent, representation_)
  auto Parameters() const { return std::tie(k_, representation_); }

  /// Resizes an Eigen matrix to n × min(K, n), and fills it.
  template <class G, class Matrix>
  void getMatrix(const G& graph, Matrix& out) const {
    out = ProblemOf(graph).Largest(k_.Value()).template cast<typename Matrix::Scalar>();
  }

  /// The leading eigenvector, of either sign. Where the largest eigenvalue repeats, the all-ones
  /// vector projected onto its eigenspace, which does not depend on a choice of basis.
  template <class G>
  Eigen::VectorXd Leading(const G& graph) const {
    return ProblemOf(graph).Leading();
  }

 private:
  template <class G>
  detail::EigenProblem ProblemOf(const G& graph) const {
    if constexpr (detail::kCompiles<detail::WalkWeightsCall, Representation, G>) {
      const detail::ArcWeights weights = representation_.Weights(graph);
      if (!graph.Directed() || weights.IsSymmetric()) return detail::EigenProblem::OfWalk(weights);
    }
    detail::EigenProblem problem;
    representation_.getMatrix(graph, problem.symmetric);
    if (problem.symmetric.rows() != problem.symmetric.cols())
      detail::Fail("Eigenvectors needs a square matrix representation");
    return problem;
  }

  NaturalParameter k_{"Eigenvectors: K", 1, 1};
  Representation representation_;
};

}  // namespace spare
