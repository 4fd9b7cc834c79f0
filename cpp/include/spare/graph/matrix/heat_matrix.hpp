#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include "spare/core/parallel.hpp"
#include "spare/core/parameters.hpp"
#include "spare/engine/graphs/adjacency.hpp"
#include "spare/engine/graphs/matrices/arc_weights.hpp"
#include "spare/engine/simd/pack.hpp"

namespace spare {

/// exp(-t·NormalizedLaplacian), of a graph in which every arc has its reverse.
///
/// With S = I - NormalizedLaplacian, which is sparse and has its eigenvalues in [-1, 1], this is
/// exp(t(S - I)): a Chebyshev series in S of about 12 + 9√t terms. Models MatrixRepresentation.
class HeatMatrix {
 public:
  SPARE_ACCESSOR(T, time_)
  auto Parameters() const { return std::tie(time_); }

  /// Resizes and fills an Eigen matrix.
  template <class G, class Matrix>
  void getMatrix(const G& graph, Matrix& out) const {
    if (graph.Directed() && !detail::ArcWeights(graph).IsSymmetric())
      detail::Fail("HeatMatrix needs an undirected graph, or every arc in both directions");
    std::vector<Edge> edges;
    edges.reserve(graph.Size());
    for (std::size_t e = 0; e < graph.Size(); ++e)
      if (const Edge edge = graph.EdgeAt(e); !graph.Directed() || edge.from <= edge.to)
        edges.push_back(edge);
    detail::AdjacencyLists lists;
    out = Heat(lists.Assign(graph.Order(), false, edges)).template cast<typename Matrix::Scalar>();
  }

 private:
  static constexpr std::size_t kPanel = 16;

  /// exp(t(x - 1)) = Σ cₖ Tₖ(x), where cₖ is proportional to the Bessel function Iₖ(t), halved
  /// for k = 0. Their ratios follow from a backward recurrence, and they sum to 1.
  static std::vector<double> Coefficients(double t) {
    std::vector<double> c(static_cast<std::size_t>(20 + 10 * std::sqrt(t)));
    for (std::size_t k = c.size() - 2; k > 0; --k)
      c[k] = t / (2 * static_cast<double>(k) + t * c[k + 1]);
    c[0] = 1;
    double sum = 0.5;
    for (std::size_t k = 1; k < c.size(); ++k) sum += c[k] *= c[k - 1];
    c[0] = 0.5;
    for (double& value : c) value /= sum;
    while (c.back() < 1e-18) c.pop_back();
    return c;
  }

  /// The entries of S, one for each arc.
  static std::vector<double> Entries(const detail::AdjacencyView& graph) {
    std::vector<double> roots(graph.order), entries(graph.ArcCount());
    for (std::size_t i = 0; i < graph.order; ++i) roots[i] = std::sqrt(graph.OutDegree(i));
    for (std::size_t i = 0; i < graph.order; ++i)
      for (std::size_t arc = graph.First(i, detail::kOut); arc < graph.End(i, detail::kLoop); ++arc)
        entries[arc] = 1 / (roots[i] * roots[graph.neighbours[arc]]);
    return entries;
  }

  /// next = factor·S·current - next, on `kPanel` columns that are stored by rows.
  static void Step(const detail::AdjacencyView& lists, const double* entries, double factor,
                   const double* current, double* next) {
    detail::Dispatch([&](auto lanes) SPARE_KERNEL {
      constexpr std::size_t W = lanes.value;
      using Reals = detail::Reals<W>;
      const detail::AdjacencyView graph = lists;
      for (std::size_t i = 0; i < graph.order; ++i) {
        const std::size_t first = graph.First(i, detail::kOut);
        const std::size_t end = graph.End(i, detail::kLoop);
        Reals sums[kPanel / W];
        SPARE_UNROLL
        for (std::size_t p = 0; p < kPanel / W; ++p)
          sums[p] = Reals::Load(current + i * kPanel + p * W) * (first == end ? 1.0 : 0.0);
        for (std::size_t arc = first; arc < end; ++arc) {
          const double* const row = current + graph.neighbours[arc] * kPanel;
          SPARE_UNROLL
          for (std::size_t p = 0; p < kPanel / W; ++p)
            sums[p] = MulAdd(Reals::Load(row + p * W), Reals::All(entries[arc]), sums[p]);
        }
        SPARE_UNROLL
        for (std::size_t p = 0; p < kPanel / W; ++p) {
          double* const at = next + i * kPanel + p * W;
          (sums[p] * factor - Reals::Load(at)).Store(at);
        }
      }
    });
  }

  Eigen::MatrixXd Heat(const detail::AdjacencyView& graph) const {
    const std::size_t n = graph.order;
    const std::vector<double> entries = Entries(graph);
    // No eigenvalue above 0 is below 1 / (n·arcs), so the matrix has stopped changing by then.
    const double settled = 40 * static_cast<double>(n) * static_cast<double>(entries.size());
    const std::vector<double> c = Coefficients(std::min(time_.Value(), settled));
    Eigen::MatrixXd heat(n, n);
    detail::ParallelChunks(n, kPanel, [&](std::size_t first, std::size_t last) {
      detail::Scratch<double> memory;
      double* current = memory.Reserve(2 * n * kPanel);
      double* next = current + n * kPanel;
      std::fill_n(current, 2 * n * kPanel, 0.0);
      detail::Pacer pacer;
      for (std::size_t k = c.size(); k-- > 0;) {  // Clenshaw's recurrence
        Step(graph, entries.data(), k > 0 ? 2 : 1, current, next);
        for (std::size_t j = first; j < last; ++j) next[j * kPanel + j - first] += c[k];
        std::swap(current, next);
        pacer.Worked(n + entries.size());
      }
      for (std::size_t i = first; i < n; ++i)
        for (std::size_t j = first; j < std::min(last, i + 1); ++j)
          heat.data()[i * n + j] = heat.data()[j * n + i] =
              std::clamp(current[i * kPanel + j - first], 0.0, 1.0);
    });
    return heat;
  }

  RealParameter time_ = detail::NonNegative("HeatMatrix: the time", 1);
};

}  // namespace spare
