// The kernels' values are checked against their definitions in tests/python. These tests are about
// C++ labels and keys, and the batch layer's promises under each vector target.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "check.hpp"
#include "spare/core/matrix.hpp"
#include "spare/graph/similarity/attributed_shortest_path_kernel.hpp"
#include "spare/graph/similarity/graph_hopper.hpp"
#include "spare/graph/similarity/graphlet_kernel.hpp"
#include "spare/graph/similarity/nspd_kernel.hpp"
#include "spare/graph/similarity/propagation_kernel.hpp"
#include "spare/graph/similarity/random_walk_kernel.hpp"
#include "spare/graph/similarity/shortest_path_kernel.hpp"
#include "spare/graph/similarity/wasserstein_wl.hpp"
#include "spare/graph/similarity/wl_optimal_assignment.hpp"
#include "spare/similarity/sum_kernel.hpp"

using namespace spare;

namespace {

using Numbered = Graph<std::int64_t, double>;

Numbered Path(const std::vector<std::int64_t>& labels, double weight = 1) {
  Numbered graph;
  for (const std::int64_t label : labels)
    if (const std::size_t v = graph.AddVertex(label); v > 0) graph.AddEdge(v - 1, v, weight);
  return graph;
}

std::vector<Numbered> RandomGraphs() {
  Random random(1);
  std::vector<Numbered> graphs;
  for (std::size_t g = 0; g < 12; ++g) {
    Numbered& graph =
        graphs.emplace_back(g % 4 == 3 ? Direction::kDirected : Direction::kUndirected);
    for (std::size_t v = 0; v < g; ++v) {
      graph.AddVertex(static_cast<std::int64_t>(random.Below(3)));
      for (std::size_t u = 0; u <= v; ++u)
        if (random.Chance(0.2)) graph.AddEdge(u, v, random.Chance(0.5) ? 1 : 0.5);
    }
  }
  return graphs;
}

/// No bit depends on the block, and the distance is the one that the kernel induces.
void CheckBlocks(const Prepared& kernel, const Prepared& distance) {
  const Comparison similar(kernel, kernel);
  const Table<double> gram = MatrixOf(similar);
  const Table<double> distances = MatrixOf({distance, distance});
  for (std::size_t i = 0; i < gram.rows; ++i) {
    CHECK(distances(i, i) == 0);
    for (std::size_t j = i % 2; j < i; j += 2) {
      CHECK(similar.At(i, j) == gram(i, j) && similar.At(j, i) == gram(i, j));
      CHECK_CLOSE(std::pow(distances(i, j), 2), gram(i, i) + gram(j, j) - 2 * gram(i, j));
    }
  }
}

template <class Kernel>
void CheckBlocks(const Kernel& kernel) {
  const std::vector<Numbered> graphs = RandomGraphs();
  CheckBlocks(PrepareSim(kernel, ListOf(graphs)), PrepareDiss(kernel, ListOf(graphs)));
}

template <class Kernel>
double Raw(Kernel kernel, const Numbered& g, const Numbered& h) {
  kernel.Normalize() = "Off";
  return kernel.Sim(g, h);
}

using OnAttributes = WassersteinWL<IgnoreLabel, IgnoreLabel, WholeLabel>;
using Summed = SumKernel<ShortestPathKernel<>, GraphHopper<>>;

/// A feature kernel on samples that are not graphs.
struct Letters : detail::FeatureKernel<Letters> {
  static void Count(const std::string& text, detail::FeatureCounts& counts) {
    for (const char letter : text) counts.Add(detail::Fingerprint(letter));
  }
};

}  // namespace

TEST(GraphKernelsDoNotDependOnTheirBlocks) {
  CheckBlocks(ShortestPathKernel<>());
  CheckBlocks(AttributedShortestPathKernel<>());
  CheckBlocks(WLOptimalAssignment<>());
  CheckBlocks(NspdKernel<>());
  CheckBlocks(GraphletKernel<>());
  CheckBlocks(PropagationKernel<>());
  CheckBlocks(RandomWalkKernel<>());
  CheckBlocks(GraphHopper<>());
  CheckBlocks(WassersteinWL<>());
  CheckBlocks(OnAttributes());
  CheckBlocks(Summed());
}

