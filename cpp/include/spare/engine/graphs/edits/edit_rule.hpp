#pragma once

// What an edit distance is: how it finds a vertex map, and what the map's edits cost.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <tuple>

#include "spare/engine/graphs/edits/edit_graphs.hpp"
#include "spare/graph/dissimilarity/edit_bounds.hpp"

namespace spare::detail::ged {

/// What a map substitutes among the vertices, or among the edges.
struct Kept {
  Index count = 0;
  double dissimilarity = 0;
};

struct Tally {
  Kept vertices, edges;
};

/// Arranged so that, with equal prices, both directions give the same bits.
inline double TotalOf(const Prices& prices, const Kept& kept, Index before, Index after) {
  const Index fewer = std::min(before, after);
  const double surplus = prices.insertion * (after - fewer) + prices.deletion * (before - fewer);
  const double common = (prices.insertion + prices.deletion) * (fewer - kept.count);
  return prices.substitution * kept.dissimilarity + (common + surplus);
}

struct Tariff {
  Prices vertex, edge;

  double Total(const Tally& tally, const EditGraph& g, const EditGraph& h) const {
    return TotalOf(vertex, tally.vertices, g.order, h.order) +
           TotalOf(edge, tally.edges, g.size, h.size);
  }
};

enum class Method : unsigned char {
  kGreedy,
  kLabelAssignment,
  kBipartite,
  kRefinedIfTied,
  kRefined,
  kExact
};

struct EditRule {
  Method method = Method::kBipartite;
  Tariff weights;
  bool perVertex = false;  ///< Divide by the sum of the orders.
  bool blended = false;    ///< The three fractions replace the weights.
  double alpha = 0, beta = 0, gamma = 0;
  std::size_t runs = 1;
  std::uint64_t seed = 1;
  double workLimit = 0;
  double effort = 0;      ///< Of the search that follows refinement.
  bool canonical = true;  ///< Take the vertices in canonical order, and not as they are numbered.
  bool byLabel = false;   ///< The labels have factors for the weights of insertion and deletion.
  bool equalFactors = true;  ///< Each label's two factors are known to be equal.
  std::shared_ptr<UnfinishedPairs> unfinished;

  auto Parameters() const {
    const auto& [vertex, edge] = weights;
    return std::make_tuple(method, vertex.substitution, vertex.insertion, vertex.deletion,
                           edge.substitution, edge.insertion, edge.deletion, perVertex, blended,
                           alpha, beta, gamma, runs, seed, workLimit, effort, canonical, byLabel,
                           equalFactors, unfinished.get());
  }

  Preparation ForGraphs() const {
    return {weights.vertex, weights.edge, canonical, method == Method::kRefinedIfTied, byLabel};
  }

  double LabelCap() const { return blended ? 1 : kHuge; }

  bool SymmetricOnSymmetricLabels() const {
    return method != Method::kGreedy && equalFactors &&
           weights.vertex.insertion == weights.vertex.deletion &&
           weights.edge.insertion == weights.edge.deletion;
  }

  double Divisor(const EditGraph& g, const EditGraph& h) const {
    return perVertex ? std::max<Index>(g.order + h.order, 1) : 1;
  }

  /// The prices for a map from g to h, before the divisor.
  Tariff TariffOf(const Tally& tally, const EditGraph& g, const EditGraph& h) const {
    if (!blended) return weights;
    const auto share = [](double whole, std::size_t parts) {
      return whole / static_cast<double>(std::max<std::size_t>(parts, 1));
    };
    if (g.order == 0 || h.order == 0) {
      const double each = share(1, g.order + h.order);
      return {{0, each, each}, {0, 0, 0}};
    }
    const double perVertexLeft = share(alpha, g.order + h.order);
    const double perEdgeLeft = share((1 - alpha) * beta * gamma, std::size_t{g.size} + h.size);
    return {{share((1 - alpha) * (1 - beta), tally.vertices.count), perVertexLeft, perVertexLeft},
            {share((1 - alpha) * beta * (1 - gamma), tally.edges.count), perEdgeLeft, perEdgeLeft}};
  }

  /// The cost of a map from g to h, before the divisor.
  double Cost(const Tally& tally, const EditGraph& g, const EditGraph& h) const {
    if (!blended) return weights.Total(tally, g, h);
    if ((g.order == 0) != (h.order == 0)) return 1;
    return std::min(TariffOf(tally, g, h).Total(tally, g, h), 1.0);
  }

