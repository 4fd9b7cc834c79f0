#pragma once

// A graph with a low sum of edit distances to some others.

#include <algorithm>
#include <cstddef>
#include <limits>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "spare/engine/graphs/edits/set_pair.hpp"

namespace spare::detail::ged {

/// A graph whose labels are given by their positions in an `EditInput`.
struct BorrowedGraph {
  std::vector<std::size_t> vertexLabels, edgeLabels;
  std::vector<Edge> edges;

  bool HasSizeOf(const BorrowedGraph& other) const {
    return vertexLabels.size() == other.vertexLabels.size() && edges.size() == other.edges.size();
  }
};

/// What the members make of one vertex or edge of the median.
class Ballot {
 public:
  void Add(std::size_t label, double weight) {
    labels_.push_back(label);
    weights_.push_back(weight);
  }

  struct Result {
    std::size_t label;
    double saving;  ///< What the members pay less than if the median lacked the item.
  };

  /// The best of the members' labels and the `present` one, which wins a tie. `total` is the
  /// weight of all the members, with or without the item.
  Result Count(const EditLabels& all, const LabelCosts& measure, const Prices& prices, double total,
               std::optional<std::size_t> present) const {
    const auto factors = [&](std::size_t label) {
      return all.factors.empty() ? Indel() : all.factors[label];
    };
    std::vector<std::size_t> labels = Candidates(all, present);
    const std::size_t candidates = labels.size();
    labels.insert(labels.end(), labels_.begin(), labels_.end());
    const LabelColumns columns(all.split.Select(labels));
    CostMatrix costs;
    std::vector<double> scratch;
    measure.Fill({&columns, 0, candidates}, {&columns, candidates, labels_.size()}, false, costs,
                 scratch);
    Result best{labels[0], -kInfinity};
    for (std::size_t c = 0; c < candidates; ++c) {
      const double deletion = prices.deletion * factors(labels[c]).deletion;
      double saving = -total * deletion;
      for (std::size_t m = 0; m < labels_.size(); ++m)
        saving += weights_[m] * (deletion + prices.insertion * factors(labels_[m]).insertion -
                                 prices.substitution * costs.Row(c)[m]);
      if (saving > best.saving) best = {labels[c], saving};
    }
    return best;
  }

 private:
  static constexpr std::size_t kMostCandidates = 64;

  /// The distinct labels; of too many, the heaviest.
  std::vector<std::size_t> Candidates(const EditLabels& all,
                                      std::optional<std::size_t> present) const {
    std::vector<Colour> colours;
    for (const std::size_t label : labels_) {
      const Span reals(all.split.RealsOf(label), all.split.Dimension());
      colours.push_back(Mix(ColourOf(reals), all.split.codes[label]));
    }
    const Coding coding = CodeByValue(colours);
    std::vector<std::pair<double, std::size_t>> ranking;
    for (const std::size_t exemplar : coding.exemplars) ranking.emplace_back(0, labels_[exemplar]);
    for (std::size_t m = 0; m < labels_.size(); ++m) ranking[coding.codes[m]].first -= weights_[m];
    std::sort(ranking.begin(), ranking.end());
    ranking.resize(std::min(ranking.size(), kMostCandidates));
    std::vector<std::size_t> candidates;
    if (present) candidates.push_back(*present);
    for (const auto& [weight, label] : ranking) candidates.push_back(label);
    return candidates;
  }

  std::vector<std::size_t> labels_;
  std::vector<double> weights_;
};

/// Alternates between matching the median to each member, and choosing the vertices, edges and
/// labels that are cheapest under those maps. It stops when the sum of distances no longer falls.
class MedianSearch {
 public:
  /// The input's graphs are the members, one per weight, and then the median to start from.
  MedianSearch(const EditRule& rule, const EditInput& input, Span<const double> weights)
      : rule_(rule),
        input_(input),
        weights_(weights),
        members_(input, rule.ForGraphs()),
        vertexCosts_(members_.VertexLabels(), members_.VertexLabels()),
        edgeCosts_(members_.EdgeLabels(), members_.EdgeLabels()),
        maps_(weights.size()) {}

