#pragma once

// The bit-parallel strings engine. A measure supplies a column type (see bit_columns.hpp), and
// gets any alphabet, a pair in each vector lane, strings of any length, and cutoffs.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <tuple>

#include "spare/core/parameters.hpp"
#include "spare/engine/strings/bit_kernels.hpp"
#include "spare/engine/strings/edit_scale.hpp"
#include "spare/engine/strings/packed_strings.hpp"
#include "spare/engine/strings/pattern_masks.hpp"

namespace spare::detail {

/// Fills one block, with the kernel that suits each group of columns.
class BitParallelBlock {
 public:
  BitParallelBlock(const StringBlock& strings, const EditScale& scale, BitKernels& kernels)
      : strings_(strings), scale_(scale), kernels_(kernels), masks_(strings.alphabet.size) {}

  void Fill() {
    if (strings_.rows.size() <= kFewRows && AllWithin(strings_.rows, WideMasks::kBits) &&
        AllWithin(strings_.columns, kLongestTextInLane))
      return FillFewRows();
    const auto inOneWord = [&](const ColumnGroup& group, const auto& masks) {
      FillGroup(group, masks.Width(),
                [&](Text text, double* out) { kernels_.OneWord(masks, text, out); });
    };
    ColumnGroups(strings_).ForEach(LongWidth(), inOneWord,
                                   [&](const ColumnGroup& group) { FillLong(group); });
  }

 private:
  static constexpr std::size_t kFewRows = 2, kFewColumns = 2;
  static constexpr std::size_t kLongestTextInLane = 4096;  // each symbol takes a word of memory
  static constexpr std::size_t kLeastStriped = 320;
  static constexpr std::size_t kMostMaskBytes = std::size_t{1} << 27U;

  static std::size_t LongWidth() { return BitKernels::kLongVectors * LaneCount(); }

  static bool AllWithin(Span<const Text> texts, std::size_t longest) {
    return std::all_of(texts.begin(), texts.end(),
                       [=](Text text) { return text.size() <= longest; });
  }

  void FillFewRows() {
    const std::size_t width = BitKernels::kTextVectors * LaneCount();
    for (std::size_t r = 0; r < strings_.rows.size(); ++r) {
      const std::size_t length = strings_.rows[r].size();
      masks_.Assign({0, {&strings_.rows[r], 1}, length, length}, 1);
      for (std::size_t first = 0; first < strings_.columns.size(); first += width) {
        const ColumnGroup group = strings_.Group(first, width);
        if (Skips(r, group)) continue;
        kernels_.TextsInLanes(masks_, group, strings_.Out(r, group));
        pacer_.Worked(group.longest);
        if (scale_.Plain()) continue;
        NoteLengths(group);
        WriteScaled(r, group, strings_.Out(r, group));
      }
    }
  }

  void FillLong(const ColumnGroup& group) {
    // Masks take a bit per lane, position and distinct symbol.
    const std::size_t count = group.texts.size();
    const std::size_t symbols = std::min(strings_.alphabet.size, count * group.longest);
    if (count > kFewColumns && symbols * group.longest * LongWidth() / 8 <= kMostMaskBytes) {
      masks_.Assign(group, LongWidth());
      return FillGroup(group, LongWidth(),
                       [&](Text text, double* out) { kernels_.ManyWords(masks_, text, out); });
    }
    for (std::size_t c = 0; c < count; ++c) {
      const ColumnGroup one = strings_.Group(group.first + c, 1);
      const bool striped = one.longest >= kLeastStriped;
      masks_.Assign(one, 1, striped ? LaneCount() : 1);
      FillGroup(one, 1, [&](Text text, double* out) {
        *out = striped ? kernels_.Striped(masks_, text) : kernels_.Scalar(masks_, text);
      });
    }
  }

  /// `kernel(text, out)` writes `width` numbers of edits.
  template <class Kernel>
  void FillGroup(const ColumnGroup& group, std::size_t width, const Kernel& kernel) {
    const bool direct = scale_.Plain() && group.texts.size() == width;
    NoteLengths(group);
    for (std::size_t r = 0; r < strings_.rows.size(); ++r) {
      if (Skips(r, group)) continue;
      kernel(strings_.rows[r], direct ? strings_.Out(r, group) : edits_);
      if (!direct) WriteScaled(r, group, edits_);
      pacer_.Worked(strings_.rows[r].size());
    }
  }

