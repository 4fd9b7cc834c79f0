#pragma once

// Dissimilarities between all the labels of two graphs.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

#include "spare/engine/graphs/edits/cost_matrix.hpp"
#include "spare/engine/labels/code_table.hpp"
#include "spare/engine/labels/squared_gaps.hpp"

namespace spare::detail::ged {

/// Split labels with one array per coordinate, from which a whole vector can be read anywhere.
class LabelColumns {
 public:
  LabelColumns() = default;
  explicit LabelColumns(const SplitLabels& labels)
      : outline_{labels.weights, {}, labels.codes, labels.rest},
        stride_(labels.Size() + kMostLanes),
        codes_(labels.codes) {
    outline_.codes.resize(std::min<std::size_t>(labels.Size(), 1));
    outline_.codes.shrink_to_fit();
    codes_.resize(stride_);
    for (std::size_t d = 0; d < labels.Dimension(); ++d) {
      if (labels.weights[d] == 0) continue;
      weights_.push_back(labels.weights[d]);
      reals_.resize(reals_.size() + stride_);
      double* column = reals_.data() + reals_.size() - stride_;
      for (std::size_t i = 0; i < labels.Size(); ++i) column[i] = labels.RealsOf(i)[d];
    }
  }

  /// All that a `CodeTable` needs to know.
  const SplitLabels& Outline() const { return outline_; }
  const std::vector<double>& Weights() const { return weights_; }
  std::size_t Stride() const { return stride_; }
  const double* Coordinates() const { return reals_.data(); }
  const Code* Codes() const { return codes_.data(); }

 private:
  SplitLabels outline_;
  std::size_t stride_ = 0;
  std::vector<double> weights_, reals_;
  std::vector<Code> codes_;
};

/// Consecutive labels.
struct LabelRun {
  const LabelColumns* columns;
  std::size_t first, count;

  Span<const Code> Codes() const { return {columns->Codes() + first, count}; }
};

/// A label measure between two data sets. Every value comes from the same arithmetic, whatever
/// else the sets hold.
class LabelCosts {
 public:
  LabelCosts(const LabelColumns& from, const LabelColumns& to)
      : rest_(from.Outline(), to.Outline()), hasRest_(!rest_.IsAlways(0)) {
    const std::size_t rows = from.Outline().rest->Size();
    const std::size_t columns = to.Outline().rest->Size();
    if (!hasRest_ || rows * columns > kMostTabled) return;
    std::vector<Code> codes(std::max(rows, columns));
    std::iota(codes.begin(), codes.end(), 0);
    table_.Build([&](CostMatrix& table) {
      std::vector<double> scratch;
      table.Shape(rows, columns);
      FillRest({codes.data(), rows}, {codes.data(), columns}, false, table, scratch);
    });
  }

  /// The part of the measure that the codes settle, which is a lower bound; null if not tabled.
  const CostMatrix* BetweenCodes() const { return table_.Built() ? &table_.Way(false) : nullptr; }

  /// Makes `out` the matrix of `rows` by `columns`. If `reversed`, the rows are of the second set.
  void Fill(const LabelRun& rows, const LabelRun& columns, bool reversed, CostMatrix& out,
            std::vector<double>& scratch) const {
    Fill(rows, columns, reversed, out, scratch,
         [](std::size_t, std::size_t, const auto&) SPARE_KERNEL {});
  }

  /// Also hands each vector to `use(row, column, values)`, whose work the square roots then hide.
  template <class Use>
  void Fill(const LabelRun& rows, const LabelRun& columns, bool reversed, CostMatrix& out,
            std::vector<double>& scratch, const Use& use) const {
    out.Shape(rows.count, columns.count);
    if (rows.count == 0 || columns.count == 0) return;
    if (hasRest_ && !table_.Built())
      FillRest(rows.Codes(), columns.Codes(), reversed, out, scratch);
    const bool large = rows.count * columns.count > kMostTabled;
    Dispatch([&](auto lanes) SPARE_KERNEL {
      const std::size_t band = large ? DivideUp(kMostTabled, columns.count) : rows.count;
      for (std::size_t first = 0; first < rows.count; first += band) {
        FillRows<lanes.value>(rows, first, std::min(first + band, rows.count), columns, reversed,
                              out, use);
        if (large) Checkpoint();
      }
    });
  }

 private:
  static constexpr std::size_t kMostTabled = std::size_t{1} << 18U;

  /// Everything is read into locals first, since compilers must take any store to change it.
  template <std::size_t W, class Use>
  SPARE_INLINE void FillRows(const LabelRun rows, std::size_t first, std::size_t end,
                             const LabelRun columns, bool reversed, CostMatrix& out,
                             const Use use) const {
    const Span<const double> weights = rows.columns->Weights();
    const std::size_t rowStride = rows.columns->Stride();
    const std::size_t columnStride = columns.columns->Stride();
    const double* rowReals = rows.columns->Coordinates();
    const double* columnReals = columns.columns->Coordinates();
    const Code* rowCodes = rows.Codes().data();
    const Code* columnCodes = columns.Codes().data();
    const CostMatrix* table = table_.Built() ? &table_.Way(reversed) : nullptr;
    const bool hasRest = hasRest_;
    double* cells = out.Row(0);
    const std::size_t stride = out.Stride();
    const auto zero = Reals<W>::All(0);
    for (std::size_t c = 0; c < columns.count; c += W) {
      for (std::size_t r = first; r < end; ++r) {
        auto value = zero;
        if (hasRest) {
          value = table != nullptr ? Gather<W>(table->Row(rowCodes[r]), columnCodes + c)
                                   : Reals<W>::Load(cells + r * stride + c);
        }
        if (!weights.empty()) {
          if (hasRest) value = value * value;
          Reals<W> sum[1] = {value};
          AddSquaredGaps<Gaps::kWeightedOrNone>({rowReals + rows.first + r, 0, rowStride},
                                                {columnReals + columns.first + c, columnStride},
                                                weights.size(), weights.data(), sum);
          value = Min(Sqrt(sum[0]), Reals<W>::All(kHuge));
        }
        value.Store(cells + r * stride + c);
        use(r, c, value);
      }
    }
  }

  void FillRest(Span<const Code> rows, Span<const Code> columns, bool reversed, CostMatrix& out,
                std::vector<double>& scratch) const {
    const std::size_t band = DivideUp(kMostTabled, std::max<std::size_t>(columns.size(), 1));
    for (std::size_t first = 0; first < rows.size(); first += band) {
      if (first > 0) Checkpoint();
      const auto some = rows.Slice(first, band);
      double* values = Room(scratch, some.size() * columns.size());
      rest_.Fill(reversed ? columns : some, reversed ? some : columns, values);
      const std::size_t down = reversed ? 1 : columns.size();
      const std::size_t across = reversed ? some.size() : 1;
      for (std::size_t r = 0; r < some.size(); ++r) {
        double* line = out.Row(first + r);
        for (std::size_t c = 0; c < columns.size(); ++c)
          line[c] = std::min(std::abs(values[r * down + c * across]), kHuge);
        std::fill(line + columns.size(), line + out.Stride(), 0.0);
      }
    }
  }

  CodeTable rest_;
  bool hasRest_;
  TwoWayTable table_;
};

}  // namespace spare::detail::ged
