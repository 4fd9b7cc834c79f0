#pragma once

// Graphs rewritten for edit distances.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "spare/core/parallel.hpp"
#include "spare/engine/graphs/adjacency.hpp"
#include "spare/engine/graphs/edits/canonical_order.hpp"
#include "spare/engine/graphs/edits/edit_input.hpp"
#include "spare/engine/labels/label_costs.hpp"
#include "spare/graph/graph.hpp"

namespace spare::detail::ged {

/// The prices of the three edits on vertices, or on edges.
struct Prices {
  double substitution = 1, insertion = 1, deletion = 1;
};

/// How `EditGraphs` rewrites graphs.
struct Preparation {
  Prices vertex, edge;
  bool canonical = false;  ///< Renumber the vertices in canonical order.
  bool findTies = false;   ///< Set `EditGraph::tied`.
  bool byLabel = false;    ///< Give each vertex and edge its own costs of insertion and deletion.
};

/// One graph of `EditGraphs`. Its vertices may be renumbered; its edges keep their positions.
struct EditGraph : AdjacencyView {
  /// An edge, with the arc that leaves its `from`.
  struct Link {
    Index from, to, arc;
  };
  /// 32 cells of the adjacency matrix, and the arc that the first one set would be.
  struct Word {
    std::uint32_t bits;
    Index firstArc;
  };

  Index loops = 0;
  bool tied = false;              ///< Whether two vertices have equal labels, if that was asked.
  std::uint64_t fingerprint = 0;  ///< Of the edges, without labels.
  LabelRun vertexLabels{}, edgeLabels{};
  const Index* given = nullptr;         ///< Per vertex, its number in the given graph.
  const Index* kinds = nullptr;         ///< Per arc, if the set has few distinct edge labels.
  const Index* stars = nullptr;         ///< Per vertex, if it also has few distinct stars.
  const Link* links = nullptr;          ///< Loops come last.
  const Word* adjacency = nullptr;      ///< Without loops; with an empty last row and column.
  const Indel* vertexIndels = nullptr;  ///< Per vertex, if costs depend on the label.
  const Indel* edgeIndels = nullptr;    ///< Likewise per edge.
  double dearestIndel = 0;              ///< The largest cost in those two.

  Span<const Link> Joins() const { return {links, size - loops}; }
  Span<const Link> Loops() const { return {links + (size - loops), loops}; }
  /// How many of the sides before `kLoop` are in use.
  std::size_t Ways() const { return directed ? 2 : 1; }
  std::size_t WordsPerRow() const { return order / 32 + 1; }

  /// Returns 1 and sets `arc` if there is one between two distinct vertices, and otherwise 0.
  /// Either vertex may be `order`, which stands for none.
  SPARE_INLINE Index Find(Index from, Index to, Index& arc) const {
    const Word word = adjacency[from * WordsPerRow() + to / 32];
    std::uint32_t before = word.bits & ((1U << to % 32) - 1);
    // Compilers know this for a population count, and use the instruction where there is one.
    before -= before >> 1U & 0x55555555U;
    before = (before & 0x33333333U) + (before >> 2U & 0x33333333U);
    arc = word.firstArc + (((before + (before >> 4U)) & 0x0f0f0f0fU) * 0x01010101U >> 24U);
    return word.bits >> to % 32 & 1U;
  }
};

/// A *kind* is a distinct edge label, and a *star* a distinct choice of kinds around a vertex.
/// Where they are few, their costs are computed once for two whole sets.
class EditGraphs {
 public:
  static constexpr std::size_t kMostOrder = 10000;

  struct Vertex {
    std::size_t graph;
    Index vertex;
  };

