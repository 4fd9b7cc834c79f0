// Measures on series, and learners on DTW, through the C++ templates.
//
// Words: Dtw CHANNELS WINDOW   (a negative window is none)
//        KnnClass CHANNELS
//        Kmeans CHANNELS K
//        CBMF CHANNELS

#include <cstddef>
#include <string>
#include <vector>

#include "job.hpp"
#include "spare/clustering/kmeans.hpp"
#include "spare/core/matrix.hpp"
#include "spare/dissimilarity/cbmf.hpp"
#include "spare/dissimilarity/dtw.hpp"
#include "spare/dissimilarity/euclidean.hpp"
#include "spare/representative/min_sod.hpp"
#include "spare/supervised/knn_class.hpp"

namespace {

using namespace spare;
using bench::Job;
using bench::Values;
using Series = std::vector<Values>;
using Warping = Dtw<SquaredEuclidean>;

std::vector<Series> ReadSeries(Job& job) {
  const auto channels = static_cast<std::ptrdiff_t>(job.Number(1));
  std::vector<Series> all;
  for (const Values& values : job.Arrays()) {
    Series& series = all.emplace_back();
    for (auto at = values.begin(); at != values.end(); at += channels)
      series.emplace_back(at, at + channels);
  }
  return all;
}

template <class Measure, class Read>
void Compare(Job& job, const Measure& measure, const Read& read) {
  const auto rows = read(job);
  const auto columns = read(job);
  if (rows.size() * columns.size() == 1)
    return job.Report([&] { return measure.Diss(rows[0], columns[0]); });
  job.Report([&] { return Pairwise(measure, rows, columns, 1).values; });
}

void Warp(Job& job) {
  Warping dtw;
  if (job.Number(2) >= 0) dtw.W() = std::stoi(job.Word(2));
  Compare(job, dtw, ReadSeries);
}

void Classify(Job& job) {
  const auto samples = ReadSeries(job);
  const Values targets = job.Arrays().at(0);
  const std::vector<int> labels(targets.begin(), targets.end());
  const auto queries = ReadSeries(job);
  KnnClass<Series, Warping, int> knn;
  knn.K() = 1;
  job.Report([&] {
    std::vector<int> outputs(queries.size());
    knn.Learn(samples.begin(), samples.end(), labels.begin());
    knn.Process(queries.begin(), queries.end(), outputs.begin());
    return outputs;
  });
}

/// With the settings of Python's `Kmeans(k, random_state=0)`.
void Cluster(Job& job) {
  const auto samples = ReadSeries(job);
  Kmeans<MinSod<Series, Warping>> kmeans;
  kmeans.K() = job.Number(2);
  kmeans.Patience() = 8;
  kmeans.Init().Seed() = 0;
  kmeans.ShuffleSeed() = 1;
  job.Report([&] { return bench::Clusters(kmeans, samples), kmeans.GetCost(); });
}

void Run(Job& job) {
  job.Choose(0, {
                    {"Dtw", [&] { Warp(job); }},
                    {"KnnClass", [&] { Classify(job); }},
                    {"Kmeans", [&] { Cluster(job); }},
                    {"CBMF", [&] { Compare(job, CBMF<Euclidean>(), ReadSeries); }},
                });
}

}  // namespace

int main(int count, char** words) { return bench::Main(count, words, Run); }