TEST(GraphKernelsOnSmallPaths) {
  const Numbered a = Path({1, 2, 1});
  const Numbered b = Path({1, 2});
  CHECK(Raw(ShortestPathKernel<>(), a, b) == 4);
  CHECK(Raw(ShortestPathKernel<WholeLabel, WholeLabel>(), a, Path({1, 1}, 2)) == 4);
  CHECK(Raw(WLOptimalAssignment<>(), a, b) == 3);
  GraphletKernel<> edges;
  edges.Size() = 2;
  CHECK(Raw(edges, a, b) == 2);
  GraphHopper<> hopper;
  hopper.Linear() = "On";
  CHECK(Raw(hopper, a, b) == 4 * 3 + 2 * 6 * 3);
  RandomWalkKernel<> walks;
  walks.Decay() = 0.5;
  CHECK_CLOSE(Raw(walks, b, b), 4);
  walks.Decay() = 0.6;
  CHECK_THROWS(walks.Sim(a, a));
}

TEST(TransportOnALineMatchesSortedPoints) {
  Random random(2);
  OnAttributes kernel;
  kernel.Iterations() = 0;
  kernel.Distance() = "Wasserstein";
  for (std::size_t n = 1; n < 24; n += 2) {
    std::vector<std::int64_t> a(n), b(n + n % 5);
    for (auto* points : {&a, &b})
      for (std::int64_t& x : *points) x = static_cast<std::int64_t>(random.Below(40));
    const double found = kernel.Diss(Path(a), Path(b));
    std::sort(a.begin(), a.end());
    std::sort(b.begin(), b.end());
    std::int64_t total = 0;
    for (std::size_t i = 0; i < n * b.size(); ++i) total += std::abs(a[i / b.size()] - b[i / n]);
    CHECK_CLOSE(found, static_cast<double>(total) / static_cast<double>(n * b.size()));
  }
}

TEST(LabelsAreExactAndDegreesStandInForNone) {
  constexpr std::int64_t kLarge = 1'000'000'000'000'000'000;
  CHECK(ShortestPathKernel<>().Sim(Path({kLarge, 0}), Path({kLarge + 1, 0})) == 0);
  Graph<NoLabel> edge, path;
  for (int i = 0; i < 3; ++i) edge.AddVertex(), path.AddVertex();
  edge.AddEdge(0, 1), path.AddEdge(0, 1), path.AddEdge(1, 2);
  ShortestPathKernel<> kernel;
  CHECK(kernel.Sim(edge, path) == 0);
  const auto before = kernel;
  kernel.Degrees() = "Off";
  CHECK(kernel.Sim(edge, path) > 0);
  CHECK(detail::SameParameters(before, before) && !detail::SameParameters(before, kernel));
}

TEST(FeaturesAndContributionsGiveTheKernel) {
  const std::vector<Numbered> graphs = {Path({1, 2, 1, 3}), Path({2, 1, 3})};
  const WLOptimalAssignment<> kernel;
  const SparseFeatures features = kernel.Features(graphs);
  double dot = 0;
  for (std::size_t i = 0; i < features.starts[1]; ++i)
    for (std::size_t j = features.starts[1]; j < features.starts[2]; ++j)
      if (features.columns[i] == features.columns[j])
        dot += features.values[i] * features.values[j];
  CHECK_CLOSE(dot, kernel.Sim(graphs[0], graphs[1]));
  CHECK(kernel.Occurrences(graphs[0])[3].feature == features.features[3]);
  const std::vector<double> parts = kernel.Contributions(graphs[0], graphs, {2, -1}).vertices;
  CHECK_CLOSE(std::accumulate(parts.begin(), parts.end(), 0.0), 2 - dot);
}

TEST(SumsAndFeaturesOnAnySamples) {
  const std::string a = "aab";
  const std::string b = "abbc";
  SumKernel<Letters, Letters> sum;
  std::get<0>(sum.KernelAgents()).Normalize() = "Off";
  std::get<1>(sum.KernelAgents()).Normalize() = "Tanimoto";
  sum.Weight(1) = 10;
  CHECK_CLOSE(sum.Sim(a, b), 4 + 10 * 0.4);
  static_assert(kIsSimilarity<Summed, Numbered> && !kIsSimilarity<Summed, std::string>);
}

TEST(TheExampleInTheDocs) {
  spare::Graph<char, double> g;
  g.AddVertex('C');
  g.AddVertex('O');
  g.AddEdge(0, 1, 1.43);

  spare::ShortestPathKernel<spare::WholeLabel, spare::WholeLabel> kernel;  // with lengths
  kernel.Resolution() = 0.1;
  kernel.Normalize() = "Tanimoto";
  const double similarity = kernel.Sim(g, g);
  CHECK(similarity == 1);
}
