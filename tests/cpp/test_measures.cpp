// The measures on vectors, strings and sequences against their definitions.

#include <algorithm>
#include <cmath>
#include <complex>
#include <list>
#include <optional>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include "oracles.hpp"
#include "spare/core/random.hpp"
#include "spare/dissimilarity/attributes.hpp"
#include "spare/dissimilarity/cbmf.hpp"
#include "spare/dissimilarity/complement.hpp"
#include "spare/dissimilarity/constant.hpp"
#include "spare/dissimilarity/delta.hpp"
#include "spare/dissimilarity/dissimilarity_matrix.hpp"
#include "spare/dissimilarity/dtw.hpp"
#include "spare/dissimilarity/euclidean.hpp"
#include "spare/dissimilarity/hamming.hpp"
#include "spare/dissimilarity/levenshtein.hpp"
#include "spare/dissimilarity/minkowski.hpp"
#include "spare/dissimilarity/module_distance.hpp"
#include "spare/similarity/distance_kernels.hpp"
#include "spare/similarity/dot_kernels.hpp"

namespace {

using namespace spare;
using Vector = std::vector<double>;
using Sequence = std::vector<Vector>;

Sequence RandomVectors(std::size_t count, std::size_t dimension, Random& random) {
  Sequence vectors(count, Vector(dimension));
  for (Vector& vector : vectors)
    for (double& value : vector) value = random.Chance(0.3) ? 1 : random.Normal();
  return vectors;
}

double PowerSum(const Vector& a, const Vector& b, double p, const Vector& weights = {}) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i)
    sum += (weights.empty() ? 1 : weights[i]) * std::pow(std::abs(a[i] - b[i]), p);
  return sum;
}

TEST(VectorMeasuresMatchTheirDefinitions) {
  Random random(1);
  const Sequence x = RandomVectors(37, 5, random);
  const Sequence y = RandomVectors(70, 5, random);
  const Vector weights{2, 0, 1, 0.5, 3};
  Euclidean euclidean;
  euclidean.WeightSetup(weights);
  CHECK_THROWS(euclidean.WeightSetup(Vector{-1}));
  check::Dissimilarity(euclidean, x, y,
                       [&](auto& a, auto& b) { return std::sqrt(PowerSum(a, b, 2, weights)); });
  check::Dissimilarity(SquaredEuclidean{}, x, y,
                       [](auto& a, auto& b) { return PowerSum(a, b, 2); });
  Minkowski minkowski;
  minkowski.WeightSetup(weights);
  for (const double p : {1.0, 2.0, 3.0, 2.5}) {
    minkowski.P() = p;
    check::Dissimilarity(minkowski, x, y, [&](auto& a, auto& b) {
      return std::pow(PowerSum(a, b, p, weights), 1 / p);
    });
  }
  minkowski.P() = kInfinity;
  CHECK(minkowski.Diss(Vector{0, 9, 2, 0, 0}, Vector(5)) == 2);
  CHECK(std::isnan(minkowski.Diss(Vector{9, 0, std::nan(""), 1, 1}, Vector(5))));
  minkowski.P() = 5000;
  CHECK_CLOSE(minkowski.Diss(Vector{0, 9, 1e200, 0, 0}, Vector(5)), 1e200);
  check::Dissimilarity(Hamming{}, x, y, [](auto& a, auto& b) {
    double count = 0;
    for (std::size_t i = 0; i < a.size(); ++i) count += a[i] != b[i];
    return count;
  });
  check::Dissimilarity(Complement<Cosine>{}, x, y, [](auto& a, auto& b) {
    const double aa = PowerSum(a, Vector(5), 2);
    const double bb = PowerSum(b, Vector(5), 2);
    return 1 - (aa + bb - PowerSum(a, b, 2)) / 2 / std::sqrt(aa * bb);
  });
  CHECK_THROWS(euclidean.Diss(Vector(5), Vector(4)));
  CHECK_THROWS(Hamming::Diss(std::string("ab"), std::string("abc")));
}

TEST(EuclideanSearchSurvivesALargeOffset) {
  Random random(2);
  Sequence x = RandomVectors(140, 9, random);
  for (std::size_t i = 0; i < x.size(); ++i)
    for (double& value : x[i]) value = value * 1e-3 + (i % 2 == 0 ? 1e6 : -1e6);
  check::Dissimilarity(Euclidean{}, x, x,
                       [](auto& a, auto& b) { return std::sqrt(PowerSum(a, b, 2)); });
}

