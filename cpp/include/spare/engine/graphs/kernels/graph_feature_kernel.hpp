#pragma once

#include <tuple>
#include <vector>

#include "spare/engine/features/feature_kernel.hpp"
#include "spare/engine/graphs/kernels/keyed_graph.hpp"

namespace spare::detail {

/// A feature kernel on graphs: `Derived::Count` is given a `KeyedGraph`.
template <class Derived, class VertexKey, class EdgeKey, class VertexAttributes = IgnoreLabel,
          class EdgeWeight = IgnoreLabel>
class GraphFeatureKernel : public FeatureKernel<Derived, VertexLabelOf>,
                           public GraphKeys<VertexKey, EdgeKey, VertexAttributes, EdgeWeight> {
 public:
  /// Where a graph has each of its features; `SparseFeatures::features` says whose column it is.
  template <class G>
  std::vector<Occurrence> Occurrences(const G& graph) const {
    std::vector<Occurrence> all;
    const FeatureSource source = this->Source(SampleList<G>::Borrow(graph));
    Observe(source, IsUnary(source), [&](const Occurrence& found) { all.push_back(found); });
    return all;
  }

  /// Each vertex's part of Σ coefficients[i]·Sim(graph, others[i]), such as an SVM's decision.
  template <class G, class Graphs>
  Attribution Contributions(const G& graph, const Graphs& others,
                            const std::vector<double>& coefficients) const {
    return Attribute(this->Source(SampleList<G>::Borrow(graph)), graph.Order(),
                     this->Source(ListOf(others)), coefficients);
  }

  template <class G>
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the base calls it on Derived.
  KeyedGraph View(const G& graph) const {
    return this->Keyed(graph);
  }

 protected:
  /// For `Parameters()`: those of this class, and the kernel's own.
  template <class... Own>
  auto ParametersWith(const Own&... own) const {
    return std::tuple_cat(this->KeyParameters(), std::tie(this->Normalize(), own...));
  }
};

}  // namespace spare::detail
