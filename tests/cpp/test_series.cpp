// The measures on series, and what is built on them. `Dtw`'s own kernels are in test_measures.cpp.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "check.hpp"
#include "oracles.hpp"
#include "spare/core/random.hpp"
#include "spare/dissimilarity/adtw.hpp"
#include "spare/dissimilarity/edr.hpp"
#include "spare/dissimilarity/erp.hpp"
#include "spare/dissimilarity/frechet.hpp"
#include "spare/dissimilarity/lcss.hpp"
#include "spare/dissimilarity/msm.hpp"
#include "spare/dissimilarity/sbd.hpp"
#include "spare/dissimilarity/soft_dtw.hpp"
#include "spare/dissimilarity/twe.hpp"
#include "spare/dissimilarity/wdtw.hpp"
#include "spare/representation/interval_quantiles.hpp"
#include "spare/representation/random_convolutions.hpp"
#include "spare/representative/barycenter.hpp"
#include "spare/series/preprocessing.hpp"
#include "spare/similarity/global_alignment_kernel.hpp"

namespace {

using namespace spare;
using Series = std::vector<double>;

std::vector<Series> Walks(std::size_t count, std::size_t shortest, std::size_t longest) {
  Random random(count + longest);
  std::vector<Series> walks(count);
  for (Series& walk : walks) {
    walk.resize(shortest + random.Below(longest - shortest + 1));
    double level = 0;
    for (double& value : walk) value = level += random.Normal();
  }
  return walks;
}

/// A step of a path into the cell of `a[i - 1]` and `b[j - 1]`; row 0 and column 0 are borders.
struct Move {
  const Series &a, &b;
  std::size_t i, j;
  bool down, right;

  bool Both() const { return down && right; }
  double Gap() const { return std::abs(a[i - 1] - b[j - 1]); }
  double Offset() const { return std::abs(static_cast<double>(i) - static_cast<double>(j)); }
  /// Of the series that advances alone.
  double Value() const { return down ? a[i - 1] : b[j - 1]; }
  double Previous() const { return down ? a[i - 2] : b[j - 2]; }
};

/// A measure as the sum, or the greatest, of the costs of the moves on a path.
struct Definition {
  std::function<double(const Move&)> cost;
  enum Kind : unsigned char { kWarps, kSkips, kGreatest, kSoft } kind = kWarps;

  /// Over all paths within `half` of the diagonal.
  double operator()(const Series& a, const Series& b, std::size_t half) const {
    const std::size_t m = a.size(), n = b.size();
    std::vector<Series> totals(m + 1, Series(n + 1, kInfinity));
    totals[0][0] = 0;
    for (std::size_t i = 0; i <= m; ++i) {
      for (std::size_t j = 0; j <= n; ++j) {
        const bool inBand =
            i + std::min(m, n) <= j + m + half && j + std::min(m, n) <= i + n + half;
        if (i == 0 || j == 0 ? kind != kSkips : !inBand) continue;
        if (i > 0 && j > 0) Enter({a, b, i, j, true, true}, totals[i - 1][j - 1], totals[i][j]);
        if (i > 0) Enter({a, b, i, j, true, false}, totals[i - 1][j], totals[i][j]);
        if (j > 0) Enter({a, b, i, j, false, true}, totals[i][j - 1], totals[i][j]);
      }
    }
    return totals[m][n];
  }

