#pragma once

// Two graphs with the costs between their labels, and the price of a vertex map.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "spare/engine/graphs/edits/edit_tables.hpp"
#include "spare/graph/dissimilarity/edit_path.hpp"

namespace spare::detail::ged {

/// Per vertex of the first graph of a pair, a vertex of the second, or that graph's order for none.
using VertexMap = std::vector<Index>;

/// The pair of graphs in hand. `A()` gives the rows of every matrix and `B()` the columns; they are
/// G and H, or H and G if the pair is reversed.
class EditPair {
 public:
  explicit EditPair(const EditTables& tables) : tables_(tables) {}

  void Open(const EditGraph& g, const EditGraph& h, bool reversed) {
    reversed_ = reversed;
    a_ = reversed ? &h : &g;
    b_ = reversed ? &g : &h;
    edgeGainsReady_ = false;
  }

  /// Fills `VertexCosts`, which all pricing needs. `use` is as in `LabelCosts::Fill`.
  template <class... Use>
  void CompareVertices(const Use&... use) {
    tables_.vertices.Fill(a_->vertexLabels, b_->vertexLabels, reversed_, vertexCosts_, scratch_,
                          use...);
  }

  const EditTables& Tables() const { return tables_; }
  bool Reversed() const { return reversed_; }
  const EditGraph& A() const { return *a_; }
  const EditGraph& B() const { return *b_; }
  const EditGraph& G() const { return reversed_ ? *b_ : *a_; }
  const EditGraph& H() const { return reversed_ ? *a_ : *b_; }
  const CostMatrix& VertexCosts() const { return vertexCosts_; }
  double Rebuilding() const { return tables_.gains.Rebuilding(G(), H()); }

  /// Whether a cost is down at a lower bound, but for the rounding of the bound's terms.
  bool Reaches(double cost, double bound) const { return cost - bound <= Tolerance(cost); }
  double Tolerance(double cost) const {
    constexpr double kTolerance = 1e-10;
    const double rounding = tables_.gains.Steps().Step() * (a_->order + a_->size);
    return std::max(kTolerance * cost, std::min(rounding, kTolerance));
  }

  /// Makes `out` the gains of the vertices alone, from `VertexCosts`.
  void VertexGains(CostMatrix& out) const {
    tables_.gains.OfVertices(vertexCosts_, out);
    tables_.gains.SubtractIndels(a_->vertexIndels, b_->vertexIndels, reversed_, out);
  }

  /// Whether prices are sums of short binary fractions, so that equal costs have equal bits.
  bool SumsExactly() {
    const auto isShort = [](double x) { return x < 1024 && x * 1024 == std::floor(x * 1024); };
    bool exact = !tables_.rule.byLabel;
    for (const Prices& prices : {tables_.rule.weights.vertex, tables_.rule.weights.edge})
      exact &=
          isShort(prices.substitution) && isShort(prices.insertion) && isShort(prices.deletion);
    for (Index i = 0; exact && i < a_->order; ++i)
      exact = std::all_of(vertexCosts_.Row(i), vertexCosts_.Row(i) + b_->order, isShort);
    for (Index x = 0; exact && x < a_->size && !tables_.uniformEdges; ++x)
      for (Index y = 0; y < b_->size; ++y)
        exact &= isShort(EdgeCost(a_->links[x].arc, b_->links[y].arc));
    return exact;
  }

  LabelledArcs ArcsOfA() const { return {a_, Tabled() ? a_->kinds : a_->edges}; }
  LabelledArcs ArcsOfB() const { return {b_, Tabled() ? b_->kinds : b_->edges}; }

