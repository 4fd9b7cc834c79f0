#pragma once

// Patterns as bit masks: for each symbol, the positions at which it occurs.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "spare/engine/batch/scratch.hpp"
#include "spare/engine/simd/pack.hpp"
#include "spare/engine/strings/packed_strings.hpp"

namespace spare::detail {

/// Vectors of one-word patterns that advance together. Each is a chain of dependent instructions,
/// and four chains hide each other's latency.
inline constexpr std::size_t kPatternVectors = 4;
inline constexpr std::size_t kMostPatterns = kPatternVectors * LanesOf<std::uint16_t>(kMostLanes);

/// How many patterns of one `Word` advance together.
template <class Word>
std::size_t PatternWidth() {
  return kPatternVectors * LanesOf<Word>(LaneCount());
}

/// The masks of a group of patterns, one pattern in each lane.
template <class Word>
class PatternMasks {
 public:
  static constexpr std::size_t kBits = 8 * sizeof(Word);

  explicit PatternMasks(std::size_t alphabet) : alphabet_(alphabet) {}

  /// `width` is the number of lanes, which may exceed that of the patterns. The number of words is
  /// rounded up to a multiple of `stripes`.
  void Assign(const ColumnGroup& patterns, std::size_t width, std::size_t stripes = 1) {
    lines_.resize(alphabet_);
    for (const Code symbol : symbols_) lines_[symbol] = 0;
    symbols_.clear();
    for (const Text pattern : patterns.texts) {
      for (const Code symbol : pattern) {
        if (lines_[symbol] != 0) continue;
        symbols_.push_back(symbol);
        lines_[symbol] = static_cast<Code>(symbols_.size());
      }
    }
    words_ = RoundUp(DivideUp(std::max<std::size_t>(patterns.longest, 1), kBits), stripes);
    line_ = words_ * width;
    shortest_ = patterns.shortest;
    longest_ = patterns.longest;
    // Line 0 is for symbols that no pattern has, and the last marks the patterns' positions.
    const std::size_t line = line_, size = (symbols_.size() + 2) * line;
    Word* masks = masks_.Reserve(size);
    std::fill_n(masks, size, Word{0});
    lengths_.assign(width, 0);
    const Code* lines = lines_.data();
    for (std::size_t lane = 0; lane < patterns.texts.size(); ++lane) {
      const Text pattern = patterns.texts[lane];
      lengths_[lane] = static_cast<int>(pattern.size());
      for (std::size_t first = 0; first < pattern.size(); first += kBits) {
        Word* word = masks + first / kBits * width + lane;
        Word bit = 1;
        for (const Code symbol : pattern.Slice(first, kBits)) {
          word[lines[symbol] * line] |= bit;
          bit = static_cast<Word>(bit << 1U);
        }
        word[size - line] = static_cast<Word>(bit - 1);
      }
    }
  }

  std::size_t Width() const { return lengths_.size(); }
  std::size_t Shortest() const { return shortest_; }
  std::size_t Longest() const { return longest_; }
  std::size_t Words() const { return words_; }
  /// Each lane's first word, then each lane's second, and so on.
  const Word* Of(Code symbol) const { return masks_.data() + lines_[symbol] * line_; }
  const Word* OfNoSymbol() const { return masks_.data(); }
  const Word* Used() const { return masks_.data() + (symbols_.size() + 1) * line_; }
  /// For each symbol, how many lines of masks after `OfNoSymbol` its own is.
  const Code* Lines() const { return lines_.data(); }
  const int* Lengths() const { return lengths_.data(); }

 private:
  std::size_t alphabet_, words_ = 1, line_ = 0, shortest_ = 0, longest_ = 0;
  std::vector<Code> lines_, symbols_;
  std::vector<int> lengths_;
  Scratch<Word> masks_;
};

/// Cuts a block's columns into groups for the narrowest lanes that hold them. Calls
/// `inOneWord(group, masks)` with the masks packed `PatternWidth` wide, or `otherwise(group)` for
/// columns that need several words or are alone.
class ColumnGroups {
 public:
  explicit ColumnGroups(const StringBlock& strings)
      : strings_(strings),
        narrow_(strings.alphabet.size),
        middle_(strings.alphabet.size),
        wide_(strings.alphabet.size) {}

  template <class InOneWord, class Otherwise>
  void ForEach(std::size_t otherWidth, const InOneWord& inOneWord, const Otherwise& otherwise) {
    while (first_ < strings_.columns.size()) {
      if (Take(narrow_, inOneWord) || Take(middle_, inOneWord) || Take(wide_, inOneWord)) continue;
      const ColumnGroup group = strings_.Group(first_, otherWidth);
      otherwise(group);
      first_ += group.texts.size();
    }
  }

 private:
  /// Declines if wider lanes take all that is left, or if most lanes would stay empty while longer
  /// columns wait.
  template <class Word, class Run>
  bool Take(PatternMasks<Word>& masks, const Run& run) {
    const std::size_t width = PatternWidth<Word>();
    const std::size_t most = std::min(strings_.columns.size() - first_, width);
    if (most <= (sizeof(Word) < 8 ? width / 2 : 1)) return false;
    std::size_t count = 0;
    while (count < most && strings_.columns[first_ + count].size() <= 8 * sizeof(Word)) ++count;
    if (2 * count < most) return false;
    const ColumnGroup group = strings_.Group(first_, count);
    masks.Assign(group, width);
    run(group, masks);
    first_ += count;
    return true;
  }

  const StringBlock& strings_;
  std::size_t first_ = 0;
  PatternMasks<std::uint16_t> narrow_;
  PatternMasks<std::uint32_t> middle_;
  PatternMasks<std::uint64_t> wide_;
};

/// The masks of one pattern of at most 64 integer symbols, for one text. Allocates nothing.
class ShortPattern {
 public:
  static constexpr std::size_t kLongest = 64;

  template <class A, class B>
  ShortPattern(const A& pattern, const B& text) {
    for (const auto symbol : text) masks_[Key(symbol) % kSlots] = 0;
    for (const auto symbol : pattern) masks_[Key(symbol) % kSlots] = 0;
    std::size_t length = 0;
    for (const auto symbol : pattern) {
      masks_[Key(symbol) % kSlots] |= std::uint64_t{1} << length;
      used_ |= std::uint64_t{1} << length;
      keyBits_ |= keys_[length++] = Key(symbol);
    }
  }

  /// For a symbol of the text.
  template <class Symbol>
  std::uint64_t Of(Symbol symbol) const {
    std::uint64_t matches = masks_[Key(symbol) % kSlots];
    if ((keyBits_ | Key(symbol)) >= kSlots)  // then other symbols may share the slot
      for (std::uint64_t bits = matches; bits != 0; bits &= bits - 1)
        if (keys_[LowestBit(bits)] != Key(symbol)) matches ^= bits & (0 - bits);
    return matches;
  }
  std::uint64_t Used() const { return used_; }

 private:
  static constexpr std::uint64_t kSlots = 256;

  template <class Symbol>
  static std::uint64_t Key(Symbol symbol) {
    return static_cast<std::uint64_t>(SymbolKey(symbol));
  }

  std::array<std::uint64_t, kSlots> masks_;  // only the slots that are read get cleared
  std::array<std::uint64_t, kLongest> keys_;
  std::uint64_t used_ = 0, keyBits_ = 0;
};

}  // namespace spare::detail
