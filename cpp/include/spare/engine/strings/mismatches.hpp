#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "spare/core/prepared.hpp"
#include "spare/engine/batch/scratch.hpp"
#include "spare/engine/simd/pack.hpp"

namespace spare::detail {

/// The batch form of `Hamming` on integers, as unsigned words of the same size.
template <class Word>
class MismatchSet final : public PreparedSet {
 public:
  template <class T>
  explicit MismatchSet(const SampleList<T>& samples)
      : PreparedSet(true), length_(samples.empty() ? 0 : AsRange(samples[0]).size()) {
    symbols_.reserve(samples.size() * length_);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const auto sample = AsRange(samples[i]);
      if (sample.size() != length_)
        Fail("Sample ", i, " has length ", sample.size(), ", but sample 0 has ", length_);
      for (const auto symbol : sample) symbols_.push_back(static_cast<Word>(symbol));
    }
    SetWork(std::vector<float>(samples.size(), std::sqrt(1 + static_cast<float>(length_) / 32)));
  }

  Filler Against(const PreparedSet& columns) const override {
    const MismatchSet& other = SameKind(*this, columns);
    if (Size() > 0 && other.Size() > 0) RequireSameLength("Hamming", length_, other.length_);
    return [this, &other](const Block& block) {
      Dispatch([&](auto lanes) SPARE_KERNEL {
        if (std::min(block.rows.size(), block.columns.size()) < kFew)
          return FillPairs(other, block);
        FillPanels<kVectors * LanesOf<Word>(lanes.value)>(other, block);
      });
    };
  }

 private:
  static constexpr std::size_t kFew = 4, kVectors = 8;
  /// Positions at a time: few enough to count in one byte, and for a panel to stay in the cache.
  static constexpr std::size_t kDepth = 64;

  const Word* At(std::size_t sample) const { return symbols_.data() + sample * length_; }

  /// Vectors run along the two strings of a pair, which needs no transposing.
  SPARE_INLINE void FillPairs(const MismatchSet& other, const Block& block) const {
    double* out = block.values;
    Pacer pacer;
    for (const std::size_t row : block.rows) {
      for (const std::size_t column : block.columns) {
        const Word *a = At(row), *b = other.At(column);
        std::int64_t count = 0;
        for (std::size_t i = 0; i < length_; ++i) count += a[i] != b[i];
        *out++ = static_cast<double>(count);
        pacer.Worked(length_);
      }
    }
  }

  /// Vectors run across `Width` columns.
  template <std::size_t Width>
  SPARE_INLINE void FillPanels(const MismatchSet& other, const Block& block) const {
    using P = Pack<Word, Width / kVectors>;
    std::fill_n(block.values, length_ == 0 ? block.Size() : 0, 0.0);
    Scratch<Word> memory;
    Word* panel = memory.Reserve(kDepth * Width);
    std::fill_n(panel, std::min(kDepth, length_) * Width, Word{0});
    Pacer pacer;
    for (std::size_t first = 0; first < block.columns.size(); first += Width) {
      const Indices columns = block.columns.Slice(first, Width);
      for (std::size_t top = 0; top < length_; top += kDepth) {
        const std::size_t depth = std::min(kDepth, length_ - top);
        for (std::size_t c = 0; c < columns.size(); ++c) {
          const Word* column = other.At(columns[c]) + top;
          for (std::size_t i = 0; i < depth; ++i) panel[i * Width + c] = column[i];
        }
        for (std::size_t r = 0; r < block.rows.size(); ++r) {
          Word same[Width];
          CountEqual<P>(At(block.rows[r]) + top, panel, depth, same);
          double* out = block.Row(r) + first;
          for (std::size_t c = 0; c < columns.size(); ++c)
            out[c] = (top > 0 ? out[c] : 0) + (static_cast<int>(depth) - static_cast<int>(same[c]));
        }
        pacer.Worked(block.rows.size() * depth);
      }
    }
  }

  template <class P>
  SPARE_INLINE static void CountEqual(const Word* row, const Word* panel, std::size_t depth,
                                      Word* counts) {
    // A comparison of vectors gives -1 where it holds, and one of scalars 1.
    using Raw = typename P::Raw;
    P sums[kVectors] = {};
    for (std::size_t i = 0; i < depth; ++i) {
      const P symbol = P::All(row[i]);
      SPARE_UNROLL
      for (std::size_t v = 0; v < kVectors; ++v, panel += P::kLanes) {
        if constexpr (P::kLanes == 1) {
          sums[v] = sums[v] + Word{*panel == symbol.raw};
        } else {
          sums[v].raw -= reinterpret_cast<Raw>(P::Load(panel).raw == symbol.raw);
        }
      }
    }
    SPARE_UNROLL
    for (std::size_t v = 0; v < kVectors; ++v) sums[v].Store(counts + v * P::kLanes);
  }

  std::size_t length_;
  std::vector<Word> symbols_;
};

}  // namespace spare::detail
