#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "spare/engine/graphs/kernels/vertex_kernel.hpp"
#include "spare/engine/graphs/paths.hpp"

namespace spare::detail {

/// Σ over pairs of shortest paths of one length, of the kernels on their starts and on their ends.
struct PathPairRule {
  struct Item {
    SortedVertices vertices;
    std::vector<Edge> paths;  ///< The points at their ends, sorted by length.
    std::vector<KeyRun> lengths;
  };
  struct Workspace {
    PointTable table;
    std::vector<double> kernel, transposed, left, right;
  };

  AttributeKernel attributes;
  double resolution;

  Item Prepare(const KeyedGraph& graph) const {
    constexpr std::size_t kMostOrder = 20000;
    if (graph.Order() > kMostOrder)
      Fail("The shortest-path kernel on real attributes takes at most ", kMostOrder, " vertices");
    Item item{SortedVertices(graph), {}, {}};
    const std::vector<std::uint32_t>& places = item.vertices.places;
    PathSearch search(graph.Order(), graph.directed, graph.edges, graph.weights);
    std::vector<std::pair<std::uint64_t, std::uint64_t>> paths;
    for (std::uint32_t from = 0; from < graph.Order(); ++from)
      for (const std::uint32_t to : search.From(from).Slice(1, graph.Order()))
        paths.emplace_back(Fingerprint(RoundedLength(search.Length(to), resolution)),
                           std::uint64_t{places[from]} << 32U | places[to]);
    std::sort(paths.begin(), paths.end());
    item.lengths = RunsOf(paths.size(), [&](std::size_t i) { return paths[i].first; });
    item.paths.reserve(paths.size());
    for (const auto& [length, ends] : paths)
      item.paths.push_back(
          {static_cast<std::uint32_t>(ends >> 32U), static_cast<std::uint32_t>(ends)});
    return item;
  }

  static float Work(const Item& item) { return 10 + 6 * static_cast<float>(item.vertices.count); }

  double Compare(const Item& a, const Item& b, Workspace& space) const {
    const std::size_t n = a.vertices.count;
    const std::size_t m = b.vertices.count;
    space.kernel.assign(n * m, 0);
    space.transposed.assign(n * m, 0);
    ForEachCommonKey(a.vertices.runs, b.vertices.runs, [&](PointRange rows, PointRange columns) {
      attributes.Fill(a.vertices, rows, b.vertices, columns, space.table);
      for (std::size_t r = 0, i = rows.first; r < rows.count; ++r, ++i)
        for (std::size_t c = 0, j = columns.first; c < columns.count; ++c, ++j)
          space.kernel[i * m + j] = space.transposed[j * n + i] = space.table.Row(r)[c];
    });
    double total = 0;
    ForEachCommonKey(a.lengths, b.lengths, [&](PointRange own, PointRange other) {
      const Span<const Edge> first(a.paths.data() + own.first, own.count);
      const Span<const Edge> second(b.paths.data() + other.first, other.count);
      total += first.size() * second.size() <= 4 * n * m ? Directly(first, second, m, space)
                                                         : ByProducts(first, second, n, m, space);
    });
    return total;
  }

 private:
  static double Directly(Span<const Edge> first, Span<const Edge> second, std::size_t m,
                         const Workspace& space) {
    double total = 0;
    for (const Edge p : first) {
      double sum = 0;
      for (const Edge q : second)
        sum += space.kernel[p.from * m + q.from] * space.kernel[p.to * m + q.to];
      total += sum;
    }
    return total;
  }

  /// With A and B the 0-1 matrices of the paths, the sum is that of (AK)∘(KB).
  static double ByProducts(Span<const Edge> first, Span<const Edge> second, std::size_t n,
                           std::size_t m, Workspace& space) {
    Checkpoint();
    space.left.assign(n * m, 0);
    space.right.assign(n * m, 0);
    for (const Edge p : first)
      for (std::size_t j = 0; j < m; ++j) space.left[p.from * m + j] += space.kernel[p.to * m + j];
    for (const Edge q : second)
      for (std::size_t i = 0; i < n; ++i)
        space.right[q.to * n + i] += space.transposed[q.from * n + i];
    double total = 0;
    for (std::size_t i = 0; i < n; ++i) {
      double sum = 0;
      for (std::size_t j = 0; j < m; ++j) sum += space.left[i * m + j] * space.right[j * n + i];
      total += sum;
    }
    return total;
  }
};

}  // namespace spare::detail
