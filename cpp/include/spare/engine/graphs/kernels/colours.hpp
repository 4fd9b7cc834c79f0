#pragma once

// Colour refinement, the relabelling of the Weisfeiler-Lehman kernels.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "spare/engine/features/counts.hpp"
#include "spare/engine/graphs/kernels/keyed_graph.hpp"
#include "spare/engine/graphs/paths.hpp"

namespace spare::detail {

/// Calls `visit(iteration, colours)` with the vertex labels, and again after each relabelling.
template <class Visit>
void RefineColours(const KeyedGraph& graph, std::size_t iterations, const Visit& visit) {
  const std::size_t order = graph.Order();
  std::vector<std::uint64_t> memory(2 * order);
  std::uint64_t* const colours = memory.data();
  std::uint64_t* const sums = colours + order;
  const std::uint64_t* const edgeKeys = graph.edgeKeys.data();
  for (std::size_t v = 0; v < order; ++v) sums[v] = colours[v] = graph.vertexKeys[v];
  for (std::size_t iteration = 0;; ++iteration) {
    visit(iteration, Span<const std::uint64_t>(colours, order));
    if (iteration == iterations) return;
    // A sum of hashes stands for the multiset of (edge label, neighbour), with no need to sort it.
    graph.ForEachArc([=](std::size_t from, std::size_t to, std::size_t edge) {
      sums[from] += Scramble(colours[to] + edgeKeys[edge]);
    });
    for (std::size_t v = 0; v < order; ++v) sums[v] = colours[v] = Scramble(~sums[v]);
  }
}

/// Locates features that stand for a vertex and what it reaches in a few steps.
class Surroundings {
 public:
  explicit Surroundings(const KeyedGraph& graph) : graph_(graph) {}

  void Locate(std::uint32_t root, std::size_t steps, const char* what, Occurrence& at) {
    if (!search_) search_.emplace(graph_.Order(), graph_.directed, graph_.edges);
    const auto reached = search_->From(root, static_cast<double>(steps));
    at.roots = {root};
    at.vertices.assign(reached.begin(), reached.end());
    at.description = what + std::to_string(steps);
  }

 private:
  const KeyedGraph& graph_;
  std::optional<PathSearch> search_;
};

/// Counts the colours of all iterations.
inline void CountSubtrees(const KeyedGraph& graph, std::size_t iterations, FeatureCounts& counts) {
  Surroundings around(graph);
  RefineColours(graph, iterations, [&](std::size_t depth, Span<const std::uint64_t> colours) {
    counts.StartGroup(colours.size());
    for (std::uint32_t v = 0; v < colours.size(); ++v)
      counts.Add(colours[v], 1,
                 [&](Occurrence& at) { around.Locate(v, depth, "subtree of depth ", at); });
    counts.Worked(colours.size() + graph.edges.size());
  });
}

}  // namespace spare::detail
