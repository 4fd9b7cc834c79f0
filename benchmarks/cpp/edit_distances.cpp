// Edit distances through the C++ templates. Labels are compared by Delta or by Euclidean.
//
// Words: euclidean|delta CLASS|unrefined
//        VERTEX_SUBSTITUTION VERTEX_INSERTION EDGE_SUBSTITUTION EDGE_INSERTION

#include "spare/graph/dissimilarity/edit_distances.hpp"

#include "job.hpp"
#include "spare/core/matrix.hpp"
#include "spare/dissimilarity/delta.hpp"
#include "spare/dissimilarity/euclidean.hpp"

namespace {

using namespace spare;

template <class Distance>
void Time(bench::Job& job, const Distance& distance) {
  const auto rows = job.Graphs();
  const auto columns = job.Graphs();
  if (rows.size() * columns.size() == 1)
    return job.Report([&] { return distance.Diss(rows[0], columns[0]); });
  job.Report([&] { return Pairwise(distance, rows, columns, 1).values; });
}

template <class Distance>
void TimeWithCosts(bench::Job& job, Distance distance) {
  distance.PVertexSubstitution() = job.Number(2);
  distance.PVertexInsertion() = distance.PVertexDeletion() = job.Number(3);
  distance.PEdgeSubstitution() = job.Number(4);
  distance.PEdgeInsertion() = distance.PEdgeDeletion() = job.Number(5);
  Time(job, distance);
}

template <class Labels>
void RunOn(bench::Job& job) {
  BipartiteGED<Labels, Labels> unrefined;
  unrefined.Refine() = false;
  job.Choose(1, {
                    {"unrefined", [&] { TimeWithCosts(job, unrefined); }},
                    {"BipartiteGED", [&] { TimeWithCosts(job, BipartiteGED<Labels, Labels>()); }},
                    {"PGED", [&] { TimeWithCosts(job, PGED<Labels, Labels>()); }},
                    {"BMF", [&] { TimeWithCosts(job, BMF<Labels, Labels>()); }},
                    {"sBMF", [&] { TimeWithCosts(job, sBMF<Labels, Labels>()); }},
                    {"TWEC", [&] { Time(job, TWEC<Labels, Labels>()); }},
                    {"HGED", [&] { Time(job, HGED<Labels, Labels>()); }},
                });
}

void Run(bench::Job& job) { job.Word(0) == "delta" ? RunOn<Delta>(job) : RunOn<Euclidean>(job); }

}  // namespace

int main(int count, char** words) { return bench::Main(count, words, Run); }
