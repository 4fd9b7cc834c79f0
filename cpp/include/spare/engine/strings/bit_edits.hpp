#pragma once

// Unit-cost edit distances by bit-parallel columns (Myers, 1999; Hyyrö, 2003), with one pair
// in each vector lane.

#include <algorithm>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "spare/core/monitor.hpp"
#include "spare/engine/labels/encoding.hpp"
#include "spare/engine/simd/interleave.hpp"
#include "spare/engine/simd/pack.hpp"

namespace spare::detail {

using Text = Span<const Code>;

/// The differences between vertically adjacent cells of one column of the table.
template <class P>
struct EditColumn {
  P up, down;

  SPARE_INLINE static EditColumn Start() { return {~P{}, P{}}; }

  /// Moves to the next column. `plus` and `minus` bring the horizontal difference at the word's
  /// lowest row, and take away those of all its rows.
  SPARE_INLINE void Advance(const P& matches, P& plus, P& minus) {
    const P x = matches | minus;
    const P zero = (((x & up) + up) ^ up) | x | down;
    const P rises = down | ~(zero | up);
    const P falls = zero & up;
    const P shifted = (rises + rises) | plus;
    up = (falls + falls) | minus | ~(zero | shifted);
    down = zero & shifted;
    plus = rises;
    minus = falls;
  }
};

/// The same where only insertions and deletions count, by the longest common subsequence (Allison
/// and Dix, 1986). `minus` carries the addition from word to word.
template <class P>
struct IndelColumn {
  P up, down;

  SPARE_INLINE static IndelColumn Start() { return {~P{}, P{}}; }

  SPARE_INLINE void Advance(const P& matches, P& /*plus*/, P& minus) {
    const P taken = up & matches;
    const P sum = up + taken + minus;
    minus = taken | (up & ~sum);
    up = sum | (up ^ taken);
    down = ~up;
  }
};

template <class Word, std::size_t N>
SPARE_INLINE Pack<Word, N> CountBits(const Pack<Word, N>& word) {
  constexpr auto kAll = static_cast<Word>(~Word{0});
  auto counts = word - ((word >> 1U) & static_cast<Word>(kAll / 3));
  counts = (counts & static_cast<Word>(kAll / 5)) + ((counts >> 2U) & static_cast<Word>(kAll / 5));
  counts = (counts + (counts >> 4U)) & static_cast<Word>(kAll / 17);
  SPARE_UNROLL
  for (unsigned shift = 8; shift < 8 * sizeof(Word); shift *= 2)
    counts = counts + (counts >> shift);
  return counts & Word{127};
}

/// A group of patterns as bit masks, to be compared with one text after another.
template <class Word>
class PatternLanes {
 public:
  static constexpr std::size_t kBits = 8 * sizeof(Word);

  /// Symbols are below `alphabet`.
  explicit PatternLanes(std::size_t alphabet) : lines_(alphabet) {}

  /// `width` is the number of lanes, which may exceed that of the patterns. The number of words is
  /// a multiple of `stripes`.
  void Lay(Span<const Text> patterns, std::size_t width, std::size_t stripes = 1) {
    for (const Code symbol : symbols_) lines_[symbol] = 0;
    symbols_.clear();
    longest_ = 0;
    for (const Text pattern : patterns) {
      longest_ = std::max(longest_, pattern.size());
      for (const Code symbol : pattern) {
        if (lines_[symbol] != 0) continue;
        symbols_.push_back(symbol);
        lines_[symbol] = static_cast<Code>(symbols_.size());
      }
    }
    words_ = RoundUp(DivideUp(std::max<std::size_t>(longest_, 1), kBits), stripes);
    // Line 0 is for symbols that no pattern has, and the last marks the patterns' positions.
    const std::size_t line = words_ * width;
    Word* masks = masks_.Reserve((symbols_.size() + 2) * line);
    std::fill_n(masks, (symbols_.size() + 2) * line, Word{0});
    Word* used = masks + (symbols_.size() + 1) * line;
    for (std::size_t lane = 0; lane < patterns.size(); ++lane) {
      for (std::size_t i = 0; i < patterns[lane].size(); ++i) {
        const auto bit = static_cast<Word>(Word{1} << (i % kBits));
        masks[lines_[patterns[lane][i]] * line + i / kBits * width + lane] |= bit;
        used[i / kBits * width + lane] |= bit;
      }
    }
  }

