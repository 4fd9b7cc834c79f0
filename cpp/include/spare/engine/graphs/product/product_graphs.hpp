#pragma once

// Graphs rewritten for the weight of their tensor products.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "spare/engine/graphs/cuthill_mckee.hpp"
#include "spare/engine/labels/encoding.hpp"
#include "spare/graph/graph.hpp"
#include "spare/similarity/triple_kernels.hpp"

namespace spare::detail {

/// Equal codes for labels whose reals and codes are both equal.
inline std::vector<Code> CodeWholeLabels(const SplitLabels& labels) {
  std::vector<Code> codes = labels.codes;
  std::vector<double> values(labels.Size());
  std::size_t distinct = 0;
  for (std::size_t d = 0; d < labels.Dimension() && distinct < codes.size(); ++d) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = labels.RealsOf(i)[d];
    Coding joint = CodeJointly(codes, CodeByValue(values).codes);
    distinct = joint.exemplars.size();
    codes = std::move(joint.codes);
  }
  return codes;
}

/// Vertices that no kernel can tell apart are merged, and so are the edges that then coincide;
/// each carries the count of what it stands for. With few distinct labels a graph of any size
/// thus shrinks to a histogram of its (source, target, edge) labels.
class ProductGraphs {
 public:
  /// Two graphs of the same starred layout are multiplied by `StarProduct`, others by
  /// `EdgeProduct`.
  enum class Layout : unsigned char { kStarredTwoWay, kStarredOneWay, kEdges };

  /// In an undirected graph it stands for both its arcs, so a loop counts a half.
  struct CountedEdge {
    std::uint32_t from, to;
    double count;
  };
  /// The arcs that leave one vertex with one edge label.
  struct Star {
    std::uint32_t centre, leaves;
  };
  struct Leaf {
    std::uint32_t vertex;
    double count;
  };
  struct Shape {
    std::size_t firstVertex = 0, firstEdge = 0, firstRun = 0, firstStar = 0, firstLeaf = 0;
    std::uint32_t order = 0, size = 0, runs = 0;
    bool twoWay = false;
    Layout layout = Layout::kEdges;
  };

  /// `targetLabels` is given only if targets have another kernel than sources.
  ProductGraphs(const Topology& topology, const SplitLabels& sourceLabels,
                const std::optional<SplitLabels>& targetLabels, const SplitLabels& edgeSplit,
                Combination how)
      : combination(how) {
    Builder builder(*this, sourceLabels, targetLabels, edgeSplit);
    Pacer pacer;
    shapes.reserve(topology.shapes.size());
    edges.reserve(topology.edges.size());
    for (const Topology::Shape& shape : topology.shapes) {
      builder.Add(shape, topology.EdgesOf(shape));
      pacer.Worked(std::size_t{64} * (shape.order + shape.size));
    }
    sources = sourceLabels.Select(builder.keptVertices);
    if (targetLabels) targets = targetLabels->Select(builder.keptVertices);
    edgeLabels = edgeSplit.Select(builder.keptEdges);
  }

  Combination combination;
  std::vector<Shape> shapes;
  SplitLabels sources, edgeLabels;
  std::optional<SplitLabels> targets;
  std::vector<double> vertexCounts;
  std::vector<CountedEdge> edges;
  // A run is a graph's stars of one edge label, whose code here covers its reals too.
  std::vector<Code> runCodes;
  std::vector<std::size_t> runLabels;
  std::vector<std::uint32_t> runStars;
  std::vector<Star> stars;
  std::vector<Leaf> leaves;

 private:
  /// Numbers codes from 0 within one graph, so that nothing depends on the other graphs.
  class LocalCodes {
   public:
    void Reset() {
      for (const Code code : seen_) numbers_[code] = kUnseen;
      seen_.clear();
    }
    std::uint32_t Of(Code code) {
      if (code >= numbers_.size()) numbers_.resize(2 * std::size_t{code} + 1, kUnseen);
      if (numbers_[code] == kUnseen) {
        numbers_[code] = Count();
        seen_.push_back(code);
      }
      return numbers_[code];
    }
    std::uint32_t Count() const { return static_cast<std::uint32_t>(seen_.size()); }

   private:
    static constexpr std::uint32_t kUnseen = ~std::uint32_t{0};
    std::vector<std::uint32_t> numbers_;
    std::vector<Code> seen_;
  };

  class Builder {
   public:
    Builder(ProductGraphs& out, const SplitLabels& sourceLabels,
            const std::optional<SplitLabels>& targetLabels, const SplitLabels& edgeSplit)
        : out_(out),
          edgeCodes_(CodeWholeLabels(edgeSplit)),
          mergesVertices_(sourceLabels.Dimension() == 0 &&
                          (!targetLabels || targetLabels->Dimension() == 0)),
          discreteEdges_(edgeSplit.Dimension() == 0) {
      if (mergesVertices_)
        vertexCodes_ = targetLabels ? CodeJointly(sourceLabels.codes, targetLabels->codes).codes
                                    : sourceLabels.codes;
    }

    void Add(const Topology::Shape& given, Span<const Edge> givenEdges) {
      Shape shape;
      shape.twoWay = !given.directed;
      AddVertices(given, givenEdges, shape);
      AddEdges(given, givenEdges, shape);
      // Real labels gain from stars only where they repeat, as a bond's valence does.
      const bool repeat = discreteEdges_ || local_.Count() <= 1 + given.size / 3;
      if (out_.combination == Combination::kProduct && repeat && shape.order <= kMostStarredOrder &&
          local_.Count() <= kMostStarredLabels)
        AddStars(shape);
      out_.shapes.push_back(shape);
    }

