#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "spare/engine/labels/code_table.hpp"
#include "spare/engine/labels/encoding.hpp"
#include "spare/engine/labels/squared_gaps.hpp"
#include "spare/engine/simd/exp.hpp"
#include "spare/engine/simd/pack.hpp"

namespace spare::detail {

/// A split kernel between two lists of labels.
struct LabelKernel {
  LabelKernel(const SplitLabels& rowLabels, const SplitLabels& columnLabels, std::size_t mostCells)
      : rows(rowLabels),
        columns(columnLabels),
        table(rowLabels, columnLabels, mostCells),
        needsTable(rows.Dimension() == 0 || !table.IsAlways(1)),
        halvings(rows.weights) {
    for (double& weight : halvings) weight /= kLn2;
    uniform =
        std::equal(halvings.begin() + (halvings.empty() ? 0 : 1), halvings.end(), halvings.begin());
  }

  const SplitLabels& rows;
  const SplitLabels& columns;
  CodeTable table;
  bool needsTable;
  std::vector<double> halvings;  ///< The weights, for powers of 2.
  bool uniform;                  ///< All weights are equal.
};

/// Some column labels laid out in vector lanes, to be compared with one row label after another.
class LabelLanes {
 public:
  explicit LabelLanes(const LabelKernel& kernel)
      : kernel_(kernel), dimension_(kernel.rows.Dimension()) {}

  /// `labels` fills whole vectors.
  void Lay(Indices labels) {
    const std::size_t lanes = LaneCount();
    width_ = labels.size();
    double* out = reals_.Reserve(width_ * dimension_);
    for (std::size_t first = 0; first < width_ && dimension_ > 0; first += lanes) {
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        const double* reals = kernel_.columns.RealsOf(labels[first + lane]);
        for (std::size_t d = 0; d < dimension_; ++d) out[d * lanes + lane] = reals[d];
      }
      out += dimension_ * lanes;
    }
    if (!kernel_.needsTable) return;
    codes_.clear();
    for (const std::size_t label : labels) codes_.push_back(kernel_.columns.codes[label]);
    // With few row codes each one's values are worth keeping for the whole run of rows.
    const std::size_t rowCodes = kernel_.table.RowCodes();
    known_.assign(rowCodes <= kMostKept ? rowCodes : 0, 0);
    factors_.Reserve(known_.size() * width_);
  }

  /// Chooses `count` consecutive row labels for `Evaluate`.
  void ChooseLabels(std::size_t first, std::size_t count) {
    chosenReals_ = kernel_.rows.RealsOf(first);
    Choose({kernel_.rows.codes.data() + first, count});
  }

  /// Writes the kernel between some chosen labels and some vectors, label by label.
  template <std::size_t W>
  SPARE_INLINE void Evaluate(std::size_t firstRow, std::size_t rows, std::size_t firstVector,
                             std::size_t vectors, double* out) const {
    if (dimension_ > 0) {
      const double* a = chosenReals_ + firstRow * dimension_;
      const double* b = reals_.data() + firstVector * dimension_ * W;
      if (dimension_ == 1) {
        ShortExponents<W, 1>(a, rows, b, vectors, out);
      } else if (dimension_ == 2) {
        ShortExponents<W, 2>(a, rows, b, vectors, out);
      } else if (kernel_.uniform) {
        LongExponents<W, true>(a, rows, b, vectors, out);
      } else {
        LongExponents<W, false>(a, rows, b, vectors, out);
      }
      HalvingPowers<W>(out, rows * vectors);
    }
    for (std::size_t r = 0; r < rows && kernel_.needsTable; ++r) {
      const double* factors = Factors(firstRow + r) + firstVector * W;
      for (std::size_t v = 0; v < vectors; ++v, out += W, factors += W) {
        auto value = Reals<W>::Load(factors);
        if (dimension_ > 0) value = value * Reals<W>::Load(out);
        value.Store(out);
      }
    }
  }

 private:
  static constexpr std::size_t kMostKept = 256;

  /// Makes `Factors` ready for these row codes.
  void Choose(Span<const Code> codes) {
    chosen_ = codes;
    if (!kernel_.needsTable) return;
    if (known_.empty())
      return kernel_.table.Fill(codes, codes_, factors_.Reserve(codes.size() * width_));
    for (const Code& code : codes) {
      if (known_[code] != 0) continue;
      kernel_.table.Fill({&code, 1}, codes_, factors_.data() + code * width_);
      known_[code] = 1;
    }
  }

  /// The table's values in all lanes for the i-th chosen code.
  const double* Factors(std::size_t i) const {
    return factors_.data() + (known_.empty() ? i : chosen_[i]) * width_;
  }

  /// Copies the weights and each label to locals, which then stay in registers.
  template <std::size_t W, std::size_t Dimension>
  SPARE_INLINE void ShortExponents(const double* a, std::size_t rows, const double* b,
                                   std::size_t vectors, double* out) const {
    double weights[Dimension];
    for (std::size_t d = 0; d < Dimension; ++d) weights[d] = kernel_.halvings[d];
    for (std::size_t r = 0; r < rows; ++r, a += Dimension) {
      double label[Dimension];
      for (std::size_t d = 0; d < Dimension; ++d) label[d] = a[d];
      for (std::size_t v = 0; v < vectors; ++v, out += W) {
        Reals<W> sum[1] = {};
        AddSquaredGaps<Gaps::kWeighted>({label, 0, 1}, {b + v * Dimension * W, W}, Dimension,
                                        weights, sum);
        sum[0].Store(out);
      }
    }
  }

  template <std::size_t W, bool Uniform>
  SPARE_INLINE void LongExponents(const double* a, std::size_t rows, const double* b,
                                  std::size_t vectors, double* out) const {
    constexpr std::size_t kAtOnce = W == 8 ? 8 : 4;
    std::size_t r = 0;
    for (; r + kAtOnce <= rows; r += kAtOnce)
      ExponentRows<W, Uniform, kAtOnce>(a + r * dimension_, b, vectors, out + r * vectors * W);
    for (; r + 2 <= rows; r += 2)
      ExponentRows<W, Uniform, 2>(a + r * dimension_, b, vectors, out + r * vectors * W);
    if (r < rows)
      ExponentRows<W, Uniform, 1>(a + r * dimension_, b, vectors, out + r * vectors * W);
  }

  template <std::size_t W, bool Uniform, std::size_t Rows>
  SPARE_INLINE void ExponentRows(const double* a, const double* b, std::size_t vectors,
                                 double* out) const {
    const std::size_t dimension = dimension_;
    const double* weights = kernel_.halvings.data();
    for (std::size_t v = 0; v < vectors; ++v) {
      Reals<W> sums[Rows] = {};
      constexpr Gaps kHow = Uniform ? Gaps::kPlain : Gaps::kWeighted;
      AddSquaredGaps<kHow>({a, dimension, 1}, {b + v * dimension * W, W}, dimension, weights, sums);
      SPARE_UNROLL
      for (std::size_t r = 0; r < Rows; ++r) {
        if constexpr (Uniform) sums[r] = sums[r] * weights[0];
        sums[r].Store(out + (r * vectors + v) * W);
      }
    }
  }

  const LabelKernel& kernel_;
  std::size_t dimension_;
  std::size_t width_ = 0;
  Scratch<double> reals_, factors_;
  std::vector<Code> codes_;
  std::vector<char> known_;
  Span<const Code> chosen_;
  const double* chosenReals_ = nullptr;
};

}  // namespace spare::detail
