#pragma once

// The dissimilarities of elements, as the passes of the elastic table read them.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <type_traits>
#include <vector>

#include "spare/engine/series/element_set.hpp"
#include "spare/engine/series/pass.hpp"
#include "spare/engine/series/window.hpp"
#include "spare/engine/vectors/terms.hpp"

namespace spare::detail {

/// One sample of an `ElasticSet`. A *group* of channels is warped together: there is one group, or
/// one for each channel.
struct ElasticSequence {
  std::size_t length;
  std::size_t start;              ///< The place of its first element among all of its set.
  const double* values;           ///< Step after step; null unless the elements are numbers.
  const double *terms, *borders;  ///< `length` for each group, if the rule has them.
  const double* spreads;          ///< One for each group, if the rule has them.
};

/// Numbers of each lane's sequence, as runs of vectors with a margin of zeros at both ends.
class LaneRuns {
 public:
  void Reset(std::size_t runs, std::size_t length) {
    stride_ = (length + 2 * kRowMargin) * lanes_;
    std::fill_n(values_.Reserve(runs * stride_), runs * stride_, 0.0);
  }

  void Set(std::size_t run, std::size_t lane, const double* from, std::size_t count,
           std::size_t step = 1) const {
    double* out = (*this)[run] + lane;
    for (std::size_t i = 0; i < count; ++i) out[i * lanes_] = from[i * step];
  }

  double* operator[](std::size_t run) const {
    return values_.data() + run * stride_ + kRowMargin * lanes_;
  }

 private:
  std::size_t lanes_ = LaneCount(), stride_ = 0;
  Scratch<double> values_;
};

/// The costs of the rows from `top + firstRow` of a pass, at the steps from `from` up to `to`.
struct CostRequest {
  std::size_t group;
  std::ptrdiff_t top, firstRow, from, to;
  double* out;  ///< Row 0 at step `from`; `CostAt` gives the distance to the others.
};

/// Costs between one sequence and one in each lane. Outside the table they are any finite numbers,
/// except that (-1, -1) has 0.
class CostSource {
 public:
  virtual ~CostSource() = default;
  virtual void SetColumns(Span<const ElasticSequence> columns, std::size_t longest) = 0;
  virtual void Fill(const ElasticSequence& row, const CostRequest& request) = 0;
};

/// An unweighted sum over the channels of two steps.
class SeriesCosts final : public CostSource {
 public:
  /// `formula` is a pointer or an optional, and empty if the measure has none.
  template <class Formula>
  static bool Takes(const Formula& formula) {
    return formula && formula->weights.empty() &&
           (formula->terms == Terms::kSquares || formula->terms == Terms::kAbsolutes);
  }

  SeriesCosts(const VectorFormula& formula, std::size_t channels, std::size_t groups)
      : channels_(channels),
        width_(channels / groups),
        squares_(formula.terms == Terms::kSquares && !(formula.root && width_ == 1)),
        root_(formula.root && width_ > 1),
        zeros_(channels) {}

  bool Squares() const { return squares_; }
  bool Root() const { return root_; }

  /// The cost of two steps' channels in one group.
  double Between(const double* a, const double* b) const {
    double sum = 0;
    for (std::size_t d = 0; d < width_; ++d)
      sum += squares_ ? (a[d] - b[d]) * (a[d] - b[d]) : std::abs(a[d] - b[d]);
    return root_ ? std::sqrt(sum) : sum;
  }

  void SetColumns(Span<const ElasticSequence> columns, std::size_t longest) override {
    columns_.Reset(channels_, longest);
    for (std::size_t lane = 0; lane < columns.size(); ++lane)
      for (std::size_t d = 0; d < channels_; ++d)
        columns_.Set(d, lane, columns[lane].values + d, columns[lane].length, channels_);
  }

  void Fill(const ElasticSequence& row, const CostRequest& request) override {
    constexpr std::integral_constant<std::size_t, 1> kOne;
    if (width_ == 1 && squares_) return FillSums<true>(row, request, kOne);
    if (width_ == 1) return FillSums<false>(row, request, kOne);
    squares_ ? FillSums<true>(row, request, width_) : FillSums<false>(row, request, width_);
  }