    std::vector<std::size_t> keptVertices, keptEdges;

   private:
    static constexpr std::uint32_t kMostStarredOrder = 320;
    static constexpr std::uint32_t kMostStarredLabels = 12;

    struct Arc {
      std::uint32_t run, from, to;
      std::size_t label;
      double count;

      auto Key() const { return std::tie(run, from, to); }
    };

    void AddVertices(const Topology::Shape& given, Span<const Edge> givenEdges, Shape& shape) {
      shape.firstVertex = keptVertices.size();
      if (mergesVertices_) {
        local_.Reset();
        places_.resize(given.order);
        for (std::size_t i = 0; i < given.order; ++i)
          places_[i] = local_.Of(vertexCodes_[given.firstVertex + i]);
        shape.order = local_.Count();
      } else {
        banding_.Place(given.order, givenEdges, places_);
        shape.order = given.order;
      }
      keptVertices.resize(shape.firstVertex + shape.order);
      out_.vertexCounts.resize(keptVertices.size());
      for (std::size_t i = 0; i < given.order; ++i) {
        keptVertices[shape.firstVertex + places_[i]] = given.firstVertex + i;
        ++out_.vertexCounts[shape.firstVertex + places_[i]];
      }
    }

    void AddEdges(const Topology::Shape& given, Span<const Edge> givenEdges, Shape& shape) {
      local_.Reset();
      arcs_.clear();
      for (std::size_t e = 0; e < givenEdges.size(); ++e) {
        const auto [from, to] = givenEdges[e];
        const std::size_t label = given.firstEdge + e;
        Arc arc{local_.Of(edgeCodes_[label]), places_[from], places_[to], label,
                shape.twoWay && from == to ? 0.5 : 1};
        if (shape.twoWay && arc.to < arc.from) std::swap(arc.from, arc.to);
        arcs_.push_back(arc);
      }
      if (mergesVertices_) MergeArcs(shape.order);
      shape.firstEdge = out_.edges.size();
      shape.size = static_cast<std::uint32_t>(arcs_.size());
      for (Arc& arc : arcs_) {
        out_.edges.push_back({arc.from, arc.to, arc.count});
        keptEdges.push_back(std::exchange(arc.label, keptEdges.size()));
      }
    }

    void MergeArcs(std::size_t order) {
      SortBy(arcs_, order, [](const Arc& arc) { return arc.to; });
      SortByStar(order);
      std::size_t kept = 0;
      for (const Arc& arc : arcs_) {
        if (kept > 0 && arcs_[kept - 1].Key() == arc.Key()) {
          arcs_[kept - 1].count += arc.count;
        } else {
          arcs_[kept++] = arc;
        }
      }
      arcs_.resize(kept);
    }

    void AddStars(Shape& shape) {
      for (std::size_t e = 0; e < shape.size && shape.twoWay; ++e) {
        const Arc arc = arcs_[e];
        if (arc.from == arc.to) {
          arcs_[e].count *= 2;
        } else {
          arcs_.push_back({arc.run, arc.to, arc.from, arc.label, arc.count});
        }
      }
      SortByStar(shape.order);
      shape.layout = shape.twoWay ? Layout::kStarredTwoWay : Layout::kStarredOneWay;
      shape.runs = local_.Count();
      shape.firstRun = out_.runCodes.size();
      shape.firstStar = out_.stars.size();
      shape.firstLeaf = out_.leaves.size();
      for (std::size_t a = 0; a < arcs_.size(); ++a) {
        const Arc& arc = arcs_[a];
        const bool newRun = a == 0 || arc.run != arcs_[a - 1].run;
        if (newRun) {
          out_.runCodes.push_back(edgeCodes_[keptEdges[arc.label]]);
          out_.runLabels.push_back(arc.label);
          out_.runStars.push_back(0);
        }
        if (newRun || arc.from != arcs_[a - 1].from) {
          out_.stars.push_back({arc.from, 0});
          ++out_.runStars.back();
        }
        ++out_.stars.back().leaves;
        out_.leaves.push_back({arc.to, arc.count});
      }
    }

    void SortByStar(std::size_t order) {
      SortBy(arcs_, order, [](const Arc& arc) { return arc.from; });
      if (local_.Count() > 1) SortBy(arcs_, local_.Count(), [](const Arc& arc) { return arc.run; });
    }

    /// A stable counting sort.
    template <class Key>
    void SortBy(std::vector<Arc>& arcs, std::size_t keys, const Key& key) {
      starts_.assign(keys + 1, 0);
      for (const Arc& arc : arcs) ++starts_[key(arc) + 1];
      for (std::size_t k = 1; k < keys; ++k) starts_[k] += starts_[k - 1];
      sorted_.resize(arcs.size());
      for (const Arc& arc : arcs) sorted_[starts_[key(arc)]++] = arc;
      arcs.swap(sorted_);
    }

    ProductGraphs& out_;
    std::vector<Code> edgeCodes_;
    bool mergesVertices_, discreteEdges_;
    std::vector<Code> vertexCodes_;
    LocalCodes local_;
    CuthillMcKeeOrder banding_;
    std::vector<std::uint32_t> places_;
    std::vector<std::size_t> starts_;
    std::vector<Arc> arcs_, sorted_;
  };
};

}  // namespace spare::detail