  EditGraphs(const EditInput& input, const Preparation& how) : edgeLabels_(input.edges.split) {
    const Topology& topology = input.topology;
    Reserve(topology);
    const std::vector<std::size_t> sources = Arrange(input, how);
    vertexLabels_ = how.canonical ? LabelColumns(input.vertices.split.Select(sources))
                                  : LabelColumns(input.vertices.split);
    for (std::size_t i = 0; how.byLabel && i < sources.size(); ++i)
      vertexIndels_.push_back(CostsOf(input.vertices, sources[i], how.vertex));
    for (std::size_t e = 0; how.byLabel && e < topology.edges.size(); ++e)
      edgeIndels_.push_back(CostsOf(input.edges, e, how.edge));
    const std::vector<Code> kindOf = FindKinds(input.edges.split);
    Pacer pacer;
    for (std::size_t g = 0; g < graphs_.size(); ++g) {
      Complete(graphs_[g], topology.shapes[g], kindOf);
      if (how.byLabel) AddIndels(graphs_[g]);
      pacer.Worked(std::size_t{64} * (graphs_[g].order + graphs_[g].size));
    }
    if (hasKinds_) FindStars(sources.size());
  }
  EditGraphs(const EditGraphs&) = delete;
  EditGraphs& operator=(const EditGraphs&) = delete;
  ~EditGraphs() = default;

  const std::vector<EditGraph>& Graphs() const { return graphs_; }
  const LabelColumns& VertexLabels() const { return vertexLabels_; }
  const LabelColumns& EdgeLabels() const { return edgeLabels_; }

  bool HasKinds() const { return hasKinds_; }
  LabelRun Kinds() const { return {&kindLabels_, 0, kindCount_}; }
  /// Per kind, if costs depend on the label.
  const Indel* KindIndels() const { return kindIndels_.data(); }
  /// A vertex with each star, or none if there are too many.
  const std::vector<Vertex>& StarCentres() const { return centres_; }

 private:
  static constexpr std::size_t kMostKinds = 512;
  static constexpr std::size_t kMostStars = 4096;

  /// Lists of numbers, as values for `CodeByValue`.
  class Keys {
   public:
    template <class T>
    void Append(const T* items, std::size_t count) {
      if (count > 0) bytes_.append(reinterpret_cast<const char*>(items), count * sizeof(T));
    }
    void End() { ends_.push_back(bytes_.size()); }
    std::size_t size() const { return ends_.size() - 1; }
    std::string_view operator[](std::size_t i) const {
      return {bytes_.data() + ends_[i], ends_[i + 1] - ends_[i]};
    }

   private:
    std::string bytes_;
    std::vector<std::size_t> ends_{0};
  };

  static constexpr std::size_t kGraphsPerTask = 256;

  /// The graphs point into these arrays, which therefore must never move.
  void Reserve(const Topology& topology) {
    std::size_t vertices = 0;
    std::size_t words = 0;
    for (std::size_t g = 0; g < topology.shapes.size(); ++g) {
      const std::size_t order = topology.shapes[g].order;
      if (order > kMostOrder)
        Fail("Sample ", g, " has ", order, " vertices; edit distances take at most ", kMostOrder);
      vertices += order;
      words += (order + 1) * (order / 32 + 1);
    }
    graphs_.resize(topology.shapes.size());
    lists_.resize(topology.shapes.size());
    given_.resize(vertices);
    adjacency_.reserve(words);
    links_.reserve(topology.edges.size());
    kinds_.reserve(2 * topology.edges.size());
  }

  /// Numbers each graph's vertices and builds its lists. Returns where each label was given.
  std::vector<std::size_t> Arrange(const EditInput& input, const Preparation& how) {
    std::vector<std::size_t> sources(given_.size());
    ParallelChunks(graphs_.size(), kGraphsPerTask, [&](std::size_t g, std::size_t end) {
      LabelColours vertexColours(input.vertices, how.vertex.substitution > 0);
      LabelColours edgeColours(input.edges, how.edge.substitution > 0);
      CanonicalOrder canonical;
      AdjacencyLists asGiven;
      std::vector<Index> places;
      std::vector<Edge> renumbered;
      for (; g < end; ++g) {
        const Topology::Shape& shape = input.topology.shapes[g];
        Span<const Edge> edges = input.topology.EdgesOf(shape);
        Index* given = given_.data() + shape.firstVertex;
        std::iota(given, given + shape.order, 0);
        if (how.canonical || how.findTies) {
          const Colour* colours = vertexColours.Of(shape.firstVertex, shape.order);
          // Refinement sorts the vertices too, and a tie is mostly found at once.
          bool tied = std::adjacent_find(colours, colours + shape.order) != colours + shape.order;
          if (!tied) tied = SortAndFindTie(colours, {given, shape.order});
          graphs_[g].tied = tied && how.findTies;
          if (!how.canonical) {
            std::iota(given, given + shape.order, 0);
          } else if (tied) {
            const auto& order = canonical.Of(asGiven.Assign(shape.order, shape.directed, edges),
                                             colours, edgeColours.Of(shape.firstEdge, shape.size));
            std::copy(order.begin(), order.end(), given);
          }
          places.resize(shape.order);
          for (Index i = 0; i < shape.order; ++i) places[given[i]] = i;
          renumbered.clear();
          for (const auto [from, to] : edges) renumbered.push_back({places[from], places[to]});
          edges = renumbered;
        }
        static_cast<AdjacencyView&>(graphs_[g]) =
            lists_[g].Assign(shape.order, shape.directed, edges);
        for (Index i = 0; i < shape.order; ++i)
          sources[shape.firstVertex + i] = shape.firstVertex + given[i];
      }
    });
    return sources;
  }

