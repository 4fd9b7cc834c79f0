// Parameters, random numbers, threads, the batch layer, k-NN and the genetic algorithm.

#include <algorithm>
#include <atomic>
#include <cmath>
#include <list>
#include <numeric>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "oracles.hpp"
#include "spare/engine/simd/exp.hpp"
#include "spare/environment/discrete_code.hpp"
#include "spare/environment/real_code.hpp"
#include "spare/optimizer/genetic_algorithm.hpp"
#include "spare/supervised/knn_class.hpp"

namespace {

using namespace spare;

/// A user's measure: asymmetric, and with no batch form.
struct Uphill {
  double Diss(int a, int b) const { return b > a ? 2.0 * (b - a) : a - b; }
};
struct Gap {
  double Diss(double a, double b) const { return std::abs(a - b); }
  static bool Symmetric() { return true; }
};

TEST(ParametersRejectBadValuesAndKeepTheOld) {
  NaturalParameter k{"K", 3, 1};
  for (const double bad : {0.0, -1.0, 2.5, std::nan(""), 1e20}) CHECK_THROWS(k = bad);
  CHECK_THROWS(k = -1);
  CHECK(k == 3);
  CHECK_THROWS(RealParameter(1, 0));
  StringSwitch mode = detail::OffOrOn("Mode");
  CHECK_THROWS(mode = "on");
  CHECK(mode == "Off");
}

TEST(RandomNumbersAreSplitMix64) {
  Random random(0);  // the published sequence for the state 0
  CHECK(random.Bits() == 0xe220a8397b1dcdafULL && random.Bits() == 0x6e789e6aa1b965f4ULL);
  std::vector<double> counts(3);
  for (int i = 0; i < 8000; ++i) ++counts[random.Pick(std::vector<double>{1, 0, 3})];
  CHECK(counts[1] == 0 && std::abs(counts[0] - 2000) < 150);
}

TEST(VectorExponentialMatchesTheStandardOne) {
  std::vector<double> values{0, 1e-300, 800, kInfinity};
  for (int i = 0; i < 2000; ++i) values.push_back(i * i * 1.8e-4);
  std::vector<double> results = values;
  detail::ExpOfNegatives(results);
  for (std::size_t i = 0; i < values.size(); ++i)
    CHECK(std::abs(results[i] - std::exp(-values[i])) <= 1e-13 * std::exp(-values[i]));
}

TEST(ParallelLoopsRunEachTaskOnceAndPassErrorsOn) {
  const ThreadScope scope(4);
  std::vector<std::atomic<int>> runs(400);
  detail::ParallelFor(20, [&](std::size_t i) {
    detail::ParallelFor(20, [&](std::size_t j) { ++runs[20 * i + j]; });
  });
  CHECK(std::all_of(runs.begin(), runs.end(), [](const auto& count) { return count == 1; }));
  CHECK_THROWS_AS(std::range_error, detail::ParallelFor(100, [](std::size_t i) {
                    if (i == 57) throw std::range_error("57");
                  }));
}

TEST(AMonitorCancelsByThrowing) {
  const ThreadScope scope(3);
  Monitor monitor([](double) { throw std::range_error("cancelled"); });
  CHECK_THROWS_AS(std::range_error, detail::ParallelFor(3, [](std::size_t) {
                    for (;;) Checkpoint();
                  }));
}

TEST(AnyMeasureRunsOnTheBatchLayer) {
  Random random(1);
  std::vector<int> x(300), y(1100);
  for (auto* set : {&x, &y})
    for (int& value : *set) value = static_cast<int>(random.Below(500));
  check::Dissimilarity(Uphill{}, x, y, [](int a, int b) { return Uphill{}.Diss(a, b); });
  check::Dissimilarity(Gap{}, y, x, [](int a, int b) { return std::abs(a - b); });
  CHECK_THROWS(Pairwise(Gap{}, std::vector<double>{1, std::nan("")}));
}

TEST(ComponentsFollowChains) {
  const std::vector<double> points{0, 9, 2, 1, 20, 10};
  CHECK(ComponentsOf(PrepareDiss(Gap{}, ListOf(points)), 1) ==
        std::vector<std::size_t>{0, 1, 0, 0, 2, 1});
}

TEST(KnnClassVotesAndBreaksTiesByTheNearest) {
  const std::list<double> points{0, 1, 5, 6, 7};
  const std::vector<std::string> labels{"b", "b", "a", "a", "a"};
  KnnClass<double, Gap, std::string> knn;
  std::string label = "undetermined";
  CHECK_THROWS(knn.Process(0.0, label));
  knn.Learn(points.begin(), points.end(), labels.begin());
  ExtraInfoStruct info;
  knn.Process(0.25, label, info);
  CHECK(label == "a" && info.MinDiss == 0.25);
  CHECK_CLOSE(info.Reliability, 1.0 / 3);
  knn.K() = 4;
  knn.Process(0.25, label, info);
  CHECK(label == "b" && info.Reliability == 0);
  knn.Abstain() = "On";
  knn.Process(0.25, label = "undetermined");
  CHECK(label == "undetermined");
  knn.Incremental() = "On";
  knn.Learn(points.begin(), points.end(), labels.begin());
  CHECK(knn.GetSamples().size() == 10);
}

TEST(MTKnnClassEqualsKnnClass) {
  std::vector<int> points(900), labels(900), serial(900), threaded(900);
  Random random(2);
  for (int& point : points) point = static_cast<int>(random.Below(99));
  for (int& label : labels) label = static_cast<int>(random.Below(4));
  const auto classify = [&](auto knn, std::vector<int>& out) {
    knn.Learn(points.begin(), points.end(), labels.begin());
    knn.Process(points.begin(), points.end(), out.begin());
  };
  classify(KnnClass<int, Uphill, int>{}, serial);
  classify(MTKnnClass<int, Uphill, int, 7>{}, threaded);
  CHECK(serial == threaded);
}

struct Total {
  template <class Code>
  double Eval(const Code& code) const {
    return std::accumulate(code.begin(), code.end(), 0.0);
  }
};

TEST(GeneticAlgorithmFindsTheOptimumOnAnyNumberOfThreads) {
  const auto solve = [](auto optimizer) {
    optimizer.EnvAgent() = DiscreteCode<int, Total>(12, 0, 3);
    optimizer.TargetFitness() = 36;
    optimizer.MaxEvolutions() = 2000;
    CHECK_THROWS(optimizer.StepUp());
    optimizer.Initialize();
    const auto history = optimizer.Execute();
    CHECK(optimizer.GetSolution() == std::vector<int>(12, 3));
    CHECK(std::is_sorted(history.begin(), history.end()));
    std::set<std::vector<int>> distinct;
    for (std::size_t rank = 0; rank < 20; ++rank) distinct.insert(optimizer.GetSolution(rank));
    CHECK(distinct.size() == 20);
    return history;
  };
  CHECK(solve(GeneticAlgorithm<DiscreteCode<int, Total>>{}) ==
        solve(PGeneticAlgorithm<DiscreteCode<int, Total>, 3>{}));
}

TEST(AskAndTellRepeatTheSteps) {
  GeneticAlgorithm<RealCode<Total>> stepped, told;
  CHECK_THROWS(told.Tell({}));
  for (int generation = 0; generation < 5; ++generation) {
    generation == 0 ? stepped.Initialize() : stepped.StepUp();
    const auto codes = told.Ask();
    CHECK(codes == told.Ask());
    std::vector<double> fitnesses;
    fitnesses.reserve(codes.size());
    for (const auto& code : codes) fitnesses.push_back(told.EnvAgent().Fitness(code));
    CHECK_THROWS(told.Tell(std::vector<double>(codes.size() + 1)));
    told.Tell(fitnesses);
    for (std::size_t rank = 0; rank < 20; ++rank)
      CHECK(told.GetSolution(rank) == stepped.GetSolution(rank));
  }
}

TEST(GeneticAlgorithmRefusesImpossibleSettings) {
  GeneticAlgorithm<DiscreteCode<int, Total>> optimizer;
  optimizer.EnvAgent() = DiscreteCode<int, Total>(2, 0, 1);
  CHECK_THROWS(optimizer.Initialize());
  optimizer.EnvAgent() = DiscreteCode<int, Total>(9, -5, -1);
  CHECK_THROWS(optimizer.Initialize());
  CHECK_THROWS(DiscreteCode<int, Total>(3, 1, 1));
  CHECK_THROWS(RealCode<Total>({{0, 1, Scale::kLogarithmic}}));
}

TEST(GeneticAlgorithmKeepsItsBestAndItsRange) {
  GeneticAlgorithm<RealCode<Total>> optimizer("On");
  optimizer.Elitism() = 0;
  optimizer.MuteRate() = 1;
  optimizer.Initialize();
  optimizer.Execute();
  const auto& tried = optimizer.GetRegistryData();
  CHECK(tried.begin()->first[0] >= 0 && tried.rbegin()->first[0] <= 1);
  CHECK(optimizer.GetSolution() == tried.rbegin()->first);
}

}  // namespace
