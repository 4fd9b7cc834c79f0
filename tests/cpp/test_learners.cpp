// Representatives, clustering, and the learners that stand on them.

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "check.hpp"
#include "spare/clustering/bsas.hpp"
#include "spare/clustering/kmeans.hpp"
#include "spare/clustering/measured_seeding.hpp"
#include "spare/dissimilarity/dissimilarity_matrix.hpp"
#include "spare/dissimilarity/euclidean.hpp"
#include "spare/evaluator/gaussian.hpp"
#include "spare/representation/dissimilarity_repr.hpp"
#include "spare/representative/centroid.hpp"
#include "spare/representative/fuzzy_hyperbox.hpp"
#include "spare/representative/mahalanobis.hpp"
#include "spare/representative/min_sod.hpp"
#include "spare/representative/rlse.hpp"
#include "spare/supervised/knn_approx.hpp"
#include "spare/supervised/scbc.hpp"
#include "spare/unsupervised/rlrpa.hpp"
#include "spare/unsupervised/ucbc.hpp"

namespace {

using namespace spare;
using Vector = std::vector<double>;
using Labels = std::vector<std::size_t>;
using Mean = Centroid<Euclidean>;

struct Gap {
  double Diss(double a, double b) const { return std::abs(a - b); }
  static bool Symmetric() { return true; }
};
struct Uphill {
  double Diss(double a, double b) const { return b > a ? 2 * (b - a) : a - b; }
};
using Medoid = MinSod<double, Gap>;

template <class Algorithm, class Samples>
Labels Cluster(Algorithm& algorithm, const Samples& samples) {
  Labels labels;
  algorithm.Process(samples.begin(), samples.end(), std::back_inserter(labels));
  return labels;
}

template <class Model, class Samples>
Model Fed(Model model, const Samples& samples) {
  for (const auto& sample : samples) model.Update(sample);
  return model;
}

/// Three groups of numbers, in turn around 0, 10 and 20.
Vector Groups(std::size_t count) {
  Random random(4);
  Vector points;
  while (points.size() < count)
    points.push_back(static_cast<double>(points.size() % 3 * 10) + random.Uniform());
  return points;
}

TEST(VectorModelsGiveTheWorkedValues) {
  using Vectors = std::vector<Vector>;
  CHECK_THROWS(Mean{}.Diss(Vector{1}));
  const Mean mean = Fed(Mean{}, Vectors{{0, 0}, {6, 8}});
  CHECK(mean.Diss(Vector{0, 0}) == 5 && mean.Diss(mean) == 0 && mean.GetCount() == 2);
  CHECK_THROWS(mean.Diss(Vector{1}));

  CHECK_CLOSE(Fed(Mahalanobis{}, Vector{0, 2}).GetInvCov()[0][0], 2.0 / 3);
  // The scatter is [[8, 4], [4, 8]] / 3, so A = 3 (I + S)⁻¹ = [[33, -12], [-12, 33]] / 35.
  const auto spread = Fed(Mahalanobis{}, Vectors{{0, 0}, {2, 0}, {2, 2}});
  CHECK_CLOSE(spread.GetInvCov()[0][1], -12.0 / 35);
  CHECK_CLOSE(spread.Diss(Vector{7.0 / 3, 5.0 / 3}), std::sqrt(42.0 / 35));

  const Rlse plane = Fed(Rlse{}, Vectors{{0, 0, 5}, {100, 0, 205}, {0, 100, -95}, {100, 100, 105}});
  CHECK_CLOSE(plane.GetHyperplane()[0], 2, 1e-5);
  CHECK_CLOSE(plane.GetHyperplane()[2], 5, 1e-5);
  CHECK_CLOSE(plane.Diss(Vector{1, 1, 9}), 3, 1e-5);
  CHECK_THROWS(Rlse{}.Update(Vector{1}));

  auto box = Fed(FuzzyHyperbox{}, Vectors{{0, 0.5}, {0.5, 0}});
  CHECK(box.Eval(Vector{0.75, 0.25}) == 0.875);
  box.MembType() = FHB_MT_TRAPEZOIDAL;
  CHECK(box.Eval(Vector{0.75, 0.25}) == 0.75);
}

std::vector<Vector> Cloud(std::size_t count, std::size_t dimension, double scale = 1,
                          double offset = 0) {
  Random random(count + dimension);
  std::vector<Vector> points(count, Vector(dimension));
  for (Vector& point : points)
    for (double& value : point) value = offset + scale * random.Normal();
  return points;
}

/// Feeds the first `split` samples in one call, and the others in a second.
template <class Model, class Samples>
Model FedAtOnce(const Model& empty, const Samples& samples, std::size_t split = 0) {
  const detail::Modeller modeller(empty, ListOf(samples));
  Model model = modeller.Of(modeller.All().Slice(0, split));
  modeller.Feed(model, modeller.All().Slice(split, samples.size()));
  CHECK(model.GetCount() == samples.size());
  return model;
}

/// Solves (ridge·I + Σ row·rowᵀ) x = b by elimination in extended precision.
Vector SolveNormal(const std::vector<Vector>& rows, double ridge, const Vector& b) {
  const std::size_t n = b.size();
  Table<long double> a(n, n + 1);
  for (std::size_t i = 0; i < n; ++i) {
    a(i, i) = ridge, a(i, n) = b[i];
    for (const Vector& row : rows)
      for (std::size_t j = 0; j < n; ++j) a(i, j) += static_cast<long double>(row[i]) * row[j];
  }
  for (std::size_t p = 0; p < n; ++p)
    for (std::size_t i = 0; i < n; ++i)
      for (std::size_t j = n; i != p && j > p; --j) a(i, j) -= a(i, p) / a(p, p) * a(p, j);
  Vector x(n);
  for (std::size_t i = 0; i < n; ++i) x[i] = static_cast<double>(a(i, n) / a(i, i));
  return x;
}

double Dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

template <class Model, class Definition>
void CheckBatchForm(const std::vector<Vector>& samples, const Definition& definition) {
  const std::vector<Model> models{Fed(Model{}, samples), FedAtOnce(Model{}, samples),
                                  FedAtOnce(Model{}, samples, samples.size() / 3)};
  const auto queries = Cloud(27, samples[0].size(), 2);
  const detail::Modeller modeller(Model{}, ListOf(queries));
  const Table<double> table = modeller.Distances(ListOf(models));
  for (std::size_t i = 0; i < queries.size(); ++i) {
    for (std::size_t m = 0; m < models.size(); ++m) {
      CHECK_CLOSE(table(i, m), definition(queries[i]));
      CHECK(table(i, m) == models[m].Diss(queries[i]));
    }
    CHECK(modeller.Nearest(ListOf(models), modeller.One(i))(0, 0).distance ==
          *std::min_element(table.Row(i).begin(), table.Row(i).end()));
  }
  const Model empty;
  CHECK_THROWS(modeller.Distances(SampleList<Model>::Borrow(empty)));
  const auto longer = Cloud(32, samples[0].size() + 1);
  const detail::Modeller other(Model{}, ListOf(longer));
  Model model = models[0];
  CHECK_THROWS(other.Distances(ListOf(models)));
  CHECK_THROWS(other.Feed(model, other.All()));
}

TEST(VectorModelsMatchTheirDefinitionsInBatches) {
  for (const auto& [count, dimension] : {std::pair{40U, 2U}, {300U, 8U}, {601U, 11U}}) {
    const auto samples = Cloud(count, dimension, 0.5, 1);
    const std::size_t n = dimension;
    const double size = count;
    Vector mean(n), moments(n), low = samples[0], high = low;
    auto centred = samples, inputs = samples;
    for (Vector& input : inputs) {
      const double output = std::exchange(input.back(), 1);
      for (std::size_t d = 0; d < n; ++d) moments[d] += input[d] * output;
    }
    for (std::size_t d = 0; d < n; ++d) {
      for (const Vector& x : samples)
        mean[d] += x[d] / size, low[d] = std::min(low[d], x[d]), high[d] = std::max(high[d], x[d]);
      for (Vector& x : centred) x[d] -= mean[d];
    }
    CheckBatchForm<Mahalanobis>(samples, [&](Vector x) {
      for (std::size_t d = 0; d < n; ++d) x[d] -= mean[d];
      return std::sqrt(size * Dot(x, SolveNormal(centred, 1, x)));
    });
    const Vector plane = SolveNormal(inputs, 1e-6, moments);
    CheckBatchForm<Rlse>(samples, [&](Vector x) {
      const double output = std::exchange(x.back(), 1);
      return std::abs(output - Dot(x, plane));
    });
    CheckBatchForm<FuzzyHyperbox>(samples, [&](const Vector& x) {
      double sum = 0;
      for (std::size_t d = 0; d < n; ++d)
        sum += std::min(1.0, std::abs(x[d] - std::clamp(x[d], low[d], high[d])));
      return sum / static_cast<double>(n);
    });
  }
}

TEST(VectorModelsKeepTheirDigitsInBatches) {
  // The normal equations would lose every digit of these slopes.
  auto samples = Cloud(500, 3, 1, 1e8);
  for (Vector& x : samples) x[2] = 2 * x[0] - x[1];
  CHECK_CLOSE(FedAtOnce(Rlse{}, samples).GetHyperplane()[0], 2, 1e-7);
  CHECK_CLOSE(FedAtOnce(Mahalanobis{}, Cloud(500, 3, 1, 1e8)).GetInvCov()[0][0],
              Fed(Mahalanobis{}, Cloud(500, 3)).GetInvCov()[0][0], 1e-7);
  // The squares of the second scale overflow.
  const auto atScale = [](double scale) {
    const auto scaled = Cloud(100, 3, scale);
    return FedAtOnce(Mahalanobis{}, scaled).Diss(scaled[0]);
  };
  CHECK_CLOSE(atScale(1e200), atScale(1e20));
}

TEST(MinSodSumsInOrderWhetherFedSinglyOrInBatches) {
  // Points of a small grid repeat, so that sums tie.
  auto points = Cloud(150, 2);
  for (Vector& point : points) point = {std::round(point[0]), std::round(point[1])};
  for (const double power : {1.0, 1.5}) {
    for (const double capacity : {1, 6, 101, 200}) {
      MinSod<Vector, Euclidean> empty(capacity);
      empty.P() = power;
      const auto single = Fed(empty, points);
      const auto& kept = single.GetSamples();
      Vector sums(kept.size());
      for (std::size_t i = 0; i < kept.size(); ++i)
        for (const Vector& other : kept)
          sums[i] += std::pow(Euclidean().Diss(kept[i], other), power);
      auto restored = empty;
      const Vector state = single.State();
      restored.Restore(state, kept);
      for (const auto& model :
           {single, restored, FedAtOnce(empty, points), FedAtOnce(empty, points, 43)}) {
        CHECK(model.GetSods() == sums && model.GetSamples() == kept && model.State() == state);
        CHECK(&sums[model.GetMinSodIndex()] == &*std::min_element(sums.begin(), sums.end()));
      }
    }
  }
  CHECK(FedAtOnce(MinSod<double, Uphill>(), Vector{0, 1, 3}).State() ==
        Vector{3, 0, 2, 6, 2, 0, 4, 6, 4, 0});
}

TEST(MinSodIsExactWithinItsCacheAndKeepsTrueSums) {
  const Vector points = Groups(61);
  Vector sorted = points;
  std::sort(sorted.begin(), sorted.end());
  CHECK(Fed(Medoid(61), points).getRepresentativeSample() == sorted[30]);
  CHECK(Fed(Medoid(1), points).getRepresentativeSample() == points.back());
  CHECK(Fed(Medoid(2), points).getRepresentativeSample() == points[0]);
  CHECK_THROWS(Medoid(0));

  Medoid model = Fed(Medoid(7), points);
  model.P() = 2;
  model.Update(3);
  for (std::size_t i = 0; i < 7; ++i) {
    double sum = 0;
    for (const double other : model.GetSamples()) sum += std::pow(other - model.GetSamples()[i], 2);
    CHECK_CLOSE(model.GetSods()[i], sum);
  }
  const detail::Modeller modeller(Medoid(7), ListOf(points));
  CHECK(modeller.Of(modeller.All()).GetSamples() == Fed(Medoid(7), points).GetSamples());
}

TEST(FuzzyMinSodsGiveMembershipsAndNeverEvictTheMedoid) {
  FuzzyMinSod<double, Gap, Gaussian> fuzzy;
  fuzzy.P() = 2;
  fuzzy = Fed(fuzzy, Vector{0, 2, 3});
  CHECK_CLOSE(fuzzy.Eval(0), std::exp(-2));
  CHECK_CLOSE(fuzzy.GetMemberships()[0], std::exp(-2));
  int farEvicted = 0;
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    PFuzzyMinSod<double, Gap, Gaussian> model(3);
    model.RandSeedSetup(seed);
    const Vector kept = Fed(model, Vector{0, 1, 4, 9}).GetSamples();
    CHECK(kept[1] == 1);
    farEvicted += kept[2] == 9 ? 1 : 0;
  }
  CHECK(std::abs(farEvicted - 750) < 50);
}

