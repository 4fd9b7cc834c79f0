#pragma once

#include "spare/engine/strings/bit_parallel.hpp"

namespace spare {
namespace detail {

/// Under unit costs a swap pays only if its two symbols are neighbours in one of the strings, and
/// then it acts as a match. It must begin at a cell that exceeds its upper left neighbour, and the
/// table must rise at each symbol that it passes over in the other string.
template <class P>
struct DamerauColumn : EditColumn<P> {
  P lastMatches = {}, lastDiagonalSame = {};
  /// Where a swap of the pattern's symbol with the one before it has begun, and still pays.
  P begun = {};

  SPARE_INLINE void Advance(const P& matches, Carry<P>& carry) {
    const P seeds = matches & ~lastDiagonalSame;
    const P textNeighbours = carry.Propagate(2, seeds, seeds | this->up) & lastMatches;
    const P patternNeighbours = carry.Shift(3, matches) & begun;
    const auto change = EditColumn<P>::Advance(matches | textNeighbours | patternNeighbours, carry);
    begun = (matches & carry.Shift(4, ~change.diagonalSame)) | (begun & ~change.aboveNotRising);
    lastDiagonalSame.raw = change.diagonalSame.raw;
    lastMatches.raw = matches.raw;
  }
};

}  // namespace detail

/// The fewest insertions, deletions, substitutions and swaps of two neighbours that turn one range
/// into another (Damerau, 1964; Lowrance and Wagner, 1975). Unlike `Osa` it is a metric.
/// `Normalize() = "On"` divides by the greater length.
class DamerauLevenshtein : public detail::BitParallelDistance<detail::DamerauColumn> {};

}  // namespace spare
