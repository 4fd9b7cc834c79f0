#pragma once

// Jaro's matching. Each symbol of the text takes the first free equal symbol of the pattern within
// a window around its own position. The result is the same with the two strings exchanged.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "spare/engine/strings/bit_columns.hpp"
#include "spare/engine/strings/pattern_masks.hpp"

namespace spare::detail {

/// The length of the common prefix counts up to this.
inline constexpr std::size_t kJaroPrefix = 4;

/// How far apart matched symbols may be, given the greater length.
SPARE_INLINE int JaroReach(int length) { return std::max(length / 2 - 1, 0); }

/// What the similarity is made of, for `Width` pairs.
template <class T, std::size_t Width>
struct JaroCounts {
  T matches[Width], transpositions[Width], prefix[Width];
};

struct JaroFormula {
  double prefixWeight;
  bool distance;

  /// One division of whole numbers, so that no rounding lifts a similarity of 0.7 above 0.7.
  template <class P>
  SPARE_INLINE P Of(const P& matches, const P& transpositions, const P& prefix, const P& m,
                    const P& n) const {
    const P one = P::All(1);
    const P sum = MulAdd(matches * matches, m + n, (matches - transpositions) * (m * n));
    const P jaro = IfLess(m + n, one, one, sum / Max(matches * (m * n) * 3, one));
    const P raised = MulAdd(prefix * prefixWeight, one - jaro, jaro);
    const P similarity = IfLess(P::All(0.7), jaro, raised, jaro);
    if (distance) return one - similarity;
    return {similarity.raw};
  }
};

/// Matches a text with patterns of one word, one in each lane. `masks` has each text symbol's.
/// `found` is room for a word per lane and symbol.
template <class P, std::size_t Vectors, class Word>
SPARE_INLINE void MatchInLanes(Span<const Word* const> masks, const Word* reaches,
                               const Word* firstWindows, Word* found,
                               JaroCounts<Word, Vectors * P::kLanes>& counts) {
  constexpr unsigned kTop = 8 * sizeof(Word) - 1;
  constexpr std::size_t N = P::kLanes;
  P windows[Vectors], taken[Vectors] = {}, position{};
  SPARE_UNROLL
  for (std::size_t v = 0; v < Vectors; ++v) windows[v] = P::Load(firstWindows + v * N);
  Word* step = found;
  for (const Word* symbol : masks) {
    SPARE_UNROLL
    for (std::size_t v = 0; v < Vectors; ++v, step += N) {
      const P free = P::Load(symbol + v * N) & windows[v] & ~taken[v];
      const P negated = P{} - free;
      taken[v] = taken[v] | (free & negated);
      ((free | negated) >> kTop).Store(step);
      // The window's lower end stays at 0 until the position passes the reach.
      windows[v] = (windows[v] + windows[v]) | ((position - P::Load(reaches + v * N)) >> kTop);
    }
    position = position + Word{1};
  }
  // The k-th matched symbol of the text is then set against the k-th of the pattern.
  P unequal[Vectors] = {};
  SPARE_UNROLL
  for (std::size_t v = 0; v < Vectors; ++v) CountBits(taken[v]).Store(counts.matches + v * N);
  step = found;
  for (const Word* symbol : masks) {
    SPARE_UNROLL
    for (std::size_t v = 0; v < Vectors; ++v, step += N) {
      const P rest = taken[v] & (taken[v] - P::Load(step));
      unequal[v] = unequal[v] | ((taken[v] ^ rest) & ~P::Load(symbol + v * N));
      taken[v].raw = rest.raw;
    }
  }
  SPARE_UNROLL
  for (std::size_t v = 0; v < Vectors; ++v) {
    (CountBits(unequal[v]) >> 1U).Store(counts.transpositions + v * N);
    P prefix{}, same = ~P{} >> kTop;
    for (unsigned j = 0; j < std::min(masks.size(), kJaroPrefix); ++j) {
      same = same & (P::Load(masks[j] + v * N) >> j);
      prefix = prefix + same;
    }
    prefix.Store(counts.prefix + v * N);
  }
}

/// Matches strings of any length in linear time: the positions of each symbol in the two strings
/// are merged like sorted lists.
class LongJaro {
 public:
  /// Each position plus its symbol times 2³¹, in ascending order.
  static std::vector<std::int64_t> Occurrences(Text text) {
    std::vector<std::int64_t> keys(text.size());
    for (std::size_t i = 0; i < text.size(); ++i)
      keys[i] = static_cast<std::int64_t>(std::uint64_t{text[i]} << 31U | i);
    std::sort(keys.begin(), keys.end());
    return keys;
  }