TEST(AProgressCallbackMaySearchToo) {
  Random random(7);
  const Sequence x = RandomVectors(16, 8, random), y = RandomVectors(200, 8, random);
  const Sequence others = RandomVectors(16, 8, random);
  const Table<Neighbour> expected = Nearest(Euclidean{}, x, y, 1, 1);
  std::size_t calls = 0;
  Monitor monitor([&](double /*done*/) { calls += Nearest(Euclidean{}, others, y, 1, 1).rows; });
  monitor.Poll();
  std::this_thread::sleep_for(Monitor::kInterval);
  const Table<Neighbour> found = Nearest(Euclidean{}, x, y, 1, 1);
  CHECK(calls > 0);
  for (std::size_t i = 0; i < x.size(); ++i) CHECK(found(i, 0).index == expected(i, 0).index);
}

TEST(KernelsGiveTheWorkedValues) {
  const Sequence points{{1}, {3}};
  const auto expect = [&](const auto& kernel, double value) {
    CHECK_CLOSE(kernel.Sim(points[0], points[1]), value);
    CHECK_CLOSE(Gram(kernel, points)(0, 1), value);
  };
  expect(RBFKernel<Euclidean>{}, std::exp(-2));
  expect(ExponentialKernel<Euclidean>{}, std::exp(-1));
  expect(LaplacianKernel<Euclidean>{}, std::exp(-2));
  expect(RationalQuadraticKernel<Euclidean>{}, 0.2);
  expect(GTSKernel<Euclidean>{}, 1.0 / 3);
  expect(PolynomialKernel{}, 9);
  expect(HyperbolicTangentKernel(0.5, -1), std::tanh(0.5));
  for (const double alpha : {1e-12, 0.009, 0.011}) {
    const double value = Gram(HyperbolicTangentKernel(alpha, 0), points)(0, 1);
    CHECK(std::abs(value / std::tanh(3 * alpha) - 1) < 1e-13);
  }
  expect(GTSKernel<Euclidean>(3), 1.0 / 9);
  expect(GTSKernel<Euclidean>(2), 1.0 / 5);
  CHECK(Cosine{}.Sim(Vector{0, 0}, Vector{1, 2}) == 0);
  CHECK_THROWS(RBFKernel<Euclidean>(0));
  CHECK_THROWS(Complement<PolynomialKernel>{}.Diss(points[0], points[1]));
  CHECK(ModuleDistance::Diss(1U, 3U) == 2);
  CHECK(ModuleDistance::Diss(std::complex<double>(3, 4), std::complex<double>()) == 5);
}

template <class Cost>
double Warp(const Sequence& a, const Sequence& b, std::optional<long> window, const Cost& cost) {
  const auto m = static_cast<long>(a.size());
  const auto n = static_cast<long>(b.size());
  Table<double> table(a.size() + 1, b.size() + 1, kInfinity);
  table(0, 0) = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j) {
      const long offset = static_cast<long>(j) - static_cast<long>(i);
      if (window &&
          (offset < -*window - std::max(0L, m - n) || offset > *window + std::max(0L, n - m)))
        continue;
      table(i + 1, j + 1) =
          cost(a[i], b[j]) + std::min({table(i, j), table(i, j + 1), table(i + 1, j)});
    }
  }
  return table.values.back();
}

template <class Element>
void CheckDtw(const Element& element, std::size_t channels, std::size_t shortest,
              std::size_t spread) {
  Random random(channels + spread);
  std::vector<Sequence> x(3), y(21);
  for (auto* set : {&x, &y}) {
    for (Sequence& series : *set) {
      series = RandomVectors(shortest + random.Below(spread + 1), channels, random);
      for (std::size_t i = 1; i < series.size(); ++i) series[i][0] += series[i - 1][0];
    }
  }
  const auto cost = [&](const Vector& a, const Vector& b) { return element.Diss(a, b); };
  for (const std::optional<long> window : {std::optional<long>(), {0}, {3}, {8}}) {
    Dtw<Element> dtw;
    dtw.DissAgent() = element;
    if (window) dtw.W() = *window;
    const bool normalised = window == 3;
    dtw.Normalization() = normalised ? "On" : "Off";
    dtw.MaxDissValue() = 2;
    const auto divisor = [&](const Sequence& a, const Sequence& b) {
      return normalised ? 2.0 * static_cast<double>(std::max(a.size(), b.size())) : 1;
    };
    check::Dissimilarity(
        dtw, x, y, [&](auto& a, auto& b) { return Warp(a, b, window, cost) / divisor(a, b); });
    const WarpingPath found = dtw.Align(x[0], y[0]);
    double total = 0;
    for (const auto& [i, j] : found.path) total += cost(x[0][i], y[0][j]);
    CHECK_CLOSE(total / divisor(x[0], y[0]), dtw.Diss(x[0], y[0]));
    CHECK_CLOSE(found.cost, dtw.Diss(x[0], y[0]));
  }
}

