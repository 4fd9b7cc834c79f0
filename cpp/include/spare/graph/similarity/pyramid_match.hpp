#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "spare/engine/graphs/kernels/graph_feature_kernel.hpp"
#include "spare/engine/graphs/kernels/spectral_points.hpp"

namespace spare {

/// The pyramid match kernel (Nikolentzos, Meladianos and Vazirgiannis, 2017). It needs Eigen.
///
/// A vertex is a point in the unit cube, by its entries in `Dimensions()` eigenvectors of the
/// adjacency matrix. Level l cuts each axis into 2ˡ cells, in which vertices of one label match.
/// A match counts 1 at the finest level, and half as much at each coarser level at which it is
/// first made. Models Similarity and Dissimilarity.
template <class VertexKey = WholeLabel, class EdgeWeight = IgnoreLabel>
class PyramidMatch
    : public detail::GraphFeatureKernel<PyramidMatch<VertexKey, EdgeWeight>, VertexKey, IgnoreLabel,
                                        IgnoreLabel, EdgeWeight> {
 public:
  static constexpr detail::Overlap kOverlap = detail::Overlap::kIntersection;
  static constexpr bool kExactSums = true;

  SPARE_ACCESSOR(Dimensions, dimensions_)
  SPARE_ACCESSOR(Levels, levels_)
  auto Parameters() const { return this->ParametersWith(dimensions_, levels_); }

  void Count(const detail::KeyedGraph& graph, detail::FeatureCounts& counts) const {
    // A coordinate such as 1/2 must fall in one cell however it was rounded.
    constexpr double kNudge = 1e-9;
    const Eigen::MatrixXd points = detail::SpectralPoints(graph, dimensions_);
    for (std::uint32_t level = 0; level < levels_; ++level) {
      const double cells = std::ldexp(1.0, static_cast<int>(level));
      // A match is also one at each coarser level, so its worth is the sum of these amounts.
      const double amount = std::ldexp(std::max(cells, 2.0), -static_cast<int>(levels_));
      for (std::uint32_t axis = 0; axis < points.cols(); ++axis) {
        const std::uint64_t group = detail::Chain(0, level, axis);
        counts.StartGroup(8);
        for (std::uint32_t v = 0; v < graph.Order(); ++v) {
          const auto cell =
              static_cast<std::uint64_t>(std::min((points(v, axis) + kNudge) * cells, cells - 1));
          counts.Add(detail::Chain(group + graph.vertexKeys[v], cell), amount, [&](Occurrence& at) {
            at.roots = at.vertices = {v};
            at.description = detail::Message("cell ", cell, " of ", cells, " on axis ", axis);
          });
        }
      }
    }
  }

 private:
  NaturalParameter dimensions_{"PyramidMatch: the number of dimensions", 6, 1, 1000};
  NaturalParameter levels_{"PyramidMatch: the number of levels", 4, 1, 20};
};

}  // namespace spare
