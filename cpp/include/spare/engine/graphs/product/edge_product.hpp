#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "spare/core/monitor.hpp"
#include "spare/engine/graphs/product/product_kernels.hpp"
#include "spare/engine/simd/pack.hpp"

namespace spare::detail {

/// Tensor product weights for any labels, with one edge of the column graph in each vector lane.
///
/// The edge kernel is evaluated once per pair of edges, whatever their orientations, and memory
/// is linear in the size of the graphs.
class EdgeProduct {
 public:
  using Shape = ProductGraphs::Shape;

  /// How many of the column graph's edges, or vertices, are laid out at a time.
  static constexpr std::size_t kChunk = 256;

  explicit EdgeProduct(const ProductKernels& kernels)
      : rows_(kernels.rows),
        columns_(kernels.columns),
        sources_(kernels.sources),
        edges_(kernels.edges),
        symmetric_(kernels.Symmetric()) {
    if (kernels.targets) targets_.emplace(*kernels.targets);
  }

  static std::size_t Chunks(const Shape& column) {
    return DivideUp(std::max(column.size, column.order), kChunk);
  }

  /// Adds one chunk's share of the product with each row graph to `weights`.
  void Add(Indices rows, const Shape& column, std::size_t chunk, bool wantVertices,
           ProductWeight* weights) {
    const std::size_t first = chunk * kChunk;
    if (first < column.size) {
      LayEdges(column, first);
      if (rows_.combination == Combination::kProduct) {
        AddArcs<Combination::kProduct>(rows, column, first, weights);
      } else if (rows_.combination == Combination::kMinimum) {
        AddArcs<Combination::kMinimum>(rows, column, first, weights);
      } else {
        AddArcs<Combination::kMean>(rows, column, first, weights);
      }
    }
    if (first < column.order && wantVertices) AddVertices(rows, column, first, weights);
  }

 private:
  static constexpr std::size_t kVectorsAtOnce = 2;
  static constexpr std::size_t kRowsAtOnce = 32;
  static_assert(kChunk % kRowsAtOnce == 0);

  /// Sizes `counts_` to whole vectors, with zeros, for what is left of `total` from `first` on.
  std::size_t StartChunk(std::size_t first, std::size_t total) {
    const std::size_t count = std::min(kChunk, total - first);
    counts_.assign(RoundUp(count, LaneCount()), 0);
    labels_.resize(counts_.size());
    return count;
  }

  /// Each vector of edges gives two of vertices: its sources, then its targets.
  void LayEdges(const Shape& column, std::size_t first) {
    const std::size_t lanes = LaneCount();
    const std::size_t count = StartChunk(first, column.size);
    ends_.resize(2 * counts_.size());
    for (std::size_t f = 0; f < counts_.size(); ++f) {
      labels_[f] = column.firstEdge + first + std::min(f, count - 1);
      const auto& edge = columns_.edges[labels_[f]];
      if (f < count) counts_[f] = edge.count;
      const std::size_t at = f + (f & ~(lanes - 1));
      ends_[at] = column.firstVertex + edge.from;
      ends_[at + lanes] = column.firstVertex + edge.to;
    }
    edges_.Lay(labels_);
    sources_.Lay(ends_);
    if (targets_) targets_->Lay(ends_);
  }

  template <Combination How>
  void AddArcs(Indices rows, const Shape& column, std::size_t first, ProductWeight* weights) {
    for (std::size_t r = 0; r < rows.size(); ++r) {
      const Shape& row = rows_.shapes[rows[r]];
      if (row.size == 0) continue;
      sources_.ChooseLabels(row.firstVertex, row.order);
      if (targets_) targets_->ChooseLabels(row.firstVertex, row.order);
      // In a graph's product with itself, the edges before the chunk stand for those after it.
      const bool mirrored = symmetric_ && &row == &column;
      doubledEdges_ = mirrored ? first : 0;
      rowEdges_ = mirrored ? std::min<std::size_t>(row.size, first + kChunk) : row.size;
      edges_.ChooseLabels(row.firstEdge, rowEdges_);
      weights[r].arcs += Dispatch(
          [&](auto lanes) SPARE_KERNEL { return Multiply<lanes.value, How>(row, column.twoWay); });
    }
  }

  template <std::size_t W, Combination How>
  SPARE_INLINE double Multiply(const Shape& row, bool columnTwoWay) {
    const std::size_t vectors = counts_.size() / W;
    Reals<W> total{};
    std::size_t v = 0;
    for (; v + kVectorsAtOnce <= vectors; v += kVectorsAtOnce)
      AddVectors<W, How, kVectorsAtOnce>(row, columnTwoWay, v, total);
    if (v < vectors) AddVectors<W, How, 1>(row, columnTwoWay, v, total);
    // With one vertex kernel, reversing both edges changes nothing: half the terms give the rest.
    const double copies = row.twoWay && columnTwoWay && !targets_ ? 2 : 1;
    return Sum(total) * copies / (How == Combination::kMean ? 3 : 1);
  }

