// Tensor products and coverage against the formula, on every kind of graph and label.

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "oracles.hpp"
#include "spare/dissimilarity/attributes.hpp"
#include "spare/dissimilarity/constant.hpp"
#include "spare/dissimilarity/delta.hpp"
#include "spare/dissimilarity/euclidean.hpp"
#include "spare/graph/generators.hpp"
#include "spare/graph/similarity/graph_coverage.hpp"
#include "spare/similarity/distance_kernels.hpp"

namespace {

using namespace spare;

struct Label {
  std::array<double, 2> position{};
  int symbol = 0;
  std::optional<double> charge;
};
using G = Graph<Label, Label>;
using Kernel = AnyMeasure<Label>;

std::vector<G> RandomGraphs(std::size_t count, std::size_t largest, std::uint64_t seed) {
  Random random(seed);
  const auto label = [&] {
    Label made{{random.Normal(), random.Normal()}, static_cast<int>(random.Below(3)), {}};
    if (random.Chance(0.7)) made.charge = random.Normal();
    return made;
  };
  std::vector<G> graphs;
  for (std::size_t g = 0; g < count; ++g) {
    G graph(static_cast<Direction>(g % 3 == 2));
    const std::size_t order = g == 0 ? 0 : 1 + random.Below(largest);
    const double density = g == 1 ? 0 : random.Uniform() * 0.6;
    for (std::size_t i = 0; i < order; ++i) graph.AddVertex(label());
    for (std::size_t i = 0; i < order; ++i)
      for (std::size_t j = graph.Directed() ? 0 : i; j < order; ++j)
        if ((i != j || g % 2 == 0) && random.Chance(density)) graph.AddEdge(i, j, label());
    graphs.push_back(graph);
  }
  return graphs;
}

/// A user's kernel with no fast form.
struct Cauchy {
  double Sim(const Label& a, const Label& b) const {
    return 1 / (1 + std::pow(a.position[0] - b.position[0], 2));
  }
};

/// A user's kernel, no labels, reals, codes, all mixed with missing values, and reals that repeat.
std::vector<Kernel> Kernels() {
  std::vector<RBFKernel<Attributes<Label>>> rbf(5, RBFKernel<Attributes<Label>>(0.8));
  rbf[1].DissAgent().Add(&Label::position, Euclidean{});
  rbf[2].DissAgent().Add(&Label::symbol, Delta{});
  rbf[3].DissAgent().Add(&Label::position, Euclidean{}, 0.3).Add(&Label::symbol, Delta{}, 2);
  rbf[3].DissAgent().Add(&Label::charge, Euclidean{});
  rbf[4].DissAgent().Add(&Label::symbol, Euclidean{});
  std::vector<Kernel> kernels{Kernel::OfSim(Cauchy{})};
  for (const auto& kernel : rbf) kernels.push_back(Kernel::OfSim(kernel));
  return kernels;
}

std::vector<std::array<Label, 3>> Arcs(const G& g) {
  std::vector<std::array<Label, 3>> arcs;
  for (std::size_t e = 0; e < g.Size(); ++e) {
    const auto [i, j] = g.EdgeAt(e);
    arcs.push_back({g.VertexLabel(i), g.VertexLabel(j), g.EdgeLabel(e)});
    if (i != j && !g.Directed())
      arcs.push_back({g.VertexLabel(j), g.VertexLabel(i), g.EdgeLabel(e)});
  }
  return arcs;
}

template <class ArcKernel>
double Weight(const ArcKernel& kernel, const G& g, const G& h) {
  double weight = 0;
  const auto others = Arcs(h);
  for (const auto& a : Arcs(g))
    for (const auto& b : others) weight += kernel.Sim(a[0], b[0], a[1], b[1], a[2], b[2]);
  return weight;
}

template <class ArcKernel>
double Formula(const ArcKernel& kernel, double lambda, const G& g, const G& h) {
  const auto vertices = [&](const G& a, const G& b) {
    double sum = 0;
    for (std::size_t i = 0; i < a.Order(); ++i)
      for (std::size_t k = 0; k < b.Order(); ++k)
        sum += kernel.Kernel1Agent().Sim(a.VertexLabel(i), b.VertexLabel(k));
    return sum;
  };
  const auto total = [&](const G& a, const G& b) {
    return Weight(kernel, a, b) + lambda * vertices(a, b);
  };
  if (g.Order() + h.Order() == 0) return 1;
  const double most = std::max(total(g, g), total(h, h));
  if (most == 0) return std::min(1.0, vertices(g, h) / std::max(vertices(g, g), vertices(h, h)));
  return std::min(1.0, total(g, h) / most);
}

template <template <class, class, class> class Triple>
void CheckCoverage(const Kernel& source, const Kernel& target, const Kernel& edge, double lambda,
                   std::size_t largest = 5) {
  GraphCoverage<TensorProduct<Triple<Kernel, Kernel, Kernel>>> coverage;
  auto& kernel = coverage.ProductAgent().KernelAgent();
  kernel.Kernel1Agent() = source;
  kernel.Kernel2Agent() = target;
  kernel.Kernel3Agent() = edge;
  coverage.VertexWeight() = lambda;
  const auto x = RandomGraphs(5, largest, 1);
  check::Dissimilarity(coverage, x, RandomGraphs(10, largest, 2),
                       [&](const G& g, const G& h) { return 1 - Formula(kernel, lambda, g, h); });
  const Table<double> gram = Gram(coverage, x);
  for (std::size_t i = 0; i < x.size(); ++i) CHECK(gram(i, i) == 1);
}

TEST(CoverageEqualsTheFormulaForEveryKindOfLabel) {
  const auto kernels = Kernels();
  for (std::size_t v = 0; v < kernels.size(); ++v)
    for (std::size_t e = 0; e < kernels.size(); ++e)
      CheckCoverage<ProductKernel>(kernels[v], kernels[v], kernels[e], (v + e) % 2 == 0 ? 0 : 0.7);
  CheckCoverage<ProductKernel>(kernels[2], kernels[2], kernels[3], 3, 10);
  CheckCoverage<ProductKernel>(kernels[2], kernels[2], kernels[5], 0, 10);
}

TEST(CoverageTakesOtherKernelsOnArcs) {
  const auto kernels = Kernels();
  CheckCoverage<ProductKernel>(kernels[2], kernels[3], kernels[1], 0.5);
  CheckCoverage<MinKernel>(kernels[2], kernels[2], kernels[3], 0);
  CheckCoverage<AvgKernel>(kernels[4], kernels[0], kernels[2], 2);
}

TEST(ALargeGraphCoversItsCopyExactly) {
  const auto kernels = Kernels();
  GraphCoverage<TensorProduct<ProductKernel<Kernel, Kernel, Kernel>>> coverage;
  auto& kernel = coverage.ProductAgent().KernelAgent();
  kernel.Kernel1Agent() = kernel.Kernel2Agent() = kernel.Kernel3Agent() = kernels[2];
  const auto graphs = RandomGraphs(40, 50, 5);
  std::vector<G> large;
  for (const G& graph : graphs)
    if (graph.Size() > 256) large.push_back(graph);
  CHECK(large.size() >= 4);
  for (const G& graph : large) CHECK(coverage.Sim(graph, graph) == 1);
  const auto smaller = [](const G& a, const G& b) { return a.Size() < b.Size(); };
  const G& g = *std::min_element(large.begin(), large.end(), smaller);
  CHECK_CLOSE(coverage.Sim(g, graphs[3]), Formula(kernel, 0, g, graphs[3]));
}

/// A user's kernel on arcs.
struct Lopsided {
  double Sim(const Label& a, const Label& b, const Label& c, const Label& d, const Label& e,
             const Label& f) const {
    return Cauchy{}.Sim(a, b) * (1 + Cauchy{}.Sim(c, d) * Cauchy{}.Sim(e, f));
  }
};

TEST(AllThreeProductsGiveTheSameWeightAndMatrix) {
  const auto graphs = RandomGraphs(8, 7, 3);
  const G& g = graphs[4];
  const G& h = graphs[6];
  const double expected = Weight(Lopsided{}, g, h);
  Eigen::MatrixXd matrix, adjacency;
  CHECK(expected > 0);
  CHECK_CLOSE(TensorProduct<Lopsided>{}.product(g, h, matrix), expected);
  CHECK_CLOSE(matrix.sum(), expected);
  Adjacency::getMatrix(g, adjacency);
  const auto m = static_cast<Eigen::Index>(h.Order());
  for (Eigen::Index i = 0; i < adjacency.rows(); ++i)
    for (Eigen::Index j = 0; j < adjacency.cols(); ++j)
      CHECK((matrix.block(i * m, j * m, m, m).sum() > 0) == (adjacency(i, j) == 1));
  CHECK_CLOSE(SymTensorProduct<Lopsided>{}.product(g, h), expected);
  CHECK_CLOSE(MCTensorProduct<Lopsided, Adjacency, 3>{}.product(g, h), expected);
  CHECK_THROWS(SymTensorProduct<Lopsided>{}.product(g, graphs[2]));
  CHECK_CLOSE(GraphCoverage<TensorProduct<Lopsided>>{}.Sim(g, h),
              expected / std::max(Weight(Lopsided{}, g, g), Weight(Lopsided{}, h, h)));
}

TEST(UnlabelledCoverageCountsArcs) {
  using One = RBFKernel<Constant>;
  Graph<NoLabel> path;
  for (int i = 0; i < 3; ++i) path.AddVertex();
  path.AddEdge(0, 1);
  path.AddEdge(1, 2);
  CHECK_THROWS(path.AddEdge(1, 0));
  CHECK_THROWS(path.AddEdge(0, 3));
  Graph<NoLabel> triangle = path;
  triangle.AddEdge(2, 0);
  CHECK_CLOSE(GraphCoverage<TensorProduct<ProductKernel<One, One, One>>>{}.Sim(path, triangle),
              24.0 / 36);
}

TEST(MarkovGraphsHaveTheStatedSizes) {
  for (const VectorGraph& graph : MarkovGraphs{}.Generate(10).samples)
    CHECK(graph.Order() == 30 && graph.Size() >= 40 && graph.Size() <= 75);
}

}  // namespace
