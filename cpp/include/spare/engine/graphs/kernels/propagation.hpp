#pragma once

// Values on vertices that spread along edges, and the features of the propagation kernel.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "spare/core/random.hpp"
#include "spare/engine/graphs/kernels/colours.hpp"

namespace spare::detail {

/// Writes to each vertex's row of `next` the sum of its out-neighbours' rows times the weights of
/// their edges, over the sum of `share(edge)`. Where that sum is 0 the vertex keeps its own row.
template <class Share>
void AverageNeighbours(const KeyedGraph& graph, std::size_t width, const Share& share,
                       const std::vector<double>& rows, std::vector<double>& next) {
  next.assign(rows.size(), 0);
  std::vector<double> totals(graph.Order());
  graph.ForEachArc([&](std::size_t from, std::size_t to, std::size_t edge) {
    const double weight = graph.Weight(edge);
    totals[from] += share(edge);
    for (std::size_t i = 0; i < width; ++i) next[from * width + i] += weight * rows[to * width + i];
  });
  for (std::size_t v = 0; v < totals.size(); ++v)
    for (std::size_t i = v * width; i < (v + 1) * width; ++i)
      next[i] = totals[v] > 0 ? next[i] / totals[v] : rows[i];
}

struct PropagationRule {
  std::size_t iterations;
  double width;
  bool hellinger;
  std::uint64_t seed;

  /// A vertex's row is its distribution over the graph's labels, and then its real attributes.
  void Count(const KeyedGraph& graph, FeatureCounts& counts) const {
    HashNumbers labels;
    for (const std::uint64_t key : graph.vertexKeys) labels.Add(key);
    const std::size_t columns = labels.Size() + graph.dimension;
    std::vector<double> rows(graph.Order() * columns), next, draws(columns);
    for (std::size_t v = 0; v < graph.Order(); ++v) {
      double* const row = rows.data() + v * columns;
      row[labels.Find(graph.vertexKeys[v])] = 1;
      std::copy_n(graph.attributes.data() + v * graph.dimension, graph.dimension,
                  row + labels.Size());
    }
    Surroundings around(graph);
    for (std::size_t step = 0;; ++step) {
      // A label's random number comes from its own hash, so all graphs agree on it.
      const std::uint64_t start = Chain(Scramble(seed), step);
      for (std::size_t l = 0; l < labels.Size(); ++l)
        draws[l] = StableDraw(Random(Chain(start, labels.Hashes()[l])));
      Random offsets(start);
      const double offset = offsets.Uniform();
      for (std::size_t c = labels.Size(); c < columns; ++c) draws[c] = offsets.Uniform();
      counts.StartGroup(graph.Order());
      for (std::uint32_t v = 0; v < graph.Order(); ++v) {
        const double* const row = rows.data() + v * columns;
        double projection = 0;
        for (std::size_t l = 0; l < labels.Size(); ++l)
          projection += draws[l] * (hellinger ? std::sqrt(row[l]) : row[l]);
        std::uint64_t bin = Chain(start, Fingerprint(std::floor(projection / width + offset)));
        for (std::size_t c = labels.Size(); c < columns; ++c)
          bin = Chain(bin, Fingerprint(std::floor(row[c] + draws[c])));
        counts.Add(bin, 1,
                   [&](Occurrence& at) { around.Locate(v, step, "mixture of depth ", at); });
      }
      if (step == iterations) return;
      AverageNeighbours(graph, columns, [&](std::size_t e) { return graph.Weight(e); }, rows, next);
      rows.swap(next);
      counts.Worked((graph.Order() + graph.edges.size()) * columns);
    }
  }

  /// Cauchy's distribution keeps L1 distances under projection, and the normal one L2 distances.
  double StableDraw(Random random) const {
    constexpr double kPi = 3.14159265358979323846;
    const double angle = kPi * (random.Uniform() - 0.5);
    if (!hellinger) return std::tan(angle);
    return std::sqrt(-2 * std::log(1 - random.Uniform())) * std::sin(angle);
  }
};

}  // namespace spare::detail