 private:
  template <bool Squares, class Width>
  void FillSums(const ElasticSequence& row, const CostRequest& given, Width width) const {
    Dispatch([&](auto lanes) SPARE_KERNEL {
      using P = Reals<lanes.value>;
      constexpr auto W = static_cast<std::ptrdiff_t>(lanes.value);
      constexpr std::ptrdiff_t kAtOnce = 4;
      const CostRequest request = given;
      const double* columns = columns_[request.group * width];
      const std::ptrdiff_t stride = width > 1 ? columns_[1] - columns_[0] : 0;
      const bool root = width > 1 && root_;
      for (std::ptrdiff_t r = request.firstRow; r < kPassRows; ++r) {
        const auto i = static_cast<std::size_t>(request.top + r);
        const double* step =
            i < row.length ? row.values + i * channels_ + request.group * width : zeros_.data();
        const P first = P::All(step[0]);
        double* out = request.out + (CostAt(r, 0) - CostAt(0, 0)) * W;
        for (std::ptrdiff_t t = request.from; t < request.to; t += kAtOnce, out += kAtOnce * W) {
          const double* column = columns + (t - r) * W;
          P sums[kAtOnce];
          SPARE_UNROLL
          for (std::ptrdiff_t k = 0; k < kAtOnce; ++k) {
            const P gap = first - P::Load(column + k * W);
            sums[k] = Squares ? gap * gap : Abs(gap);
          }
          for (std::size_t d = 1; d < width; ++d) {
            column += stride;
            SPARE_UNROLL
            for (std::ptrdiff_t k = 0; k < kAtOnce; ++k) {
              const P gap = P::All(step[d]) - P::Load(column + k * W);
              sums[k] = Squares ? MulAdd(gap, gap, sums[k]) : sums[k] + Abs(gap);
            }
          }
          SPARE_UNROLL
          for (std::ptrdiff_t k = 0; k < kAtOnce; ++k) {
            if (Squares && root) sums[k] = Sqrt(sums[k]);
            sums[k].Store(out + k * W);
          }
        }
      }
    });
  }

  std::size_t channels_, width_;
  bool squares_, root_;
  std::vector<double> zeros_;
  LaneRuns columns_;
};

/// Costs that any measure gives between the elements of two sets.
class ElementCosts final : public CostSource {
 public:
  explicit ElementCosts(const Comparison& elements) : elements_(elements) {}

  void SetColumns(Span<const ElasticSequence> columns, std::size_t /*longest*/) override {
    sequences_.assign(columns.begin(), columns.end());
  }

  /// One call of the measure covers all lanes.
  void Fill(const ElasticSequence& row, const CostRequest& request) override {
    rows_.clear(), columns_.clear();
    const auto add = [](const ElasticSequence& sequence, Extent extent, auto& elements) {
      for (std::ptrdiff_t i = extent.first; i < extent.last; ++i)
        elements.push_back(sequence.start + static_cast<std::size_t>(i));
    };
    const Extent rows(request.top + request.firstRow, request.top + kPassRows, row);
    const auto columnsOf = [&](const ElasticSequence& sequence) {
      return Extent(request.from - kPassRows + 1, request.to - request.firstRow, sequence);
    };
    add(row, rows, rows_);
    for (const ElasticSequence& sequence : sequences_) add(sequence, columnsOf(sequence), columns_);
    values_.resize(rows_.size() * columns_.size());
    ElementPair{elements_, {}, {}}.Fill(rows_, columns_, values_.data());
    const auto lanes = static_cast<std::ptrdiff_t>(LaneCount());
    const auto rowOf = [&](std::ptrdiff_t r) {
      return request.out + (CostAt(r, 0) - CostAt(0, 0)) * lanes;
    };
    for (std::ptrdiff_t r = request.firstRow; r < kPassRows; ++r)
      std::fill_n(rowOf(r), (request.to - request.from) * lanes, 0.0);
    const double* value = values_.data();
    for (std::ptrdiff_t r = rows.first - request.top; r < rows.last - request.top; ++r) {
      double* out = rowOf(r);
      for (const ElasticSequence& sequence : sequences_) {
        const Extent columns = columnsOf(sequence);
        const std::ptrdiff_t last = std::min(columns.last, request.to - r);
        for (std::ptrdiff_t j = std::max(columns.first, request.from - r); j < last; ++j)
          out[(j + r - request.from) * lanes] = value[j - columns.first];
        value += columns.last - columns.first;
        ++out;
      }
    }
    Checkpoint();
  }

 private:
  /// The positions from `first` up to `last` that a sequence has.
  struct Extent {
    std::ptrdiff_t first, last;

    Extent(std::ptrdiff_t from, std::ptrdiff_t to, const ElasticSequence& sequence)
        : first(static_cast<std::ptrdiff_t>(ColumnIn(from, sequence.length))),
          last(static_cast<std::ptrdiff_t>(ColumnIn(to, sequence.length))) {}
  };

  const Comparison& elements_;
  std::vector<ElasticSequence> sequences_;
  std::vector<std::size_t> rows_, columns_;
  std::vector<double> values_;
};

}  // namespace spare::detail