  static bool SortAndFindTie(const Colour* colours, Span<Index> vertices) {
    std::sort(vertices.begin(), vertices.end(),
              [&](Index i, Index j) { return colours[i] < colours[j]; });
    const auto equal = [&](Index i, Index j) { return colours[i] == colours[j]; };
    return std::adjacent_find(vertices.begin(), vertices.end(), equal) != vertices.end();
  }

  static Indel CostsOf(const EditLabels& labels, std::size_t label, const Prices& weights) {
    const Indel factors = labels.factors.empty() ? Indel() : labels.factors[label];
    const Indel costs{factors.insertion * weights.insertion, factors.deletion * weights.deletion};
    for (const double cost : {costs.insertion, costs.deletion})
      if (!(cost >= 0 && cost <= kHuge))
        Fail("The cost of inserting or deleting a label must be from 0 to ", kHuge, ", not ", cost);
    return costs;
  }

  void AddIndels(EditGraph& graph) const {
    graph.vertexIndels = vertexIndels_.data() + graph.vertexLabels.first;
    graph.edgeIndels = edgeIndels_.data() + graph.edgeLabels.first;
    for (const auto& indels :
         {Span(graph.vertexIndels, graph.order), Span(graph.edgeIndels, graph.size)})
      for (const auto [insertion, deletion] : indels)
        graph.dearestIndel = std::max({graph.dearestIndel, insertion, deletion});
  }

  std::vector<Code> FindKinds(const SplitLabels& labels) {
    const auto code = [&](std::size_t count) {
      if (labels.Dimension() == 0 && edgeIndels_.empty())
        return CodeByValue(Span<const Code>(labels.codes.data(), count));
      Keys keys;
      for (std::size_t e = 0; e < count; ++e) {
        keys.Append(&labels.codes[e], 1);
        keys.Append(labels.RealsOf(e), labels.Dimension());
        if (!edgeIndels_.empty()) keys.Append(&edgeIndels_[e], 1);
        keys.End();
      }
      return CodeByValue(keys);
    };
    Coding coding = code(std::min(labels.Size(), 2 * kMostKinds));
    if (coding.exemplars.size() <= kMostKinds && coding.codes.size() < labels.Size())
      coding = code(labels.Size());
    hasKinds_ = coding.exemplars.size() <= kMostKinds;
    if (!hasKinds_) return {};
    kindCount_ = coding.exemplars.size();
    kindLabels_ = LabelColumns(labels.Select(coding.exemplars));
    for (const std::size_t edge : coding.exemplars)
      if (!edgeIndels_.empty()) kindIndels_.push_back(edgeIndels_[edge]);
    return std::move(coding.codes);
  }

  void Complete(EditGraph& graph, const Topology::Shape& shape, const std::vector<Code>& kindOf) {
    graph.vertexLabels = {&vertexLabels_, shape.firstVertex, shape.order};
    graph.edgeLabels = {&edgeLabels_, shape.firstEdge, shape.size};
    graph.given = given_.data() + shape.firstVertex;
    graph.kinds = kinds_.data() + kinds_.size();
    for (Index arc = 0; arc < graph.ArcCount() && hasKinds_; ++arc)
      kinds_.push_back(kindOf[shape.firstEdge + graph.edges[arc]]);
    for (std::uint64_t list = 0; list < std::uint64_t{shape.order} * kSides; ++list)
      for (Index arc = graph.starts[list]; arc < graph.starts[list + 1]; ++arc)
        graph.fingerprint = Scramble(graph.fingerprint + (list << 32U) + graph.neighbours[arc] + 1);
    AddLinks(graph);
  }

