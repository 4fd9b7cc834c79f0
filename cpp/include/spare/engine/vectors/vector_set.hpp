#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "spare/core/prepared.hpp"
#include "spare/engine/vectors/panel.hpp"
#include "spare/engine/vectors/rows.hpp"
#include "spare/engine/vectors/shortlist.hpp"
#include "spare/engine/vectors/terms.hpp"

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

  const VectorRows& Vectors() const { return vectors_; }
  const VectorFormula& Formula() const { return formula_; }

 private:
  template <class Term>
  void Fill(const VectorRows& others, const Block& block) const {
    if (formula_.terms == Terms::kSquares && WorthShortlisting(block, vectors_.Dimension())) {
      auto pairs = Shortlist(vectors_, others, formula_, block);
      if (block.written == nullptr) std::fill_n(block.values, block.Size(), kInfinity);
      FillPairs<Term>(others, pairs, block);
      if (block.written != nullptr) *block.written = std::move(pairs);
      return;
    }
    // One column is, to the bit, one row of the opposite comparison, which fills the lanes.
    const bool turn = block.columns.size() == 1;
    const Block used = turn ? Block{block.columns, block.rows, block.values} : block;
    Dispatch([&](auto lanes) SPARE_KERNEL {
      FillPanels<Term, lanes.value>(turn ? others : vectors_, turn ? vectors_ : others, used);
    });
  }

  template <class Term, std::size_t W>
  SPARE_INLINE void FillPanels(const VectorRows& own, const VectorRows& others,
                               const Block& block) const {
    constexpr std::size_t kWidth = PanelVectors(W) * W;
    const std::size_t dimension = vectors_.Dimension();
    const TermAdder<Term> add{formula_.weights.data()};
    Scratch<double> memory;
    memory.Reserve(kWidth * dimension);
    Pacer pacer;
    for (std::size_t first = 0; first < block.columns.size(); first += kWidth) {
      const Indices columns = block.columns.Slice(first, kWidth);
      // Laying out reads across the vectors, in an order that processors do not foresee.
      for (const std::size_t later : block.columns.Slice(first + columns.size(), kWidth))
        for (std::size_t d = 0; d < std::min<std::size_t>(dimension, 64); d += 8)
          Prefetch(others[later] + d);
      const auto column = [&](std::size_t c) { return others[columns[c]]; };
      const auto panel = LayPanel<Reals<W>>(columns.size(), dimension, column, memory.data());
      for (std::size_t top = 0; top < block.rows.size(); top += kPanelRows) {
        const Indices chosen = block.rows.Slice(top, kPanelRows);
        const double* rows[kPanelRows];
        for (std::size_t r = 0; r < kPanelRows; ++r)
          rows[r] = own[chosen[std::min(r, chosen.size() - 1)]];
        alignas(64) double sums[kPanelRows][kWidth];
        if (chosen.size() > 2 || panel.width < kWidth) {
          SumRows<W>(rows, panel, add, sums[0], kWidth);
        } else {
          for (std::size_t r = 0; r < chosen.size(); ++r)
            SumPanel<Reals<W>, 1, PanelVectors(W)>(rows + r, panel, add, sums[r], kWidth);
        }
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