  /// Between the labels of `ArcsOfA` and `ArcsOfB`.
  const CostMatrix& EdgeGains() {
    if (Tabled()) return tables_.kindGains.Way(reversed_);
    if (!edgeGainsReady_) {
      if (std::size_t{a_->size} * b_->size > kMostEdgePairs)
        Fail("Graphs of ", a_->size, " and ", b_->size, " edges with distinct labels make over ",
             kMostEdgePairs, " pairs of edges; ignore or round the labels, or use HGED");
      tables_.edges.Fill(a_->edgeLabels, b_->edgeLabels, reversed_, edgeCosts_, scratch_);
      tables_.gains.OfEdges(edgeCosts_, edgeGains_);
      tables_.gains.SubtractIndels(a_->edgeIndels, b_->edgeIndels, reversed_, edgeGains_);
      edgeGainsReady_ = true;
    }
    return edgeGains_;
  }

  /// The cost of the edit path that a map induces, before the rule's divisor.
  double Price(const VertexMap& map) {
    const Tally tally = Count(map);
    return tables_.rule.byLabel ? PriceByLabel(map, tally) : tables_.rule.Cost(tally, G(), H());
  }

  /// The map and the operations of that path, from G to H.
  EditPath Itemise(const VertexMap& map) {
    CompareVertices();
    const EditRule& rule = tables_.rule;
    const Tally tally = Count(map);
    const Tariff tariff = rule.TariffOf(tally, G(), H());
    std::vector<EditOperation> vertices, edges;
    for (Index i = 0; i < a_->order; ++i)
      if (map[i] != b_->order)
        vertices.push_back({a_->given[i], b_->given[map[i]], VertexCost(i, map[i])});
    for (std::size_t e = 0; e < tally.edges.count; ++e) {
      const auto [first, second] = keptArcs_[e];
      edges.push_back({a_->edges[first], b_->edges[second], EdgeCost(first, second)});
    }
    EditPath path;
    path.vertexOperations =
        Complete(vertices, tariff.vertex.substitution, VertexIndels(G(), tariff.vertex),
                 VertexIndels(H(), tariff.vertex));
    path.edgeOperations = Complete(edges, tariff.edge.substitution, EdgeIndels(G(), tariff.edge),
                                   EdgeIndels(H(), tariff.edge));
    for (Index i = 0; i < G().order; ++i) path.mapping.push_back(path.vertexOperations[i].target);
    return path;
  }

 private:
  static constexpr std::size_t kMostEdgePairs = 100'000'000;

  bool Tabled() const { return tables_.kindCosts.Built(); }

  double VertexCost(Index i, Index k) const {
    return std::min(vertexCosts_.Row(i)[k], tables_.rule.LabelCap());
  }

  double EdgeCost(Index first, Index second) {
    const auto cost = [&] {
      if (Tabled())
        return tables_.kindCosts.Way(reversed_).Row(a_->kinds[first])[b_->kinds[second]];
      if (edgeGainsReady_) return edgeCosts_.Row(a_->edges[first])[b_->edges[second]];
      const auto one = [](const EditGraph& graph, Index arc) {
        return LabelRun{graph.edgeLabels.columns, graph.edgeLabels.first + graph.edges[arc], 1};
      };
      tables_.edges.Fill(one(*a_, first), one(*b_, second), reversed_, edgeCosts_, scratch_);
      return edgeCosts_.Row(0)[0];
    };
    return std::min(cost(), tables_.rule.LabelCap());
  }

  /// Also lists the substituted arcs in `keptArcs_`.
  Tally Count(const VertexMap& map) {
    const EditGraph& a = *a_;
    const EditGraph& b = *b_;
    Tally tally;
    auto* kept = Room(keptArcs_, std::size_t{a.size} + 1);
    Index count = Dispatch([&](auto /*lanes*/) SPARE_KERNEL {
      const EditGraph target = b;
      const Index* images = map.data();
      for (Index i = 0; i < a.order && target.order > 0; ++i) {
        const Index mapped = images[i] != target.order ? 1 : 0;
        tally.vertices.count += mapped;
        tally.vertices.dissimilarity += mapped * VertexCost(i, mapped * images[i]);
      }
      Index found = 0;
      for (const auto& link : a.Joins()) {
        kept[found].first = link.arc;
        found += target.Find(images[link.from], images[link.to], kept[found].second);
      }
      return found;
    });
    for (const auto& loop : a.Loops())
      if (b.HasLoop(map[loop.from])) kept[count++] = {loop.arc, b.First(map[loop.from], kLoop)};
    tally.edges.count = count;
    for (std::size_t e = 0; e < count && !tables_.uniformEdges; ++e)
      tally.edges.dissimilarity += EdgeCost(kept[e].first, kept[e].second);
    return tally;
  }

