#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "spare/engine/graphs/product/product_kernels.hpp"
#include "spare/engine/simd/pack.hpp"

namespace spare::detail {

/// Tensor product weights for few edge labels, with one column graph in each vector lane.
///
/// With K the vertex kernel matrix, the weight is the sum over the row graph's stars, of centre i,
/// and over the column graph's arcs (k, l), of K[i][k] · (Σ K[leaf][l]) · the edge kernel. The
/// arcs of all lanes share *slots*; a lane without an arc in a slot adds an exact 0 there, so a
/// value does not depend on the other lanes.
class StarProduct {
 public:
  explicit StarProduct(const ProductKernels& kernels)
      : rows_(kernels.rows),
        columns_(kernels.columns),
        sources_(kernels.sources),
        edges_(kernels.edges) {
    if (kernels.targets) targets_.emplace(*kernels.targets);
  }

  /// Takes up to `LaneCount()` column graphs of one starred layout.
  void Lay(Indices graphs) {
    const std::size_t lanes = LaneCount();
    order_ = 0;
    std::size_t anyVertex = 0;
    for (const std::size_t g : graphs) {
      const Shape& shape = columns_.shapes[g];
      if (shape.order > order_) order_ = shape.order, anyVertex = shape.firstVertex;
    }
    labels_.assign(order_ * lanes, anyVertex);
    vertexCounts_.assign(order_ * lanes, 0);
    for (std::size_t lane = 0; lane < graphs.size(); ++lane) {
      const Shape& shape = columns_.shapes[graphs[lane]];
      for (std::size_t k = 0; k < shape.order; ++k) {
        labels_[k * lanes + lane] = shape.firstVertex + k;
        vertexCounts_[k * lanes + lane] = columns_.vertexCounts[shape.firstVertex + k];
      }
    }
    sources_.Lay(labels_);
    if (targets_) targets_->Lay(labels_);
    LaySlots(graphs, lanes);
  }

  /// Writes each lane's product with a row graph of the same layout. The vertex sums are 0 unless
  /// they are wanted.
  template <std::size_t W>
  SPARE_INLINE void Multiply(const ProductGraphs::Shape& row, bool wantVertices, Reals<W>& arcs,
                             Reals<W>& vertices) {
    const std::size_t line = order_ * W;
    const double* centres = Kernel<W>(sources_, row, sourceValues_);
    const double* ends = targets_ ? Kernel<W>(*targets_, row, targetValues_) : centres;
    arcs = vertices = Reals<W>{};
    for (std::size_t i = 0; i < row.order && wantVertices; ++i) {
      Reals<W> sum{};
      for (std::size_t k = 0; k < line; k += W)
        sum =
            MulAdd(Reals<W>::Load(centres + i * line + k), Reals<W>::Load(&vertexCounts_[k]), sum);
      vertices = MulAdd(sum, Reals<W>::All(rows_.vertexCounts[row.firstVertex + i]), vertices);
    }
    Cursor cursor{rows_.stars.data() + row.firstStar, rows_.leaves.data() + row.firstLeaf, centres,
                  ends, leafSums_.Reserve(kStarsAtOnce * line)};
    for (std::size_t run = 0; run < row.runs; ++run) {
      const double* factors = SlotFactors(row.firstRun + run);
      std::uint32_t left = rows_.runStars[row.firstRun + run];
      for (; left >= kStarsAtOnce + 3; left -= kStarsAtOnce)
        AddStars<W, kStarsAtOnce>(cursor, factors, arcs);
      if (left > kStarsAtOnce) left -= 3, AddStars<W, 3>(cursor, factors, arcs);
      AddFewStars<W, kStarsAtOnce>(left, cursor, factors, arcs);
    }
  }

 private:
  using Shape = ProductGraphs::Shape;
  static constexpr std::uint32_t kStarsAtOnce = 6;
  static constexpr std::size_t kKeptLabels = 63;

  struct Cursor {
    const ProductGraphs::Star* star;
    const ProductGraphs::Leaf* leaf;
    const double* centres;
    const double* ends;
    double* leafSums;
  };

  /// The slots that start at one vertex.
  struct Fan {
    std::uint32_t from, endSlot;
  };

