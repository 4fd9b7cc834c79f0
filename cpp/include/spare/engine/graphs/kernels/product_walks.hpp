#pragma once

// The direct product of two labelled graphs, as an operator. It is never stored.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "spare/engine/graphs/kernels/vertex_kernel.hpp"

namespace spare::detail {

/// A graph's arcs, sorted by the labels of (source, edge, target).
struct WalkGraph {
  struct Arc {
    std::uint32_t from, to;          ///< Points of `vertices`.
    std::uint32_t fromRank, toRank;  ///< The same, counted within their labels.
    double weight;
  };

  SortedVertices vertices;
  std::vector<Arc> arcs;
  std::vector<KeyRun> runs;
  bool directed = false;

  WalkGraph() = default;
  explicit WalkGraph(const KeyedGraph& graph) : vertices(graph), directed(graph.directed) {
    std::vector<std::uint32_t> ranks(graph.Order());
    for (const KeyRun& run : vertices.runs)
      for (std::uint32_t i = 0; i < run.range.count; ++i) ranks[run.range.first + i] = i;
    std::vector<Arc> given;
    std::vector<std::pair<std::uint64_t, std::uint32_t>> order;
    graph.ForEachArc([&](std::size_t from, std::size_t to, std::size_t edge) {
      const std::uint32_t i = vertices.places[from];
      const std::uint32_t j = vertices.places[to];
      order.emplace_back(Chain(graph.vertexKeys[from], graph.edgeKeys[edge], graph.vertexKeys[to]),
                         static_cast<std::uint32_t>(given.size()));
      given.push_back({i, j, ranks[i], ranks[j], graph.Weight(edge)});
    });
    std::sort(order.begin(), order.end());
    runs = RunsOf(order.size(), [&](std::size_t i) { return order[i].first; });
    for (const auto& [key, position] : order) arcs.push_back(given[position]);
  }

  /// Whether all its vertices are alike, and all its arcs but for their weights.
  bool Unlabelled() const {
    return vertices.runs.size() == 1 && runs.size() == 1 && vertices.attributes.Dimension() == 0;
  }

  /// y = A·x, with A the weighted adjacency matrix.
  void Multiply(const std::vector<double>& x, std::vector<double>& y) const {
    y.assign(x.size(), 0);
    for (const Arc& arc : arcs) y[arc.from] += arc.weight * x[arc.to];
  }
};

/// The vertices of the product are the pairs with equal labels. Its matrix is S(A⊗B)S on the pairs
/// of arcs with equal labels, where the diagonal S has the roots of the kernel on real attributes.
class ProductWalks {
 public:
  void Reset(const WalkGraph& a, const WalkGraph& b, double sigma) {
    a_ = &a;
    b_ = &b;
    starts_.resize(a.vertices.count);
    roots_.clear();
    scaled_ = a.vertices.attributes.Dimension() > 0;
    const AttributeKernel root{false, sigma * std::sqrt(2.0)};
    ForEachCommonKey(a.vertices.runs, b.vertices.runs, [&](PointRange rows, PointRange columns) {
      if (scaled_) root.Fill(a.vertices, rows, b.vertices, columns, table_);
      for (std::size_t r = 0; r < rows.count; ++r) {
        const std::size_t start = starts_[rows.first + r] = roots_.size();
        roots_.resize(start + columns.count, 1);
        if (scaled_) std::copy_n(table_.Row(r), columns.count, roots_.data() + start);
      }
    });
  }

  /// The diagonal of S.
  const std::vector<double>& Roots() const { return roots_; }

  void Multiply(const std::vector<double>& x, std::vector<double>& y) {
    y.assign(x.size(), 0);
    if (scaled_) {
      input_.resize(x.size());
      for (std::size_t i = 0; i < x.size(); ++i) input_[i] = x[i] * roots_[i];
    }
    const double* const in = scaled_ ? input_.data() : x.data();
    ForEachCommonKey(a_->runs, b_->runs, [&](PointRange own, PointRange other) {
      const Span<const WalkGraph::Arc> theirs(b_->arcs.data() + other.first, other.count);
      for (const auto& p : Span<const WalkGraph::Arc>(a_->arcs.data() + own.first, own.count)) {
        const double* const source = in + starts_[p.to];
        double* const target = y.data() + starts_[p.from];
        const double weight = p.weight;
        for (const auto& q : theirs) target[q.fromRank] += weight * q.weight * source[q.toRank];
        pacer_.Worked(theirs.size());
      }
    });
    for (std::size_t i = 0; i < y.size() && scaled_; ++i) y[i] *= roots_[i];
  }

 private:
  const WalkGraph* a_ = nullptr;
  const WalkGraph* b_ = nullptr;
  std::vector<std::size_t> starts_;  ///< Per point of a, its first pair.
  std::vector<double> roots_, input_;
  bool scaled_ = false;
  PointTable table_;
  Pacer pacer_;
};

}  // namespace spare::detail
