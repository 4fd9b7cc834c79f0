#pragma once

// Optimal transport between two uniform distributions.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "spare/core/monitor.hpp"
#include "spare/core/types.hpp"
#include "spare/engine/simd/exp.hpp"

namespace spare::detail {

/// Solves by successive shortest paths. Each of n rows ships m units and each of m columns takes
/// n, so all flows are whole numbers. It allocates only for a larger problem than any before.
class Transport {
 public:
  /// Returns the least mean cost. A row of `costs` is `stride` finite cells, in whole vectors.
  double Solve(const double* costs, std::size_t rows, std::size_t columns, std::size_t stride) {
    Reset(costs, rows, columns, stride);
    Dispatch([&](auto lanes) SPARE_KERNEL {
      EstimatePrices<lanes.value>();
      for (std::uint32_t row = 0; row < rows; ++row)
        for (auto supply = static_cast<std::uint32_t>(columns); supply > 0;)
          supply = Ship<lanes.value>(row, supply);
    });
    double total = 0;
    for (std::size_t column = 0; column < columns; ++column)
      for (const Flow& flow : FlowsInto(column)) total += flow.amount * Cost(flow.row, column);
    return total / static_cast<double>(rows * columns);
  }

 private:
  struct Flow {
    std::uint32_t row, amount;
  };
  struct Column {
    std::uint32_t demand, flows;
  };
  /// How a search reached a row: back along its flow into a column.
  struct Visit {
    std::uint32_t search, column;
  };
  struct Settled {
    std::uint32_t column;
    double distance;
  };

  double Cost(std::size_t row, std::size_t column) const { return costs_[row * stride_ + column]; }
  Span<Flow> FlowsInto(std::size_t column) const {
    return {flows_.data() + column * rows_, columns_[column].flows};
  }
  Flow* Find(std::uint32_t row, std::size_t column) const {
    const Span<Flow> flows = FlowsInto(column);
    Flow* flow = flows.begin();
    while (flow != flows.end() && flow->row != row) ++flow;
    return flow;
  }

  /// Every column is filled in the end, so any prices are valid. They start as the mean costs.
  void Reset(const double* costs, std::size_t rows, std::size_t columns, std::size_t stride) {
    costs_ = costs;
    rows_ = rows;
    stride_ = stride;
    search_ = 0;
    columns_.assign(columns, {static_cast<std::uint32_t>(rows), 0});
    visits_.assign(rows, {0, 0});
    flows_.Reserve(rows * columns);
    settled_.Reserve(columns);
    prices_ = reals_.Reserve((4 + rows) * stride);
    std::fill_n(prices_, stride, 0.0);
    for (std::size_t row = 0; row < rows; ++row)
      for (std::size_t column = 0; column < stride; ++column) prices_[column] += Cost(row, column);
    for (std::size_t column = 0; column < stride; ++column)
      prices_[column] = column < columns ? prices_[column] / static_cast<double>(rows) : -kInfinity;
  }

  /// A few rounds of Sinkhorn's scaling bring the prices near their final values, which more than
  /// halves the searches' work. The constants were tuned on graphs of about 30 vertices.
  template <std::size_t W>
  SPARE_INLINE void EstimatePrices() {
    constexpr int kRounds = 16;
    constexpr double kSmoothing = 0.07;  // as a share of the mean reduced cost
    constexpr double kMostExponent = 60;
    const std::size_t rows = rows_;
    const std::size_t stride = stride_;
    double* const scales = prices_ + stride;
    double* const sums = scales + stride;
    double* const masses = sums + stride;
    double* const plan = masses + stride;
    double spread = 0;
    for (std::size_t r = 0; r < rows; ++r) {
      auto least = Reals<W>::All(kInfinity);
      for (std::size_t c = 0; c < stride; c += W) least = Min(Reduced<W>(r, c), least);
      const double lowest = Least(least);
      spread -= lowest;
      for (std::size_t c = 0; c < stride; c += W)
        (Reduced<W>(r, c) - lowest).Store(plan + r * stride + c);
    }
    const double unit = kSmoothing * spread / static_cast<double>(rows);
    if (!(unit > 1e-200)) return;
    for (std::size_t i = 0; i < rows * stride; i += W)
      Min(Reals<W>::Load(plan + i) * (1 / unit), Reals<W>::All(kMostExponent)).Store(plan + i);
    HalvingPowers<W>(plan, rows * stride / W);
    const double mass = static_cast<double>(rows) / static_cast<double>(columns_.size());
    for (std::size_t c = 0; c < stride; ++c) scales[c] = masses[c] = c < columns_.size() ? mass : 0;
    for (int round = 0; round < kRounds; ++round) {
      std::fill_n(sums, stride, 0.0);
      for (const double* line = plan; line != plan + rows * stride; line += stride) {
        auto dot = Reals<W>::All(0);
        for (std::size_t c = 0; c < stride; c += W)
          dot = MulAdd(Reals<W>::Load(line + c), Reals<W>::Load(scales + c), dot);
        const auto scale = Reals<W>::All(1 / Sum(dot));
        for (std::size_t c = 0; c < stride; c += W)
          MulAdd(Reals<W>::Load(line + c), scale, Reals<W>::Load(sums + c)).Store(sums + c);
      }
      for (std::size_t c = 0; c < stride; c += W)
        (Reals<W>::Load(masses + c) / Reals<W>::Load(sums + c)).Store(scales + c);
      pacer_.Worked(rows * stride);
    }
    for (std::size_t c = 0; c < columns_.size(); ++c) prices_[c] += unit * std::log2(scales[c]);
  }

