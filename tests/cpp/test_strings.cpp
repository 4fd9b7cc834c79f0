// The measures on strings, each against its definition.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "check.hpp"
#include "oracles.hpp"
#include "spare/core/random.hpp"
#include "spare/dissimilarity/damerau_levenshtein.hpp"
#include "spare/dissimilarity/hamming.hpp"
#include "spare/dissimilarity/indel.hpp"
#include "spare/dissimilarity/jaro_winkler.hpp"
#include "spare/dissimilarity/levenshtein.hpp"
#include "spare/dissimilarity/osa.hpp"
#include "spare/dissimilarity/similar_strings.hpp"
#include "spare/similarity/smith_waterman.hpp"
#include "spare/similarity/spectrum_kernel.hpp"

namespace {

using namespace spare;
using Strings = std::vector<std::string>;
using Definition = std::function<double(const std::string&, const std::string&)>;

Strings Texts(Random& random, std::size_t count, std::size_t shortest, std::size_t longest,
              const std::string& alphabet = "abc\xe9") {
  Strings texts(count);
  for (std::string& text : texts)
    for (auto left = shortest + random.Below(longest - shortest + 1); left > 0; --left)
      text += alphabet[random.Below(alphabet.size())];
  return texts;
}

/// Shapes that reach every kernel: each width of lane, several words, few rows, and few columns.
template <class Measure>
void CheckShapes(const Measure& measure, const Definition& definition) {
  struct Shape {
    std::size_t rows, longestRow, columns, shortest, longest;
  };
  Random random(3);
  for (const Shape shape : {Shape{4, 16, 140, 0, 16},
                            {3, 20, 70, 12, 32},
                            {3, 20, 12, 30, 64},
                            {3, 70, 5, 60, 140},
                            {2, 30, 20, 0, 20},
                            {3, 70, 1, 20, 64},
                            {3, 70, 1, 65, 130},
                            {3, 70, 1, 530, 540}})
    check::Dissimilarity(measure, Texts(random, shape.rows, 0, shape.longestRow),
                         Texts(random, shape.columns, shape.shortest, shape.longest), definition);
}

struct Costs {
  double insertion = 1, deletion = 1, substitution = 1;
  /// How many symbols a swap may span in each string: 2 for neighbours.
  std::size_t swapSpan = 0;
};

double Edits(const std::string& a, const std::string& b, const Costs& costs) {
  const std::size_t width = b.size() + 1;
  std::vector<double> table((a.size() + 1) * width);
  double* cell = table.data();
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0, l = 0; j <= b.size(); ++j, ++cell) {
      *cell = static_cast<double>(i) * costs.deletion + static_cast<double>(j) * costs.insertion;
      if (i == 0 || j == 0) continue;
      const bool same = a[i - 1] == b[j - 1];
      *cell = std::min({*(cell - width) + costs.deletion, cell[-1] + costs.insertion,
                        *(cell - width - 1) + (same ? 0 : costs.substitution)});
      // Positions k and l, from 1, are the last earlier ones that hold the other string's symbol.
      const std::size_t k = i > 1 && costs.swapSpan > 0 ? a.rfind(b[j - 1], i - 2) + 1 : 0;
      if (k > 0 && l > 0 && std::max(i - k, j - l) < costs.swapSpan)
        *cell = std::min(*cell,
                         table[(k - 1) * width + l - 1] + static_cast<double>(i - k + j - l - 1));
      if (same) l = j;
    }
  }
  return table.back();
}

double Longer(const std::string& a, const std::string& b) {
  return static_cast<double>(std::max<std::size_t>({a.size(), b.size(), 1}));
}

TEST(LevenshteinMatchesItsDefinition) {
  Levenshtein measure;
  CheckShapes(measure, [](auto& a, auto& b) { return Edits(a, b, {}); });
  measure.InsertionCost() = 0.75;
  measure.SubstitutionCost() = 2;
  CheckShapes(measure, [](auto& a, auto& b) { return Edits(a, b, {0.75, 1, 2}); });
  measure.SubstitutionCost() = 0.5;
  measure.Normalization() = "On";
  CheckShapes(measure, [](auto& a, auto& b) { return Edits(a, b, {0.75, 1, 0.5}) / Longer(a, b); });
}

