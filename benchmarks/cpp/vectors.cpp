// Measures, representatives and learners on vectors through the C++ templates.
//
// Words: CLASS, and then what the function that times it says.

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "job.hpp"
#include "spare/clustering/bsas.hpp"
#include "spare/clustering/kmeans.hpp"
#include "spare/clustering/measured_seeding.hpp"
#include "spare/core/matrix.hpp"
#include "spare/dissimilarity/complement.hpp"
#include "spare/dissimilarity/euclidean.hpp"
#include "spare/dissimilarity/minkowski.hpp"
#include "spare/environment/discrete_code.hpp"
#include "spare/environment/real_code.hpp"
#include "spare/optimizer/genetic_algorithm.hpp"
#include "spare/representation/dissimilarity_repr.hpp"
#include "spare/representative/centroid.hpp"
#include "spare/representative/fuzzy_hyperbox.hpp"
#include "spare/representative/mahalanobis.hpp"
#include "spare/representative/min_sod.hpp"
#include "spare/representative/rlse.hpp"
#include "spare/similarity/distance_kernels.hpp"
#include "spare/similarity/dot_kernels.hpp"
#include "spare/supervised/knn_approx.hpp"
#include "spare/supervised/knn_class.hpp"
#include "spare/supervised/mm_net.hpp"
#include "spare/supervised/scbc.hpp"
#include "spare/unsupervised/rlrpa.hpp"
#include "spare/unsupervised/ucbc.hpp"