TEST(DtwMatchesItsDefinition) {
  Minkowski manhattan, largest;
  manhattan.P() = 1;
  largest.P() = kInfinity;
  for (const std::size_t channels : {1U, 3U}) {
    CheckDtw(SquaredEuclidean{}, channels, 1, 30);
    CheckDtw(SquaredEuclidean{}, channels, channels == 1 ? 43 : 16, 0);
    CheckDtw(Minkowski{}, channels, 1, 20);
    CheckDtw(manhattan, channels, 9, 3);
  }
  CheckDtw(SquaredEuclidean{}, 1, 48, 9);
  CheckDtw(largest, 2, 1, 20);
}

struct SeriesFamily {
  std::size_t shortest, spread;
  double noise, scale, offset;
};

/// Waves of a few shapes, so that many distances are nearly equal.
std::vector<Sequence> Waves(std::size_t count, std::size_t channels, const SeriesFamily& family,
                            Random& random) {
  std::vector<Sequence> waves(count);
  for (Sequence& wave : waves) {
    wave.assign(family.shortest + random.Below(family.spread + 1), Vector(channels));
    const auto shape = static_cast<double>(random.Below(4));
    double time = shape;
    for (Vector& step : wave) {
      time += 0.05 + 0.03 * shape;
      for (double& value : step)
        value = family.offset + family.scale * (std::sin(time) + family.noise * random.Normal());
    }
  }
  return waves;
}

template <class Element>
void CheckDtwSearch(const Element& element, const std::vector<Sequence>& x,
                    const std::vector<Sequence>& y) {
  for (const int window : {-1, 0, 3}) {
    Dtw<Element> dtw;
    dtw.DissAgent() = element;
    if (window >= 0) dtw.W() = window;
    dtw.Normalization() = window == 0 ? "On" : "Off";
    check::Searches(dtw, x, y, Pairwise(dtw, x, y));
  }
}

TEST(DtwSearchFindsWhatTheMatrixHolds) {
  Random random(3);
  Minkowski manhattan;
  manhattan.P() = 1;
  for (const SeriesFamily& family : {
           SeriesFamily{24, 0, 0.05, 1, 0},
           {1, 30, 0.05, 1, 0},
           {19, 5, 0, 1, 0},
           {17, 0, 1e-8, 1, 0},  // differences that single precision rounds away
           {6, 0, 1e-7, 1, 0},
           {12, 3, 1, 1, 0},
           {20, 2, 0.05, 1e-3, 1e9},
           {20, 2, 0.05, 1e-30, 0},
           {20, 2, 0.05, 1e120, 0},
       }) {
    for (const std::size_t channels : {1U, 2U}) {
      const auto x = Waves(4, channels, family, random);
      const auto y = Waves(35, channels, family, random);
      CheckDtwSearch(SquaredEuclidean{}, x, y);
      CheckDtwSearch(channels == 1 || family.spread > 2 ? manhattan : Minkowski{}, x, y);
    }
  }
}

TEST(DtwSearchFollowsPathsAlongTheBandsEdge) {
  Random random(4);
  std::vector<Sequence> x(12), y(40);
  for (auto* set : {&x, &y}) {
    for (Sequence& series : *set) {
      series.assign(24 + random.Below(6), Vector{0});
      for (std::size_t i = 6 + random.Below(12); i < series.size(); ++i) series[i][0] = 1;
    }
  }
  CheckDtwSearch(SquaredEuclidean{}, x, y);
}

TEST(DtwTakesAWindowWiderThanSomeSeries) {
  Random random(5);
  std::vector<Sequence> x, y;
  for (std::size_t length = 1; length <= 8; ++length) {
    x.push_back(RandomVectors(length, 1, random));
    y.push_back(RandomVectors(6 * length - 5, 1, random));
  }
  Dtw<SquaredEuclidean> dtw;
  dtw.W() = 20;
  const auto cost = [](const Vector& a, const Vector& b) { return PowerSum(a, b, 2); };
  check::Dissimilarity(dtw, x, y, [&](auto& a, auto& b) { return Warp(a, b, 20, cost); });
}

TEST(DtwGivesTheWorkedValues) {
  Dtw<ModuleDistance> dtw;
  const std::list<int> listed{1, 2, 3};
  CHECK(dtw.Diss(listed, Vector{1, 3}) == 1);
  CHECK(dtw.Diss(std::pair(listed.begin(), listed.end()),
                 std::pair(listed.begin(), listed.end())) == 0);
  CHECK(dtw.Diss(Vector{}, Vector{}) == 0);
  CHECK_THROWS(dtw.Diss(Vector{}, Vector{1}));
  CHECK_THROWS(dtw.Diss(Vector{1, std::nan("")}, Vector{1}));
  CHECK_THROWS(dtw.W() = -1);
  CHECK(Within(dtw, Sequence{{0, 0, 0}}, Sequence(40, {1, 1, 1}), 3).size() == 40);
  Dtw<SquaredEuclidean> squared;
  for (const auto& [window, cost] : {std::pair(0, 8), std::pair(1, 0)}) {
    squared.W() = window;
    CHECK(squared.Diss(Vector{0, 2, 0, 0}, Vector{0, 0, 2, 0}) == cost);
    CHECK(squared.Align(Vector{0, 2, 0, 0}, Vector{0, 0, 2, 0}).cost == cost);
  }
  using Words = std::vector<std::string>;
  CHECK(Dtw<Levenshtein>{}.Diss(Words{"the", "cat"}, Words{"the", "the", "hat"}) == 1);
}

