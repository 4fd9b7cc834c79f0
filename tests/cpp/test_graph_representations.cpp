#include <Eigen/Core>
#include <cmath>
#include <list>
#include <string>
#include <utility>
#include <vector>

#include "check.hpp"
#include "spare/core/matrix.hpp"
#include "spare/graph/matrix/eigenvectors.hpp"
#include "spare/graph/matrix/heat_matrix.hpp"
#include "spare/graph/matrix/laplacian.hpp"
#include "spare/graph/matrix/transition.hpp"
#include "spare/graph/seriation/eigen_seriation.hpp"
#include "spare/graph/similarity/pyramid_match.hpp"
#include "spare/graph/similarity/weisfeiler_lehman.hpp"

using namespace spare;
using Eigen::MatrixXd;

namespace {

/// Vertex i has the label `vertices[i]`, and edge e the label e + 1.
using Lettered = Graph<char, int>;

Lettered Make(const std::string& vertices, const std::vector<Edge>& edges,
              Direction direction = Direction::kUndirected) {
  Lettered graph(direction);
  for (const char label : vertices) graph.AddVertex(label);
  for (const Edge& edge : edges)
    graph.AddEdge(edge.from, edge.to, static_cast<int>(graph.Size()) + 1);
  return graph;
}

Lettered RandomGraph(Random& random, std::size_t order, double density) {
  Lettered graph;
  for (std::size_t i = 0; i < order; ++i) {
    graph.AddVertex(random.Chance(0.5) ? 'a' : 'b');
    for (std::size_t j = 0; j <= i; ++j)
      if (random.Chance(density)) graph.AddEdge(i, j, random.Chance(0.5) ? 1 : 2);
  }
  return graph;
}

template <class Representation, class G>
MatrixXd Of(const Representation& representation, const G& graph) {
  MatrixXd matrix;
  representation.getMatrix(graph, matrix);
  return matrix;
}

bool Near(const MatrixXd& a, const MatrixXd& b) {
  return a.rows() == b.rows() && a.cols() == b.cols() && (a - b).norm() < 1e-10;
}

/// The subtree at a vertex, written out in full.
std::string Subtree(const Lettered& graph, std::size_t vertex, int depth) {
  std::vector<std::string> branches;
  detail::ForEachArc(graph, [&](std::size_t from, std::size_t to, std::size_t e) {
    if (from == vertex && depth > 0)
      branches.push_back(std::to_string(graph.EdgeLabel(e)) + Subtree(graph, to, depth - 1));
  });
  std::sort(branches.begin(), branches.end());
  std::string text{graph.VertexLabel(vertex), '('};
  for (const std::string& branch : branches) text += branch;
  return text + ')';
}

}  // namespace

TEST(MatricesOfAPathBesideAnIsolatedVertex) {
  const Lettered graph = Make("abcd", {{0, 1}, {1, 2}});
  const double r = std::sqrt(0.5);
  const auto padded = [](const MatrixXd& three) {
    MatrixXd four = MatrixXd::Zero(4, 4);
    four.topLeftCorner(3, 3) = three;
    return four;
  };
  CHECK(Near(Of(Adjacency(), graph), padded(MatrixXd{{0, 1, 0}, {1, 0, 1}, {0, 1, 0}})));
  CHECK(Near(Of(Laplacian(), graph), padded(MatrixXd{{1, -1, 0}, {-1, 2, -1}, {0, -1, 1}})));
  CHECK(Near(Of(NormalizedLaplacian(), graph),
             padded(MatrixXd{{1, -r, 0}, {-r, 1, -r}, {0, -r, 1}})));
  CHECK(Near(Of(Transition(), graph), padded(MatrixXd{{0, 1, 0}, {0.5, 0, 0.5}, {0, 1, 0}})));
  CHECK(Near(Of(SymTransition(), graph), padded(MatrixXd{{0, r, 0}, {r, 0, r}, {0, r, 0}})));
  CHECK(Near(Of(WTransition(), graph), padded(MatrixXd{{0, 3, 0}, {1, 0, 2}, {0, 3, 0}} / 3)));
  CHECK(Near(Of(Eigenvectors<WTransition>(), graph), MatrixXd{{1}, {3}, {2}, {0}} / std::sqrt(14)));
}

TEST(WeightsComeFromVectorLabels) {
  VectorGraph graph(Direction::kDirected);
  graph.AddVertex();
  graph.AddVertex();
  graph.AddEdge(0, 0, {3, -4});
  graph.AddEdge(0, 1, {15});
  CHECK(Near(Of(InducedTransition(), graph), MatrixXd{{0.25, 0.75}, {0, 0}}));
  CHECK_THROWS(Of(WTransition(), graph));
  graph.EdgeLabel(0) = {-1};
  CHECK_THROWS(Of(WTransition(), graph));
  CHECK_THROWS(Of(HeatMatrix(), graph));
  CHECK_THROWS(Of(Eigenvectors<Transition>(), graph));
}