TEST(LevenshteinAlignsAndPricesPairs) {
  Levenshtein measure;
  const std::string kitten = "kitten";
  const std::string sitting = "sitting";
  CHECK(measure.Align(kitten, sitting).edits.size() == 3);
  measure.SubstitutionSetup('k', 's', 0.25);
  CHECK(measure.Diss(kitten, sitting) == 2.25 && measure.Diss(sitting, kitten) == 3);
  CHECK(Pairwise(measure, Strings{kitten, sitting}).values == std::vector<double>{0, 2.25, 3, 0});
}

TEST(UnitEditDistancesMatchTheirDefinitions) {
  Osa osa;
  osa.Normalize() = "On";
  CheckShapes(osa, [](auto& a, auto& b) { return Edits(a, b, {1, 1, 1, 2}) / Longer(a, b); });
  CheckShapes(DamerauLevenshtein(), [](auto& a, auto& b) { return Edits(a, b, {1, 1, 1, 999}); });
  Indel indel;
  CHECK(indel.Diss(Strings{"the", "cat"}, Strings{"cat", "sat"}) == 2);
  indel.Normalize() = "On";
  CHECK(indel.Diss(std::string("abc"), std::string("acd")) == 2.0 / 6);
}

double JaroWinklerDistance(const std::string& a, const std::string& b) {
  const std::size_t reach = std::max<std::size_t>({a.size(), b.size(), 2}) / 2 - 1;
  std::string inA, inB, taken(b.size(), 0);
  for (std::size_t i = 0; i < a.size(); ++i) {
    std::size_t j = i - std::min(i, reach);
    while (j < b.size() && (taken[j] != 0 || a[i] != b[j])) ++j;
    if (j < b.size() && j <= i + reach) taken[j] = 1, inA += a[i];
  }
  for (std::size_t j = 0; j < b.size(); ++j) inB.append(taken[j] != 0 ? 1 : 0, b[j]);
  if (inA.empty()) return a == b ? 0 : 1;
  double unequal = 0, prefix = 0;
  for (std::size_t k = 0; k < inA.size(); ++k) unequal += inA[k] != inB[k] ? 1 : 0;
  for (std::size_t k = 0; k < std::min<std::size_t>(4, a.size()) && a[k] == b[k]; ++k) ++prefix;
  const auto c = static_cast<double>(inA.size());
  const double jaro = (c / static_cast<double>(a.size()) + c / static_cast<double>(b.size()) +
                       (c - std::floor(unequal / 2)) / c) /
                      3;
  return (1 - jaro) * (jaro > 0.7 + 1e-12 ? 1 - 0.1 * prefix : 1);
}

TEST(JaroWinklerMatchesItsDefinition) {
  CheckShapes(JaroWinkler(), JaroWinklerDistance);
  CHECK_THROWS(JaroWinkler().PrefixWeight() = 0.3);
}

/// Tries every length of gap at every cell.
double LocalScore(const std::string& a, const std::string& b, const SmithWaterman& scores) {
  Table<double> table(a.size() + 1, b.size() + 1);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const double paired = a[i - 1] == b[j - 1] ? scores.Match() : scores.Mismatch();
      double best = std::max(table(i - 1, j - 1) + paired, 0.0), gap = scores.OpenGap();
      for (std::size_t k = 1; k <= std::max(i, j); ++k, gap += scores.ExtendGap())
        best = std::max(
            {best, k <= i ? table(i - k, j) + gap : 0, k <= j ? table(i, j - k) + gap : 0});
      table(i, j) = best;
    }
  }
  return *std::max_element(table.values.begin(), table.values.end());
}

