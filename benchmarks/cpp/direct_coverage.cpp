// The baseline: the coverage paper's formula as it is written. Three products per pair, each a
// loop over pairs of edges and their orientations that calls std::exp for every factor.
//
// Words: VERTEX_SIGMA EDGE_SIGMA euclidean|delta

#include <algorithm>
#include <cmath>
#include <vector>

#include "job.hpp"

namespace {

/// Flat arrays, so that the baseline does not pay for the library's bounds checks.
struct Flat {
  bool directed;
  std::size_t order, vertexDimension = 0, edgeDimension = 0;
  std::vector<spare::Edge> edges;
  std::vector<double> vertexLabels, edgeLabels;

  explicit Flat(const spare::VectorGraph& graph)
      : directed(graph.Directed()), order(graph.Order()) {
    for (std::size_t i = 0; i < order; ++i) {
      const auto& label = graph.VertexLabel(i);
      vertexDimension = label.size();
      vertexLabels.insert(vertexLabels.end(), label.begin(), label.end());
    }
    for (std::size_t e = 0; e < graph.Size(); ++e) {
      const auto& label = graph.EdgeLabel(e);
      edgeDimension = label.size();
      edges.push_back(graph.EdgeAt(e));
      edgeLabels.insert(edgeLabels.end(), label.begin(), label.end());
    }
  }

  int Orientations(spare::Edge edge) const { return directed || edge.from == edge.to ? 1 : 2; }
};

template <bool Discrete>
struct Direct {
  double vertexScale, edgeScale;

  static double Rbf(const double* a, const double* b, std::size_t dimension, double scale) {
    if constexpr (Discrete) return std::exp(*a != *b ? scale : 0);
    double squares = 0;
    for (std::size_t d = 0; d < dimension; ++d) squares += (a[d] - b[d]) * (a[d] - b[d]);
    return std::exp(squares * scale);
  }

  double Vertex(const Flat& g, std::size_t i, const Flat& h, std::size_t k) const {
    const std::size_t size = g.vertexDimension;
    return Rbf(&g.vertexLabels[i * size], &h.vertexLabels[k * size], size, vertexScale);
  }

  double Weight(const Flat& g, const Flat& h) const {
    const std::size_t size = g.edgeDimension;
    double weight = 0;
    for (std::size_t e = 0; e < g.edges.size(); ++e) {
      for (std::size_t f = 0; f < h.edges.size(); ++f) {
        spare::Edge a = g.edges[e];
        spare::Edge b = h.edges[f];
        for (int s = 0; s < g.Orientations(a); ++s, std::swap(a.from, a.to)) {
          for (int t = 0; t < h.Orientations(b); ++t, std::swap(b.from, b.to)) {
            double term = Vertex(g, a.from, h, b.from) * Vertex(g, a.to, h, b.to);
            if (size > 0)
              term *= Rbf(&g.edgeLabels[e * size], &h.edgeLabels[f * size], size, edgeScale);
            weight += term;
          }
        }
      }
    }
    return weight;
  }

  double Vertices(const Flat& g, const Flat& h) const {
    double sum = 0;
    for (std::size_t i = 0; i < g.order; ++i)
      for (std::size_t k = 0; k < h.order; ++k) sum += Vertex(g, i, h, k);
    return sum;
  }

  double Coverage(const Flat& g, const Flat& h) const {
    const double most = std::max(Weight(g, g), Weight(h, h));
    if (most > 0) return Weight(g, h) / most;
    if (g.order + h.order == 0) return 1;
    return Vertices(g, h) / std::max(Vertices(g, g), Vertices(h, h));
  }
};

template <bool Discrete>
void Time(bench::Job& job) {
  const auto scale = [&](std::size_t word) { return -0.5 / std::pow(job.Number(word), 2); };
  const Direct<Discrete> direct{scale(0), scale(1)};
  const auto flat = [](const auto& graphs) {
    return std::vector<Flat>(graphs.begin(), graphs.end());
  };
  const auto rows = flat(job.Graphs());
  const auto columns = flat(job.Graphs());
  job.Report([&] {
    std::vector<double> values;
    for (const Flat& g : rows)
      for (const Flat& h : columns) values.push_back(direct.Coverage(g, h));
    return values;
  });
}

void Run(bench::Job& job) { job.Word(2) == "delta" ? Time<true>(job) : Time<false>(job); }

}  // namespace

int main(int count, char** words) { return bench::Main(count, words, Run); }