  JaroCounts<int, 1> Match(Text a, Span<const std::int64_t> inA, Text b,
                           Span<const std::int64_t> inB) {
    const std::int64_t reach = JaroReach(static_cast<int>(std::max(a.size(), b.size())));
    flags_.assign(a.size() + b.size(), 0);
    unsigned char* takenA = flags_.data();
    unsigned char* takenB = takenA + a.size();
    for (std::size_t i = 0, j = 0; i < a.size() && j < b.size();) {
      const std::int64_t gap = inA[i] - inB[j];
      const bool passA = gap <= reach, passB = gap >= -reach;
      takenA[PositionOf(inA[i])] = takenB[PositionOf(inB[j])] = passA && passB ? 1 : 0;
      i += passA ? 1 : 0;
      j += passB ? 1 : 0;
    }
    Code* matched = matched_.Reserve(a.size() + 1);
    std::size_t matches = 0, unequal = 0, prefix = 0;
    for (std::size_t i = 0; i < a.size(); matches += takenA[i++]) matched[matches] = a[i];
    matched[matches] = 0;
    for (std::size_t j = 0, k = 0; j < b.size(); k += takenB[j++])
      unequal += takenB[j] & (matched[k] != b[j] ? 1U : 0U);
    while (prefix < std::min({a.size(), b.size(), kJaroPrefix}) && a[prefix] == b[prefix]) ++prefix;
    return {
        {static_cast<int>(matches)}, {static_cast<int>(unequal / 2)}, {static_cast<int>(prefix)}};
  }

 private:
  static std::size_t PositionOf(std::int64_t key) {
    return static_cast<std::uint64_t>(key) & 0x7FFFFFFFU;
  }

  std::vector<unsigned char> flags_;
  Scratch<Code> matched_;
};

/// Fills one block of Jaro-Winkler similarities or distances.
class JaroBlock {
 public:
  JaroBlock(const StringBlock& strings, const JaroFormula& formula)
      : strings_(strings), formula_(formula), inRows_(strings.rows.size()) {}

  void Fill() {
    ColumnGroups(strings_).ForEach(
        kLongWidth, [&](const ColumnGroup& group, const auto& masks) { FillShort(group, masks); },
        [&](const ColumnGroup& group) {
          inColumns_.clear();
          for (std::size_t r = 0; r < strings_.rows.size(); ++r)
            if (!Skips(r, group)) FillLong(r, group);
        });
  }

 private:
  static constexpr std::size_t kLongWidth = 8;
  static constexpr std::size_t kLongestTextInLanes = 1024;  // its reach must fit the narrowest lane

