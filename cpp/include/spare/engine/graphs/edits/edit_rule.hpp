#pragma once

// What an edit distance is: how it finds a vertex map, and what the map's edits cost.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <tuple>

#include "spare/engine/graphs/edits/edit_graphs.hpp"

namespace spare::detail::ged {

/// What a map substitutes among the vertices, or among the edges.
struct Kept {
  Index count = 0;
  double dissimilarity = 0;
};

struct Tally {
  Kept vertices, edges;
};

/// The prices of the three edits on vertices, or on edges.
struct Prices {
  double substitution = 1, insertion = 1, deletion = 1;

  /// Arranged so that, with equal prices, both directions give the same bits.
  double Total(const Kept& kept, Index before, Index after) const {
    const Index fewer = std::min(before, after);
    const double surplus = insertion * (after - fewer) + deletion * (before - fewer);
    const double common = (insertion + deletion) * (fewer - kept.count);
    return substitution * kept.dissimilarity + (common + surplus);
  }
};

struct Tariff {
  Prices vertex, edge;

  double Total(const Tally& tally, const EditGraph& g, const EditGraph& h) const {
    return vertex.Total(tally.vertices, g.order, h.order) + edge.Total(tally.edges, g.size, h.size);
  }
};

enum class Method : unsigned char { kGreedy, kLabelAssignment, kBipartite, kRefined, kExact };

struct EditRule {
  Method method = Method::kBipartite;
  Tariff weights;
  bool perVertex = false;  ///< Divide by the sum of the orders.
  bool blended = false;    ///< The three fractions replace the weights.
  double alpha = 0, beta = 0, gamma = 0;
  std::size_t runs = 1;
  std::uint64_t seed = 1;
  double workLimit = 0;

  auto Parameters() const {
    const auto& [vertex, edge] = weights;
    return std::make_tuple(method, vertex.substitution, vertex.insertion, vertex.deletion,
                           edge.substitution, edge.insertion, edge.deletion, perVertex, blended,
                           alpha, beta, gamma, runs, seed, workLimit);
  }

  double LabelCap() const { return blended ? 1 : kHuge; }

  bool SymmetricOnSymmetricLabels() const {
    return method != Method::kGreedy && weights.vertex.insertion == weights.vertex.deletion &&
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
    return Cost({{std::min(g.order, h.order), 0}, {std::min(g.size, h.size), 0}}, g, h);
  }
};

/// Substitutions as *gains*: what one costs, less the deletion and the insertion that it saves.
/// A map then costs the sum of its gains, plus that of deleting one graph and inserting the
/// other. All prices are rounded down to one grid, so bounds on them hold for the true ones.
class GainRule {
 public:
  explicit GainRule(const EditRule& rule)
      : grid_(Scale(rule.weights), rule.method == Method::kExact ? 42 : 36),
        vertex_(OnGrid(rule.weights.vertex)),
        edge_(OnGrid(rule.weights.edge)) {}

  const Grid& Steps() const { return grid_; }

  double Rebuilding(const EditGraph& g, const EditGraph& h) const {
    return vertex_.deletion * g.order + vertex_.insertion * h.order + edge_.deletion * g.size +
           edge_.insertion * h.size;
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
  Prices vertex_, edge_;
};

}  // namespace spare::detail::ged
