#pragma once

// The most that the edges at two vertices can gain if one vertex is mapped to the other.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include "spare/engine/graphs/edits/assignment.hpp"
#include "spare/engine/graphs/edits/edit_graphs.hpp"

namespace spare::detail::ged {

/// A graph, with each arc's row or column in a matrix of edge gains.
struct LabelledArcs {
  const EditGraph* graph;
  const Index* labels;

  Span<const Index> At(std::size_t vertex, std::size_t side) const {
    const Index first = graph->First(vertex, side);
    return {labels + first, graph->End(vertex, side) - first};
  }
};

/// Matches N edges with at least as many others, in each of W lanes, by keeping the best sum for
/// every subset of the N. That is exponential in N, but has no branches.
template <std::size_t N, std::size_t W>
class SubsetMatching {
 public:
  /// `gain(n, t)` is for the n-th of the N edges and the t-th of the `count` others. It is never
  /// positive, so some best matching uses all N, and leaves `count - N` of the others out.
  template <class Gain>
  SPARE_INLINE static Reals<W> Best(std::size_t count, const Gain& gain) {
    Reals<W> best[kAll + 1] = {};
    for (std::size_t spare = 0; spare + N <= count; ++spare) Improve<1>(best, spare, gain);
    return {best[kAll].raw};
  }

 private:
  static constexpr std::size_t kAll = (std::size_t{1} << N) - 1;

  static constexpr std::size_t SizeOf(std::size_t subset) {
    return subset == 0 ? 0 : subset % 2 + SizeOf(subset / 2);
  }

  /// Lets a subset of k edges choose among the first k + `spare` others.
  template <std::size_t Subset, class Gain>
  SPARE_INLINE static void Improve(Reals<W>* best, std::size_t spare, const Gain& gain) {
    constexpr std::size_t kLast = SizeOf(Subset) - 1;
    SPARE_UNROLL
    for (std::size_t n = 0; n < N; ++n)
      if ((Subset >> n & 1U) != 0)
        best[Subset] =
            Min(best[Subset], best[Subset ^ std::size_t{1} << n] + gain(n, kLast + spare));
    if constexpr (Subset < kAll) Improve<Subset + 1>(best, spare, gain);
  }
};

/// `SubsetMatching` for a number of edges from 1 to `Most`.
template <std::size_t Most, std::size_t W, class Gain>
SPARE_INLINE Reals<W> MatchBySubsets(std::size_t edges, std::size_t count, const Gain& gain) {
  if constexpr (Most > 1)
    if (edges < Most) return MatchBySubsets<Most - 1, W>(edges, count, gain);
  return SubsetMatching<Most, W>::Best(count, gain);
}

class StarMatcher {
 public:
  explicit StarMatcher(const Grid& grid) : grid_(grid) {}

  /// An edge between two vertices counts half at each, and a loop in full.
  double Between(const CostMatrix& gains, const LabelledArcs& a, Index i, const LabelledArcs& b,
                 Index k) {
    double gain = OfLoops(gains, a, i, b, k);
    for (std::size_t side = 0; side < a.graph->Ways(); ++side)
      gain += Match(gains, a.At(i, side), b.At(k, side)) / 2;
    return gain;
  }

  /// Makes `out` the matrix of `Between` for all the vertices of two graphs.
  void BetweenAll(const CostMatrix& gains, const LabelledArcs& a, const LabelledArcs& b,
                  CostMatrix& out) {
    out.Zeros(a.graph->order, b.graph->order);
    const Span<Index> vertices(Room(byDegree_, out.Columns()), out.Columns());
    std::iota(vertices.begin(), vertices.end(), 0);
    Dispatch([&](auto lanes) SPARE_KERNEL {
      for (std::size_t side = 0; side < a.graph->Ways(); ++side) {
        if (vertices.size() > kMostUnsorted) SortByDegree(b, side, vertices);
        for (std::size_t first = 0; first < vertices.size(); first += lanes)
          AddHalves<lanes.value>(gains, a, b, side, vertices.Slice(first, lanes), out);
      }
    });
    for (const auto& x : a.graph->Loops())
      for (const auto& y : b.graph->Loops())
        out.Row(x.from)[y.from] += OfLoops(gains, a, x.from, b, y.from);
  }

  /// The least sum of gains over pairs of a row and a column, each used at most once.
  double Match(const CostMatrix& gains, Span<const Index> rows, Span<const Index> columns) {
    if (rows.empty() || columns.empty()) return 0;
    Axis few{rows, gains.Stride()}, many{columns, 1};
    if (few.size() > many.size()) std::swap(few, many);
    const auto gain = [&, cells = gains.Row(0)](std::size_t n, std::size_t t) SPARE_KERNEL {
      const double cell = cells[few[n] + many[t]];
      return Reals<1>{(cell - std::abs(cell)) / 2};  // min(cell, 0), which would branch
    };
    if (few.size() <= kMostSubsetEdges)
      return MatchBySubsets<kMostSubsetEdges, 1>(few.size(), many.size(), gain).raw;
    if (few.Uniform() && many.Uniform()) return static_cast<double>(few.size()) * gain(0, 0).raw;
    costs_.Zeros(few.size(), many.size());
    for (std::size_t r = 0; r < few.size(); ++r)
      for (std::size_t c = 0; c < many.size(); ++c) costs_.Row(r)[c] = gain(r, c).raw;
    pacer_.Worked(4 * few.size() * many.size());
    return assignment_.Solve(costs_, grid_);
  }