  void Enter(const Move& move, double before, double& total) const {
    if (before == kInfinity) return;
    const double way = kind == kGreatest ? std::max(before, cost(move)) : before + cost(move);
    total =
        std::min(total, way) - (kind == kSoft ? std::log1p(std::exp(-std::abs(total - way))) : 0);
  }
};

using Finish = std::function<double(double total, double shorter, double longer)>;

/// Checks values, searches and paths, without a window and with one.
void CheckEngine(detail::Elastic elastic, const Definition& definition, const Finish& finish) {
  auto x = Walks(2, 5, 9), y = Walks(17, 1, 11);
  y[3] = Walks(1, 70, 70)[0];  // more than one chunk of costs
  for (const std::size_t half : {99U, 1U}) {
    if (half == 1) elastic.window.steps = half;
    const detail::ElasticOver<> measure(elastic);
    check::Dissimilarity(measure, x, y, [&](const Series& a, const Series& b) {
      const auto m = static_cast<double>(a.size()), n = static_cast<double>(b.size());
      const double total = definition(a, b, half);
      return finish ? finish(total, std::min(m, n), std::max(m, n)) : total;
    });
    const WarpingPath found = measure.Align(x[0], y[3]);
    CHECK(found.cost == measure.Diss(x[0], y[3]));
    if (definition.kind != Definition::kWarps) continue;
    double total = 0;
    std::size_t row = 0, column = 0;
    for (const auto& [i, j] : found.path) {
      total += definition.cost({x[0], y[3], i + 1, j + 1, i + 1 > row, j + 1 > column});
      row = i + 1, column = j + 1;
    }
    CHECK_CLOSE(total, found.cost);
  }
}

template <class Measure>
void Check(const Measure& measure, const Definition& definition, const Finish& finish = nullptr) {
  CheckEngine(measure.Engine(), definition, finish);
}

TEST(WarpingMeasuresMatchTheirDefinitions) {
  Check(Wdtw(), {[](const Move& at) {
          const auto longer = static_cast<double>(std::max(at.a.size(), at.b.size()));
          return at.Gap() * at.Gap() / (1 + std::exp(-0.05 * (at.Offset() - longer / 2)));
        }});
  Check(Adtw(), {[](const Move& at) { return at.Gap() * at.Gap() + (at.Both() ? 0 : 1); }});
  Check(Frechet(), {&Move::Gap, Definition::kGreatest});
  Check(Msm(), {[](const Move& at) {
          if (at.Both()) return at.Gap();
          const double x = at.Value(), other = at.down ? at.b[at.j - 1] : at.a[at.i - 1];
          const bool between = (x - at.Previous()) * (x - other) <= 0;
          return 1 + (between ? 0 : std::min(std::abs(x - at.Previous()), at.Gap()));
        }});
  Check(Twe(), {[](const Move& at) {
          if (!at.Both()) return std::abs(at.Value() - at.Previous()) + 1.001;
          const double before = at.i > 1 ? std::abs(at.a[at.i - 2] - at.b[at.j - 2]) : 0;
          return at.Gap() + before + 0.002 * at.Offset();
        }});
}

TEST(SkippingMeasuresMatchTheirDefinitions) {
  Erp erp;
  erp.GapSetup(0.5);
  Check(erp, {[](const Move& at) { return at.Both() ? at.Gap() : std::abs(at.Value() - 0.5); },
              Definition::kSkips});
  Edr edr;
  edr.Epsilon() = 0.7;
  Check(edr,
        {[](const Move& at) { return at.Both() && at.Gap() < 0.7 ? 0 : 1; }, Definition::kSkips},
        [](double edits, double, double longer) { return edits / longer; });
  Check(Lcss(),
        {[](const Move& at) { return at.Both() && at.Gap() <= 1 ? -1 : 0; }, Definition::kSkips},
        [](double total, double shorter, double) { return 1 + total / shorter; });
}

TEST(SoftMeasuresMatchTheirDefinitions) {
  const Definition squares{[](const Move& at) { return at.Gap() * at.Gap(); }, Definition::kSoft};
  const Definition logs{[](const Move& at) {
                          const double exponent = at.Gap() * at.Gap() / 18;
                          return exponent + std::log(2 - std::exp(-exponent));
                        },
                        Definition::kSoft};
  const auto divergence = [](const Definition& value, const Series& a, const Series& b) {
    return value(a, b, 99) - (value(a, a, 99) + value(b, b, 99)) / 2;
  };
  SoftDtw plain;
  plain.Normalize() = false;
  plain.W() = 2;
  GlobalAlignmentKernel kernel;
  kernel.Sigma() = 3;
  const auto x = Walks(9, 1, 16);
  const Table<double> gram = Gram(kernel, x, 1);
  for (std::size_t i = 0; i < x.size(); ++i) {
    CHECK_CLOSE(plain.Diss(x[0], x[i]), squares(x[0], x[i], 2));
    CHECK_CLOSE(SoftDtw().Diss(x[0], x[i]), divergence(squares, x[0], x[i]));
    CHECK_CLOSE(gram(0, i), std::exp(-divergence(logs, x[0], x[i])));
    CHECK(kernel.Sim(x[i], x[0]) == gram(0, i));
  }
  CHECK_THROWS(plain.Align(x[0], x[1]));
}

TEST(SbdMatchesItsDefinition) {
  Sbd sbd;
  sbd.Standardize() = false;
  check::Dissimilarity(
      sbd, Walks(2, 20, 50), Walks(6, 1, 70), [](const Series& a, const Series& b) {
        Series sums(a.size() + b.size() - 1);
        double first = 0, second = 0;
        for (std::size_t i = 0; i < a.size(); ++i)
          for (std::size_t j = 0; j < b.size(); ++j) sums[a.size() - 1 - i + j] += a[i] * b[j];
        for (const double value : a) first += value * value;
        for (const double value : b) second += value * value;
        return 1 - *std::max_element(sums.begin(), sums.end()) / std::sqrt(first * second);
      });
  CHECK(Sbd().Find(Series{1, 3, 2}, Series{0, 0, 2, 6, 4})[0].index == 2);
}

struct LengthGap {
  static double Diss(const std::string& a, const std::string& b) {
    return std::abs(static_cast<double>(a.size()) - static_cast<double>(b.size()));
  }
};

TEST(ElasticMeasuresTakeChannelsAndOtherElements) {
  using Words = std::vector<std::string>;
  CHECK(Msm().Diss(Series{1, 2}, Series{1, 2, 2}) == 1);
  CHECK_CLOSE(Twe().Over(LengthGap{}).Diss(Words{"a", "abc", "ab"}, Words{"ab", "abcde"}),
              Twe().Diss(Series{1, 3, 2}, Series{2, 5}));
  const std::vector<Series> a{{0, 5}, {2, 5}, {2, 9}}, b{{0, 5}, {2, 9}};
  CHECK(Msm().Diss(a, b) == 2);
  CHECK(Msm().AlignChannels(a, b).size() == 2);
  CHECK_THROWS(Msm().Align(a, b));
  CHECK_THROWS(Msm().Diss(Series{}, Series{}));
  CHECK_THROWS(Msm().Diss(Series{std::nan("")}, Series{1}));
  CHECK_THROWS(Msm().C() = -1);
}

TEST(FindGivesWhatComparingEveryWindowDoes) {
  const Series signal = Walks(1, 700, 700)[0], query = Walks(1, 10, 10)[0];
  std::vector<Series> all{query};
  for (auto at = signal.begin(); at + 9 != signal.end(); ++at) all.emplace_back(at, at + 10);
  const PackedSeries normal = ZNormalize().Process(all);
  Adtw adtw;
  adtw.WindowShare() = 0.2;
  const Table<double> distances = Pairwise(adtw, std::vector{normal[0]}, normal, 1);
  Series left(distances.values.begin() + 1, distances.values.end());
  const std::vector<Neighbour> found = adtw.Find(query, signal, 3);
  CHECK(found.size() == 3);
  for (const Neighbour& match : found) {
    CHECK(match.distance == *std::min_element(left.begin(), left.end()));
    CHECK(match.distance == left[match.index]);
    for (std::size_t i = 0; i < left.size(); ++i)
      if (i + 10 > match.index && i < match.index + 10) left[i] = kInfinity;
  }
  CHECK_THROWS(adtw.Find(signal, query));
}

TEST(ABarycenterAveragesMatchedValues) {
  const std::vector<Series> peaks{{0, 4, 0, 0, 0}, {0, 0, 0, 6, 0}, {0, 0, 11, 0, 0}};
  Barycenter<Series, Adtw> average;
  average.DissAgent().WarpPenalty() = 0.01;
  average.Learn(peaks.begin(), peaks.end());
  Series centre = average.getRepresentativeSample();
  std::sort(centre.begin(), centre.end());
  CHECK(centre == Series{0, 0, 0, 0, 7});
}

TEST(PreprocessingDropsPaddingAndFillsGaps) {
  const double nan = std::nan("");
  const PackedSeries filled = FillGaps().Process(std::vector<Series>{{nan, 1, nan, 5, nan}});
  CHECK(detail::ToReals(filled[0].Values()) == Series{1, 1, 3, 5});
  CHECK(detail::ToReals(Differences().Process(filled)[0].Values()) == Series{0, 2, 2});
  StandardizeChannels standard;
  CHECK_THROWS(standard.Process(filled));
  standard.Learn(std::vector<Series>{{1}, {5}});
  CHECK(detail::ToReals(standard.Process(filled)[0].Values()) == Series{-1, -1, 0, 1});
}

TEST(ConvolutionsPoolTheOutputsAboveEachBias) {
  RandomConvolutions convolutions;
  convolutions.NumFeatures() = 256;
  convolutions.Learn(Walks(3, 30, 40));
  const ConvolutionKernels& kernels = convolutions.Kernels();
  const Series x = Walks(1, 300, 300)[0];
  const Table<float> features = convolutions.Process(std::vector<Series>{x});
  const std::size_t dilation = kernels.dilations[0];
  Series padded(x.size() + 8 * dilation);
  for (std::size_t t = 0; t < x.size(); ++t)
    padded[t + 4 * dilation] = (x[t] - kernels.means[0]) / kernels.scales[0];
  for (std::size_t bias = 0; bias < kernels.biases.size(); bias += 3) {
    const std::size_t kernel = bias / 4, first = bias % 4 * 64 + kernel;
    double count = 0, excess = 0, positions = 0, run = 0, longest = 0;
    for (std::size_t t = 0; t < x.size(); ++t) {
      double above = -kernels.biases[bias];
      for (std::size_t tap = 0; tap < 9; ++tap)
        above += kernels.weights[kernel * 9 + tap] * padded[t + tap * dilation];
      run = above > 0 ? run + 1 : 0;
      longest = std::max(longest, run);
      if (above > 0) ++count, excess += above, positions += static_cast<double>(t + 1);
    }
    CHECK_CLOSE(features(0, first), count / 300, 1e-5);
    CHECK_CLOSE(features(0, first + 16), excess / std::max(count, 1.0), 1e-5);
    CHECK_CLOSE(features(0, first + 32), positions / std::max(count, 1.0) / 300, 1e-5);
    CHECK_CLOSE(features(0, first + 48), longest / 300, 1e-5);
  }
}

TEST(QuantilesAtEveryStepAreTheSortedValues) {
  for (const std::size_t length : {2U, 7U, 16U, 17U}) {
    std::vector<Series> x = Walks(18, length, length);
    IntervalQuantiles quantiles;
    quantiles.Depth() = 1;
    quantiles.Divisor() = 1;
    quantiles.Learn(x);
    const Table<float> features = quantiles.Process(x);
    for (std::size_t i = 0; i < x.size(); ++i) {
      std::sort(x[i].begin(), x[i].end());
      double mean = 0;
      for (const double value : x[i]) mean += value / static_cast<double>(length);
      for (std::size_t t = 0; t < length; ++t)
        CHECK_CLOSE(features(i, t), x[i][t] - (t % 2 == 1 ? mean : 0), 1e-5);
    }
  }
}

}  // namespace
