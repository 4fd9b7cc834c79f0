#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "spare/engine/graphs/kernels/vertex_kernel.hpp"
#include "spare/engine/graphs/paths.hpp"

namespace spare::detail {

/// Counts, for each vertex, the shortest paths of j edges on which it comes after i of them.
/// That is coordinate j(j+1)/2 + i, so a graph with shorter paths has a prefix of another's.
class PathPositions {
 public:
  PathPositions(const KeyedGraph& graph, const SortedVertices& vertices)
      : graph_(graph),
        vertices_(vertices),
        search_(graph.Order(), graph.directed, graph.edges, graph.weights),
        hops_(graph.Order()) {
    if (std::count(graph.weights.begin(), graph.weights.end(), 0.0) > 0)
      Fail("GraphHopper needs edge weights above 0");
  }

  Points Count() {
    Points counts(vertices_.count, 0);
    for (std::uint32_t root = 0; root < graph_.Order(); ++root) {
      const auto reached = search_.From(root);
      const std::size_t width = FindSteps(reached) + 1;
      const std::size_t cells = width * (width + 1) / 2;
      if (cells * counts.Stride() > kMostCells)
        Fail("GraphHopper keeps at most ", kMostCells, " numbers for a graph, and paths of ", width,
             " vertices need ", cells * counts.Stride());
      counts.Extend(cells);
      CountPaths(reached, width);
      for (const std::size_t v : reached) {
        const double* const before = before_.data() + v * width;
        const double* const after = after_.data() + v * width;
        for (std::size_t i = 0; i <= hops_[v]; ++i)
          for (std::size_t j = i; j < width && before[i] > 0 && after[j - i] > 0; ++j)
            counts.At(vertices_.places[v], j * (j + 1) / 2 + i) += before[i] * after[j - i];
      }
      pacer_.Worked(width * (graph_.Order() + steps_.size()));
    }
    return counts;
  }

 private:
  static constexpr std::size_t kMostCells = std::size_t{1} << 28U;

  /// Lists the arcs of the shortest paths from the root, and returns the most on any one path.
  std::size_t FindSteps(Span<const std::uint32_t> reached) {
    const AdjacencyView& lists = search_.Lists();
    steps_.clear();
    for (const std::uint32_t v : reached) hops_[v] = 0;
    std::size_t most = 0;
    for (const std::uint32_t from : reached) {
      most = std::max(most, hops_[from]);
      for (std::uint32_t arc = lists.First(from, kOut); arc < lists.End(from, kOut); ++arc) {
        const std::uint32_t to = lists.neighbours[arc];
        const double length = search_.Length(to);
        const double through = search_.Length(from) + graph_.Weight(lists.edges[arc]);
        // Paths tie if their lengths differ by rounding alone.
        if (search_.Length(from) >= length || through > length * (1 + 1e-13)) continue;
        steps_.push_back({from, to});
        hops_[to] = std::max(hops_[to], hops_[from] + 1);
      }
    }
    return most;
  }

  /// Per vertex and number of edges: the paths from the root to it, and their continuations.
  void CountPaths(Span<const std::uint32_t> reached, std::size_t width) {
    before_.assign(graph_.Order() * width, 0);
    after_.assign(graph_.Order() * width, 0);
    before_[reached[0] * width] = 1;
    for (const std::size_t v : reached) after_[v * width] = 1;
    for (const auto [from, to] : steps_)
      for (std::size_t i = 0; i <= hops_[from]; ++i)
        before_[to * width + i + 1] += before_[from * width + i];
    for (auto step = steps_.rbegin(); step != steps_.rend(); ++step)
      for (std::size_t i = 0; i + hops_[step->to] < width; ++i)
        after_[step->from * width + i + 1] += after_[step->to * width + i];
  }

  const KeyedGraph& graph_;
  const SortedVertices& vertices_;
  PathSearch search_;
  std::vector<std::size_t> hops_;  ///< Per vertex, the most edges on a shortest path to it.
  std::vector<Edge> steps_;
  std::vector<double> before_, after_;
  Pacer pacer_;
};

/// Σ over pairs of vertices of their kernel times the dot product of their path positions.
struct HopperRule {
  struct Item {
    SortedVertices vertices;
    Points positions;
  };
  struct Workspace {
    PointTable weights, kernel;
  };

  AttributeKernel attributes;

  static Item Prepare(const KeyedGraph& graph) {
    Item item{SortedVertices(graph, true), {}};
    item.positions = PathPositions(graph, item.vertices).Count();
    return item;
  }

  static float Work(const Item& item) {
    const std::size_t width = item.positions.Dimension() + item.vertices.attributes.Dimension();
    return 10 + static_cast<float>(item.vertices.count) * std::sqrt(static_cast<float>(width) / 16);
  }

  double Compare(const Item& a, const Item& b, Workspace& space) const {
    double total = 0;
    ForEachCommonKey(a.vertices.runs, b.vertices.runs, [&](PointRange rows, PointRange columns) {
      space.weights.Dots(a.positions, rows, b.positions, columns);
      attributes.Fill(a.vertices, rows, b.vertices, columns, space.kernel);
      for (std::size_t r = 0; r < rows.count; ++r) {
        const double* const weights = space.weights.Row(r);
        const double* const kernel = space.kernel.Row(r);
        double sum = 0;
        for (std::size_t c = 0; c < columns.count; ++c) sum += weights[c] * kernel[c];
        total += sum;
      }
    });
    return total;
  }
};

}  // namespace spare::detail
