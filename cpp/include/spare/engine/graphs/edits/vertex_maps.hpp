#pragma once

// The ways to find a vertex map in one pass.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "spare/engine/graphs/edits/edit_pair.hpp"

namespace spare::detail::ged {

/// Hands out each column of a matrix once.
class FreeColumns {
 public:
  void Reset(std::size_t columns) {
    columns_ = columns;
    floors_.Shape(1, columns);
    std::fill_n(floors_.Row(0), columns, -kInfinity);
    std::fill(floors_.Row(0) + columns, floors_.Row(0) + Padded(columns), kInfinity);
  }

  /// The earliest free column with the least value in a row. There must be a free one.
  template <std::size_t W>
  SPARE_INLINE Index Cheapest(const double* row) const {
    const double* floors = floors_.Row(0);
    auto least = Reals<W>::All(kInfinity);
    for (std::size_t c = 0; c < columns_; c += W)
      least = Min(Max(Reals<W>::Load(row + c), Reals<W>::Load(floors + c)), least);
    least = Reals<W>::All(Least(least));
    for (std::size_t first = 0;; first += 64) {
      std::uint64_t ties = 0;
      for (std::size_t c = first; c < std::min(columns_, first + 64); c += W)
        ties |= NotAbove(Max(Reals<W>::Load(row + c), Reals<W>::Load(floors + c)), least)
                << (c - first);
      if (ties != 0) return static_cast<Index>(first + LowestBit(ties));
    }
  }

  void Take(Index column) { floors_.Row(0)[column] = kInfinity; }

 private:
  std::size_t columns_ = 0;
  CostMatrix floors_;
};

/// Lists first the vertices of A that have an equal label in B, and then the others by falling
/// degree and by the dissimilarity of their nearest label; ties keep their order. In an arbitrary
/// order, a vertex without a counterpart would take that of a more important one.
inline void OrderByNearest(const EditPair& pair, std::vector<double>& nearest,
                           std::vector<Index>& order) {
  const CostMatrix& costs = pair.VertexCosts();
  constexpr std::size_t kFewToCount = 24;
  const std::size_t rows = costs.Rows();
  double* least = Room(nearest, rows);
  Dispatch([&](auto lanes) SPARE_KERNEL {
    constexpr std::size_t W = decltype(lanes)::value;
    const std::size_t columns = costs.Columns();
    for (std::size_t r = 0; r < rows; ++r) {
      const double* line = costs.Row(r);
      auto packed = Reals<W>::All(kInfinity);
      std::size_t c = 0;
      for (; c + W <= columns; c += W) packed = Min(Reals<W>::Load(line + c), packed);
      double value = Least(packed);
      for (; c < columns; ++c) value = std::min(value, line[c]);
      const auto degree = static_cast<double>(pair.A().Adjacent(r).size());
      least[r] = value == 0 ? -kInfinity : std::min(value / (1 + value), 1.0) - degree;
    }
  });
  if (costs.Columns() == 0 || std::is_sorted(least, least + rows)) return;
  if (rows > kFewToCount) {
    const auto rest = std::stable_partition(order.begin(), order.end(),
                                            [&](Index i) { return least[i] == -kInfinity; });
    std::stable_sort(rest, order.end(), [&](Index i, Index j) { return least[i] < least[j]; });
    return;
  }
  for (Index i = 0; i < rows; ++i) {  // counting has no branches to mispredict
    std::size_t rank = 0;
    for (Index j = 0; j < rows; ++j)
      rank += (least[j] < least[i] ? 1 : 0) + (least[j] == least[i] ? 1 : 0) * (j < i ? 1 : 0);
    order[rank] = i;
  }
}

/// The vertices of A, in the given order, each take the free vertex of B with the nearest label.
inline void MapGreedily(const EditPair& pair, const std::vector<Index>& order, FreeColumns& free,
                        VertexMap& map) {
  const CostMatrix& costs = pair.VertexCosts();
  map.assign(costs.Rows(), pair.B().order);
  free.Reset(costs.Columns());
  Dispatch([&](auto lanes) SPARE_KERNEL {
    for (std::size_t turn = 0; turn < std::min(costs.Rows(), costs.Columns()); ++turn)
      free.Take(map[order[turn]] = free.Cheapest<lanes.value>(costs.Row(order[turn])));
  });
}

/// Maps by optimal assignments. A must not have more vertices than B.
class AssignedMaps {
 public:
  explicit AssignedMaps(const EditTables& tables) : matcher_(tables.gains.Steps()) {}