TEST(KmeansGivesTheWorkedExample) {
  Kmeans<Mean, FirstK> kmeans;
  const std::vector<Vector> points{{0}, {1}, {10}, {11}};
  std::vector<NaturalType> labels(4);
  kmeans.Process(points.begin(), points.end(), labels.begin());
  CHECK(labels == std::vector<NaturalType>{0, 0, 1, 1} && kmeans.NumPerformedIterations() == 3);
  CHECK(kmeans.GetRepresentatives()[1].getRepresentativeSample() == Vector{10.5});
  CHECK(kmeans.GetCost() == 1);
  kmeans.MinChangeThreshold() = 100;
  Cluster(kmeans, points);
  CHECK_CLOSE(kmeans.GetVSMG().at(0), (22.0 / 3 - 1) / 2);
  kmeans.K() = 5;
  CHECK_THROWS(Cluster(kmeans, points));
}

TEST(KmeansReseedsEmptyClustersUnlessTooFewSamplesDiffer) {
  Kmeans<Medoid, FirstK> kmeans;
  kmeans.K() = 3;
  CHECK(Cluster(kmeans, Vector{1, 1, 1, 5, 9}) == Labels{0, 0, 0, 2, 1});
  CHECK(Cluster(kmeans, Vector{1, 1, 1, 5}) == Labels{0, 0, 0, 1} && kmeans.GetCost() == 0);
}