  BorrowedGraph Run(std::size_t rounds) {
    const Topology::Shape& start = input_.topology.shapes.back();
    BorrowedGraph best;
    for (Index i = 0; i < start.order; ++i) best.vertexLabels.push_back(start.firstVertex + i);
    for (Index e = 0; e < start.size; ++e) {
      best.edgeLabels.push_back(start.firstEdge + e);
      best.edges.push_back(input_.topology.edges[start.firstEdge + e]);
    }
    double least = Match(best);
    for (std::size_t round = 0; round < rounds && least > 0; ++round) {
      auto [next, generous] = Vote(best);
      double cost = Match(next);
      // An item that saves nothing under these maps may do so once the maps have adapted to it.
      if (!(cost < least * kProgress) && !generous.HasSizeOf(next)) cost = Match(next = generous);
      if (!(cost < least * kProgress)) break;
      best = std::move(next);
      least = cost;
    }
    return best;
  }

 private:
  using Ends = std::pair<Index, Index>;
  static constexpr double kProgress = 1 - 1e-9;
  static constexpr Index kNone = ~Index{0};

  bool Directed() const { return input_.topology.shapes.back().directed; }
  Ends EndsOf(Index from, Index to) const {
    return Directed() || from < to ? Ends(from, to) : Ends(to, from);
  }

  /// Sets the maps, and returns the weighted sum of the distances.
  double Match(const BorrowedGraph& median) {
    EditInput one{
        {}, input_.vertices.Select(median.vertexLabels), input_.edges.Select(median.edgeLabels)};
    one.topology.shapes.push_back({0, 0, static_cast<Index>(median.vertexLabels.size()),
                                   static_cast<Index>(median.edges.size()), Directed()});
    one.topology.edges = median.edges;
    const EditGraphs own(one, rule_.ForGraphs());
    const SetPair sets(rule_, own, members_, nullptr);
    std::vector<double> costs(maps_.size());
    ParallelChunks(maps_.size(), 8, [&](std::size_t m, std::size_t end) {
      Matchers matchers(sets);
      for (const EditGraph& g = own.Graphs()[0]; m < end; ++m) {
        EditPath path = matchers.For(g, members_.Graphs()[m]).Path(g, members_.Graphs()[m]);
        costs[m] = weights_[m] * path.cost;
        maps_[m] = std::move(path.mapping);
      }
    });
    double total = 0;
    for (const double cost : costs) total += cost;
    return total;
  }

  /// Per vertex of a member, its vertex of the median. One that the member inserts gets a new
  /// vertex, which it shares with what other members insert beside the same vertex.
  std::vector<Index> Slots(std::size_t m, Index order, std::map<Ends, Index>& added) const {
    const Topology::Shape& shape = input_.topology.shapes[m];
    std::vector<Index> slots(shape.order, kNone), anchors = slots;
    for (Index i = 0; i < order; ++i)
      if (maps_[m][i] != kUnmatched) slots[maps_[m][i]] = i;
    for (const auto [from, to] : input_.topology.EdgesOf(shape)) {
      anchors[from] = std::min(anchors[from], slots[to]);
      anchors[to] = std::min(anchors[to], slots[from]);
    }
    std::vector<Index> used(order + 1);
    for (Index k = 0; k < shape.order; ++k) {
      if (slots[k] != kNone) continue;
      const Index anchor = std::min(anchors[k], order);
      const auto fresh = static_cast<Index>(order + added.size());
      slots[k] = added.try_emplace({anchor, used[anchor]++}, fresh).first->second;
    }
    return slots;
  }