  bool Skips(std::size_t r, const ColumnGroup& group) const {
    return strings_.SkipsByLength(r, group,
                                  [&](std::size_t m, std::size_t n) { return scale_.Least(m, n); });
  }

  void NoteLengths(const ColumnGroup& group) {
    for (std::size_t c = 0; c < group.texts.size(); ++c)
      lengths_[c] = static_cast<double>(group.texts[c].size());
  }

  void WriteScaled(std::size_t r, const ColumnGroup& group, const double* edits) const {
    const std::size_t count = group.texts.size();
    double* out = strings_.Out(r, group);
    if (scale_.Plain()) return void(std::copy_n(edits, count, out));
    Dispatch([&, scale = scale_](auto lanes) SPARE_KERNEL {
      using P = Reals<lanes.value>;
      const P m = P::All(static_cast<double>(strings_.rows[r].size()));
      for (std::size_t c = 0; c < count; c += lanes)
        scale.Of(P::LoadFirst(count - c, edits + c), m, P::Load(lengths_ + c))
            .StoreFirst(count - c, out + c);
    });
  }

  const StringBlock& strings_;
  const EditScale& scale_;
  BitKernels& kernels_;
  WideMasks masks_;
  Pacer pacer_;
  double edits_[kMostPatterns], lengths_[kMostPatterns] = {};
};

template <template <class> class Column>
StringMeasure BitParallelMeasure(const EditScale& scale) {
  const auto fill = [scale](const StringBlock& strings) {
    BitKernelsOf<Column> kernels;
    BitParallelBlock(strings, scale, kernels).Fill();
  };
  constexpr bool kCheap = sizeof(Column<Pack<WideWord, 1>>) == sizeof(WideWord);
  return {fill, 0.04F, scale.insertion == scale.deletion, scale, kCheap};
}

/// The number of edits between a pattern of at most 64 integers and a text.
template <template <class> class Column, class A, class B>
std::size_t ShortEdits(const A& pattern, const B& text) {
  using Word = Pack<std::uint64_t, 1>;
  const ShortPattern masks(pattern, text);
  Column<Word> column{};
  for (const auto symbol : text) {
    Carry<Word> none{};
    column.Advance({masks.Of(symbol)}, none);
  }
  return static_cast<std::size_t>(column.Edits(static_cast<int>(column.Count({masks.Used()}).raw),
                                               static_cast<int>(pattern.size()),
                                               static_cast<int>(text.size())));
}

template <template <class> class Column, class A, class B>
double BitParallelPair(const A& first, const B& second, const EditScale& scale) {
  if constexpr (kIsIntegerSymbol<ElementOf<A>>) {
    const auto a = AsRange(first);
    const auto b = AsRange(second);
    if (b.size() <= ShortPattern::kLongest && a.size() <= PackedStrings::kLongest)
      return scale.Of(ShortEdits<Column>(b, a), a.size(), b.size());
  }
  return ComparePacked(first, second, BitParallelMeasure<Column>(scale));
}

/// The public interface of a unit-cost edit distance. Models Dissimilarity, on ranges of numbers,
/// enums, strings or any other `IsDiscreteLabel`.
template <template <class> class Column, Divisor Normaliser = Divisor::kGreaterLength>
class BitParallelDistance {
 public:
  /// "On" divides by the greatest distance that the two lengths allow.
  SPARE_ACCESSOR(Normalize, normalize_)

  template <class A, class B, class = IfStrings<A, B>>
  RealType Diss(const A& a, const B& b) const {
    return BitParallelPair<Column>(a, b, Scale());
  }

  static bool Symmetric() { return true; }
  auto Parameters() const { return std::tie(normalize_); }

  template <class T, class = IfStrings<T>>
  Prepared PrepareDiss(const SampleList<T>& samples) const {
    return PrepareStrings(samples, BitParallelMeasure<Column>(Scale()));
  }

 private:
  EditScale Scale() const { return {IsOn(normalize_) ? Normaliser : Divisor::kOne}; }

  StringSwitch normalize_ = OffOrOn("Normalize");
};

}  // namespace spare::detail
