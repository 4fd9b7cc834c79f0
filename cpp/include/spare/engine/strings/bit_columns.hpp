#pragma once

// A column of an edit table as bit vectors, with a bit for each symbol of the pattern.
//
// A column type is an aggregate of packs of words, initialised to the table's first column, with:
//   Advance(matches, carry)  moves on by one symbol of the text, whose places in the pattern are
//                            `matches`. Bits move up only through `carry`, so that the same code
//                            serves patterns of any length. No matches must leave the first column
//                            as it is.
//   Count(used)              a signed number per word; `used` marks the pattern's positions.
//   Edits(count, m, n)       the distance, from the sum of the counts and the two lengths.
//   MostEdits(m, n)          the greatest distance between strings of these lengths.

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "spare/engine/simd/pack.hpp"

namespace spare::detail {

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

/// The bits that pass from one word of a column to the next. They are 0 before the first word, so
/// for a column of one word they compile to nothing. Each call in a step takes a slot of its own.
template <class P>
struct Carry {
  static constexpr std::size_t kSlots = 5;
  static constexpr unsigned kTop = 8 * sizeof(P) / P::kLanes - 1;

  P slots[kSlots];

  /// Moves each bit one position up.
  SPARE_INLINE P Shift(std::size_t slot, const P& bits) {
    const P shifted = (bits + bits) | slots[slot];
    slots[slot] = bits >> kTop;
    return {shifted.raw};
  }

  /// The positions that lie just above an unbroken stretch of `runs` that begins at one of
  /// `seeds`, which must be a subset of `runs`. These are the carries of their sum.
  SPARE_INLINE P Propagate(std::size_t slot, const P& seeds, const P& runs) {
    const P sum = seeds + runs + slots[slot];
    const P rest = seeds ^ runs;
    slots[slot] = (seeds | (rest & ~sum)) >> kTop;
    return sum ^ rest;
  }
};

/// Unit-cost insertions, deletions and substitutions (Myers, 1999). Uses carry slots 0 and 1.
template <class P>
struct EditColumn {
  /// Where a cell is one more, and where one less, than the cell above it.
  P up = ~P{}, down = {};

  /// How the new column differs from the one before.
  struct Change {
    P diagonalSame;    ///< The cell equals its upper left neighbour.
    P aboveNotRising;  ///< The cell above is no greater than its own left neighbour.
  };

  SPARE_INLINE Change Advance(const P& matches, Carry<P>& carry) {
    const P aboveFalling = carry.Propagate(0, matches & up, up);
    const P aboveNotRising = carry.Shift(1, (aboveFalling | (up | matches)) & ~down);
    const P free = matches | down;
    up = aboveFalling | (aboveNotRising & ~free);
    down = free & ~aboveNotRising;
    return {aboveFalling | free, {aboveNotRising.raw}};
  }

  SPARE_INLINE P Count(const P& used) const {
    return CountBits(up & used) - CountBits(down & used);
  }

  /// The column starts at the text's length, and its differences lead to its last cell.
  SPARE_INLINE static int Edits(int count, int /*pattern*/, int text) { return text + count; }
  static std::size_t MostEdits(std::size_t m, std::size_t n) { return std::max(m, n); }
};

/// Insertions and deletions alone, by the longest common subsequence (Allison and Dix, 1986).
template <class P>
struct IndelColumn {
  /// Where the common subsequence is no longer than in the cell above.
  P same = ~P{};

  SPARE_INLINE void Advance(const P& matches, Carry<P>& carry) {
    const P taken = same & matches;
    same = carry.Propagate(0, taken, same) | (taken ^ same);
  }

  SPARE_INLINE P Count(const P& used) const { return CountBits(~same & used); }

  SPARE_INLINE static int Edits(int common, int pattern, int text) {
    return pattern + text - 2 * common;
  }
  static std::size_t MostEdits(std::size_t m, std::size_t n) { return m + n; }
};

}  // namespace spare::detail
