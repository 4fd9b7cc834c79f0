// Representatives, clustering, and the learners that stand on them.

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <set>
#include <string>
#include <vector>

#include "check.hpp"
#include "spare/clustering/bsas.hpp"
#include "spare/clustering/kmeans.hpp"
#include "spare/clustering/measured_seeding.hpp"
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
