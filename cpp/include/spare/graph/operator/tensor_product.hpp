#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <tuple>
#include <type_traits>
#include <vector>

#include "spare/core/parallel.hpp"
#include "spare/engine/graphs/product/product_blocks.hpp"
#include "spare/graph/matrix/adjacency.hpp"

namespace spare {
namespace detail {

template <class K>
using CombinationOf = decltype(K::kCombination);
template <class K, class V>
using SourceKernelCall = decltype(Some<K>().Kernel1Agent().Sim(Some<V>(), Some<V>()));
template <class K, class V, class E>
using ArcSimCall =
    decltype(Some<K>().Sim(Some<V>(), Some<V>(), Some<V>(), Some<V>(), Some<E>(), Some<E>()));

template <class Kernel, class Representation, std::size_t NThreads, bool UndirectedOnly>
class BasicTensorProduct {
 public:
  /// Whether the kernel is one of the library's three, which have vectorised forms.
  static constexpr bool kThreePart = kCompiles<CombinationOf, Kernel>;
  static constexpr std::size_t kThreads = NThreads;

  SPARE_ACCESSOR(KernelAgent, kernel_)
  SPARE_ACCESSOR(RepresentationAgent, representation_)

  /// The weight of the product graph: the kernel summed over all pairs of arcs.
  template <class G>
  RealType product(const G& g, const G& h) const {
    const auto scope = ClassThreads<NThreads>();
    const auto first = Selected(SampleList<G>::Borrow(g));
    const auto second = Selected(SampleList<G>::Borrow(h));
    if constexpr (kThreePart) {
      const ProductGraphs rows = ForProducts(kernel_, first);
      const ProductGraphs columns = ForProducts(kernel_, second);
      const ProductKernels kernels(rows, columns);
      const std::size_t only = 0;
      ProductWeight weight;
      ProductBlocks(kernels).Diagonal({&only, 1}, &weight);
      return weight.arcs;
    } else {
      return Weigh(first[0], second[0]).arcs;
    }
  }

  /// Also fills an Eigen matrix with the product's weighted adjacency matrix: for arcs (i, j) of
  /// g and (k, l) of h, of order m, the term is at row i·m + k and column j·m + l.
  template <class G, class Matrix>
  RealType product(const G& g, const G& h, Matrix& matrix) const {
    const auto order = static_cast<Eigen::Index>(g.Order() * h.Order());
    matrix.resize(order, order);
    matrix.setZero();
    double weight = 0;
    ForEachTerm(g, h, [&](std::size_t row, std::size_t column, double term) {
      matrix.coeffRef(static_cast<Eigen::Index>(row), static_cast<Eigen::Index>(column)) = term;
      weight += term;
    });
    return weight;
  }

  /// Calls `visit(row, column, term)` for each entry of that matrix that has a pair of arcs.
  template <class G, class Visit>
  void ForEachTerm(const G& g, const G& h, const Visit& visit) const {
    const auto first = Selected(SampleList<G>::Borrow(g));
    const auto second = Selected(SampleList<G>::Borrow(h));
    ForEachArc(first[0], [&](std::size_t i, std::size_t j, std::size_t e) {
      ForEachTermOfArc(first[0], i, j, e, second[0], visit);
    });
  }

  bool Symmetric() const { return IsSymmetric(kernel_); }
  auto Parameters() const { return std::tie(kernel_, representation_); }

  /// The graphs with only the arcs whose entry in the representation is not 0.
  template <class G>
  auto Selected(const SampleList<G>& graphs) const {
    for (std::size_t i = 0; i < graphs.size() && UndirectedOnly; ++i)
      if (graphs[i].Directed()) Fail("SymTensorProduct is for undirected graphs only");
    if constexpr (std::is_same_v<Representation, Adjacency>) {
      return graphs;
    } else {
      return graphs.Map([this](const G& graph) { return SelectArcs(graph); });
    }
  }

