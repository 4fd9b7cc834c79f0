#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "spare/core/parallel.hpp"
#include "spare/core/prepared.hpp"
#include "spare/engine/graphs/product/product_blocks.hpp"

namespace spare::detail {

/// The definition of coverage in terms of product weights.
struct CoverageRule {
  double vertexWeight;
  bool complement;  ///< Give 1 - coverage.

  /// W + λV over a common factor. No product in it can be fused with the sum, so a graph's weight
  /// with itself has the same bits on every path.
  template <std::size_t W>
  SPARE_INLINE Reals<W> Total(const Reals<W>& arcs, const Reals<W>& vertices) const {
    if (vertexWeight == 0) return {arcs.raw};
    return vertexWeight >= 1 ? arcs / vertexWeight + vertices
                             : arcs + vertices / (1 / vertexWeight);
  }
  double Total(const ProductWeight& weight) const {
    return Total(Reals<1>{weight.arcs}, Reals<1>{weight.vertices}).raw;
  }

  template <std::size_t W>
  SPARE_INLINE Reals<W> OfRatio(const Reals<W>& weight, const Reals<W>& most) const {
    const auto coverage = Min(Reals<W>::All(1), weight / most);
    if (complement) return Reals<W>::All(1) - coverage;
    return coverage;
  }

  double Of(const ProductWeight& pair, const ProductWeight& a, const ProductWeight& b) const {
    Reals<1> weight{Total(pair)}, most{std::max(Total(a), Total(b))};
    if (Total(a) == 0 && Total(b) == 0)
      weight = {pair.vertices}, most = {std::max(a.vertices, b.vertices)};
    if (most.raw == 0) weight = most = {1};
    return OfRatio(weight, most).raw;
  }
};

/// The batch form of coverage under a three-part kernel.
class CoverageSet final : public PreparedSet {
 public:
  CoverageSet(ProductGraphs graphs, CoverageRule rule, bool symmetric)
      : PreparedSet(symmetric), graphs_(std::move(graphs)), rule_(rule) {
    std::vector<float> work;
    const auto dimensions = graphs_.sources.Dimension() + graphs_.edgeLabels.Dimension();
    const float perItem = std::sqrt(0.4F + static_cast<float>(dimensions) / 32);
    work.reserve(graphs_.shapes.size());
    for (const auto& shape : graphs_.shapes)
      work.push_back(1 + perItem * static_cast<float>(shape.order + shape.size));
    SetWork(std::move(work));
    WeighSelves();
  }

  Filler Against(const PreparedSet& columns) const override {
    const CoverageSet& other = SameKind(*this, columns);
    const auto kernels = std::make_shared<const ProductKernels>(graphs_, other.graphs_);
    return [this, &other, kernels](const Block& block) { Fill(other, *kernels, block); };
  }

 private:
  void Fill(const CoverageSet& other, const ProductKernels& kernels, const Block& block) const {
    std::vector<bool> wantVertices;
    for (const std::size_t row : block.rows)
      wantVertices.push_back(rule_.vertexWeight > 0 || totals_[row] == 0);
    ProductBlocks(kernels).Run(block.rows, wantVertices, block.columns, [&](const auto& strip) {
      Dispatch([&](auto lanes) SPARE_KERNEL { Write<lanes.value>(other, strip, block); });
    });
  }

  template <std::size_t W>
  SPARE_INLINE void Write(const CoverageSet& other, const ProductStrip& strip,
                          const Block& block) const {
    const Indices at = strip.columnsAt;
    double columnTotals[W] = {};
    for (std::size_t i = 0; i < at.size(); ++i)
      columnTotals[i] = other.totals_[block.columns[at[i]]];
    for (std::size_t r = 0; r < strip.rowsAt.size(); ++r) {
      const std::size_t row = block.rows[strip.rowsAt[r]];
      double values[W];
      if (totals_[row] > 0) {
        const auto total =
            rule_.Total(Reals<W>::Load(strip.arcs + r * W), Reals<W>::Load(strip.vertices + r * W));
        rule_.OfRatio(total, Max(Reals<W>::All(totals_[row]), Reals<W>::Load(columnTotals)))
            .Store(values);
      } else {
        for (std::size_t i = 0; i < at.size(); ++i)
          values[i] = rule_.Of(strip.At(r, i), selves_[row], other.selves_[block.columns[at[i]]]);
      }
      // A large graph's product with itself is summed in another order than that with its copy.
      for (std::size_t i = 0; i < at.size() && graphs_.shapes[row].size > EdgeProduct::kChunk;
           ++i) {
        const double whole = rule_.complement ? 0 : 1;
        if (columnTotals[i] == totals_[row] && std::abs(values[i] - whole) < 1e-13)
          values[i] = whole;
      }
      double* out = block.Row(strip.rowsAt[r]);
      for (std::size_t i = 0; i < at.size(); ++i) out[at[i]] = values[i];
    }
  }

  /// By the same kernels as any other pair, so that a graph covers itself exactly.
  void WeighSelves() {
    constexpr std::size_t kSmallTable = 1U << 12U;  // only blocks on its diagonal are needed
    constexpr std::size_t kGraphsPerTask = 256;
    const ProductKernels kernels(graphs_, graphs_, kSmallTable);
    std::vector<std::size_t> sorted = AllIndices(Size());
    std::stable_sort(sorted.begin(), sorted.end(),
                     [&](std::size_t a, std::size_t b) { return Work()[a] > Work()[b]; });
    selves_.resize(Size());
    const bool heavy = Size() > 0 && Work()[sorted[0]] > 100;
    ParallelChunks(Size(), heavy ? kMostLanes : kGraphsPerTask, [&](auto first, auto last) {
      ProductBlocks products(kernels);
      products.Diagonal(Indices(sorted).Slice(first, last - first), selves_.data());
    });
    for (const ProductWeight& self : selves_) totals_.push_back(rule_.Total(self));
  }

  ProductGraphs graphs_;
  CoverageRule rule_;
  std::vector<ProductWeight> selves_;
  std::vector<double> totals_;
};

}  // namespace spare::detail