  void AddLinks(EditGraph& graph) {
    graph.links = links_.data() + links_.size();
    const std::size_t firstWord = adjacency_.size();
    adjacency_.resize(firstWord + (graph.order + 1) * graph.WordsPerRow());
    graph.adjacency = adjacency_.data() + firstWord;
    for (Index from = 0; from < graph.order; ++from) {
      for (Index arc = graph.First(from, kOut); arc < graph.End(from, kOut); ++arc) {
        const Index to = graph.neighbours[arc];
        if (graph.directed || from < to) links_.push_back({from, to, arc});
        EditGraph::Word& word = adjacency_[firstWord + from * graph.WordsPerRow() + to / 32];
        if (word.bits == 0) word.firstArc = arc;
        word.bits |= 1U << to % 32;
      }
    }
    for (Index vertex = 0; vertex < graph.order; ++vertex) {
      if (!graph.HasLoop(vertex)) continue;
      links_.push_back({vertex, vertex, graph.First(vertex, kLoop)});
      ++graph.loops;
    }
  }

  void FindStars(std::size_t vertexCount) {
    Keys keys;
    std::vector<Index> star;
    std::vector<Vertex> vertices;
    vertices.reserve(vertexCount);
    for (std::size_t g = 0; g < graphs_.size(); ++g) {
      const EditGraph& graph = graphs_[g];
      for (Index vertex = 0; vertex < graph.order; ++vertex) {
        star.clear();
        for (Index side = 0; side < kSides; ++side)
          for (Index arc = graph.First(vertex, side); arc < graph.End(vertex, side); ++arc)
            star.push_back(graph.kinds[arc] * kSides + side);
        std::sort(star.begin(), star.end());
        keys.Append(star.data(), star.size());
        keys.End();
        vertices.push_back({g, vertex});
      }
      if (g % 1024 == 1023) Checkpoint();
    }
    Coding coding = CodeByValue(keys);
    if (coding.exemplars.size() > kMostStars) return;
    for (const std::size_t exemplar : coding.exemplars) centres_.push_back(vertices[exemplar]);
    stars_ = std::move(coding.codes);
    stars_.resize(vertexCount + kMostLanes);
    for (EditGraph& graph : graphs_) graph.stars = stars_.data() + graph.vertexLabels.first;
  }

  std::vector<EditGraph> graphs_;
  LabelColumns vertexLabels_, edgeLabels_, kindLabels_;
  bool hasKinds_ = false;
  std::size_t kindCount_ = 0;
  std::vector<AdjacencyLists> lists_;
  std::vector<Index> given_, kinds_, stars_;
  std::vector<Indel> vertexIndels_, edgeIndels_, kindIndels_;
  std::vector<EditGraph::Link> links_;
  std::vector<EditGraph::Word> adjacency_;
  std::vector<Vertex> centres_;
};

/// Negative if `a` comes first in an order that depends on the two graphs alone, and has smaller
/// graphs first. 0 if they differ at most in labels that only the measure can compare.
inline int CompareByContent(const EditGraph& a, const EditGraph& b) {
  const auto key = [](const EditGraph& g) { return std::tie(g.order, g.size, g.fingerprint); };
  if (key(a) != key(b)) return key(a) < key(b) ? -1 : 1;
  const LabelColumns& left = *a.vertexLabels.columns;
  const LabelColumns& right = *b.vertexLabels.columns;
  for (std::size_t i = 0; i < a.order; ++i) {
    for (std::size_t d = 0; d < left.Weights().size(); ++d) {
      const double x = left.Coordinates()[d * left.Stride() + a.vertexLabels.first + i];
      const double y = right.Coordinates()[d * right.Stride() + b.vertexLabels.first + i];
      if (x < y || y < x) return x < y ? -1 : 1;
    }
  }
  return 0;
}

}  // namespace spare::detail::ged