  template <std::size_t W>
  SPARE_INLINE Reals<W> Reduced(std::size_t row, std::size_t column) const {
    return Reals<W>::Load(costs_ + row * stride_ + column) - Reals<W>::Load(prices_ + column);
  }

  /// One search by Dijkstra's method, which ships to the columns that it reaches for as long as
  /// its tree stays whole. Returns the supply that is left.
  template <std::size_t W>
  SPARE_INLINE std::uint32_t Ship(std::uint32_t source, std::uint32_t supply) {
    const std::size_t stride = stride_;
    double* const open = prices_ + stride;  // the prices, but -∞ once a column is settled
    double* const distances = open + stride;
    double* const parents = distances + stride;
    for (std::size_t c = 0; c < stride; c += W) {
      const auto prices = Reals<W>::Load(prices_ + c);
      prices.Store(open + c);
      (Reals<W>::Load(costs_ + source * stride + c) - prices).Store(distances + c);
      Reals<W>::All(source).Store(parents + c);
    }
    visits_[source].search = ++search_;
    Settled* const first = settled_.data();
    Settled* end = first;
    for (;;) {
      const Settled nearest = *end++ = Nearest<W>(distances);
      const std::uint32_t column = nearest.column;
      if (columns_[column].demand > 0 && !Augment(source, column, parents, supply)) break;
      open[column] = -kInfinity;
      distances[column] = kInfinity;
      for (const Flow flow : FlowsInto(column)) {
        if (visits_[flow.row].search == search_) continue;
        visits_[flow.row] = {search_, column};
        const double* const line = costs_ + flow.row * stride;
        const auto offset = Reals<W>::All(nearest.distance - (line[column] - prices_[column]));
        const auto row = Reals<W>::All(flow.row);
        for (std::size_t c = 0; c < stride; c += W) {
          const auto through = Reals<W>::Load(line + c) - Reals<W>::Load(open + c) + offset;
          const auto known = Reals<W>::Load(distances + c);
          IfLess(through, known, row, Reals<W>::Load(parents + c)).Store(parents + c);
          Min(through, known).Store(distances + c);
        }
      }
    }
    const double last = end[-1].distance;
    for (const Settled* one = first; one != end; ++one)
      prices_[one->column] += one->distance - last;
    pacer_.Worked(static_cast<std::size_t>(end - first) * stride);
    return supply;
  }

  template <std::size_t W>
  SPARE_INLINE Settled Nearest(const double* distances) const {
    auto least = Reals<W>::Load(distances);
    auto at = Reals<W>::All(0);
    auto here = at;
    for (std::size_t c = W; c < stride_; c += W) {
      const auto some = Reals<W>::Load(distances + c);
      here = here + static_cast<double>(W);
      at = IfLess(some, least, here, at);
      least = Min(some, least);
    }
    const double distance = Least(least);
    const std::size_t lane = LowestBit(NotAbove(least, Reals<W>::All(distance)));
    double starts[W];
    at.Store(starts);
    return {static_cast<std::uint32_t>(starts[lane]) + static_cast<std::uint32_t>(lane), distance};
  }

  /// Ships all that the path to a column can carry, and tells whether the search may go on.
  bool Augment(std::uint32_t source, std::uint32_t sink, const double* parents,
               std::uint32_t& supply) {
    const auto parent = [=](std::size_t column) {
      return static_cast<std::uint32_t>(parents[column]);
    };
    std::uint32_t amount = std::min(supply, columns_[sink].demand);
    for (std::uint32_t row = parent(sink); row != source; row = parent(visits_[row].column))
      amount = std::min(amount, Find(row, visits_[row].column)->amount);
    supply -= amount;
    columns_[sink].demand -= amount;
    bool whole = true;
    for (std::uint32_t column = sink;;) {
      const std::uint32_t row = parent(column);
      Flow* const forward = Find(row, column);
      if (forward == FlowsInto(column).end()) {
        *forward = {row, 0};
        ++columns_[column].flows;
      }
      forward->amount += amount;
      if (row == source) return whole && supply > 0;
      column = visits_[row].column;
      Flow* const back = Find(row, column);
      back->amount -= amount;
      if (back->amount > 0) continue;
      *back = FlowsInto(column).end()[-1];
      --columns_[column].flows;
      whole = false;
    }
  }

  const double* costs_ = nullptr;
  std::size_t rows_ = 0, stride_ = 0;
  std::uint32_t search_ = 0;
  std::vector<Column> columns_;
  std::vector<Visit> visits_;
  Scratch<Flow> flows_;  ///< Per column, room for a flow from each row.
  Scratch<Settled> settled_;
  Scratch<double> reals_;
  double* prices_ = nullptr;
  Pacer pacer_;
};

}  // namespace spare::detail