template <class Rep, class Init>
void CheckGroupsAreFound(Kmeans<Rep, Init> kmeans) {
  const Vector points = Groups(90);
  kmeans.K() = 3;
  const Labels labels = Cluster(kmeans, points);
  const auto& models = kmeans.GetRepresentatives();
  CHECK(std::set<std::size_t>(labels.begin(), labels.end()).size() == 3);
  for (std::size_t i = 0; i < points.size(); ++i) {
    CHECK(labels[i] == labels[i % 3]);
    for (const Rep& model : models)
      CHECK(models[labels[i]].Diss(points[i]) <= model.Diss(points[i]));
  }
  const ThreadScope scope(3);
  CHECK(Cluster(kmeans, points) == labels);
}

TEST(KmeansFindsSeparatedGroupsWithAnyRepresentative) {
  CheckGroupsAreFound(Kmeans<Mean>{});
  CheckGroupsAreFound(Kmeans<Mahalanobis>{});
  CheckGroupsAreFound(Kmeans<MinSod<double, Uphill>>{});
  CheckGroupsAreFound(Kmeans<Medoid, SamplingSeeding<Gap>>{});
}

template <class Init>
Vector Seeds(const Init& init, std::size_t k, const Vector& points) {
  std::vector<Medoid> models(k);
  init.Initialize(k, points.begin(), points.end(), models);
  Vector seeds;
  for (const Medoid& model : models) seeds.push_back(model.getRepresentativeSample());
  return seeds;
}

