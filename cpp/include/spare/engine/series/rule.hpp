#pragma once

// What an elastic measure supplies to the table. Cell (i, j) holds the least total cost of aligning
// the first sequence up to its element i, the row, with the second up to j, the column.

#include <cstddef>

#include "spare/core/errors.hpp"
#include "spare/core/types.hpp"
#include "spare/engine/simd/pack.hpp"

namespace spare::detail {

/// What a rule knows at cell (i, j). P has a table in each vector lane.
template <class P>
struct ElasticCell {
  /// The totals at (i - 1, j - 1), (i - 1, j) and (i, j - 1); infinity outside the window.
  P diagonal, above, left;
  /// The dissimilarity of elements i and j.
  P cost;
  /// The same at those three cells, if the rule has `kLooksBack`.
  P costDiagonal, costAbove, costLeft;
  /// The rule's `kTerm` of element i, and of element j.
  P rowTerm, columnTerm;
  /// What the rule's `OffsetTerms` gave for |i - j|, if it has `kByOffset`.
  P offsetTerm;
  /// The greater of the two series' standard deviations, if the rule has `kBySpread`.
  P spread;
};

/// The totals on entering a cell by advancing in both sequences, in the first, or in the second.
template <class P>
struct Ways {
  P both, first, second;
};

/// A number that is computed once for each element of a sequence.
enum class ElementTerm : unsigned char {
  kNone,
  kChange,  ///< Its dissimilarity to the element before it; 0 for the first.
  kGap,     ///< Its dissimilarity to the measure's gap value.
};

/// A rule derives from this, and hides the members in which it differs. It must give the same bits
/// when the sequences change places.
struct ElasticRule {
  static constexpr ElementTerm kTerm = ElementTerm::kNone;
  static constexpr bool kLooksBack = false, kByOffset = false, kBySpread = false;
  /// A step in one sequence skips its element instead of matching it, also before the first match.
  static constexpr bool kSkips = false;
  /// The rule is a `SoftRule`. Totals may then fall, so nothing is pruned, and there is no path.
  /// Otherwise a total must be at least the one before it.
  static constexpr bool kSoft = false;
  /// No total is below the sum of the costs on some warping path, so DTW's lower bounds hold.
  static constexpr bool kAtLeastDtw = false;
  /// Each cost counts `offsetTerm` times, which an average of the matched values must follow.
  static constexpr bool kWeighted = false;
  /// Without a window, values obey the triangle inequality if the costs do.
  static constexpr bool kMetric = false;
  /// Two empty sequences are at distance 0, and not an error.
  static constexpr bool kTakesEmpty = false;

  template <class P>
  SPARE_INLINE static Ways<P> Enter(const ElasticCell<P>& at) {
    return {at.diagonal, at.above, at.left};
  }

  /// The cell's total, given the least of its ways.
  template <class P>
  SPARE_INLINE static P Total(const ElasticCell<P>& /*at*/, const P& least) {
    return {least.raw};
  }

  /// 1 where a step in both sequences is no match, and so stays out of a path; otherwise 0.
  template <class P>
  SPARE_INLINE static P Misses(const ElasticCell<P>& /*at*/) {
    return P{};
  }

  /// What a step in one sequence alone costs at least. Searches prune more if it is above 0.
  static double LeastSingleStep() { return 0; }

  /// With `kSkips`, the cost of skipping an element with this term before the first match.
  static double Border(double /*term*/) { return 1; }

  /// With `kByOffset`, writes the term for each |i - j| below the greater length.
  static void OffsetTerms(Span<double> /*terms*/) {}

  /// The measure's value, given the last cell of an m by n table.
  static double Finish(double total, std::size_t /*m*/, std::size_t /*n*/) { return total; }

  /// A total above this finishes above the cutoff.
  static double Limit(double cutoff, std::size_t /*m*/, std::size_t /*n*/) { return cutoff; }
};

inline void RequireWarpable(std::size_t m, std::size_t n) {
  if ((m == 0) != (n == 0)) Fail("An empty sequence cannot be warped to another");
}

}  // namespace spare::detail
