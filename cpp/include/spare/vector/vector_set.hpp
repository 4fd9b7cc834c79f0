#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "spare/core/prepared.hpp"
#include "spare/vector/panel.hpp"
#include "spare/vector/rows.hpp"
#include "spare/vector/shortlist.hpp"
#include "spare/vector/terms.hpp"

namespace spare::detail {

/// The batch form of a `VectorFormula`.
class VectorSet final : public PreparedSet {
 public:
  template <class T>
  VectorSet(const SampleList<T>& samples, VectorFormula formula)
      : PreparedSet(true), vectors_(samples), formula_(std::move(formula)) {
    if (!samples.empty()) formula_.RequireDimension(vectors_.Dimension());
    const float work = std::sqrt(1 + static_cast<float>(vectors_.Dimension()) / 32);
    SetWork(std::vector<float>(samples.size(), work));
  }

  Filler Against(const PreparedSet& columns) const override;

 private:
  template <class Term>
  void Fill(const VectorRows& others, const Block& block) const {
    if (block.rows.size() < 3 || block.columns.size() < 3)
      return FillPairs<Term>(others, EveryPair(block), block);
    if (formula_.terms == Terms::kSquares && WorthShortlisting(block, vectors_.Dimension())) {
      auto pairs = Shortlist(vectors_, others, formula_, block);
      if (block.written == nullptr) std::fill_n(block.values, block.Size(), kInfinity);
      FillPairs<Term>(others, pairs, block);
      if (block.written != nullptr) *block.written = std::move(pairs);
      return;
    }
    Dispatch([&](auto lanes) SPARE_KERNEL { FillPanels<Term, lanes.value>(others, block); });
  }

  template <class Term, std::size_t W>
  SPARE_INLINE void FillPanels(const VectorRows& others, const Block& block) const {
    constexpr std::size_t kWidth = PanelVectors(W) * W;
    const std::size_t dimension = vectors_.Dimension();
    const double* weights = formula_.weights.data();
    const auto add = [weights](const auto& total, const auto& a, const auto& b, std::size_t d)
                         SPARE_KERNEL { return Term::Add(total, a, b, weights, d); };
    Scratch<double> memory;
    memory.Reserve(kWidth * dimension);
    Pacer pacer;
    for (std::size_t first = 0; first < block.columns.size(); first += kWidth) {
      const Indices columns = block.columns.Slice(first, kWidth);
      const auto column = [&](std::size_t c) { return others[columns[c]]; };
      const auto panel = LayPanel<Reals<W>>(columns.size(), dimension, column, memory.data());
      for (std::size_t top = 0; top < block.rows.size(); top += kPanelRows) {
        const Indices chosen = block.rows.Slice(top, kPanelRows);
        const double* rows[kPanelRows];
        for (std::size_t r = 0; r < kPanelRows; ++r)
          rows[r] = vectors_[chosen[std::min(r, chosen.size() - 1)]];
        alignas(64) double sums[kPanelRows][kWidth];
        SumRows<W>(rows, panel, add, sums[0], kWidth);
        for (std::size_t r = 0; r < chosen.size(); ++r)
          Finish<W>(sums[r], columns.size(), block.Row(top + r) + first);
        pacer.Worked(dimension);
      }
    }
  }

  template <std::size_t W>
  SPARE_INLINE void Finish(const double* sums, std::size_t count, double* out) const {
    for (std::size_t c = 0; c < count; c += W) {
      auto values = Reals<W>::Load(sums + c);
      if (formula_.root) values = Sqrt(values);
      values.StoreFirst(count - c, out + c);
    }
  }

  static std::vector<Cell> EveryPair(const Block& block) {
    std::vector<Cell> cells;
    cells.reserve(block.Size());
    for (std::size_t r = 0; r < block.rows.size(); ++r)
      for (std::size_t c = 0; c < block.columns.size(); ++c) cells.push_back({r, c});
    return cells;
  }

  /// Computes chosen cells by the same operations as a panel's lanes, so to the same bits.
  template <class Term>
  void FillPairs(const VectorRows& others, const std::vector<Cell>& cells,
                 const Block& block) const {
    Dispatch([&](auto lanes) SPARE_KERNEL {
      using P = Reals<lanes.value>;
      constexpr std::size_t kVectors = 2;  // independent sums hide the latency of each
      constexpr std::size_t kWidth = kVectors * lanes, kDepth = 32;
      const std::size_t dimension = vectors_.Dimension();
      const double* weights = formula_.weights.data();
      for (std::size_t first = 0; first < cells.size(); first += kWidth) {
        const auto some = Span<const Cell>(cells).Slice(first, kWidth);
        const double* from[2][kWidth];
        for (std::size_t i = 0; i < kWidth; ++i) {
          const Cell& cell = some[std::min(i, some.size() - 1)];
          from[0][i] = vectors_[block.rows[cell.row]];
          from[1][i] = others[block.columns[cell.column]];
        }
        P totals[kVectors] = {};
        for (std::size_t top = 0; top < dimension; top += kDepth) {
          const std::size_t depth = std::min(kDepth, dimension - top);
          alignas(64) double sides[2][kDepth * kWidth];
          for (std::size_t side = 0; side < 2; ++side)
            LayPanel<P>(
                kWidth, depth, [&](std::size_t i) { return from[side][i] + top; }, sides[side]);
          for (std::size_t d = 0; d < depth; ++d) {
            SPARE_UNROLL
            for (std::size_t v = 0; v < kVectors; ++v)
              totals[v] = Term::Add(totals[v], P::Load(sides[0] + d * kWidth + v * lanes),
                                    P::Load(sides[1] + d * kWidth + v * lanes), weights, top + d);
          }
        }
        double values[kWidth];
        for (std::size_t v = 0; v < kVectors; ++v)
          (formula_.root ? Sqrt(totals[v]) : totals[v]).Store(values + v * lanes);
        for (std::size_t i = 0; i < some.size(); ++i)
          block.Row(some[i].row)[some[i].column] = values[i];
      }
    });
  }

  VectorRows vectors_;
  VectorFormula formula_;
};

inline Filler VectorSet::Against(const PreparedSet& columns) const {
  const VectorRows& others = SameKind(*this, columns).vectors_;
  if (Size() > 0 && others.Size() > 0)
    RequireSameLength("Vectors", vectors_.Dimension(), others.Dimension());
  return WithTerm(formula_, [&](auto term) -> Filler {
    return [this, &others](const Block& block) { Fill<decltype(term)>(others, block); };
  });
}

template <class T>
Prepared PrepareVectors(const SampleList<T>& samples, VectorFormula formula) {
  return std::make_shared<VectorSet>(samples, std::move(formula));
}

}  // namespace spare::detail