TEST(InitialisersPickDistinctSamplesByTheirRules) {
  const Vector points{0, 0.1, 0.2, 0.3, 0.35, 5, 5.1, 5.2, 9};
  const auto all = [&](const auto& init) {
    const Vector seeds = Seeds(init, points.size(), points);
    CHECK(std::is_permutation(seeds.begin(), seeds.end(), points.begin()));
    CHECK(Seeds(init, 2, {7, 7}).size() == 2);
    CHECK_THROWS(Seeds(init, 10, points));
  };
  all(RandomK{});
  all(KmeansPlusPlus{});
  all(ProbabilisticDiss<Gap>{});
  SamplingSeeding<Gap> anchors;
  anchors.Alpha() = 0;
  all(anchors);
  CHECK(Seeds(anchors, 3, points) == Vector{0.2, 9, 5.1});
  DbcrimesInit<Gap> dense;
  dense.getSigma() = 0.5;
  all(dense);
  CHECK(Seeds(dense, 2, points) == Vector{0.2, 5.1});
  dense.T_Stop() = 0.9;
  CHECK_THROWS(Seeds(dense, 2, points));
  Dbcrimes2Init<Gap> peaks;
  peaks.getSigma() = 0.5;
  all(peaks);
  CHECK(Seeds(peaks, 2, points) == Vector{0.2, 5.1});
}

