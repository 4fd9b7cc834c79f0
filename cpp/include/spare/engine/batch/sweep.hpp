#pragma once

// Passes over a square matrix that may be too large to hold.

#include <algorithm>
#include <cstddef>
#include <functional>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

#include "spare/core/matrix.hpp"

namespace spare::detail {

/// Extends the row sums of a symmetric matrix from its leading `first` rows and columns to its
/// leading `last`. `rowAt(j)` points to row j, which is read up to the diagonal.
///
/// Each sum takes its terms from left to right, so equal rows have equal sums.
template <class RowAt>
void ExtendRowSums(std::size_t first, std::size_t last, const RowAt& rowAt, double* sums) {
  const auto add = [&](auto count, std::size_t top) {
    const double* rows[count];
    double own[count] = {};
    for (std::size_t r = 0; r < count.value; ++r) rows[r] = rowAt(top + r);
    for (std::size_t i = 0; i < top; ++i) {
      double sum = sums[i];
      SPARE_UNROLL
      for (std::size_t r = 0; r < count.value; ++r) sum += rows[r][i], own[r] += rows[r][i];
      sums[i] = sum;
    }
    SPARE_UNROLL
    for (std::size_t r = 0; r < count.value; ++r) {
      SPARE_UNROLL
      for (std::size_t c = 0; c < count.value; ++c)
        own[r] += rows[std::max(r, c)][top + std::min(r, c)];
      sums[top + r] = own[r];
    }
  };
  constexpr std::integral_constant<std::size_t, 4> kAtOnce;  // hides the latency of each sum
  for (; first + kAtOnce <= last; first += kAtOnce) add(kAtOnce, first);
  for (; first < last; ++first) add(std::integral_constant<std::size_t, 1>{}, first);
}

/// The matrix among some samples of one set, computed in strips of rows that stay in the cache.
/// It is kept between passes only if it is small, and slower to compute than to read.
class Sweep {
 public:
  /// `within` must outlive the sweep.
  Sweep(const Comparison& within, std::vector<std::size_t> samples)
      : within_(within), samples_(std::move(samples)) {
    const auto costly = [&](std::size_t i) { return within.Rows().Work()[i] > kCheapWork; };
    if (Size() * Size() > kMostCells) return;
    if (Size() > 8 * kStripRows && std::none_of(samples_.begin(), samples_.end(), costly)) return;
    whole_ = Table<double>(Size(), Size());
    FillMatrix(within, samples_, samples_, whole_.values.data());
  }
  explicit Sweep(const Comparison& within) : Sweep(within, AllIndices(within.Rows().Size())) {}

  std::size_t Size() const { return samples_.size(); }

  std::vector<double> Row(std::size_t i) const {
    std::vector<double> row(Size());
    Fill(i, 1, Size(), row.data());
    return row;
  }

  /// Calls `visit(i, row)` for each row in turn.
  void ForEachRow(const std::function<void(std::size_t, Span<const double>)>& visit) const {
    ForEachStrip(false, [&](std::size_t top, std::size_t height, Span<double> values) {
      for (std::size_t r = 0; r < height; ++r) visit(top + r, {&values[r * Size()], Size()});
    });
  }

  /// The sum of each row from left to right, after `map` has changed the values in place.
  std::vector<double> RowSums(const std::function<void(Span<double>)>& map = {}) const {
    std::vector<double> sums(Size());
    const bool half = within_.Symmetric();
    ForEachStrip(half, [&](std::size_t top, std::size_t height, Span<double> values) {
      if (map) map(values);
      const std::size_t width = values.size() / height;
      const auto rowAt = [&](std::size_t j) { return &values[(j - top) * width]; };
      if (half) return ExtendRowSums(top, top + height, rowAt, sums.data());
      for (std::size_t j = top; j < top + height; ++j)
        sums[j] = std::accumulate(rowAt(j), rowAt(j) + width, 0.0);
    });
    return sums;
  }

 private:
  static constexpr std::size_t kMostCells = std::size_t{1} << 22U, kStripRows = 32;
  static constexpr float kCheapWork = 2;

  void Fill(std::size_t top, std::size_t height, std::size_t width, double* out) const {
    const Indices all = samples_;
    if (whole_.rows == 0)
      return FillMatrix(within_, all.Slice(top, height), all.Slice(0, width), out);
    for (std::size_t r = 0; r < height; ++r)
      std::copy_n(&whole_(top + r, 0), width, out + r * width);
  }

  /// With `half`, a strip ends where its last row meets the diagonal.
  template <class Visit>
  void ForEachStrip(bool half, const Visit& visit) const {
    if (Size() == 0) return;
    // More threads need more rows to share.
    const std::size_t step =
        std::min({kStripRows * Context().threads, Size(), DivideUp(kMostCells, Size())});
    Scratch<double> strip;
    strip.Reserve(step * Size());
    const Progress progress(Size());
    for (std::size_t top = 0; top < Size(); top += step) {
      const std::size_t height = std::min(step, Size() - top);
      const std::size_t width = half ? top + height : Size();
      Fill(top, height, width, strip.data());
      visit(top, height, Span<double>(strip.data(), height * width));
      progress.Advance(height);
      Checkpoint();
    }
  }

  const Comparison& within_;
  std::vector<std::size_t> samples_;
  Table<double> whole_;
};

}  // namespace spare::detail
