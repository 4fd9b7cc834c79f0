#pragma once

// Rules out most pairs of a Euclidean search by |a|² + |b|² - 2a·b in single precision. That form
// is four times cheaper than the definition but loses digits, so it only bounds the distance.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "spare/core/prepared.hpp"
#include "spare/engine/batch/smallest.hpp"
#include "spare/engine/simd/pack.hpp"
#include "spare/engine/vectors/panel.hpp"
#include "spare/engine/vectors/rows.hpp"

namespace spare::detail {

inline bool WorthShortlisting(const Block& block, std::size_t dimension) {
  constexpr std::size_t kLongest = 1U << 16U;  // beyond this the error margin rules nothing out
  constexpr std::size_t kLeastRowWork = 1024;  // below this, choosing costs more than it saves
  const bool selective =
      block.keep > 0 ? 8 * (block.keep + 2) <= block.columns.size() : block.cutoffs != nullptr;
  return selective && block.rows.size() >= 16 && dimension >= 4 &&
         block.columns.size() * (dimension + 8) >= kLeastRowWork && dimension <= kLongest;
}

class Shortlister {
 public:
  Shortlister(const VectorRows& rows, const VectorRows& columns, const VectorFormula& formula,
              const Block& block)
      : rows_(rows),
        columns_(columns),
        block_(block),
        dimension_(rows.Dimension()),
        root_(formula.root),
        // Rounding the inputs, and each of the three sums, errs by less than this share of
        // |a|² + |b|².
        margin_(static_cast<float>(dimension_ + 12) * 0x1.1p-23F),
        centre_(dimension_),
        scales_(dimension_, 1) {
    // The margin grows with the norms, so the origin moves into the data.
    const std::size_t count = std::min<std::size_t>(block.columns.size(), 8);
    for (std::size_t c = 0; c < count; ++c)
      for (std::size_t d = 0; d < dimension_; ++d)
        centre_[d] += columns[block.columns[c]][d] / static_cast<double>(count);
    for (std::size_t d = 0; d < formula.weights.size(); ++d)
      scales_[d] = std::sqrt(formula.weights[d]);
  }

  template <std::size_t W>
  SPARE_INLINE std::vector<Cell> Run() {
    constexpr std::size_t kLanes = PackOf<float, W>::kLanes;
    constexpr std::size_t kWidth = PanelVectors(W) * kLanes;
    const std::size_t height = RoundUp(block_.rows.size(), kPanelRows);
    const std::size_t width = RoundUp(block_.columns.size(), kLanes);
    const std::size_t stride = RoundUp(dimension_, kLanes);
    Scratch<float> left, right, panelMemory;
    left.Reserve(height * stride);
    right.Reserve(kWidth * stride);
    panelMemory.Reserve(kWidth * dimension_);
    std::vector<float> rowNorms(height);
    columnNorms_.assign(width, std::numeric_limits<float>::infinity());
    for (std::size_t r = 0; r < height; ++r)
      rowNorms[r] = Narrow<W>(rows_, block_.rows, r, left.data() + r * stride);

    Borrowed<float, Shortlister> memory;
    float* products = memory.Reserve(height * width);
    const auto add = [](const auto& total, const auto& a, const auto& b, std::size_t)
                         SPARE_KERNEL { return MulAdd(a, b, total); };
    for (std::size_t first = 0; first < block_.columns.size(); first += kWidth) {
      const Indices some = block_.columns.Slice(first, kWidth);
      for (std::size_t c = 0; c < some.size(); ++c)
        columnNorms_[first + c] =
            Narrow<W>(columns_, block_.columns, first + c, right.data() + c * stride);
      const auto column = [&](std::size_t c) { return right.data() + c * stride; };
      const auto panel =
          LayPanel<PackOf<float, W>>(some.size(), dimension_, column, panelMemory.data());
      for (std::size_t top = 0; top < height; top += kPanelRows) {
        const float* rows[kPanelRows];
        for (std::size_t r = 0; r < kPanelRows; ++r) rows[r] = left.data() + (top + r) * stride;
        SumRows<W>(rows, panel, add, products + top * width + first, width);
      }
      Checkpoint();
    }
    cells_.reserve(block_.rows.size() * (block_.keep + 1));
    for (std::size_t r = 0; r < block_.rows.size(); ++r)
      Choose<PackOf<float, W>>(r, rowNorms[r], products + r * width);
    return std::move(cells_);
  }