template <class Measure, class Sample>
void CheckSeedingsAgainstTheMatrix(const Measure& measure, const std::vector<Sample>& samples) {
  constexpr std::size_t kSeeds = 5;
  const std::size_t n = samples.size();
  const Table<double> d = Pairwise(measure, samples, 1);
  const Prepared set = PrepareDiss(measure, ListOf(samples));
  const Comparison within(set, set);
  const auto best = [](const Vector& scores) {
    return static_cast<std::size_t>(std::max_element(scores.begin(), scores.end()) -
                                    scores.begin());
  };

  Vector sums(n), densities(n), ranks(n);
  for (std::size_t i = 0; i < n; ++i)
    for (const double value : d.Row(i))
      sums[i] += value, densities[i] += value <= 1 ? std::exp(-value / 0.5) : 0;
  for (std::size_t i = 0; i < n; ++i) {
    Labels order = detail::AllIndices(n);
    std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return d(i, a) < d(i, b); });
    for (const std::size_t j : order) {
      if (d(i, j) > 1 || densities[j] > densities[i]) break;
      ranks[i] += j != i ? 1 : 0;
    }
  }
  Labels peaks, dense;
  while (peaks.size() < kSeeds) {
    ranks[peaks.emplace_back(best(ranks))] = -1;
    const std::size_t c = dense.emplace_back(best(densities));
    const double peak = densities[c];
    for (std::size_t j = 0; j < n; ++j)
      if (d(c, j) <= 1) densities[j] -= peak * std::exp(-d(c, j) / 0.3);
  }

  // With a cache of one, a seed is the last sample within a third of the anchors' distance.
  SamplingSeeding<Measure> sampling;
  sampling.Alpha() = 0.9;
  sampling.CacheSize() = 1;
  Random random(sampling.Seed());
  Vector scores(n * n, -1);
  for (std::size_t i = 0; i < scores.size(); ++i)
    if (i / n != i % n) scores[i] = 0.9 * random.Uniform() + 0.1 * d.values[i] * d.values[i];
  Labels anchored{best(scores) / n, best(scores) % n};
  const double reach = d(anchored[0], anchored[1]) / 3;
  for (std::size_t& seed : anchored)
    for (std::size_t j = 0, anchor = seed; j < n; ++j) seed = d(anchor, j) <= reach ? j : seed;

  DbcrimesInit<Measure> subtractive;
  Dbcrimes2Init<Measure> peaked;
  subtractive.getSigma() = peaked.getSigma() = 0.5;
  subtractive.getPsi() = 0.3;
  for (const std::size_t threads : {1U, 3U}) {
    const ThreadScope scope(threads);
    CHECK(detail::Sweep(within).RowSums() == sums);
    CHECK(subtractive.Choose(kSeeds, within) == dense);
    CHECK(peaked.Choose(kSeeds, within) == peaks);
    CHECK(sampling.Choose(2, within) == anchored);
  }
}