 private:
  static constexpr std::size_t kMostSubsetEdges = 4;
  static constexpr std::size_t kMostUnsorted = 8;  // fewer vertices do not repay sorting

  struct Axis {
    Span<const Index> labels;
    std::size_t stride;

    std::size_t size() const { return labels.size(); }
    std::size_t operator[](std::size_t i) const { return labels[i] * stride; }
    bool Uniform() const {
      return std::all_of(labels.begin(), labels.end(), [&](Index i) { return i == labels[0]; });
    }
  };

  static double OfLoops(const CostMatrix& gains, const LabelledArcs& a, Index i,
                        const LabelledArcs& b, Index k) {
    if (!a.graph->HasLoop(i) || !b.graph->HasLoop(k)) return 0;
    return gains.Row(a.At(i, kLoop)[0])[b.At(k, kLoop)[0]];
  }

  /// A vector takes as long as its largest star, so stars of one size go together.
  static void SortByDegree(const LabelledArcs& arcs, std::size_t side, Span<Index> vertices) {
    std::sort(vertices.begin(), vertices.end(),
              [&](Index k, Index l) { return arcs.At(k, side).size() > arcs.At(l, side).size(); });
  }

  /// `MatchBySubsets` of whichever side has fewer edges, with one call of `gather` per pair.
  template <std::size_t Most, std::size_t W, class Gain>
  SPARE_INLINE Reals<W> MatchGathered(std::size_t rows, std::size_t columns, const Gain& gather) {
    constexpr std::size_t kLine = Most * W;
    double* offers = offers_.Reserve(std::max(rows, columns) * kLine);
    const std::size_t down = rows < columns ? W : kLine;
    const std::size_t across = rows < columns ? kLine : W;
    for (std::size_t r = 0; r < rows; ++r)
      for (std::size_t c = 0; c < columns; ++c) gather(r, c).Store(offers + r * down + c * across);
    const auto gain = [offers](std::size_t n, std::size_t t)
                          SPARE_KERNEL { return Reals<W>::Load(offers + t * kLine + n * W); };
    return MatchBySubsets<Most, W>(std::min(rows, columns), std::max(rows, columns), gain);
  }

  /// One side's part of `Between`, with up to W vertices of B in the lanes.
  template <std::size_t W>
  SPARE_INLINE void AddHalves(const CostMatrix& gains, const LabelledArcs& a, const LabelledArcs& b,
                              std::size_t side, Span<Index> vertices, CostMatrix& out) {
    constexpr std::size_t kMostEdges = W >= 4 ? 7 : kMostSubsetEdges;
    std::size_t depth = 0;
    for (const Index k : vertices) depth = std::max(depth, b.At(k, side).size());
    Index* labels = Room(laneLabels_, depth * W);
    double* shares = Room(laneShares_, depth * W);
    for (std::size_t lane = 0; lane < W; ++lane) {
      const auto star = b.At(lane < vertices.size() ? vertices[lane] : out.Columns(), side);
      for (std::size_t t = 0; t < depth; ++t) {
        labels[t * W + lane] = t < star.size() ? star[t] : 0;
        shares[t * W + lane] = t < star.size() ? 0.5 : 0;
      }
    }
    for (std::size_t i = 0; i < out.Rows() && depth > 0; ++i) {
      const auto star = a.At(i, side);
      const std::size_t few = std::min(star.size(), depth);
      double* cells = out.Row(i);
      if (few > kMostEdges) {
        for (const Index k : vertices) cells[k] += Match(gains, star, b.At(k, side)) / 2;
      } else if (few > 0) {
        const auto gather = [&](std::size_t n, std::size_t t) SPARE_KERNEL {
          const auto gain = Gather<W>(gains.Row(star[n]), labels + t * W);
          return Min(gain * Reals<W>::Load(shares + t * W), Reals<W>::All(0));
        };
        // Storing the gains of one or two edges takes longer than gathering them again.
        const bool direct = star.size() == few && few <= 2;
        const auto halves = direct ? MatchBySubsets<2, W>(few, depth, gather)
                                   : MatchGathered<kMostEdges, W>(star.size(), depth, gather);
        if (out.Columns() <= kMostUnsorted) {
          (Reals<W>::Load(cells + vertices[0]) + halves).Store(cells + vertices[0]);
        } else {
          for (std::size_t lane = 0; lane < vertices.size(); ++lane)
            cells[vertices[lane]] += halves[lane];
        }
      }
      pacer_.Worked(16 * (star.size() + 1) * depth);
    }
  }

  Grid grid_;
  CostMatrix costs_;
  Assignment assignment_;
  std::vector<Index> byDegree_, laneLabels_;
  std::vector<double> laneShares_;
  Scratch<double> offers_;
  Pacer pacer_;
};

}  // namespace spare::detail::ged