TEST(SpectraAgreeWithEigensOwnSolver) {
  Random random(1);
  Eigenvectors<NormalizedLaplacian> all;
  all.K() = 100;
  HeatMatrix heat;
  heat.T() = 2.5;
  CHECK(Of(all, Lettered()).size() == 0 && Of(heat, Lettered()).size() == 0);
  for (std::size_t order = 1; order < 36; order += 2) {
    const Lettered graph = RandomGraph(random, order, 0.1);
    const MatrixXd laplacian = Of(NormalizedLaplacian(), graph);
    const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(laplacian);
    const auto rebuilt = [](const MatrixXd& vectors, const Eigen::VectorXd& values) {
      return MatrixXd(MatrixXd(vectors * values.asDiagonal()).lazyProduct(vectors.transpose()));
    };
    CHECK(Near(rebuilt(Of(all, graph), solver.eigenvalues().reverse()), laplacian));
    CHECK(Near(Of(heat, graph),
               rebuilt(solver.eigenvectors(), (-2.5 * solver.eigenvalues()).array().exp())));
  }
}

TEST(LanczosIterationAgreesWithTheDenseSolver) {
  Random random(3);
  MatrixXd matrix = Of(Adjacency(), RandomGraph(random, 130, 0.1));
  const auto vector = detail::PerronVector::Of(matrix);
  CHECK(vector && Near(vector->cwiseAbs(), detail::Spectrum(matrix).Vectors(1).cwiseAbs()));
  matrix(5, 6) += 1;
  CHECK(!detail::PerronVector::Of(matrix));
  CHECK(!detail::PerronVector::Of(MatrixXd::Identity(130, 130)));
}

TEST(SeriationWalksAlongEdgesAndThenJumps) {
  std::string sequence = "stale";
  const EigenSeriation<Eigenvectors<Transition>> byDegree;
  byDegree.Seriate(Make("abcdef", {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {3, 5}}), sequence);
  CHECK(sequence == "dcbaef");
  std::list<char> labels;
  EigenSeriation<>().Seriate(Make("abcdefg", {{1, 3}, {3, 5}, {2, 4}, {4, 6}}), labels);
  CHECK(std::string(labels.begin(), labels.end()) == "dbecfga");
  EigenSeriation<Adjacency>().Seriate(Make("abc", {{0, 2}}), sequence);
  CHECK(sequence == "cab");
  byDegree.Seriate(Lettered(), sequence);
  CHECK(sequence.empty());
}

TEST(MatricesTakeWeights) {
  Graph<NoLabel, double> graph;
  graph.AddVertex(), graph.AddVertex();
  graph.AddEdge(0, 1, 4);
  MatrixXd matrix;
  WLaplacian::getMatrix(graph, matrix);
  CHECK(matrix(0, 0) == 4 && matrix(1, 0) == -4);
  graph.EdgeLabel(0) = -2;
  WAdjacency::getMatrix(graph, matrix);
  CHECK(matrix(0, 0) == 0 && matrix(1, 0) == -2);
  CHECK_THROWS(WNormalizedLaplacian::getMatrix(graph, matrix));
}

TEST(PyramidMatchHalvesTheWorthOfCoarserMatches) {
  PyramidMatch<> kernel;
  kernel.Dimensions() = 1;
  kernel.Normalize() = "Off";
  // The points are 0.71 twice, and 0.5, 0.71, 0.5. The two a's part at the last level.
  CHECK(kernel.Sim(Make("ab", {{0, 1}}), Make("abc", {{0, 1}, {1, 2}})) == 1.5);
}

TEST(WeisfeilerLehmanCountsEqualSubtrees) {
  Random random(2);
  std::vector<Lettered> graphs(70);
  std::vector<std::vector<std::string>> trees;
  for (Lettered& graph : graphs) {
    graph = RandomGraph(random, random.Below(5), 0.3);
    trees.emplace_back();
    for (int depth = 0; depth <= 3; ++depth)
      for (std::size_t i = 0; i < graph.Order(); ++i)
        trees.back().push_back(std::to_string(depth) + Subtree(graph, i, depth));
  }
  WeisfeilerLehman<> kernel;
  kernel.Normalize() = "Off";
  const auto gram = Gram(kernel, graphs);
  const auto distances = Pairwise(kernel, graphs, graphs);
  for (std::size_t g = 0; g < graphs.size(); ++g) {
    for (std::size_t h = 0; h <= g; ++h) {
      std::ptrdiff_t equal = 0;
      for (const auto& tree : trees[g]) equal += std::count(trees[h].begin(), trees[h].end(), tree);
      CHECK(gram(g, h) == static_cast<double>(equal));
      CHECK_CLOSE(distances(g, h), std::sqrt(gram(g, g) + gram(h, h) - 2 * gram(g, h)));
    }
  }
}

TEST(WeisfeilerLehmanNormalizesAndTakesKeys) {
  WeisfeilerLehman<IgnoreLabel, IgnoreLabel> kernel;
  kernel.Iterations() = 1;
  const Lettered path = Make("abc", {{0, 1}, {1, 2}});
  CHECK_CLOSE(kernel.Sim(path, Make("xyz", {{0, 1}, {1, 2}, {2, 0}})), 12 / std::sqrt(14 * 18));
  CHECK(kernel.Sim(Lettered(), Lettered()) == 1 && kernel.Sim(Lettered(), path) == 0);
  CHECK(kernel.Diss(path, path) == 0);
}