TEST(SeedingsAgreeWithTheWholeMatrix) {
  auto points = Cloud(301, 2);
  std::copy_n(points.begin(), 100, points.begin() + 150);
  CheckSeedingsAgainstTheMatrix(Euclidean(), points);
  CheckSeedingsAgainstTheMatrix(Uphill(), Groups(75));
  Table<double> table = Pairwise(Euclidean(), points);
  for (std::size_t i = 0; i < table.rows; ++i)
    for (std::size_t j = 0; j < i; ++j) table(i, j) *= 1.5;
  DissimilarityMatrix asymmetric;
  asymmetric.SetMatrix(table);
  CheckSeedingsAgainstTheMatrix(asymmetric, detail::AllIndices(table.rows));
}

TEST(BsasGivesTheWorkedExampleOnAnyNumberOfThreads) {
  Bsas<Mean> bsas;
  bsas.Theta() = 1;
  CHECK(Cluster(bsas, Vector{0, 1, 1.5}) == Labels{0, 1, 1});
  bsas.Scheme() = "Basic";
  CHECK(Cluster(bsas, Vector{0, 1, 1.5}) == Labels{0, 0, 0});
  CHECK_THROWS(Cluster(bsas, Vector{}));
  Bsas<Medoid> serial;
  MTBsas<Medoid, 4> threaded;
  serial.Theta() = threaded.Theta() = 0.001;
  CHECK(Cluster(serial, Groups(200)) == Cluster(threaded, Groups(200)));
  CHECK(serial.GetLabels().size() == 100 && serial.GetForcedCount() > 0);
}

/// The same distance without a batch form, so that learners take their general path.
struct PlainEuclidean {
  static double Diss(const std::vector<double>& a, const std::vector<double>& b) {
    return std::hypot(a[0] - b[0], a[1] - b[1]);
  }
};

template <class Measure>
auto SequentialLabels(const std::vector<std::vector<double>>& samples) {
  std::vector<std::size_t> labels(2 * samples.size());
  Bsas<Centroid<Measure>> bsas;
  bsas.Theta() = 0.3;
  bsas.Q() = 70;
  bsas.Process(samples.begin(), samples.end(), labels.data());
  CHECK(bsas.GetForcedCount() > 0);
  Rlrpa<Centroid<Measure>> rlrpa;
  rlrpa.Theta() = 0.3;
  rlrpa.Beta() = 0.05;
  rlrpa.Learn(samples.begin(), samples.end());
  rlrpa.Process(samples.begin(), samples.end(), labels.data() + samples.size());
  return labels;
}

TEST(SequentialLearnersOnVectorsMatchTheirGeneralPath) {
  Random random(8);
  std::vector<std::vector<double>> samples(300);
  for (auto& sample : samples) sample = {random.Normal(), random.Normal()};
  CHECK(SequentialLabels<Euclidean>(samples) == SequentialLabels<PlainEuclidean>(samples));
}