  template <std::size_t W, Combination How, std::size_t Vectors>
  SPARE_INLINE void AddVectors(const Shape& row, bool columnTwoWay, std::size_t first,
                               Reals<W>& total) {
    constexpr std::size_t kLine = 2 * Vectors * W;
    const double* starts = Ends<W>(sources_, row, first, Vectors, sourceValues_);
    const double* ends = targets_ ? Ends<W>(*targets_, row, first, Vectors, targetValues_) : starts;
    const bool reverseRow = row.twoWay && (targets_ || !columnTwoWay);
    const ProductGraphs::CountedEdge* edges = rows_.edges.data() + row.firstEdge;
    Reals<W> sums[Vectors] = {};
    alignas(64) double edgeValues[kRowsAtOnce * Vectors * W];
    for (std::size_t top = 0; top < rowEdges_; top += kRowsAtOnce) {
      if (top == doubledEdges_)
        for (Reals<W>& sum : sums) sum = sum + sum;
      const std::size_t count = std::min(kRowsAtOnce, rowEdges_ - top);
      edges_.Evaluate<W>(top, count, first, Vectors, edgeValues);
      for (std::size_t pass = 0; pass < (reverseRow ? 2U : 1U); ++pass) {
        for (std::size_t e = 0; e < count; ++e) {
          const auto& edge = edges[top + e];
          const double* from = starts + (pass == 0 ? edge.from : edge.to) * kLine;
          const double* to = ends + (pass == 0 ? edge.to : edge.from) * kLine;
          SPARE_UNROLL
          for (std::size_t v = 0; v < Vectors; ++v) {
            const auto value = Reals<W>::Load(edgeValues + (e * Vectors + v) * W);
            const auto terms = Terms<W, How>(from + 2 * v * W, to + 2 * v * W, value, columnTwoWay);
            sums[v] = MulAdd(terms, Reals<W>::All(edge.count), sums[v]);
          }
        }
      }
    }
    for (std::size_t v = 0; v < Vectors; ++v)
      total = MulAdd(sums[v], Reals<W>::Load(&counts_[(first + v) * W]), total);
    pacer_.Worked(16 * (rowEdges_ + row.order));
  }

  /// The terms of one row arc with a vector of edges, in one orientation or both.
  template <std::size_t W, Combination How>
  SPARE_INLINE static Reals<W> Terms(const double* from, const double* to, const Reals<W>& edge,
                                     bool twoWay) {
    const auto term = [&](const double* a, const double* b) SPARE_KERNEL {
      const auto source = Reals<W>::Load(a);
      const auto target = Reals<W>::Load(b);
      if constexpr (How == Combination::kProduct) return source * target;
      if constexpr (How == Combination::kMinimum) return Min(Min(source, target), edge);
      return source + target + edge;
    };
    auto sum = term(from, to + W);
    if (twoWay) sum = sum + term(from + W, to);
    if constexpr (How == Combination::kProduct) sum = sum * edge;
    return sum;
  }

  template <std::size_t W>
  SPARE_INLINE static const double* Ends(const LabelLanes& lanes, const Shape& row,
                                         std::size_t first, std::size_t vectors,
                                         Scratch<double>& memory) {
    double* values = memory.Reserve(2 * kVectorsAtOnce * W * row.order);
    lanes.Evaluate<W>(0, row.order, 2 * first, 2 * vectors, values);
    return values;
  }

  void AddVertices(Indices rows, const Shape& column, std::size_t first, ProductWeight* weights) {
    const std::size_t count = StartChunk(first, column.order);
    for (std::size_t k = 0; k < counts_.size(); ++k) {
      labels_[k] = column.firstVertex + first + std::min(k, count - 1);
      if (k < count) counts_[k] = columns_.vertexCounts[labels_[k]];
    }
    sources_.Lay(labels_);
    for (std::size_t r = 0; r < rows.size(); ++r) {
      const Shape& row = rows_.shapes[rows[r]];
      sources_.ChooseLabels(row.firstVertex, row.order);
      weights[r].vertices +=
          Dispatch([&](auto lanes) SPARE_KERNEL { return SumVertices<lanes.value>(row); });
    }
  }

  template <std::size_t W>
  SPARE_INLINE double SumVertices(const Shape& row) {
    const std::size_t width = counts_.size();
    double* values = sourceValues_.Reserve(kRowsAtOnce * width);
    Reals<W> total{};
    for (std::size_t top = 0; top < row.order; top += kRowsAtOnce) {
      const std::size_t count = std::min(kRowsAtOnce, row.order - top);
      sources_.Evaluate<W>(top, count, 0, width / W, values);
      for (std::size_t i = 0; i < count; ++i) {
        Reals<W> sum{};
        for (std::size_t k = 0; k < width; k += W)
          sum = MulAdd(Reals<W>::Load(values + i * width + k), Reals<W>::Load(&counts_[k]), sum);
        total = MulAdd(sum, Reals<W>::All(rows_.vertexCounts[row.firstVertex + top + i]), total);
      }
      pacer_.Worked(count * width);
    }
    return Sum(total);
  }

  const ProductGraphs& rows_;
  const ProductGraphs& columns_;
  LabelLanes sources_, edges_;
  bool symmetric_;
  std::size_t rowEdges_ = 0, doubledEdges_ = 0;
  std::optional<LabelLanes> targets_;
  std::vector<std::size_t> labels_, ends_;
  std::vector<double> counts_;
  Scratch<double> sourceValues_, targetValues_;
  Pacer pacer_;
};

}  // namespace spare::detail