namespace {

using namespace spare;
using bench::Job;
using bench::Values;
using Mean = Centroid<Euclidean>;
using Lloyd = Kmeans<Mean, FirstK>;

/// Times `compare(rows, columns)`.
template <class Compare>
void Matrix(Job& job, const Compare& compare) {
  const auto rows = job.Arrays();
  const auto columns = job.Arrays();
  job.Report([&] { return compare(rows, columns).values; });
}

template <class Measure>
void Distances(Job& job, const Measure& measure) {
  Matrix(job, [&](const auto& x, const auto& y) { return Pairwise(measure, x, y, 1); });
}

template <class Kernel>
void Similarities(Job& job, const Kernel& kernel) {
  Matrix(job, [&](const auto& x, const auto& y) { return Gram(kernel, x, y, 1); });
}

/// Words: the kernel's parameter.
template <template <class> class Kernel>
void OfDistances(Job& job) {
  Similarities(job, Kernel<Euclidean>(job.Number(1)));
}

/// Words: P.
void Norms(Job& job) {
  Minkowski measure;
  measure.P() = job.Number(1);
  Distances(job, measure);
}

/// Words: DEGREE OFFSET.
void Polynomial(Job& job) {
  PolynomialKernel kernel;
  kernel.D() = job.Number(1);
  kernel.V() = job.Number(2);
  Similarities(job, kernel);
}

void Embed(Job& job) {
  Matrix(job, [](const auto& samples, const auto& prototypes) {
    Table<double> table(samples.size(), prototypes.size());
    DissimilarityRepr<Euclidean>().getMatrix(samples, prototypes, table);
    return table;
  });
}

template <class Representative>
void AbsorbAndCompare(Job& job, const Representative& empty) {
  const auto samples = job.Arrays();
  const auto queries = job.Arrays();
  job.Report([&] {
    Representative model = empty;
    for (const Values& sample : samples) model.Update(sample);
    Values distances(queries.size());
    for (std::size_t i = 0; i < queries.size(); ++i) distances[i] = model.Diss(queries[i]);
    return distances;
  });
}

/// Words: K.
template <class Seeding>
void Pick(Job& job, const Seeding& seeding) {
  const auto samples = job.Arrays();
  const std::size_t k = std::stoul(job.Word(1));
  job.Report([&] {
    const Prepared prepared = PrepareDiss(Euclidean(), ListOf(samples));
    return seeding.Choose(k, {prepared, prepared});
  });
}

template <class Seeding>
Seeding SeededWithZero(Seeding seeding) {
  seeding.Seed() = 0;
  return seeding;
}

template <class Algorithm>
void Cluster(Job& job, Algorithm algorithm) {
  const auto samples = job.Arrays();
  job.Report([&] { return bench::Clusters(algorithm, samples); });
}

/// Words: K ROUNDS.
template <class Seeding>
void Means(Job& job, const Seeding& seeding) {
  Kmeans<Mean, Seeding> kmeans;
  kmeans.K() = job.Number(1);
  kmeans.MaxIter() = job.Number(2);
  kmeans.Init() = seeding;
  Cluster(job, kmeans);
}

/// Words: THETA.
void Sequential(Job& job) {
  Bsas<Mean> bsas;
  bsas.Theta() = job.Number(1);
  bsas.Scheme() = "Basic";
  Cluster(job, bsas);
}

/// Words: LOWER UPPER STEP.
void Partitions(Job& job) {
  const auto samples = job.Arrays();
  BsasPartitions<Bsas<Mean>> partitions(job.Number(2), job.Number(1), job.Number(3));
  partitions.ClustAlgo().Scheme() = "Basic";
  job.Report([&] { return partitions.Process(samples), partitions.PartitionsLabels(); });
}

/// Words: fit|predict K.
template <class Learner>
Learner OnClusters(const Job& job) {
  Learner learner;
  learner.ClustAgent().K() = job.Number(2);
  return learner;
}

void Recognise(Job& job) {
  auto ucbc = OnClusters<Ucbc<Lloyd>>(job);
  job.ReportLearner<std::size_t>(
      ucbc, [&](const auto& samples, const auto&) { ucbc.Learn(samples.begin(), samples.end()); });
}

/// Words: fit|predict THETA.
void Stream(Job& job) {
  Rlrpa<Mean> rlrpa;
  rlrpa.Theta() = job.Number(2);
  job.ReportLearner<std::size_t>(rlrpa, [&](const auto& samples, const auto&) {
    rlrpa.ClearReceptors();
    rlrpa.Learn(samples.begin(), samples.end());
  });
}

/// Words: fit|predict arc|parc.
void Boxes(Job& job) {
  MMNet<int> net;
  net.IsArcTrainingAlgo() = job.Word(2) == "arc";
  net.Normalize() = false;
  job.ReportSupervised<int>(net);
}

struct Uniform {
  static double Eval(double /*distance*/) { return 1; }
};

struct Bowl {
  template <class Code>
  static double Eval(const Code& code) {
    return -std::inner_product(code.begin(), code.end(), code.begin(), 0.0);
  }
};

/// Words: POPULATION GENERATIONS. The other settings are those of suites/search.py.
template <class Environment>
void Evolve(Job& job, const Environment& environment) {
  job.Report([&] {
    GeneticAlgorithm<Environment> optimizer;
    optimizer.EnvAgent() = environment;
    optimizer.PopSize() = job.Number(1);
    optimizer.MaxEvolutions() = job.Number(2);
    optimizer.Elitism() = 0.02;
    optimizer.MuteRate() = 1;
    optimizer.Selection() = "Tournament";
    optimizer.Initialize();
    optimizer.Execute();
    return Values{};
  });
}

template <class Learner>
Learner OfFive(Learner knn) {
  knn.K() = 5;
  return knn;
}

void Run(Job& job) {
  using Knn = KnnClass<Values, Euclidean, int>;
  using KnnMean = KnnApprox<Values, Euclidean, double, Uniform>;
  job.Choose(
      0,
      {
          {"Euclidean", [&] { Distances(job, Euclidean()); }},
          {"SquaredEuclidean", [&] { Distances(job, SquaredEuclidean()); }},
          {"Minkowski", [&] { Norms(job); }},
          {"Complement", [&] { Distances(job, Complement<Cosine>()); }},
          {"Cosine", [&] { Similarities(job, Cosine()); }},
          {"PolynomialKernel", [&] { Polynomial(job); }},
          {"HyperbolicTangentKernel",
           [&] { Similarities(job, HyperbolicTangentKernel(job.Number(1), job.Number(2))); }},
          {"RBFKernel", [&] { OfDistances<RBFKernel>(job); }},
          {"ExponentialKernel", [&] { OfDistances<ExponentialKernel>(job); }},
          {"LaplacianKernel", [&] { OfDistances<LaplacianKernel>(job); }},
          {"RationalQuadraticKernel", [&] { OfDistances<RationalQuadraticKernel>(job); }},
          {"GTSKernel", [&] { OfDistances<GTSKernel>(job); }},
          {"DissimilarityRepr", [&] { Embed(job); }},
          {"Centroid", [&] { AbsorbAndCompare(job, Mean()); }},
          {"Mahalanobis", [&] { AbsorbAndCompare(job, Mahalanobis()); }},
          {"Rlse", [&] { AbsorbAndCompare(job, Rlse()); }},
          {"FuzzyHyperbox", [&] { AbsorbAndCompare(job, FuzzyHyperbox()); }},
          {"MinSod", [&] { AbsorbAndCompare(job, MinSod<Values, Euclidean>(job.Number(1))); }},
          {"ProbabilisticDiss", [&] { Pick(job, SeededWithZero(ProbabilisticDiss<Euclidean>())); }},
          {"SamplingSeeding", [&] { Pick(job, SeededWithZero(SamplingSeeding<Euclidean>())); }},
          {"DbcrimesInit", [&] { Pick(job, DbcrimesInit<Euclidean>()); }},
          {"Dbcrimes2Init", [&] { Pick(job, Dbcrimes2Init<Euclidean>()); }},
          {"FirstK", [&] { Means(job, FirstK()); }},
          {"RandomK", [&] { Means(job, SeededWithZero(RandomK())); }},
          {"KmeansPlusPlus", [&] { Means(job, SeededWithZero(KmeansPlusPlus())); }},
          {"Bsas", [&] { Sequential(job); }},
          {"BsasPartitions", [&] { Partitions(job); }},
          {"KnnClass", [&] { job.ReportSupervised<int>(OfFive(Knn())); }},
          {"KnnApprox", [&] { job.ReportSupervised<double>(OfFive(KnnMean())); }},
          {"Scbc", [&] { job.ReportSupervised<int>(OnClusters<Scbc<Lloyd, int>>(job)); }},
          {"Ucbc", [&] { Recognise(job); }},
          {"Rlrpa", [&] { Stream(job); }},
          {"MMNet", [&] { Boxes(job); }},
          {"RealCode", [&] { Evolve(job, RealCode<Bowl>(std::vector<GeneRange>(10, {-5, 5}))); }},
          {"DiscreteCode", [&] { Evolve(job, DiscreteCode<std::int64_t, Bowl>(10, -5, 5)); }},
      });
}

}  // namespace

int main(int count, char** words) { return bench::Main(count, words, Run); }