TEST(BsasPartitionsBisectsWhereTheCountsDiffer) {
  BsasPartitions<Bsas<Mean>> partitions(8, 0, 1);
  partitions.Process(Vector{0, 2.5});
  CHECK(partitions.getThetaValues() == Vector{0, 8, 4, 2, 3});
  CHECK(partitions.PartitionsLabels()[3] == Labels{0, 1} &&
        partitions.getPartitions()[4].size() == 1);
  CHECK_THROWS(partitions.thetaStep() = 0);
}

TEST(ClusterBasedLearnersReportTheirReliability) {
  const Vector points{0, 10, 1, 2, 1};
  const std::vector<std::string> classes{"a", "c", "b", "a", "a"};
  Scbc<Kmeans<Mean, FirstK>, std::string> scbc;
  std::string label;
  ExtraInfoStruct info;
  CHECK_THROWS(scbc.Process(0.0, label));
  scbc.Learn(points.begin(), points.end(), classes.begin());
  scbc.Process(3.0, label, info);
  CHECK(label == "a" && info.MinDiss == 2 && scbc.GetLabels()[1] == "c");
  CHECK_CLOSE(info.Reliability, 2.0 / 3);

  Ucbc<Kmeans<Mean, FirstK>> ucbc;
  std::size_t cluster = 9;
  CHECK_THROWS(ucbc.Process(0.0, cluster));
  ucbc.Learn(points.begin(), points.end());
  ucbc.Process(7.0, cluster, info);
  CHECK(cluster == 1 && info.MinDiss == 3 && info.Reliability == 0.5);
}

TEST(RlrpaReinforcesAndForgets) {
  Rlrpa<Mean> rlrpa;
  std::size_t label = 9;
  rlrpa.Process(1.0, label);
  CHECK(label == 0);
  rlrpa.Learn(1.0);
  rlrpa.Learn(1.0);
  CHECK_CLOSE(rlrpa.GetReceptors().front().first, 0.108891);
  rlrpa.Learn(5.0);
  Labels labels(3);
  const Vector queries{5, 1, 3};
  rlrpa.Process(queries.begin(), queries.end(), labels.begin());
  CHECK(labels == Labels{0, 1, 2});
  rlrpa.SortReceptors();
  CHECK(rlrpa.GetReceptors().front().second.GetCount() == 2);
  rlrpa.Epsilon() = 0.1;
  rlrpa.Learn(1.0);
  CHECK(rlrpa.GetReceptors().size() == 1);
}

TEST(KnnApproxWeighsItsNeighbours) {
  KnnApprox<double, Gap, double, Gaussian> knn;
  const Vector points{0, 1, 50};
  const Vector targets{10, 20, 90};
  knn.K() = 2;
  knn.Learn(points.begin(), points.end(), targets.begin());
  double output = 0;
  knn.Process(0, output);
  CHECK_CLOSE(output, (10 + 20 * std::exp(-0.5)) / (1 + std::exp(-0.5)));
  knn.Process(1000, output);
  CHECK(output == 55);
}

TEST(DissimilarityReprFormsAgree) {
  const DissimilarityRepr<Uphill> repr;
  const Vector samples{0, 3};
  const Vector prototypes{1, 2, 4};
  std::vector<Vector> rows{{9}, {9}, {9}};
  Vector row{9};
  Table<double> table(2, 3), wrong(3, 2);
  repr.getVectors(samples, prototypes, rows);
  repr.getVector(3.0, prototypes, row);
  repr.getMatrix(samples, prototypes, table);
  CHECK(rows == std::vector<Vector>{{2, 4, 8}, {2, 1, 2}} && row == rows[1]);
  CHECK(table.values == Vector{2, 4, 8, 2, 1, 2});
  CHECK_THROWS(repr.getMatrix(samples, prototypes, wrong));
}

}  // namespace