  /// Writes the distances from a text to `Vectors` packs of patterns, which is the width laid.
  template <template <class> class Column, class P, std::size_t Vectors>
  SPARE_INLINE void Compare(Text text, double* out) {
    constexpr std::size_t kWidth = Vectors * P::kLanes;
    Word changes[kWidth];
    if (kBits < 64 || words_ == 1) {
      OneWord<Column<P>, P, Vectors>(text, changes);
    } else if constexpr (kBits == 64) {
      ManyWords<Column<P>, P, Vectors>(text, changes);
    }
    // The last column's first cell is the text's length, and its differences lead to the last.
    const auto length = static_cast<double>(text.size());
    for (std::size_t lane = 0; lane < kWidth; ++lane)
      out[lane] =
          length + static_cast<double>(static_cast<std::make_signed_t<Word>>(changes[lane]));
    pacer_.Worked(text.size() * words_ * Vectors);
  }

  /// The distance from a text to the one pattern laid, in words that are a multiple of P's lanes.
  /// Each lane takes a stripe of the words, one symbol behind the lane before it.
  template <template <class> class Column, class P>
  SPARE_INLINE double CompareStriped(Text text) {
    constexpr std::size_t W = P::kLanes;
    if (text.empty()) return static_cast<double>(longest_);
    const std::size_t stripe = words_ / W;
    Word* ups = state_.Reserve(4 * words_);
    Word* downs = ups + words_;
    Word* matches = downs + words_;
    std::fill_n(ups, 2 * words_, Word{0});
    P plus[1] = {}, minus[1] = {};
    const Word* from[W];
    std::fill_n(from, W, masks_.data());
    const auto gather = [&](std::size_t t) SPARE_KERNEL {
      SPARE_UNROLL
      for (std::size_t lane = W - 1; lane > 0; --lane) from[lane] = from[lane - 1] + stripe;
      from[0] = masks_.data() + (t < text.size() ? lines_[text[t]] * words_ : 0);
      Interleave<P>(from, stripe, matches + t % 2 * words_, W);
    };
    gather(0);
    Word change = 0;
    for (std::size_t t = 0; t + 1 < text.size() + W; ++t) {
      for (std::size_t at = t; t < W && at < words_; at += W) ups[at] = ~Word{0}, downs[at] = 0;
      gather(t + 1);  // a step ahead, so that its stores have landed when they are loaded
      plus[0] = ShiftedIn(plus[0], Word{1});
      minus[0] = ShiftedIn(minus[0], Word{0});
      AdvanceWords<Column<P>>(matches + t % 2 * words_, words_, ups, downs, plus, minus);
      pacer_.Worked(words_);
      if (t + 1 < text.size()) continue;
      const std::size_t ended = t + 1 - text.size();
      for (std::size_t i = 0; i < stripe; ++i)
        change += Change(Column<Pack<Word, 1>>{{ups[i * W + ended]}, {downs[i * W + ended]}},
                         words_, ended * stripe + i)
                      .raw;
    }
    return static_cast<double>(text.size() + change);
  }

 private:
  template <class Column>
  SPARE_INLINE auto Change(const Column& column, std::size_t line, std::size_t at) const {
    const auto used = decltype(column.up)::Load(masks_.data() + (symbols_.size() + 1) * line + at);
    return CountBits(column.up & used) - CountBits(column.down & used);
  }

  template <class Column, class P, std::size_t Vectors>
  SPARE_INLINE void OneWord(Text text, Word* changes) const {
    constexpr std::size_t kWidth = Vectors * P::kLanes;
    Column columns[Vectors];
    SPARE_UNROLL
    for (std::size_t v = 0; v < Vectors; ++v) columns[v] = Column::Start();
    for (const Code symbol : text) {
      const Word* masks = masks_.data() + lines_[symbol] * kWidth;
      SPARE_UNROLL
      for (std::size_t v = 0; v < Vectors; ++v) {
        P plus = P::All(1), minus{};
        columns[v].Advance(P::Load(masks + v * P::kLanes), plus, minus);
      }
    }
    SPARE_UNROLL
    for (std::size_t v = 0; v < Vectors; ++v)
      Change(columns[v], kWidth, v * P::kLanes).Store(changes + v * P::kLanes);
  }

