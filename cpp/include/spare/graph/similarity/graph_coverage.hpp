#pragma once

#include <cstddef>
#include <memory>
#include <tuple>
#include <utility>

#include "spare/core/parameters.hpp"
#include "spare/engine/graphs/product/coverage_set.hpp"
#include "spare/graph/operator/tensor_product.hpp"

namespace spare {

/// Graph coverage (Livi, Del Vescovo and Rizzi, 2012): W(G,H) / max(W(G,G), W(H,H)), where W is
/// the weight of the tensor product, capped at 1.
///
/// With V the source kernel summed over all pairs of vertices, `VertexWeight()` λ replaces W by
/// W + λV. If both self-weights are 0, V alone is used, and two graphs without vertices cover
/// each other. Models Similarity and, as 1 - coverage, Dissimilarity.
template <class Product>
class GraphCoverage {
 public:
  SPARE_ACCESSOR(ProductAgent, product_)
  SPARE_ACCESSOR(VertexWeight, vertexWeight_)

  template <class G, class = VertexLabelOf<G>>
  RealType Sim(const G& g, const G& h) const {
    return Pair(g, h, false);
  }
  template <class G, class = VertexLabelOf<G>>
  RealType Diss(const G& g, const G& h) const {
    return Pair(g, h, true);
  }

  bool Symmetric() const { return product_.Symmetric(); }
  auto Parameters() const { return std::tie(product_, vertexWeight_); }

  template <class G>
  Prepared PrepareSim(const SampleList<G>& graphs) const {
    return Prepare(graphs, false);
  }
  template <class G>
  Prepared PrepareDiss(const SampleList<G>& graphs) const {
    return Prepare(graphs, true);
  }

 private:
  template <class G>
  double Pair(const G& g, const G& h, bool complement) const {
    const auto scope = detail::ClassThreads<Product::kThreads>();
    return Comparison(Prepare(SampleList<G>::Borrow(g), complement),
                      Prepare(SampleList<G>::Borrow(h), complement))
        .At(0, 0);
  }

  template <class G>
  Prepared Prepare(const SampleList<G>& graphs, bool complement) const {
    const detail::CoverageRule rule{vertexWeight_, complement};
    const auto selected = product_.Selected(graphs);
    if constexpr (Product::kThreePart) {
      return std::make_shared<detail::CoverageSet>(
          detail::ForProducts(product_.KernelAgent(), selected), rule, Symmetric());
    } else {
      const auto weighed = selected.Map(
          [&](const auto& graph) { return std::make_pair(&graph, product_.Weigh(graph, graph)); });
      const auto pair = [rule, product = product_](const auto& a, const auto& b) {
        return rule.Of(product.Weigh(*a.first, *b.first), a.second, b.second);
      };
      return detail::PrepareLoop(weighed, pair, Symmetric());
    }
  }

  Product product_;
  RealParameter vertexWeight_ = detail::NonNegative("GraphCoverage: the vertex weight", 0);
};

}  // namespace spare