  /// Sums what is left out, and not all less what is kept, which would not give exactly 0.
  double PriceByLabel(const VertexMap& map, const Tally& tally) {
    const auto leftOut = [&](const EditGraph& graph, bool deleted) {
      const auto cost = deleted ? &Indel::deletion : &Indel::insertion;
      double sum = 0;
      for (Index i = 0; i < graph.order; ++i) sum += kept_[i] ? 0 : graph.vertexIndels[i].*cost;
      for (const auto& link : Span(graph.links, graph.size)) {
        const Index edge = graph.edges[link.arc];
        sum += kept_[graph.order + edge] ? 0 : graph.edgeIndels[edge].*cost;
      }
      return sum;
    };
    kept_.assign(a_->order + a_->size, false);
    for (Index i = 0; i < a_->order; ++i) kept_[i] = map[i] != b_->order;
    for (Index e = 0; e < tally.edges.count; ++e)
      kept_[a_->order + a_->edges[keptArcs_[e].first]] = true;
    const double ofA = leftOut(*a_, !reversed_);
    kept_.assign(b_->order + b_->size, false);
    for (const Index k : map)
      if (k != b_->order) kept_[k] = true;
    for (Index e = 0; e < tally.edges.count; ++e)
      kept_[b_->order + b_->edges[keptArcs_[e].second]] = true;
    const auto& [vertex, edge] = tables_.rule.weights;
    return vertex.substitution * tally.vertices.dissimilarity +
           edge.substitution * tally.edges.dissimilarity + (ofA + leftOut(*b_, reversed_));
  }

  /// In the order in which the graph was given.
  std::vector<Indel> VertexIndels(const EditGraph& graph, const Prices& prices) const {
    std::vector<Indel> indels(graph.order, {prices.insertion, prices.deletion});
    for (Index i = 0; i < graph.order && tables_.rule.byLabel; ++i)
      indels[graph.given[i]] = graph.vertexIndels[i];
    return indels;
  }
  std::vector<Indel> EdgeIndels(const EditGraph& graph, const Prices& prices) const {
    if (tables_.rule.byLabel) return {graph.edgeIndels, graph.edgeIndels + graph.size};
    return std::vector<Indel>(graph.size, {prices.insertion, prices.deletion});
  }

  /// One operation per item of G, then the insertions, from substitutions between A and B.
  std::vector<EditOperation> Complete(const std::vector<EditOperation>& substitutions,
                                      double weight, const std::vector<Indel>& before,
                                      const std::vector<Indel>& after) const {
    const double divisor = tables_.rule.Divisor(G(), H());
    std::vector<EditOperation> operations;
    for (std::size_t i = 0; i < before.size(); ++i)
      operations.push_back({i, kUnmatched, before[i].deletion / divisor});
    std::vector<bool> reached(after.size());
    for (auto [source, target, dissimilarity] : substitutions) {
      if (reversed_) std::swap(source, target);
      operations[source] = {source, target, weight * dissimilarity / divisor};
      reached[target] = true;
    }
    for (std::size_t k = 0; k < after.size(); ++k)
      if (!reached[k]) operations.push_back({kUnmatched, k, after[k].insertion / divisor});
    return operations;
  }

  const EditTables& tables_;
  const EditGraph* a_ = nullptr;
  const EditGraph* b_ = nullptr;
  bool reversed_ = false, edgeGainsReady_ = false;
  CostMatrix vertexCosts_, edgeCosts_, edgeGains_;
  std::vector<double> scratch_;
  std::vector<bool> kept_;
  std::vector<std::pair<Index, Index>> keptArcs_;
};

}  // namespace spare::detail::ged