  /// What the differences in order and size alone cost.
  double LeastCost(const EditGraph& g, const EditGraph& h) const {
    if (byLabel) return 0;
    return Cost({{std::min(g.order, h.order), 0}, {std::min(g.size, h.size), 0}}, g, h);
  }
};

/// Substitutions as *gains*: what one costs, less the deletion and the insertion that it saves.
/// A map then costs the sum of its gains, plus that of deleting one graph and inserting the
/// other. All prices are rounded down to one grid, so bounds on them hold for the true ones.
class GainRule {
 public:
  /// `dearestIndel` is needed only if costs depend on the label.
  GainRule(const EditRule& rule, double dearestIndel)
      : grid_(rule.byLabel ? dearestIndel : Scale(rule.weights),
              rule.method == Method::kExact ? 42 : 36),
        byLabel_(rule.byLabel),
        vertex_(OnGrid(rule.weights.vertex)),
        edge_(OnGrid(rule.weights.edge)) {}

  const Grid& Steps() const { return grid_; }

  double Rebuilding(const EditGraph& g, const EditGraph& h) const {
    if (!byLabel_)
      return vertex_.deletion * g.order + vertex_.insertion * h.order + edge_.deletion * g.size +
             edge_.insertion * h.size;
    double total = 0;
    for (const auto& indels : {Span(g.vertexIndels, g.order), Span(g.edgeIndels, g.size)})
      for (const Indel& indel : indels) total += grid_.Floor(indel.deletion);
    for (const auto& indels : {Span(h.vertexIndels, h.order), Span(h.edgeIndels, h.size)})
      for (const Indel& indel : indels) total += grid_.Floor(indel.insertion);
    return total;
  }

  /// Completes the gains where costs depend on the label. Rows are deleted unless `reversed`.
  void SubtractIndels(const Indel* rows, const Indel* columns, bool reversed,
                      CostMatrix& gains) const {
    for (std::size_t r = 0; byLabel_ && r < gains.Rows(); ++r) {
      const double row = grid_.Floor(reversed ? rows[r].insertion : rows[r].deletion);
      for (std::size_t c = 0; c < gains.Columns(); ++c)
        gains.Row(r)[c] -= row + grid_.Floor(reversed ? columns[c].deletion : columns[c].insertion);
    }
  }

  template <std::size_t W>
  SPARE_INLINE Reals<W> OfVertices(const Reals<W>& dissimilarity) const {
    return Of(vertex_, dissimilarity);
  }
  void OfVertices(const CostMatrix& labels, CostMatrix& gains) const { Of(vertex_, labels, gains); }
  void OfEdges(const CostMatrix& labels, CostMatrix& gains) const { Of(edge_, labels, gains); }

 private:
  static double Scale(const Tariff& weights) {
    return std::max({weights.vertex.insertion, weights.vertex.deletion, weights.edge.insertion,
                     weights.edge.deletion});
  }

  Prices OnGrid(const Prices& prices) const {
    if (byLabel_) return {prices.substitution, 0, 0};
    return {prices.substitution, grid_.Floor(prices.insertion), grid_.Floor(prices.deletion)};
  }

  template <std::size_t W>
  SPARE_INLINE Reals<W> Of(const Prices& prices, const Reals<W>& dissimilarity) const {
    return grid_.Floor(dissimilarity * prices.substitution) - (prices.insertion + prices.deletion);
  }

  void Of(const Prices& prices, const CostMatrix& labels, CostMatrix& gains) const {
    gains.Shape(labels.Rows(), labels.Columns());
    Dispatch([&](auto lanes) SPARE_KERNEL {
      constexpr std::size_t W = decltype(lanes)::value;
      Pacer pacer;
      for (std::size_t r = 0; r < labels.Rows(); ++r) {
        for (std::size_t c = 0; c < labels.Columns(); c += W)
          Of(prices, Reals<W>::Load(labels.Row(r) + c)).Store(gains.Row(r) + c);
        pacer.Worked(labels.Columns());
      }
    });
  }

  Grid grid_;
  bool byLabel_;
  Prices vertex_, edge_;
};

}  // namespace spare::detail::ged
