#pragma once

// The inner loops that run a column type (see bit_columns.hpp) over a text. They are all that is
// compiled for each measure.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>

#include "spare/core/monitor.hpp"
#include "spare/engine/simd/interleave.hpp"
#include "spare/engine/strings/bit_columns.hpp"
#include "spare/engine/strings/pattern_masks.hpp"

namespace spare::detail {

using WideWord = std::uint64_t;
using WideMasks = PatternMasks<WideWord>;

/// Each call writes a number of edits for every lane, used or not.
class BitKernels {
 public:
  /// Successive words overlap in the processor, so two vectors are enough to keep it busy.
  static constexpr std::size_t kLongVectors = 2;
  static constexpr std::size_t kTextVectors = 2;

  BitKernels() = default;
  BitKernels(const BitKernels&) = delete;
  BitKernels& operator=(const BitKernels&) = delete;
  virtual ~BitKernels() = default;

  /// Patterns of one word, packed `PatternWidth` wide.
  virtual void OneWord(const PatternMasks<std::uint16_t>& patterns, Text text, double* out) = 0;
  virtual void OneWord(const PatternMasks<std::uint32_t>& patterns, Text text, double* out) = 0;
  virtual void OneWord(const WideMasks& patterns, Text text, double* out) = 0;
  /// Patterns of any length, packed `kLongVectors` vectors wide.
  virtual void ManyWords(const WideMasks& patterns, Text text, double* out) = 0;
  /// One pattern, without vectors.
  virtual double Scalar(const WideMasks& pattern, Text text) = 0;
  /// One long pattern, packed in as many stripes as there are lanes.
  virtual double Striped(const WideMasks& pattern, Text text) = 0;
  /// One pattern of one word against up to `kTextVectors` vectors of texts. That needs no masks of
  /// the texts, which take longer to build than to use once.
  virtual void TextsInLanes(const WideMasks& pattern, const ColumnGroup& texts, double* out) = 0;
};

/// What the kernels keep from one call to the next.
struct KernelMemory {
  Scratch<unsigned char> columns;
  Scratch<WideWord> words;
  Pacer pacer;
};

template <template <class> class Column, class Word>
SPARE_INLINE double EditsOf(Word count, int pattern, std::size_t text) {
  const auto signedCount = static_cast<int>(static_cast<std::make_signed_t<Word>>(count));
  return Column<Pack<WideWord, 1>>::Edits(signedCount, pattern, static_cast<int>(text));
}

template <template <class> class Column, class P>
SPARE_INLINE Column<P>* FirstColumns(std::size_t count, KernelMemory& memory) {
  auto* columns = reinterpret_cast<Column<P>*>(memory.columns.Reserve(count * sizeof(Column<P>)));
  for (std::size_t i = 0; i < count; ++i) new (columns + i) Column<P>{};
  return columns;
}

template <template <class> class Column, class P, std::size_t Vectors, class Word>
SPARE_INLINE void RunOneWord(const PatternMasks<Word>& patterns, Text text, double* out) {
  Column<P> columns[Vectors];
  SPARE_UNROLL
  for (std::size_t v = 0; v < Vectors; ++v) columns[v] = Column<P>{};
  for (const Code symbol : text) {
    const Word* masks = patterns.Of(symbol);
    SPARE_UNROLL
    for (std::size_t v = 0; v < Vectors; ++v) {
      Carry<P> none{};
      columns[v].Advance(P::Load(masks + v * P::kLanes), none);
    }
  }
  Word counts[Vectors * P::kLanes];
  SPARE_UNROLL
  for (std::size_t v = 0; v < Vectors; ++v)
    columns[v].Count(P::Load(patterns.Used() + v * P::kLanes)).Store(counts + v * P::kLanes);
  const int* lengths = patterns.Lengths();
  for (std::size_t lane = 0; lane < Vectors * P::kLanes; ++lane)
    out[lane] = EditsOf<Column>(counts[lane], lengths[lane], text.size());
}

template <template <class> class Column, class Word>
void DispatchOneWord(const PatternMasks<Word>& patterns, Text text, double* out) {
  Dispatch([&](auto lanes) SPARE_KERNEL {
    RunOneWord<Column, PackOf<Word, lanes.value>, kPatternVectors>(patterns, text, out);
  });
}

template <template <class> class Column, class P, std::size_t Vectors>
SPARE_INLINE void RunManyWords(const WideMasks& patterns, Text text, double* out,
                               KernelMemory& memory) {
  const std::size_t size = patterns.Words() * Vectors;
  Column<P>* columns = FirstColumns<Column, P>(size, memory);
  // A cell d diagonals from the first takes |d| edits to reach, and more to leave for the last
  // cell. Words in which that exceeds the greatest distance are left as they stand, which can only
  // overstate cells that no cheapest script visits.
  constexpr std::size_t kSwapMargin = 3;
  const std::size_t n = text.size(), longest = patterns.Longest(), shortest = patterns.Shortest();
  const std::size_t below = (Column<P>::MostEdits(longest, n) + longest - n) / 2 + kSwapMargin;
  const std::size_t above = (Column<P>::MostEdits(shortest, n) + n - shortest) / 2 + kSwapMargin;
  for (std::size_t j = 0; j < n; ++j) {
    const WideWord* masks = patterns.Of(text[j]);
    const std::size_t first = (j - std::min(j, above)) / WideMasks::kBits * Vectors;
    const std::size_t last = std::min(((j + below) / WideMasks::kBits + 1) * Vectors, size);
    Carry<P> carries[Vectors] = {};
    for (std::size_t at = first; at < last; at += Vectors) {
      SPARE_UNROLL
      for (std::size_t v = 0; v < Vectors; ++v)
        columns[at + v].Advance(P::Load(masks + (at + v) * P::kLanes), carries[v]);
    }
    memory.pacer.Worked(size);
  }
  for (std::size_t v = 0; v < Vectors; ++v) {
    P counts{};
    for (std::size_t at = v; at < size; at += Vectors)
      counts = counts + columns[at].Count(P::Load(patterns.Used() + at * P::kLanes));
    for (std::size_t lane = 0, i = v * P::kLanes; lane < P::kLanes; ++lane, ++i)
      out[i] = EditsOf<Column>(counts[lane], patterns.Lengths()[i], text.size());
  }
}

/// Each lane takes a stripe of the words, one symbol behind the lane before it.
template <template <class> class Column, std::size_t W>
SPARE_INLINE double RunStriped(const WideMasks& pattern, Text text, KernelMemory& memory) {
  using P = Pack<WideWord, W>;
  if (text.empty()) return *pattern.Lengths();
  const std::size_t words = pattern.Words(), stripe = words / W;
  Column<P>* columns = FirstColumns<Column, P>(stripe, memory);
  WideWord* matches = memory.words.Reserve(3 * words);
  WideWord* used = matches + 2 * words;
  const WideWord* from[W];
  for (std::size_t lane = 0; lane < W; ++lane) from[lane] = pattern.Used() + lane * stripe;
  for (std::size_t i = 0; i < words; ++i) used[i] = from[i % W][i / W];
  std::fill_n(from, W, pattern.OfNoSymbol());
  // A lane that has not begun sees no matches, and the carries of a word that saw none.
  Carry<P> carry{};
  Column<P>{}.Advance(P{}, carry);
  WideWord count = 0;
  for (std::size_t t = 0; t < text.size() + W; ++t) {
    // Matches are gathered a step ahead, so that their stores have landed when they are loaded.
    SPARE_UNROLL
    for (std::size_t lane = W - 1; lane > 0; --lane) from[lane] = from[lane - 1] + stripe;
    from[0] = t < text.size() ? pattern.Of(text[t]) : pattern.OfNoSymbol();
    Interleave<P>(from, stripe, matches + t % 2 * words, W);
    if (t == 0) continue;
    SPARE_UNROLL
    for (P& slot : carry.slots) slot = ShiftedIn(slot, WideWord{0});
    const WideWord* ready = matches + (t - 1) % 2 * words;
    for (std::size_t i = 0; i < stripe; ++i) columns[i].Advance(P::Load(ready + i * W), carry);
    memory.pacer.Worked(words);
    for (std::size_t i = 0; i < stripe && t >= text.size(); ++i)
      count += columns[i].Count(P::Load(used + i * W))[t - text.size()];
  }
  return EditsOf<Column>(count, *pattern.Lengths(), text.size());
}

/// Replaces the matches of each step from `shortest` on by the counts after it.
template <template <class> class Column, class P>
SPARE_INLINE void RunTexts(WideWord used, std::size_t shortest, std::size_t longest,
                           WideWord* steps) {
  Column<P> columns[BitKernels::kTextVectors];
  SPARE_UNROLL
  for (std::size_t v = 0; v < BitKernels::kTextVectors; ++v) columns[v] = Column<P>{};
  for (std::size_t t = 0; t <= longest; ++t) {
    SPARE_UNROLL
    for (std::size_t v = 0; v < BitKernels::kTextVectors; ++v, steps += P::kLanes) {
      Carry<P> none{};
      if (t > 0) columns[v].Advance(P::Load(steps), none);
      if (t >= shortest) columns[v].Count(P::All(used)).Store(steps);
    }
  }
}

template <template <class> class Column>
class BitKernelsOf final : public BitKernels {
 public:
  void OneWord(const PatternMasks<std::uint16_t>& patterns, Text text, double* out) override {
    DispatchOneWord<Column>(patterns, text, out);
  }
  void OneWord(const PatternMasks<std::uint32_t>& patterns, Text text, double* out) override {
    DispatchOneWord<Column>(patterns, text, out);
  }
  void OneWord(const WideMasks& patterns, Text text, double* out) override {
    DispatchOneWord<Column>(patterns, text, out);
  }