  /// Calls `visit(cell, label, count)` for a column graph's arcs. If the sum is symmetric in the
  /// two ends, one arc stands for both of an edge.
  template <class Visit>
  void ForEachCell(const Shape& shape, const Visit& visit) const {
    const bool folded = shape.twoWay && !targets_;
    const auto* star = columns_.stars.data() + shape.firstStar;
    const auto* leaf = columns_.leaves.data() + shape.firstLeaf;
    for (std::size_t run = shape.firstRun; run < shape.firstRun + shape.runs; ++run) {
      for (const auto* end = star + columns_.runStars[run]; star != end; ++star) {
        for (const auto* last = leaf + star->leaves; leaf != last; ++leaf) {
          if (folded && leaf->vertex < star->centre) continue;
          const double copies = folded && leaf->vertex != star->centre ? 2 : 1;
          visit(star->centre * order_ + leaf->vertex, columns_.runLabels[run],
                copies * leaf->count);
        }
      }
    }
  }

  void LaySlots(Indices graphs, std::size_t lanes) {
    // Merged vertices can be joined by several labels, so a cell may need several slots.
    firstSlot_.assign(order_ * order_, 0);
    used_.assign(order_ * order_, 0);
    placed_.clear();
    for (std::size_t lane = 0; lane < graphs.size(); ++lane) {
      const std::size_t before = placed_.size();
      ForEachCell(columns_.shapes[graphs[lane]], [&](std::size_t cell, auto label, double count) {
        placed_.push_back({cell, used_[cell]++ * lanes + lane, label, count});
        firstSlot_[cell] = std::max<std::uint32_t>(firstSlot_[cell], used_[cell]);
      });
      for (std::size_t i = before; i < placed_.size(); ++i) used_[placed_[i].cell] = 0;
    }
    fans_.clear();
    slotEnds_.clear();
    for (std::size_t k = 0; k < order_; ++k) {
      const std::size_t before = slotEnds_.size();
      for (std::size_t l = 0; l < order_; ++l) {
        std::uint32_t copies = firstSlot_[k * order_ + l];
        if (copies > 0) firstSlot_[k * order_ + l] = static_cast<std::uint32_t>(slotEnds_.size());
        for (; copies > 0; --copies) slotEnds_.push_back(static_cast<std::uint32_t>(l * lanes));
      }
      if (slotEnds_.size() > before)
        fans_.push_back(
            {static_cast<std::uint32_t>(k * lanes), static_cast<std::uint32_t>(slotEnds_.size())});
    }
    labels_.assign(slotEnds_.size() * lanes, placed_.empty() ? 0 : placed_[0].label);
    slotCounts_.assign(labels_.size(), 0);
    for (const Placed& arc : placed_) {
      const std::size_t at = firstSlot_[arc.cell] * lanes + arc.offset;
      labels_[at] = arc.label;
      slotCounts_[at] = arc.count;
    }
    edges_.Lay(labels_);
    known_.reset();
  }

  /// Each slot's count times the edge kernel with a run's label; kept for the first few labels.
  const double* SlotFactors(std::size_t run) {
    const std::size_t place = std::min<std::size_t>(rows_.runCodes[run], kKeptLabels);
    if (known_[place]) return slotFactors_[place].data();
    known_[place] = place < kKeptLabels;
    double* factors = slotFactors_[place].Reserve(slotCounts_.size());
    edges_.ChooseLabels(rows_.runLabels[run], 1);
    Dispatch([&](auto lanes) SPARE_KERNEL {
      edges_.Evaluate<lanes.value>(0, 1, 0, slotCounts_.size() / lanes, factors);
      for (std::size_t i = 0; i < slotCounts_.size(); ++i) factors[i] *= slotCounts_[i];
    });
    return factors;
  }

  template <std::size_t W>
  SPARE_INLINE const double* Kernel(LabelLanes& lanes, const Shape& row, Scratch<double>& memory) {
    constexpr std::size_t kVectorsInCache = 128;
    double* values = memory.Reserve(row.order * order_ * W);
    if (order_ == 0) return values;
    lanes.ChooseLabels(row.firstVertex, row.order);
    const std::size_t step = row.order * order_ <= kVectorsInCache ? row.order : 8;
    for (std::size_t i = 0; i < row.order; i += step)
      lanes.Evaluate<W>(i, std::min(step, row.order - i), 0, order_, values + i * order_ * W);
    return values;
  }

