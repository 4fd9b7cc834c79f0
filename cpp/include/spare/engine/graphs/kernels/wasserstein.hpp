#pragma once

// The Wasserstein distance between the Weisfeiler-Lehman embeddings of two graphs' vertices.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "spare/engine/features/feature_set.hpp"
#include "spare/engine/graphs/kernels/graph_pair_kernel.hpp"
#include "spare/engine/graphs/kernels/propagation.hpp"
#include "spare/engine/graphs/kernels/vertex_kernel.hpp"
#include "spare/engine/graphs/transport.hpp"

namespace spare::detail {

/// On discrete labels two vertices are as far apart as the share of the iterations in which their
/// colours differ. Colours only ever split, so that is a tree metric, under which the distance is
/// half the L1 distance between the shares of the colours.
inline Prepared LabelWasserstein(const KeyedGraphs& graphs, std::size_t iterations, double weight) {
  const auto count = [&](std::size_t g, FeatureCounts& counts) {
    const KeyedGraph graph = graphs.at(g);
    if (graph.Order() == 0) return counts.Add(0);
    const auto total = static_cast<double>(graph.Order() * (iterations + 1));
    RefineColours(graph, iterations, [&](std::size_t, Span<const std::uint64_t> colours) {
      counts.StartGroup(colours.size());
      for (const std::uint64_t colour : colours) counts.Add(colour);
      for (Feature& feature : counts.Group()) feature.value /= total;
      counts.Worked(colours.size() + graph.edges.size());
    });
  };
  const FeatureSource source{graphs.size, count, Overlap::kIntersection, Normalization::kNone,
                             false};
  // The distance that an intersection induces is the root of the L1 distance.
  return std::make_shared<MappedSet>(std::make_shared<FeatureSet>(source, true),
                                     [weight](Span<double> roots) {
                                       for (double& root : roots) root = root * root * (weight / 2);
                                     });
}

/// With real attributes: the Euclidean distance between two vertices' attributes after all the
/// iterations, plus `labelWeight` times the distance above.
struct WassersteinRule {
  struct Item {
    std::uint32_t order = 0;
    std::uint64_t hash = 0;
    Points points;
    std::vector<std::uint64_t> colours;  ///< Per vertex and iteration.
  };
  struct Workspace {
    PointTable costs;
    Transport transport;
  };

  std::size_t iterations;
  double labelWeight;

  Item Prepare(const KeyedGraph& graph) const {
    const std::size_t order = graph.Order();
    const std::size_t width = graph.dimension;
    Item item{static_cast<std::uint32_t>(order), ContentHash(graph),
              Points(order, width * (iterations + 1)),
              std::vector<std::uint64_t>(order * (iterations + 1))};
    std::vector<double> rows = graph.attributes, means;
    RefineColours(graph, iterations, [&](std::size_t step, Span<const std::uint64_t> colours) {
      if (step > 0) {
        AverageNeighbours(graph, width, [](std::size_t) { return 1.0; }, rows, means);
        for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = (rows[i] + means[i]) / 2;
      }
      for (std::size_t v = 0; v < order; ++v) {
        item.colours[v * (iterations + 1) + step] = colours[v];
        for (std::size_t d = 0; d < width; ++d) {
          if (!(std::abs(rows[v * width + d]) <= KeyedGraph::kLargest))
            Fail("WassersteinWL: the edge weights make an attribute pass ", KeyedGraph::kLargest);
          item.points.At(v, step * width + d) = rows[v * width + d];
        }
      }
    });
    return item;
  }

  static float Work(const Item& item) { return 10 + 5 * static_cast<float>(item.order); }

  /// `a` has no more vertices than `b`.
  double Compare(const Item& a, const Item& b, Workspace& space) const {
    if (a.order == 0) return b.order == 0 ? 0 : FromNothing(b);
    if (a.hash == b.hash) return 0;  // which the solver would find only to within rounding
    PointTable& costs = space.costs;
    costs.SquaredDistances(b.points, {0, b.order}, a.points, {0, a.order});
    MapLanes(costs.Row(0), b.order * costs.Stride(),
             [](const auto& square) SPARE_KERNEL { return Sqrt(square); });
    const std::size_t depth = iterations + 1;
    const double each = labelWeight / static_cast<double>(depth);
    for (std::size_t i = 0; i < b.order && labelWeight > 0; ++i) {
      for (std::size_t j = 0; j < a.order; ++j) {
        int differing = 0;
        for (std::size_t step = 0; step < depth; ++step)
          differing += b.colours[i * depth + step] != a.colours[j * depth + step] ? 1 : 0;
        costs.Row(i)[j] += each * differing;
      }
    }
    return space.transport.Solve(costs.Row(0), b.order, a.order, costs.Stride());
  }

 private:
  /// A graph without vertices counts as one vertex with a label of its own and attributes of 0.
  double FromNothing(const Item& item) const {
    double total = 0;
    for (std::size_t v = 0; v < item.order; ++v) {
      double square = 0;
      for (std::size_t d = 0; d < item.points.Dimension(); ++d)
        square += std::pow(item.points.data()[d * item.points.Stride() + v], 2);
      total += std::sqrt(square);
    }
    return total / item.order + labelWeight;
  }
};

}  // namespace spare::detail
