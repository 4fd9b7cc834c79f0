#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "spare/engine/graphs/kernels/keyed_graph.hpp"
#include "spare/engine/graphs/matrices/spectrum.hpp"

namespace spare::detail {

/// A point in the unit cube for each vertex: the magnitudes of its entries in the eigenvectors of
/// A + Aᵀ whose eigenvalues are largest in size. The columns are by falling eigenvalue.
///
/// The vectors of a repeated eigenvalue are one basis among many, so each of its columns holds the
/// root mean square over its eigenspace, which does not depend on the order of the vertices.
inline Eigen::MatrixXd SpectralPoints(const KeyedGraph& graph, std::size_t dimensions) {
  using Eigen::Index;
  constexpr std::size_t kMostOrder = 10000;
  if (graph.Order() > kMostOrder)
    Fail("PyramidMatch takes at most ", kMostOrder, " vertices, not ", graph.Order());
  const auto n = static_cast<Index>(graph.Order());
  const Index wanted = std::min(n, static_cast<Index>(dimensions));
  Eigen::MatrixXd points(n, wanted);
  if (n == 0) return points;
  Eigen::MatrixXd matrix = Eigen::MatrixXd::Zero(n, n);
  graph.ForEachArc([&](Index from, Index to, std::size_t edge) {
    matrix(from, to) += graph.Weight(edge);
    matrix(to, from) += graph.Weight(edge);
  });
  const Spectrum spectrum(matrix, wanted);
  const double tolerance = 1e-9 * spectrum.Value(0);

  // Takes whole eigenspaces from the two ends of the spectrum, the top one on a tie.
  struct Space {
    Index first, count, columns;
  };
  std::vector<Space> spaces;
  Index top = 0;
  Index bottom = n;
  for (Index taken = 0; taken < wanted; taken += spaces.back().columns) {
    const bool fromTop = spectrum.Value(top) >= -spectrum.Value(bottom - 1) - tolerance;
    const double value = spectrum.Value(fromTop ? top : bottom - 1);
    Index count = 0;
    for (; top < bottom; ++count) {
      if (std::abs(spectrum.Value(fromTop ? top : bottom - 1) - value) > tolerance) break;
      fromTop ? ++top : --bottom;
    }
    spaces.push_back({fromTop ? top - count : bottom, count, std::min(count, wanted - taken)});
  }

  const Eigen::MatrixXd ends[] = {spectrum.Vectors(0, top), spectrum.Vectors(bottom, n - bottom)};
  for (const Space& space : spaces) {
    const bool fromTop = space.first < top;
    Index column = 0;
    for (const Space& other : spaces) column += other.first < space.first ? other.columns : 0;
    for (Index v = 0; v < n; ++v) {
      double square = 0;
      for (Index k = space.first; k < space.first + space.count; ++k) {
        const double entry = fromTop ? ends[0](v, k) : ends[1](v, k - bottom);
        square += entry * entry;
      }
      const double coordinate = std::sqrt(square / static_cast<double>(space.count));
      for (Index c = column; c < column + space.columns; ++c) points(v, c) = coordinate;
    }
  }
  return points;
}

}  // namespace spare::detail