TEST(SmithWatermanMatchesItsDefinition) {
  Random random(5);
  const Strings x = Texts(random, 3, 0, 14), y = Texts(random, 35, 0, 14);
  SmithWaterman measure;
  // Linear and affine gaps in 16-bit lanes, then scores too fine and too large for those.
  for (const auto& [match, extend] : {std::pair(2.0, -1.0), {2, -0.25}, {1.7, -0.3}, {9000, -1}}) {
    measure.Match() = match;
    measure.ExtendGap() = extend;
    const Table<double> scores = Gram(measure, x, y);
    for (std::size_t i = 0; i < x.size(); ++i) {
      for (std::size_t j = 0; j < y.size(); ++j) {
        CHECK_CLOSE(scores(i, j), LocalScore(x[i], y[j], measure));
        CHECK_CLOSE(measure.Align(x[i], y[j]).score, scores(i, j));
      }
    }
  }
  measure.Match() = 2;
  check::Dissimilarity(measure, x, y, [&](auto& a, auto& b) -> double {
    if (a.empty() || b.empty()) return a != b;
    return 1 - LocalScore(a, b, measure) / 2 / std::sqrt(static_cast<double>(a.size() * b.size()));
  });
  measure.SubstitutionSetup('a', 'b', 5);
  CHECK(measure.Sim(std::string("ca"), std::string("cb")) == 7 && !measure.Symmetric());
  measure.OpenGap() = -0.5;
  CHECK_THROWS(measure.Sim(x[0], x[1]));
}

TEST(SpectrumKernelCountsEqualRuns) {
  SpectrumKernel kernel;
  kernel.K() = 2;
  kernel.Normalize() = "Off";
  // banana has ba, 2 an and 2 na; ananas has 2 an, 2 na and as.
  CHECK(Gram(kernel, Strings{"banana", "ananas", "a"}).values ==
        std::vector<double>{9, 8, 0, 8, 9, 0, 0, 0, 1});
}

TEST(HammingIsExactOnWideIntegers) {
  constexpr std::int64_t kLarge = 1'000'000'000'000'000'000;
  const std::vector<std::vector<std::int64_t>> x{{kLarge, 1}, {kLarge + 1, 1}};
  CHECK(Pairwise(Hamming(), x).values == std::vector<double>{0, 1, 1, 0});
  Random random(7);
  check::Dissimilarity(Hamming(), Texts(random, 5, 300, 300), Texts(random, 20, 300, 300),
                       [](auto& a, auto& b) { return Hamming::Diss(a, b); });
}

TEST(TheIndexFindsWhatTheFullComparisonDoes) {
  Random random(9);
  Strings x = Texts(random, 60, 9, 10, "abcdefgh"), y;
  for (std::size_t i = 0; i < 400; ++i) {
    std::string text = x[i % x.size()];
    for (auto edits = random.Below(4); edits > 0; --edits) {
      const std::size_t at = random.Below(text.size() - 1);
      const auto kind = random.Below(3);
      if (kind == 0) std::swap(text[at], text[at + 1]);
      if (kind == 1) text.erase(at, 1);
      if (kind == 2) text.insert(at, 1, 'z');
    }
    y.push_back(text);
  }
  DamerauLevenshtein measure;
  measure.Normalize() = "On";
  const Comparison comparison(PrepareDiss(measure, ListOf(x)), PrepareDiss(measure, ListOf(y)));
  for (const double radius : {0.0, 0.1, 0.2, 0.4}) {
    const detail::IndexedSearch search(
        dynamic_cast<const detail::PackedStrings&>(comparison.Rows()),
        dynamic_cast<const detail::PackedStrings&>(comparison.Columns()), radius);
    const auto found = search.Run(comparison, 1000000), all = WithinOf(comparison, radius);
    CHECK(all.size() > x.size() && found.size() == all.size());
    for (std::size_t i = 0; i < all.size(); ++i)
      CHECK(found[i].row == all[i].row && found[i].column == all[i].column &&
            found[i].distance == all[i].distance);
  }
  CHECK(SimilarStrings(measure, y, y, 0.1).size() == Within(measure, y, y, 0.1).size());
}

}  // namespace
