#pragma once

// The most that the edges at two vertices can gain if one vertex is mapped to the other.

#include <algorithm>
#include <cstddef>
#include <utility>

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

class StarMatcher {
 public:
  explicit StarMatcher(const Grid& grid) : grid_(grid) {}

  /// An edge between two vertices counts half at each, and a loop in full.
  double Between(const CostMatrix& gains, const LabelledArcs& a, Index i, const LabelledArcs& b,
                 Index k) {
    double gain = 0;
    for (std::size_t side = 0; side < a.graph->Ways(); ++side)
      gain += Match(gains, a.At(i, side), b.At(k, side)) / 2;
    if (a.graph->HasLoop(i) && b.graph->HasLoop(k))
      gain += gains.Row(a.At(i, kLoop)[0])[b.At(k, kLoop)[0]];
    return gain;
  }

  /// The least sum of gains over pairs of a row and a column, each used at most once.
  double Match(const CostMatrix& gains, Span<const Index> rows, Span<const Index> columns) {
    if (rows.empty() || columns.empty()) return 0;
    if (rows.size() <= columns.size())
      return Match(gains.Row(0), {rows, gains.Stride()}, {columns, 1});
    return Match(gains.Row(0), {columns, 1}, {rows, gains.Stride()});
  }

 private:
  struct Axis {
    Span<const Index> labels;
    std::size_t stride;

    std::size_t size() const { return labels.size(); }
    std::size_t operator[](std::size_t i) const { return labels[i] * stride; }
    bool Uniform() const {
      return std::all_of(labels.begin(), labels.end(), [&](Index i) { return i == labels[0]; });
    }
  };

  double Match(const double* gains, const Axis& few, const Axis& many) {
    switch (few.size()) {
      case 1:
        return BySubsets<1>(gains, few, many);
      case 2:
        return BySubsets<2>(gains, few, many);
      case 3:
        return BySubsets<3>(gains, few, many);
      case 4:
        return BySubsets<4>(gains, few, many);
      default:
        return ByAssignment(gains, few, many);
    }
  }

  /// The best sum for each subset of the few, as the many come one by one. It has no branches.
  template <std::size_t N>
  static double BySubsets(const double* gains, const Axis& few, const Axis& many) {
    constexpr std::size_t kAll = (1U << N) - 1;
    double best[kAll + 1] = {};
    for (std::size_t c = 0; c < many.size(); ++c) {
      double offers[N];
      SPARE_UNROLL
      for (std::size_t r = 0; r < N; ++r) offers[r] = gains[few[r] + many[c]];
      SPARE_UNROLL
      for (std::size_t subset = kAll; subset > 0; --subset) {
        SPARE_UNROLL
        for (std::size_t r = 0; r < N; ++r)
          if ((subset >> r & 1U) != 0)
            best[subset] = std::min(best[subset], best[subset ^ 1U << r] + offers[r]);
      }
    }
    return best[kAll];
  }

  double ByAssignment(const double* gains, const Axis& few, const Axis& many) {
    if (few.Uniform() && many.Uniform())
      return static_cast<double>(few.size()) * std::min(gains[few[0] + many[0]], 0.0);
    costs_.Zeros(few.size(), many.size());
    for (std::size_t r = 0; r < few.size(); ++r)
      for (std::size_t c = 0; c < many.size(); ++c)
        costs_.Row(r)[c] = std::min(gains[few[r] + many[c]], 0.0);
    pacer_.Worked(4 * few.size() * many.size());
    return assignment_.Solve(costs_, grid_);
  }

  Grid grid_;
  CostMatrix costs_;
  Assignment assignment_;
  Pacer pacer_;
};

}  // namespace spare::detail::ged