  /// The cheapest graph under the maps, without and with the items that just break even.
  std::pair<BorrowedGraph, BorrowedGraph> Vote(const BorrowedGraph& median) const {
    const auto order = static_cast<Index>(median.vertexLabels.size());
    std::map<Ends, Index> added;
    std::vector<Ballot> vertices(order);
    std::map<Ends, Ballot> edges;
    double total = 0;
    for (std::size_t m = 0; m < maps_.size(); ++m) {
      const Topology::Shape& shape = input_.topology.shapes[m];
      const double weight = weights_[m] / (rule_.perVertex ? std::max(order + shape.order, 1U) : 1);
      const std::vector<Index> slots = Slots(m, order, added);
      vertices.resize(order + added.size());
      for (Index k = 0; k < shape.order; ++k) vertices[slots[k]].Add(shape.firstVertex + k, weight);
      for (std::size_t e = shape.firstEdge; e < shape.firstEdge + shape.size; ++e) {
        const auto [from, to] = input_.topology.edges[e];
        edges[EndsOf(slots[from], slots[to])].Add(e, weight);
      }
      total += weight;
    }
    BorrowedGraph all;
    std::vector<double> vertexSavings, edgeSavings;
    for (Index i = 0; i < vertices.size(); ++i) {
      Checkpoint();
      const auto present = i < order ? std::optional(median.vertexLabels[i]) : std::nullopt;
      const auto [label, saving] =
          vertices[i].Count(input_.vertices, vertexCosts_, rule_.weights.vertex, total, present);
      all.vertexLabels.push_back(label);
      vertexSavings.push_back(saving);
    }
    for (const auto& [ends, ballot] : edges) {
      Checkpoint();
      const auto [label, saving] =
          ballot.Count(input_.edges, edgeCosts_, rule_.weights.edge, total, std::nullopt);
      if (saving < 0) continue;
      all.edges.push_back({ends.first, ends.second});
      all.edgeLabels.push_back(label);
      edgeSavings.push_back(saving);
    }
    return {Keeping(all, vertexSavings, edgeSavings, std::numeric_limits<double>::min()),
            Keeping(all, vertexSavings, edgeSavings, 0)};
  }

  /// Drops the edges that save less than `least`, and then the vertices that do with their edges.
  static BorrowedGraph Keeping(const BorrowedGraph& all, const std::vector<double>& vertexSavings,
                               const std::vector<double>& edgeSavings, double least) {
    std::vector<Index> places(vertexSavings.size());
    const auto stays = [&](std::size_t e) {
      const auto [from, to] = all.edges[e];
      return edgeSavings[e] >= least && places[from] != kNone && places[to] != kNone;
    };
    for (bool dropped = true; std::exchange(dropped, false);) {
      std::vector<double> savings = vertexSavings;
      for (std::size_t e = 0; e < all.edges.size(); ++e) {
        if (!stays(e)) continue;
        savings[all.edges[e].from] += edgeSavings[e];
        if (all.edges[e].from != all.edges[e].to) savings[all.edges[e].to] += edgeSavings[e];
      }
      for (std::size_t i = 0; i < places.size(); ++i)
        if (places[i] != kNone && savings[i] < least) places[i] = kNone, dropped = true;
    }
    BorrowedGraph kept;
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (places[i] == kNone) continue;
      places[i] = static_cast<Index>(kept.vertexLabels.size());
      kept.vertexLabels.push_back(all.vertexLabels[i]);
    }
    for (std::size_t e = 0; e < all.edges.size(); ++e) {
      if (!stays(e)) continue;
      kept.edges.push_back({places[all.edges[e].from], places[all.edges[e].to]});
      kept.edgeLabels.push_back(all.edgeLabels[e]);
    }
    return kept;
  }

  const EditRule& rule_;
  const EditInput& input_;
  Span<const double> weights_;
  EditGraphs members_;
  LabelCosts vertexCosts_, edgeCosts_;
  std::vector<std::vector<std::size_t>> maps_;  ///< Per member, the image of each vertex.
};

}  // namespace spare::detail::ged
