#pragma once

#include "spare/engine/strings/bit_parallel.hpp"

namespace spare {
namespace detail {

/// A swap of two neighbours counts as a match where it saves an edit (Hyyrö, 2003).
template <class P>
struct OsaColumn : EditColumn<P> {
  P lastMatches = {}, lastDiagonalSame = {};

  SPARE_INLINE void Advance(const P& matches, Carry<P>& carry) {
    const P swaps = carry.Shift(2, matches & ~lastDiagonalSame) & lastMatches;
    lastDiagonalSame.raw = EditColumn<P>::Advance(matches | swaps, carry).diagonalSame.raw;
    lastMatches.raw = matches.raw;
  }
};

}  // namespace detail

/// Optimal string alignment: the fewest insertions, deletions, substitutions and swaps of two
/// neighbours that turn one range into another, if no part is edited twice. That restriction breaks
/// the triangle inequality. `Normalize() = "On"` divides by the greater length.
class Osa : public detail::BitParallelDistance<detail::OsaColumn> {};

}  // namespace spare