  /// Maps every vertex of A, on the label dissimilarities alone.
  void OnLabels(EditPair& pair, VertexMap& map) {
    pair.CompareVertices();
    const CostMatrix& labels = pair.VertexCosts();
    costs_.Shape(labels.Rows(), labels.Columns());
    double most = 0;
    for (std::size_t r = 0; r < labels.Rows(); ++r)
      most = std::max(most, *std::max_element(labels.Row(r), labels.Row(r) + labels.Columns()));
    const Grid grid(most, 36);
    Dispatch([&](auto lanes) SPARE_KERNEL {
      constexpr std::size_t W = decltype(lanes)::value;
      for (std::size_t r = 0; r < labels.Rows(); ++r) {
        for (std::size_t c = 0; c < labels.Columns(); c += W)
          grid.Floor(Reals<W>::Load(labels.Row(r) + c)).Store(costs_.Row(r) + c);
        pacer_.Worked(labels.Columns());
      }
    });
    assignment_.Solve(costs_, grid);
    map.resize(labels.Rows());
    for (std::size_t i = 0; i < map.size(); ++i) map[i] = assignment_.ColumnOf(i);
  }

  /// Maps on the gains of the vertices and their stars (BRANCH; Blumenthal and Gamper, 2018).
  /// Returns a lower bound on the cost of any map, or infinity, and no map, if it exceeds `limit`.
  double OnBranches(EditPair& pair, double limit, VertexMap& map) {
    FillBranches(pair);
    const double rebuilding = pair.Rebuilding();
    const double gain = assignment_.Solve(costs_, pair.Tables().gains.Steps(), limit - rebuilding);
    if (gain == kInfinity) return gain;
    map.resize(costs_.Rows());
    const Index none = pair.B().order;
    for (std::size_t i = 0; i < map.size(); ++i) {
      const Index k = assignment_.ColumnOf(i);
      // A vertex is left out if mapping it gains nothing and its label differs.
      const Index useless = static_cast<Index>(costs_.Row(i)[k] >= 0) &
                            static_cast<Index>(pair.VertexCosts().Row(i)[k] > 0);
      map[i] = k + useless * (none - k);
    }
    return rebuilding + gain;
  }

  /// The matrix that was solved last.
  const CostMatrix& Costs() const { return costs_; }
  const Assignment& Solution() const { return assignment_; }

 private:
  void FillBranches(EditPair& pair) {
    const EditGraph& a = pair.A();
    const EditGraph& b = pair.B();
    const TwoWayTable& table = pair.Tables().starGains;
    const bool byLabel = pair.Tables().rule.byLabel;
    const CostMatrix* stars = table.Built() && !byLabel ? &table.Way(pair.Reversed()) : nullptr;
    costs_.Shape(a.order, b.order);
    if (stars == nullptr)
      matcher_.BetweenAll(pair.EdgeGains(), pair.ArcsOfA(), pair.ArcsOfB(), costs_);
    if (byLabel)
      pair.Tables().gains.SubtractIndels(a.vertexIndels, b.vertexIndels, pair.Reversed(), costs_);
    pair.CompareVertices([gains = pair.Tables().gains, stars, rowStars = a.stars,
                          columnStars = b.stars, cells = costs_.Row(0), stride = costs_.Stride()](
                             std::size_t i, std::size_t k, const auto& labels) SPARE_KERNEL {
      constexpr std::size_t W = std::decay_t<decltype(labels)>::kLanes;
      double* cell = cells + i * stride + k;
      const auto star = stars != nullptr ? Gather<W>(stars->Row(rowStars[i]), columnStars + k)
                                         : Reals<W>::Load(cell);
      Min(gains.OfVertices(labels) + star, Reals<W>::All(0)).Store(cell);
    });
  }

  CostMatrix costs_;
  Assignment assignment_;
  StarMatcher matcher_;
  Pacer pacer_;
};

}  // namespace spare::detail::ged
