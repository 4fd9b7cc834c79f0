// Clustering, and the learners that stand on representatives or neighbours.

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "check.hpp"
#include "small_models.hpp"
#include "spare/clustering/bsas.hpp"
#include "spare/clustering/kmeans.hpp"
#include "spare/clustering/measured_seeding.hpp"
#include "spare/dissimilarity/dissimilarity_matrix.hpp"
#include "spare/evaluator/gaussian.hpp"
#include "spare/representation/dissimilarity_repr.hpp"
#include "spare/representative/mahalanobis.hpp"
#include "spare/supervised/knn_approx.hpp"
#include "spare/supervised/scbc.hpp"
#include "spare/unsupervised/rlrpa.hpp"
#include "spare/unsupervised/ucbc.hpp"

namespace {

using namespace spare;
using namespace small_models;
using Labels = std::vector<std::size_t>;

template <class Algorithm, class Samples>
Labels Cluster(Algorithm& algorithm, const Samples& samples) {
  Labels labels;
  algorithm.Process(samples.begin(), samples.end(), std::back_inserter(labels));
  return labels;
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