TEST(CbmfIsGreedyAndAsymmetric) {
  const CBMF<ModuleDistance> cbmf;
  const Sequence sets{{1, 0}, {0, 3}, {}};
  const Table<double> table = Pairwise(cbmf, sets);
  CHECK_CLOSE(cbmf.Diss(sets[0], sets[1]), 3.2);
  CHECK_CLOSE(table(1, 0), 1.6);
  CHECK_CLOSE(table(0, 2), 0.2);
}

TEST(MeasuresOnValuesMatchTheirDefinitions) {
  Random random(8);
  std::vector<std::size_t> x(37), y(45);
  for (auto* some : {&x, &y})
    for (std::size_t& value : *some) value = random.Below(20);
  const auto differ = [](auto a, auto b) { return a == b ? 0 : 1; };
  check::Dissimilarity(Delta(), x, y, differ);
  CHECK(Pairwise(Delta(), std::list<bool>{true, false}).values == std::vector<double>{0, 1, 1, 0});
  CHECK(Pairwise(Delta(), std::vector<double>{0.0, -0.0, std::nan("")}).values ==
        std::vector<double>{0, 0, 1, 0, 0, 1, 1, 1, 1});
  Constant constant;
  constant.Value() = 2.5;
  check::Dissimilarity(constant, x, y, [](auto, auto) { return 2.5; });

  Table<double> table(20, 20);
  for (double& value : table.values) value = random.Uniform();
  DissimilarityMatrix matrix;
  matrix.SetMatrix(table);
  for (const double fault : {-1.0, std::nan("")}) {
    Table<double> faulty = table;
    faulty(19, 19) = fault;
    CHECK_THROWS(matrix.SetMatrix(faulty));
  }
  check::Dissimilarity(matrix, x, y, table);
  CHECK_THROWS_AS(std::out_of_range, Pairwise(matrix, std::vector<std::size_t>{20}));
}

TEST(AttributesMatchTheirDefinitionWhereverValuesAreMissing) {
  struct Label {
    double x;
    std::optional<int> kind;
  };
  Attributes<Label> measure;
  measure.Add(&Label::x, ModuleDistance(), 2).Add(&Label::kind, Delta(), 3).Missing() = 0.5;
  const auto definition = [](const Label& a, const Label& b) {
    const double kinds = a.kind == b.kind ? 0 : a.kind && b.kind ? 1 : 0.25;
    return std::sqrt(2 * (a.x - b.x) * (a.x - b.x) + 3 * kinds);
  };
  Random random(9);
  // No label lacks its kind, only the last does, some do, and all do.
  for (const std::size_t period : {50U, 21U, 3U, 1U}) {
    std::vector<Label> x(21), y(21);
    for (auto* some : {&x, &y}) {
      for (std::size_t i = 0; i < some->size(); ++i) {
        (*some)[i].x = random.Normal();
        if ((i + 1) % period != 0) (*some)[i].kind = static_cast<int>(random.Below(3));
      }
    }
    check::Dissimilarity(measure, x, y, definition);
  }
}

TEST(DissimilarityMatrixReadsTablesAndRefusesOthers) {
  DissimilarityMatrix matrix;
  const auto load = [&](const char* text) {
    std::istringstream in(text);
    matrix.LoadMatrix(in);
  };
  load("# a title\r\n\r\n7,\"b c\"\r\n7\t0\t1e-3 # why\r\n# more\r\n2 0\r\n");
  for (const char* bad :
       {"", "a a\n0 1\n1 0", "a b\n0 1", "a b\n0 1\n1 x", "a b\nb 0 1\n1 0", "a\n0\n0", "a\n-1"})
    CHECK_THROWS(load(bad));
  CHECK(matrix.Diss("7", "b c") == 1e-3 && matrix.Diss(1, 0) == 2);
  CHECK(Pairwise(matrix, matrix.Indices()).values == matrix.DissMatrix().values);
  CHECK_THROWS_AS(std::out_of_range, matrix.Diss("7", "z"));
  CHECK_THROWS(matrix.SetMatrix({2, 3}));
}

}  // namespace