 private:
  /// Writes the i-th chosen vector centred, scaled and rounded, and returns its squared norm; NaN,
  /// which fails every test for exclusion, if single precision cannot hold the products.
  template <std::size_t W>
  SPARE_INLINE float Narrow(const VectorRows& vectors, Indices chosen, std::size_t i,
                            float* out) const {
    constexpr std::size_t kAhead = 4;
    const double* vector = vectors[chosen[std::min(i, chosen.size() - 1)]];
    const double* later = vectors[chosen[std::min(i + kAhead, chosen.size() - 1)]];
    Reals<W> squares{};
    std::size_t d = 0;
    for (; d + W <= dimension_; d += W) {
      const auto value = (Reals<W>::Load(vector + d) - Reals<W>::Load(centre_.data() + d)) *
                         Reals<W>::Load(scales_.data() + d);
      Prefetch(later + d);
      squares = MulAdd(value, value, squares);
      Convert<float>(value).Store(out + d);
    }
    double norm = Sum(squares);
    for (; d < dimension_; ++d) {
      const double value = (vector[d] - centre_[d]) * scales_[d];
      norm += value * value;
      out[d] = static_cast<float>(value);
    }
    return norm < 1e37 ? static_cast<float>(norm) : std::numeric_limits<float>::quiet_NaN();
  }

  /// Adds the cells of one row whose lower bound does not exceed what the row is sure to reach.
  template <class P>
  SPARE_INLINE void Choose(std::size_t row, float rowNorm, const float* products) {
    constexpr float kUnderflow = 1e-30F;
    const double cutoff = block_.Cutoff(row);
    const double squared = (root_ ? cutoff * cutoff : cutoff) * (1 + 1e-6);
    // Bounds leave out the row's own norm, and `limit` carries it instead.
    const float rowLower = rowNorm * (1 - margin_) - kUnderflow;
    const float rowSpread = 2 * (rowNorm * margin_ + kUnderflow);
    float limit = squared < 1e38 ? static_cast<float>(squared) - rowLower
                                 : std::numeric_limits<float>::infinity();
    const std::size_t width = block_.columns.size();
    const float* norms = columnNorms_.data();
    const auto bound = [&](std::size_t c, float share) SPARE_KERNEL {
      return MulAdd(P::Load(products + c), P::All(-2), P::Load(norms + c) * share);
    };
    const bool byLanes = block_.keep > 0 && 2 * block_.keep <= P::kLanes + 1;
    if (byLanes && limit > std::numeric_limits<float>::max()) {
      P least = P::All(limit);
      for (std::size_t c = 0; c < width; c += P::kLanes)
        least = Min(bound(c, 1 + margin_) + rowSpread, least);
      limit = KthLane(least, block_.keep);
    }
    // One bit for each of 64 columns: the fewer loops over bits, the fewer wrong branches.
    const auto passing = [&](std::size_t first) SPARE_KERNEL {
      std::uint64_t bits = 0;
      const std::size_t count = std::min<std::size_t>(64, width - first);
      for (std::size_t c = 0; c < count; c += P::kLanes)
        bits |= NotAbove(bound(first + c, 1 - margin_), P::All(limit)) << c;
      return bits & (~std::uint64_t{0} >> (64 - count));
    };
    if (byLanes || block_.keep == 0) {
      for (std::size_t first = 0; first < width; first += 64)
        for (auto bits = passing(first); bits != 0; bits &= bits - 1)
          cells_.push_back({row, first + LowestBit(bits)});
      return;
    }
    uppers_.Reset(block_.keep);
    passed_.clear();
    for (std::size_t first = 0; first < width; first += 64) {
      for (auto bits = passing(first); bits != 0; bits &= bits - 1) {
        const std::size_t c = first + LowestBit(bits);
        const float lower = norms[c] * (1 - margin_) - 2 * products[c];
        passed_.push_back({c, lower});
        uppers_.Offer(lower + 2 * margin_ * norms[c] + rowSpread);
        limit = std::min(limit, uppers_.Limit());
      }
    }
    for (const Candidate& candidate : passed_)
      if (!(candidate.lower > limit)) cells_.push_back({row, candidate.column});
  }

  struct Candidate {
    std::size_t column;
    float lower;
  };

  const VectorRows& rows_;
  const VectorRows& columns_;
  const Block& block_;
  std::size_t dimension_;
  bool root_;
  float margin_;
  std::vector<double> centre_, scales_;
  std::vector<float> columnNorms_;
  Smallest<float> uppers_;
  std::vector<Candidate> passed_;
  std::vector<Cell> cells_;
};

/// The cells of a block that may be needed, under a formula of squares.
inline std::vector<Cell> Shortlist(const VectorRows& rows, const VectorRows& columns,
                                   const VectorFormula& formula, const Block& block) {
  Shortlister shortlister(rows, columns, formula, block);
  return Dispatch([&](auto lanes) SPARE_KERNEL { return shortlister.Run<lanes.value>(); });
}

}  // namespace spare::detail
