// The elastic measures and what is built on them, through C++. Series have one channel.
//
// Words: matrix MEASURE | nearest MEASURE   (a measure's name on the command line)
//        find WINDOW                        (a negative window is none)
//        kmeans dtw|msm K
//        convolutions FEATURES All|Ppv
//        quantiles

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "job.hpp"
#include "spare/clustering/kmeans.hpp"
#include "spare/dissimilarity/adtw.hpp"
#include "spare/dissimilarity/dtw.hpp"
#include "spare/dissimilarity/edr.hpp"
#include "spare/dissimilarity/erp.hpp"
#include "spare/dissimilarity/euclidean.hpp"
#include "spare/dissimilarity/lcss.hpp"
#include "spare/dissimilarity/msm.hpp"
#include "spare/dissimilarity/sbd.hpp"
#include "spare/dissimilarity/soft_dtw.hpp"
#include "spare/dissimilarity/twe.hpp"
#include "spare/dissimilarity/wdtw.hpp"
#include "spare/representation/interval_quantiles.hpp"
#include "spare/representation/random_convolutions.hpp"
#include "spare/representative/barycenter.hpp"
#include "spare/similarity/global_alignment_kernel.hpp"

namespace {

using namespace spare;
using bench::Job;
using bench::Values;

/// Calls `use(measure)` with the dissimilarity that word 1 names.
template <class Use>
void WithMeasure(const Job& job, const Use& use) {
  SoftDtw soft;
  soft.Normalize() = false;
  job.Choose(1, {{"wdtw", [&] { use(Wdtw()); }},
                 {"adtw", [&] { use(Adtw()); }},
                 {"msm", [&] { use(Msm()); }},
                 {"twe", [&] { use(Twe()); }},
                 {"erp", [&] { use(Erp()); }},
                 {"edr", [&] { use(Edr()); }},
                 {"lcss", [&] { use(Lcss()); }},
                 {"soft-dtw", [&] { use(soft); }},
                 {"sbd", [&] { use(Sbd()); }}});
}

void Matrix(Job& job) {
  const auto rows = job.Arrays();
  const auto columns = job.Arrays();
  GlobalAlignmentKernel kernel;
  kernel.Sigma() = 10;
  if (job.Word(1) == "gak")
    return job.Report([&] { return Gram(kernel, rows, columns, 1).values; });
  WithMeasure(job, [&](const auto& measure) {
    job.Report([&] { return Pairwise(measure, rows, columns, 1).values; });
  });
}

Values DistancesOf(const std::vector<Neighbour>& neighbours) {
  Values distances;
  for (const Neighbour& neighbour : neighbours) distances.push_back(neighbour.distance);
  return distances;
}

void NearestOne(Job& job) {
  const auto queries = job.Arrays();
  const auto samples = job.Arrays();
  WithMeasure(job, [&](const auto& measure) {
    job.Report([&] { return DistancesOf(Nearest(measure, queries, samples, 1, 1).values); });
  });
}

void Find(Job& job) {
  const auto both = job.Arrays();
  Dtw<SquaredEuclidean> dtw;
  if (job.Number(1) >= 0) dtw.W() = job.Number(1);
  job.Report([&] { return DistancesOf(dtw.Find(both[0], both[1], 1, true, 1)); });
}

/// With the settings of Python's `Kmeans(k, Barycenter(measure), n_init=1, random_state=0)`.
template <class Measure>
void Cluster(Job& job) {
  const auto samples = job.Arrays();
  Kmeans<Barycenter<Values, Measure>> kmeans;
  kmeans.K() = job.Number(2);
  kmeans.Init().Seed() = 0;
  job.Report([&] { return bench::Clusters(kmeans, samples), kmeans.GetCost(); });
}

template <class Representation>
void Transform(Job& job, Representation representation) {
  const auto samples = job.Arrays();
  representation.Learn(samples);
  job.Report([&] { return representation.Process(samples).values; });
}

void Convolve(Job& job) {
  RandomConvolutions convolutions;
  convolutions.NumFeatures() = job.Number(1);
  convolutions.Pooling() = job.Word(2);
  convolutions.UseDifferences() = job.Word(2) == "All";
  Transform(job, convolutions);
}

void Run(Job& job) {
  const auto cluster = job.Word(0) == "kmeans" && job.Word(1) == "msm"
                           ? Cluster<Msm>
                           : Cluster<Dtw<SquaredEuclidean>>;
  job.Choose(0, {{"matrix", [&] { Matrix(job); }},
                 {"nearest", [&] { NearestOne(job); }},
                 {"find", [&] { Find(job); }},
                 {"kmeans", [&] { cluster(job); }},
                 {"convolutions", [&] { Convolve(job); }},
                 {"quantiles", [&] { Transform(job, IntervalQuantiles()); }}});
}

}  // namespace

int main(int count, char** words) { return bench::Main(count, words, Run); }