  /// Takes a column of several words to the next.
  template <class Column, class P, std::size_t Vectors>
  SPARE_INLINE static void AdvanceWords(const Word* masks, std::size_t line, Word* ups, Word* downs,
                                        P (&plus)[Vectors], P (&minus)[Vectors]) {
    for (std::size_t word = 0; word < line; word += Vectors * P::kLanes) {
      SPARE_UNROLL
      for (std::size_t v = 0; v < Vectors; ++v) {
        const std::size_t at = word + v * P::kLanes;
        Column column{P::Load(ups + at), P::Load(downs + at)};
        column.Advance(P::Load(masks + at), plus[v], minus[v]);
        column.up.Store(ups + at);
        column.down.Store(downs + at);
        plus[v] = plus[v] >> 63U;
        minus[v] = minus[v] >> 63U;
      }
    }
  }

  template <class Column, class P, std::size_t Vectors>
  SPARE_INLINE void ManyWords(Text text, Word* changes) {
    constexpr std::size_t kWidth = Vectors * P::kLanes;
    const std::size_t line = words_ * kWidth;
    Word* ups = state_.Reserve(2 * line);
    Word* downs = ups + line;
    std::fill_n(ups, line, ~Word{0});
    std::fill_n(downs, line, Word{0});
    for (const Code symbol : text) {
      const Word* masks = masks_.data() + lines_[symbol] * line;
      P plus[Vectors], minus[Vectors] = {};
      SPARE_UNROLL
      for (std::size_t v = 0; v < Vectors; ++v) plus[v] = P::All(1);
      AdvanceWords<Column>(masks, line, ups, downs, plus, minus);
      pacer_.Worked(line);
    }
    for (std::size_t lane = 0; lane < kWidth; lane += P::kLanes) {
      P change{};
      for (std::size_t at = lane; at < line; at += kWidth)
        change = change + Change(Column{P::Load(ups + at), P::Load(downs + at)}, line, at);
      change.Store(changes + lane);
    }
  }

  std::vector<Code> lines_, symbols_;
  std::size_t longest_ = 0, words_ = 1;
  Scratch<Word> masks_, state_;
  Pacer pacer_;
};

/// One pattern of at most 64 symbols, to be compared with a text in each lane. That needs no masks
/// of the texts, which take longer to build than to use once.
class TextLanes {
 public:
  static constexpr std::size_t kLongestPattern = 64;
  static constexpr std::size_t kLongestText = 4096;  // each symbol takes two vectors of memory

  TextLanes(Text pattern, std::size_t alphabet) : masks_(alphabet) {
    for (std::size_t i = 0; i < pattern.size(); ++i) {
      masks_[pattern[i]] |= std::uint64_t{1} << i;
      used_ |= std::uint64_t{1} << i;
    }
  }

  /// Writes the distances to at most W texts.
  template <template <class> class Column, std::size_t W>
  SPARE_INLINE void Compare(Span<const Text> texts, double* out) {
    using P = Pack<std::uint64_t, W>;
    std::size_t longest = 0;
    for (const Text text : texts) longest = std::max(longest, text.size());
    const std::size_t size = (longest + 1) * W;
    std::uint64_t* ups = memory_.Reserve(2 * size);
    std::uint64_t* downs = ups + size;
    // Each step's matches wait where its result will go.
    std::fill_n(ups, size, 0);
    const std::uint64_t* masks = masks_.data();
    for (std::size_t lane = 0; lane < texts.size(); ++lane) {
      std::uint64_t* matches = ups + lane;
      for (const Code symbol : texts[lane]) *(matches += W) = masks[symbol];
    }
    auto column = Column<P>::Start();
    for (std::size_t at = 0; at < size; at += W) {
      P plus = P::All(1), minus{};
      if (at > 0) column.Advance(P::Load(ups + at), plus, minus);
      column.up.Store(ups + at);
      column.down.Store(downs + at);
    }
    for (std::size_t lane = 0; lane < texts.size(); ++lane) {
      const std::size_t length = texts[lane].size();
      const auto count = [&](const std::uint64_t* bits) SPARE_KERNEL {
        return std::bitset<64>(bits[length * W + lane] & used_).count();
      };
      out[lane] = static_cast<double>(length + count(ups) - count(downs));
    }
    pacer_.Worked(size);
  }

 private:
  std::vector<std::uint64_t> masks_;
  std::uint64_t used_ = 0;
  Scratch<std::uint64_t> memory_;
  Pacer pacer_;
};

}  // namespace spare::detail
