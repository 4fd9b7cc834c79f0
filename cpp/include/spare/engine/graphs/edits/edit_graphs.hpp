#pragma once

// Graphs rewritten for edit distances.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "spare/engine/labels/encoding.hpp"
#include "spare/engine/labels/label_costs.hpp"
#include "spare/graph/graph.hpp"

namespace spare::detail::ged {

/// A vertex has three lists of arcs. An undirected graph leaves the second empty.
enum Side : unsigned char { kOut, kIn, kLoop, kSides };

/// One graph of `EditGraphs`. Its arcs are numbered from 0, by vertex, side and neighbour.
struct EditGraph {
  /// An edge, with the arc that leaves its `from`.
  struct Link {
    Index from, to, arc;
  };
  /// 32 cells of the adjacency matrix, and the arc that the first one set would be.
  struct Word {
    std::uint32_t bits;
    Index firstArc;
  };

  Index order = 0, size = 0, loops = 0;
  bool directed = false;
  std::uint64_t fingerprint = 0;  ///< Of the edges, without labels.
  LabelRun vertexLabels{}, edgeLabels{};
  const Index* starts = nullptr;      ///< Per vertex and side, the first arc.
  const Index* neighbours = nullptr;  ///< Per arc.
  const Index* edges = nullptr;       ///< Per arc, the edge's position in the given graph.
  const Index* kinds = nullptr;       ///< Per arc, if the set has few distinct edge labels.
  const Index* stars = nullptr;       ///< Per vertex, if it also has few distinct stars.
  const Link* links = nullptr;        ///< Loops come last.
  const Word* adjacency = nullptr;    ///< Without loops; with an empty last row and column.

  Index First(std::size_t vertex, std::size_t side) const { return starts[vertex * kSides + side]; }
  Index End(std::size_t vertex, std::size_t side) const { return First(vertex, side + 1); }
  bool HasLoop(std::size_t vertex) const { return First(vertex, kLoop) != End(vertex, kLoop); }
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

  EditGraphs(const Topology& topology, const SplitLabels& vertexSplit, const SplitLabels& edgeSplit)
      : vertexLabels_(vertexSplit), edgeLabels_(edgeSplit) {
    Reserve(topology);
    const std::vector<Code> kindOf = FindKinds(edgeSplit);
    Pacer pacer;
    for (const Topology::Shape& shape : topology.shapes) {
      Add(shape, topology.EdgesOf(shape), kindOf);
      pacer.Worked(std::size_t{64} * (shape.order + shape.size));
    }
    if (hasKinds_) FindStars(vertexSplit.Size());
  }
  EditGraphs(const EditGraphs&) = delete;
  EditGraphs& operator=(const EditGraphs&) = delete;
  ~EditGraphs() = default;

  const std::vector<EditGraph>& Graphs() const { return graphs_; }
  const LabelColumns& VertexLabels() const { return vertexLabels_; }
  const LabelColumns& EdgeLabels() const { return edgeLabels_; }

  bool HasKinds() const { return hasKinds_; }
  LabelRun Kinds() const { return {&kindLabels_, 0, kindCount_}; }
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

  struct Arc {
    Index list, neighbour, edge;
  };

  /// The graphs point into these arrays, which therefore must never move.
  void Reserve(const Topology& topology) {
    std::size_t lists = 0;
    std::size_t words = 0;
    for (std::size_t g = 0; g < topology.shapes.size(); ++g) {
      const std::size_t order = topology.shapes[g].order;
      if (order > kMostOrder)
        Fail("Sample ", g, " has ", order, " vertices; edit distances take at most ", kMostOrder);
      lists += (order + 1) * kSides + 1;
      words += (order + 1) * (order / 32 + 1);
    }
    graphs_.reserve(topology.shapes.size());
    starts_.reserve(lists);
    adjacency_.reserve(words);
    links_.reserve(topology.edges.size());
    for (auto* perArc : {&neighbours_, &edges_, &kinds_})
      perArc->reserve(2 * topology.edges.size());
  }

  std::vector<Code> FindKinds(const SplitLabels& labels) {
    const auto code = [&](std::size_t count) {
      if (labels.Dimension() == 0) return CodeByValue(Span<const Code>(labels.codes.data(), count));
      Keys keys;
      for (std::size_t e = 0; e < count; ++e) {
        keys.Append(&labels.codes[e], 1);
        keys.Append(labels.RealsOf(e), labels.Dimension());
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
    return std::move(coding.codes);
  }

  void Add(const Topology::Shape& shape, Span<const Edge> given, const std::vector<Code>& kindOf) {
    EditGraph& graph = graphs_.emplace_back();
    graph.order = shape.order;
    graph.size = shape.size;
    graph.directed = shape.directed;
    graph.vertexLabels = {&vertexLabels_, shape.firstVertex, shape.order};
    graph.edgeLabels = {&edgeLabels_, shape.firstEdge, shape.size};
    arcs_.clear();
    for (Index e = 0; e < shape.size; ++e) {
      const auto [from, to] = given[e];
      arcs_.push_back({from * kSides + (from == to ? kLoop : kOut), to, e});
      if (from != to) arcs_.push_back({to * kSides + (shape.directed ? kIn : kOut), from, e});
    }
    std::sort(arcs_.begin(), arcs_.end(), [](const Arc& a, const Arc& b) {
      return std::tie(a.list, a.neighbour) < std::tie(b.list, b.neighbour);
    });
    graph.starts = starts_.data() + starts_.size();
    for (Index list = 0, arc = 0; list <= (shape.order + 1) * kSides; ++list) {
      while (arc < arcs_.size() && arcs_[arc].list < list) ++arc;
      starts_.push_back(arc);
    }
    graph.neighbours = neighbours_.data() + neighbours_.size();
    graph.edges = edges_.data() + edges_.size();
    graph.kinds = kinds_.data() + kinds_.size();
    for (const Arc& arc : arcs_) {
      neighbours_.push_back(arc.neighbour);
      edges_.push_back(arc.edge);
      if (hasKinds_) kinds_.push_back(kindOf[shape.firstEdge + arc.edge]);
      graph.fingerprint =
          Scramble(graph.fingerprint + (std::uint64_t{arc.list} << 32U) + arc.neighbour + 1);
    }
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
  std::vector<Index> starts_, neighbours_, edges_, kinds_, stars_;
  std::vector<EditGraph::Link> links_;
  std::vector<EditGraph::Word> adjacency_;
  std::vector<Vertex> centres_;
  std::vector<Arc> arcs_;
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