  template <class Word>
  void FillShort(const ColumnGroup& group, const PatternMasks<Word>& masks) {
    const auto windowOf = [](int reach) {
      const bool full = reach + 1 >= static_cast<int>(8 * sizeof(Word));
      return static_cast<Word>(full ? ~Word{0} : (Word{2} << static_cast<unsigned>(reach)) - 1);
    };
    inColumns_.clear();
    Word reaches[kMostPatterns], windows[kMostPatterns];
    Scratch<Word> found;
    std::vector<const Word*> symbols;
    for (std::size_t r = 0, known = kLongestTextInLanes + 1; r < strings_.rows.size(); ++r) {
      const Text text = strings_.rows[r];
      if (Skips(r, group)) continue;
      if (text.size() > kLongestTextInLanes) {
        FillLong(r, group);
        continue;
      }
      // Rows come sorted by length, so those of one length share their windows.
      for (std::size_t lane = 0; lane < masks.Width() && text.size() != known; ++lane) {
        const int reach = JaroReach(std::max(masks.Lengths()[lane], static_cast<int>(text.size())));
        reaches[lane] = static_cast<Word>(reach);
        windows[lane] = windowOf(reach);
      }
      known = text.size();
      symbols.resize(text.size());
      for (std::size_t j = 0; j < text.size(); ++j) symbols[j] = masks.Of(text[j]);
      Word* room = found.Reserve(text.size() * masks.Width());
      Dispatch([&](auto lanes) SPARE_KERNEL {
        using P = PackOf<Word, lanes.value>;
        JaroCounts<Word, kPatternVectors * P::kLanes> counts;
        MatchInLanes<P, kPatternVectors, Word>(symbols, reaches, windows, room, counts);
        for (std::size_t lane = 0; lane < kPatternVectors * P::kLanes; ++lane) {
          counts_.matches[lane] = static_cast<int>(counts.matches[lane]);
          counts_.transpositions[lane] = static_cast<int>(counts.transpositions[lane]);
          counts_.prefix[lane] = static_cast<int>(counts.prefix[lane]);
          lengths_[lane] = masks.Lengths()[lane];
        }
      });
      Write(r, group);
      pacer_.Worked(text.size());
    }
  }

  void FillLong(std::size_t r, const ColumnGroup& group) {
    const Text text = strings_.rows[r];
    if (inRows_[r].empty()) inRows_[r] = LongJaro::Occurrences(text);
    for (std::size_t c = 0; c < group.texts.size(); ++c) {
      if (c == inColumns_.size()) inColumns_.push_back(LongJaro::Occurrences(group.texts[c]));
      const auto counts = long_.Match(text, inRows_[r], group.texts[c], inColumns_[c]);
      counts_.matches[c] = *counts.matches;
      counts_.transpositions[c] = *counts.transpositions;
      counts_.prefix[c] = *counts.prefix;
      lengths_[c] = static_cast<double>(group.texts[c].size());
      pacer_.Worked(text.size() + group.texts[c].size());
    }
    Write(r, group);
  }

  void Write(std::size_t r, const ColumnGroup& group) const {
    Dispatch([&, formula = formula_](auto lanes) SPARE_KERNEL {
      using P = Reals<lanes.value>;
      const P m = P::All(static_cast<double>(strings_.rows[r].size()));
      const std::size_t count = group.texts.size();
      double* out = strings_.Out(r, group);
      for (std::size_t c = 0; c < count; c += lanes)
        formula
            .Of(P::Load(counts_.matches + c), P::Load(counts_.transpositions + c),
                P::Load(counts_.prefix + c), m, P::Load(lengths_ + c))
            .StoreFirst(count - c, out + c);
    });
  }

  /// At best the shorter string is a prefix of the longer.
  bool Skips(std::size_t r, const ColumnGroup& group) const {
    return formula_.distance && strings_.SkipsByLength(r, group, [&](std::size_t m, std::size_t n) {
      const double share =
          m == n ? 1 : static_cast<double>(std::min(m, n)) / static_cast<double>(std::max(m, n));
      return (1 - share) / 3 * (1 - kJaroPrefix * formula_.prefixWeight) - 1e-12;
    });
  }

  const StringBlock& strings_;
  const JaroFormula& formula_;
  JaroCounts<double, kMostPatterns> counts_{};
  double lengths_[kMostPatterns] = {};
  LongJaro long_;
  std::vector<std::vector<std::int64_t>> inRows_, inColumns_;
  Pacer pacer_;
};

inline StringMeasure JaroMeasure(const JaroFormula& formula) {
  return {[formula](const StringBlock& strings) { JaroBlock(strings, formula).Fill(); }, 0.07F};
}

}  // namespace spare::detail
