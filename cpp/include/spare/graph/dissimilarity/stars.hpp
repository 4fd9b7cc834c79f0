#pragma once

// The most that the edges at two vertices can gain if one vertex is mapped to the other.

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "spare/graph/dissimilarity/assignment.hpp"
#include "spare/graph/dissimilarity/edit_graphs.hpp"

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

/// Matches N edges with others that are offered one at a time, in each of W lanes, by keeping the
/// best sum for every subset of the N. That is exponential in N, but has no branches.
template <std::size_t N, std::size_t W>
class SubsetMatching {
 public:
  /// `gain(n, t)` is for the n-th of the N edges and the t-th of the `count` others.
  template <class Gain>
  SPARE_INLINE static Reals<W> Best(std::size_t count, const Gain& gain) {
    Reals<W> best[kAll + 1] = {};
    for (std::size_t t = 0; t < count; ++t) {
      Reals<W> offers[N];
      SPARE_UNROLL
      for (std::size_t n = 0; n < N; ++n) offers[n] = gain(n, t);
      Improve<kAll>(best, offers);
    }
    return {best[kAll].raw};
  }

 private:
  static constexpr std::size_t kAll = (std::size_t{1} << N) - 1;

  template <std::size_t Subset>
  SPARE_INLINE static void Improve(Reals<W>* best, const Reals<W>* offers) {
    SPARE_UNROLL
    for (std::size_t n = 0; n < N; ++n)
      if ((Subset >> n & 1U) != 0)
        best[Subset] = Min(best[Subset], best[Subset ^ std::size_t{1} << n] + offers[n]);
    if constexpr (Subset > 1) Improve<Subset - 1>(best, offers);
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
    Dispatch([&](auto lanes) SPARE_KERNEL {
      for (std::size_t side = 0; side < a.graph->Ways(); ++side)
        for (std::size_t first = 0; first < out.Columns(); first += lanes.value)
          AddHalves<lanes.value>(gains, a, b, side, first, out);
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
    const auto gain = [&, cells = gains.Row(0)](std::size_t n, std::size_t t) {
      return Reals<1>{cells[few[n] + many[t]]};
    };
    if (few.size() <= kMostSubsetEdges)
      return MatchBySubsets<kMostSubsetEdges, 1>(few.size(), many.size(), gain).raw;
    if (few.Uniform() && many.Uniform())
      return static_cast<double>(few.size()) * std::min(gain(0, 0).raw, 0.0);
    costs_.Zeros(few.size(), many.size());
    for (std::size_t r = 0; r < few.size(); ++r)
      for (std::size_t c = 0; c < many.size(); ++c)
        costs_.Row(r)[c] = std::min(gain(r, c).raw, 0.0);
    pacer_.Worked(4 * few.size() * many.size());
    return assignment_.Solve(costs_, grid_);
  }

 private:
  static constexpr std::size_t kMostSubsetEdges = 4;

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

  /// One side's part of `Between`, with W vertices of B, from `first` on, in the lanes.
  template <std::size_t W>
  SPARE_INLINE void AddHalves(const CostMatrix& gains, const LabelledArcs& a, const LabelledArcs& b,
                              std::size_t side, std::size_t first, CostMatrix& out) {
    constexpr std::size_t kMostEdges = W >= 4 ? 6 : kMostSubsetEdges;
    const std::size_t lanes = std::min(W, out.Columns() - first);
    std::size_t depth = 0;
    for (std::size_t lane = 0; lane < lanes; ++lane)
      depth = std::max(depth, b.At(first + lane, side).size());
    Index* labels = Room(laneLabels_, depth * W);
    double* shares = Room(laneShares_, depth * W);
    for (std::size_t lane = 0; lane < W; ++lane) {
      const auto star = b.At(std::min(first + lane, out.Columns()), side);
      for (std::size_t t = 0; t < depth; ++t) {
        labels[t * W + lane] = t < star.size() ? star[t] : 0;
        shares[t * W + lane] = t < star.size() ? 0.5 : 0;
      }
    }
    for (std::size_t i = 0; i < out.Rows() && depth > 0; ++i) {
      const auto star = a.At(i, side);
      double* cells = out.Row(i) + first;
      if (star.size() > kMostEdges) {
        for (std::size_t lane = 0; lane < lanes; ++lane)
          cells[lane] += Match(gains, star, b.At(first + lane, side)) / 2;
      } else if (!star.empty()) {
        const auto gain = [&](std::size_t n, std::size_t t) SPARE_KERNEL {
          return Gather<W>(gains.Row(star[n]), labels + t * W) * Reals<W>::Load(shares + t * W);
        };
        (Reals<W>::Load(cells) + MatchBySubsets<kMostEdges, W>(star.size(), depth, gain))
            .Store(cells);
      }
      pacer_.Worked(16 * (star.size() + 1) * depth);
    }
  }

  Grid grid_;
  CostMatrix costs_;
  Assignment assignment_;
  std::vector<Index> laneLabels_;
  std::vector<double> laneShares_;
  Pacer pacer_;
};

}  // namespace spare::detail::ged