  void ManyWords(const WideMasks& patterns, Text text, double* out) override {
    Dispatch([&](auto lanes) SPARE_KERNEL {
      RunManyWords<Column, Pack<WideWord, lanes.value>, kLongVectors>(patterns, text, out, memory_);
    });
  }

  double Scalar(const WideMasks& pattern, Text text) override {
    double edits = 0;
    if (pattern.Words() == 1) {
      RunOneWord<Column, Pack<WideWord, 1>, 1>(pattern, text, &edits);
    } else {
      RunManyWords<Column, Pack<WideWord, 1>, 1>(pattern, text, &edits, memory_);
    }
    return edits;
  }

  double Striped(const WideMasks& pattern, Text text) override {
    return Dispatch([&](auto lanes) SPARE_KERNEL {
      return RunStriped<Column, lanes.value>(pattern, text, memory_);
    });
  }

  void TextsInLanes(const WideMasks& pattern, const ColumnGroup& texts, double* out) override {
    const std::size_t width = kTextVectors * LaneCount();
    // Each step's matches wait where its counts will go.
    WideWord* steps = memory_.words.Reserve((texts.longest + 1) * width);
    if (texts.texts.size() < width || texts.shortest < texts.longest)
      std::fill_n(steps, (texts.longest + 1) * width, 0);
    const WideWord* masks = pattern.OfNoSymbol();
    const Code* lines = pattern.Lines();
    for (std::size_t lane = 0; lane < texts.texts.size(); ++lane) {
      WideWord* matches = steps + lane;
      for (const Code symbol : texts.texts[lane]) *(matches += width) = masks[lines[symbol]];
    }
    Dispatch([&](auto lanes) SPARE_KERNEL {
      RunTexts<Column, Pack<WideWord, lanes.value>>(*pattern.Used(), texts.shortest, texts.longest,
                                                    steps);
    });
    for (std::size_t lane = 0; lane < texts.texts.size(); ++lane) {
      const std::size_t length = texts.texts[lane].size();
      out[lane] = EditsOf<Column>(steps[length * width + lane], *pattern.Lengths(), length);
    }
  }

 private:
  KernelMemory memory_;
};

}  // namespace spare::detail