  template <std::size_t W, std::uint32_t Most>
  SPARE_INLINE void AddFewStars(std::uint32_t count, Cursor& cursor, const double* factors,
                                Reals<W>& total) const {
    if (count == Most) {
      AddStars<W, Most>(cursor, factors, total);
    } else if constexpr (Most > 1) {
      AddFewStars<W, Most - 1>(count, cursor, factors, total);
    }
  }

  template <std::size_t W, std::size_t Stars>
  SPARE_INLINE void AddStars(Cursor& cursor, const double* factors, Reals<W>& total) const {
    const std::size_t line = order_ * W;
    const double* centres[Stars];
    const double* sums[Stars];
    for (std::size_t s = 0; s < Stars; ++s, ++cursor.star) {
      centres[s] = cursor.centres + cursor.star->centre * line;
      sums[s] = SumLeaves<W>(cursor, line, cursor.leafSums + s * line);
    }
    Reals<W> totals[Stars] = {};
    const std::uint32_t* slotEnds = slotEnds_.data();
    std::size_t slot = 0;
    for (const Fan fan : fans_) {
      Reals<W> fanned[Stars] = {};
      for (; slot < fan.endSlot; ++slot) {
        const auto factor = Reals<W>::Load(factors + slot * W);
        SPARE_UNROLL
        for (std::size_t s = 0; s < Stars; ++s)
          fanned[s] = MulAdd(factor, Reals<W>::Load(sums[s] + slotEnds[slot]), fanned[s]);
      }
      SPARE_UNROLL
      for (std::size_t s = 0; s < Stars; ++s)
        totals[s] = MulAdd(Reals<W>::Load(centres[s] + fan.from), fanned[s], totals[s]);
    }
    SPARE_UNROLL
    for (std::size_t s = 0; s < Stars; ++s) total = total + totals[s];
  }

  /// The sum of the kernel's rows for the current star's leaves, in `out` unless it is one row.
  template <std::size_t W>
  SPARE_INLINE static const double* SumLeaves(Cursor& cursor, std::size_t line, double* out) {
    const ProductGraphs::Leaf* leaf = cursor.leaf;
    const ProductGraphs::Leaf* end = cursor.leaf += cursor.star->leaves;
    const double* sum = cursor.ends + leaf->vertex * line;
    auto scale = Reals<W>::All(leaf->count);
    if (end - leaf == 1 && leaf->count == 1) return sum;
    // Two more rows a pass; where none is left, the first stands in with a count of 0.
    do {
      const double* rows[2] = {sum, sum};
      Reals<W> counts[2] = {};
      for (std::size_t i = 0; i < 2 && leaf + 1 != end; ++i) {
        ++leaf;
        rows[i] = cursor.ends + leaf->vertex * line;
        counts[i] = Reals<W>::All(leaf->count);
      }
      for (std::size_t l = 0; l < line; l += W) {
        const auto first = Reals<W>::Load(sum + l) * scale;
        const auto second = MulAdd(Reals<W>::Load(rows[0] + l), counts[0], first);
        MulAdd(Reals<W>::Load(rows[1] + l), counts[1], second).Store(out + l);
      }
      sum = out;
      scale = Reals<W>::All(1);
    } while (leaf + 1 != end);
    return out;
  }

  struct Placed {
    std::size_t cell, offset, label;
    double count;
  };

  const ProductGraphs& rows_;
  const ProductGraphs& columns_;
  LabelLanes sources_, edges_;
  std::optional<LabelLanes> targets_;
  std::size_t order_ = 0;
  std::vector<std::size_t> labels_;
  std::vector<double> vertexCounts_, slotCounts_;
  std::vector<std::uint32_t> firstSlot_, slotEnds_;
  std::vector<unsigned char> used_;
  std::vector<Placed> placed_;
  std::vector<Fan> fans_;
  std::array<Scratch<double>, kKeptLabels + 1> slotFactors_;
  std::bitset<kKeptLabels + 1> known_;
  Scratch<double> sourceValues_, targetValues_, leafSums_;
};

}  // namespace spare::detail
