#pragma once

// A lower bound on the edit distance from counts of labels and degrees, in a few nanoseconds.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "spare/engine/graphs/edits/edit_tables.hpp"

namespace spare::detail::ged {

/// A graph's counts. One that stops at 255 only weakens the bound.
struct Counts {
  static constexpr std::size_t kBins = 16;
  using Histogram = std::array<std::uint8_t, kBins>;

  int order = 0, size = 0;
  Histogram vertices{}, edges{};
  Histogram degrees{};  ///< How many vertices have more than 0, 1, ... edges.

  /// The bins are per vertex code and per kind of edge; `edgeBins` may be empty.
  Counts(const EditGraph& graph, const std::vector<Index>& vertexBins,
         const std::vector<Index>& edgeBins)
      : order(static_cast<int>(graph.order)), size(static_cast<int>(graph.size)) {
    const auto add = [](std::uint8_t& count) { count += count < 255 ? 1 : 0; };
    for (const Code code : graph.vertexLabels.Codes()) add(vertices[vertexBins[code]]);
    for (const auto& link : Span(graph.links, edgeBins.empty() ? 0 : graph.size))
      add(edges[edgeBins[graph.kinds[link.arc]]]);
    for (Index i = 0; i < graph.order; ++i) {
      const std::size_t degree = graph.Adjacent(i).size() + (graph.HasLoop(i) ? 2 : 0);
      for (std::size_t d = 0; d < std::min(degree, kBins); ++d) add(degrees[d]);
    }
  }
};

/// The counts of a set's graphs. Its commonest labels have a bin each, and the others share one.
class SetCounts {
 public:
  explicit SetCounts(const EditGraphs& set) {
    std::vector<std::size_t> codes(set.VertexLabels().Outline().rest->Size());
    std::vector<std::size_t> kinds(set.HasKinds() ? set.Kinds().count : 0);
    for (const EditGraph& graph : set.Graphs()) {
      for (const Code code : graph.vertexLabels.Codes()) ++codes[code];
      for (Index arc = 0; arc < graph.ArcCount() && !kinds.empty(); ++arc)
        ++kinds[graph.kinds[arc]];
    }
    vertexBins = ByFrequency(codes);
    edgeBins = ByFrequency(kinds);
    graphs.reserve(set.Graphs().size());
    for (const EditGraph& graph : set.Graphs()) graphs.emplace_back(graph, vertexBins, edgeBins);
  }

  std::vector<Index> vertexBins, edgeBins;
  std::vector<Counts> graphs;

 private:
  static std::vector<Index> ByFrequency(const std::vector<std::size_t>& uses) {
    std::vector<std::size_t> labels = AllIndices(uses.size());
    const std::size_t own = std::min(labels.size(), Counts::kBins - 1);
    std::partial_sort(labels.data(), labels.data() + own, labels.data() + labels.size(),
                      [&](std::size_t a, std::size_t b) { return uses[a] > uses[b]; });
    std::vector<Index> bins(uses.size(), Counts::kBins - 1);
    for (Index bin = 0; bin < own; ++bin) bins[labels[bin]] = bin;
    return bins;
  }
};

/// The bound between two sets, for any measures on labels. A label of the first set goes into the
/// bin of an equal one in the second, and a change of bin costs the least that any such does.
class CountFilter {
 public:
  CountFilter(const EditTables& tables, const EditGraphs& from, const SetCounts& to)
      : weights_(tables.rule.weights) {
    vertexBins_.resize(from.VertexLabels().Outline().rest->Size());
    if (const CostMatrix* codes = tables.vertices.BetweenCodes())
      vertexChange_ = Sort(*codes, to.vertexBins, weights_.vertex, vertexBins_);
    if (!tables.kindCosts.Built()) return;
    edgeBins_.resize(from.Kinds().count);
    edgeChange_ = Sort(tables.kindCosts.Way(false), to.edgeBins, weights_.edge, edgeBins_);
  }

  Counts Of(const EditGraph& row) const { return {row, vertexBins_, edgeBins_}; }

  /// Before the rule's divisor.
  double Bound(const Counts& g, const Counts& h) const {
    const int vertices = std::abs(g.order - h.order);
    const int edges = std::abs(g.size - h.size);
    const int changedVertices = std::max(Gap(g.vertices, h.vertices) - vertices, 0) / 2;
    const int changedEdges = std::max(Gap(g.edges, h.edges) - edges, 0) / 2;
    // Deleting one edge and inserting another moves the sorted degrees by at most 4.
    const int moved = std::max(Gap(g.degrees, h.degrees) - 2 * edges + 3, 0) / 4;
    const auto& [vertex, edge] = weights_;
    return vertices * (g.order > h.order ? vertex.deletion : vertex.insertion) +
           edges * (g.size > h.size ? edge.deletion : edge.insertion) +
           changedVertices * vertexChange_ + moved * (edge.insertion + edge.deletion) +
           std::max(changedEdges - moved, 0) * edgeChange_;
  }

 private:
  static int Gap(const Counts::Histogram& a, const Counts::Histogram& b) {
#ifdef SPARE_X86
    const auto load = [](const auto& bins) {
      return _mm_loadu_si128(reinterpret_cast<const __m128i*>(bins.data()));
    };
    const __m128i halves = _mm_sad_epu8(load(a), load(b));
    return _mm_cvtsi128_si32(halves) + _mm_extract_epi16(halves, 4);
#else
    int gap = 0;
    for (std::size_t bin = 0; bin < Counts::kBins; ++bin) gap += std::abs(a[bin] - b[bin]);
    return gap;
#endif
  }

  /// Fills the rows' bins, and returns the least cost of a change of bin.
  static double Sort(const CostMatrix& costs, const std::vector<Index>& columnBins,
                     const Prices& prices, std::vector<Index>& rowBins) {
    double least = prices.insertion + prices.deletion;
    for (std::size_t r = 0; r < costs.Rows() && costs.Columns() > 0; ++r) {
      const double* line = costs.Row(r);
      const double* nearest = std::min_element(line, line + costs.Columns());
      rowBins[r] = *nearest > 0 ? Counts::kBins - 1 : columnBins[nearest - line];
      for (std::size_t c = 0; c < costs.Columns(); ++c)
        if (columnBins[c] != rowBins[r]) least = std::min(least, prices.substitution * line[c]);
    }
    return least;
  }

  Tariff weights_;
  std::vector<Index> vertexBins_, edgeBins_;
  double vertexChange_ = 0, edgeChange_ = 0;
};

}  // namespace spare::detail::ged