  /// The weights of two selected graphs by one call of the kernel per pair of arcs.
  template <class G>
  ProductWeight Weigh(const G& g, const G& h) const {
    constexpr std::size_t kTermsPerTask = 1U << 14U;
    std::vector<std::tuple<std::size_t, std::size_t, std::size_t>> arcs;
    ForEachArc(g, [&](std::size_t i, std::size_t j, std::size_t e) { arcs.emplace_back(i, j, e); });
    std::vector<double> sums(arcs.size());
    ParallelChunks(arcs.size(), 1 + kTermsPerTask / (1 + h.Size()), [&](auto first, auto last) {
      for (std::size_t a = first; a < last; ++a) {
        const auto [i, j, e] = arcs[a];
        ForEachTermOfArc(g, i, j, e, h, [&](auto, auto, double term) { sums[a] += term; });
      }
    });
    ProductWeight weight{std::accumulate(sums.begin(), sums.end(), 0.0)};
    for (std::size_t i = 0; i < g.Order(); ++i) {
      for (std::size_t k = 0; k < h.Order(); ++k) {
        if constexpr (kCompiles<SourceKernelCall, Kernel, VertexLabelOf<G>>) {
          weight.vertices += kernel_.Kernel1Agent().Sim(g.VertexLabel(i), h.VertexLabel(k));
        } else {
          ++weight.vertices;
        }
      }
    }
    return weight;
  }

 private:
  template <class G, class Visit>
  void ForEachTermOfArc(const G& g, std::size_t i, std::size_t j, std::size_t e, const G& h,
                        const Visit& visit) const {
    static_assert(kCompiles<ArcSimCall, Kernel, VertexLabelOf<G>, EdgeLabelOf<G>>,
                  "Not a kernel on arcs: it needs a const `Sim` of two source labels, two target "
                  "labels and two edge labels, as ProductKernel has.");
    Checkpoint();
    ForEachArc(h, [&](std::size_t k, std::size_t l, std::size_t f) {
      visit(i * h.Order() + k, j * h.Order() + l,
            kernel_.Sim(g.VertexLabel(i), h.VertexLabel(k), g.VertexLabel(j), h.VertexLabel(l),
                        g.EdgeLabel(e), h.EdgeLabel(f)));
    });
  }

  template <class G>
  auto SelectArcs(const G& graph) const {
    Eigen::MatrixXd entries;
    representation_.getMatrix(graph, entries);
    if (entries.cols() != entries.rows())
      Fail("A tensor product needs a square matrix representation");
    Graph<VertexLabelOf<G>, EdgeLabelOf<G>> selected(Direction::kDirected);
    for (std::size_t i = 0; i < graph.Order(); ++i) selected.AddVertex(graph.VertexLabel(i));
    ForEachArc(graph, [&](std::uint32_t i, std::uint32_t j, std::size_t e) {
      if (entries(i, j) != 0) selected.AddEdge(i, j, graph.EdgeLabel(e));
    });
    return selected;
  }

  Kernel kernel_;
  Representation representation_;
};

}  // namespace detail

/// The tensor product of two labelled graphs, weighted by a kernel on pairs of arcs such as
/// `ProductKernel`. The representation only selects the arcs. Models Operator.
template <class Kernel, class Representation = Adjacency>
using TensorProduct = detail::BasicTensorProduct<Kernel, Representation, 1, false>;

/// `TensorProduct` that refuses directed graphs.
template <class Kernel, class Representation = Adjacency>
using SymTensorProduct = detail::BasicTensorProduct<Kernel, Representation, 1, true>;

/// `TensorProduct` that spreads one large pair over threads; 0 means every usable core.
template <class Kernel, class Representation = Adjacency, std::size_t NThreads = 0>
using MCTensorProduct = detail::BasicTensorProduct<Kernel, Representation, NThreads, false>;

}  // namespace spare
