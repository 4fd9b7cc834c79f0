// Measures on strings, through the C++ templates.
//
// Words: Levenshtein INSERTION DELETION SUBSTITUTION
//        Osa | DamerauLevenshtein | Indel | JaroWinkler | Hamming
//        SmithWaterman OPEN EXTEND

#include <string>
#include <vector>

#include "job.hpp"
#include "spare/core/matrix.hpp"
#include "spare/dissimilarity/damerau_levenshtein.hpp"
#include "spare/dissimilarity/hamming.hpp"
#include "spare/dissimilarity/indel.hpp"
#include "spare/dissimilarity/jaro_winkler.hpp"
#include "spare/dissimilarity/levenshtein.hpp"
#include "spare/dissimilarity/osa.hpp"
#include "spare/similarity/smith_waterman.hpp"

namespace {

using namespace spare;
using bench::Job;

std::vector<std::string> ReadStrings(Job& job) {
  std::vector<std::string> all;
  for (const bench::Values& values : job.Arrays()) all.emplace_back(values.begin(), values.end());
  return all;
}

template <class Measure>
void Compare(Job& job, const Measure& measure) {
  const auto rows = ReadStrings(job);
  const auto columns = ReadStrings(job);
  if (rows.size() * columns.size() == 1)
    return job.Report([&] { return measure.Diss(rows[0], columns[0]); });
  job.Report([&] { return Pairwise(measure, rows, columns, 1).values; });
}

void Edit(Job& job) {
  Levenshtein edits;
  edits.InsertionCost() = job.Number(1);
  edits.DeletionCost() = job.Number(2);
  edits.SubstitutionCost() = job.Number(3);
  Compare(job, edits);
}

void Score(Job& job) {
  SmithWaterman scores;
  scores.OpenGap() = job.Number(1);
  scores.ExtendGap() = job.Number(2);
  const auto rows = ReadStrings(job);
  const auto columns = ReadStrings(job);
  job.Report([&] { return Gram(scores, rows, columns, 1).values; });
}

void Run(Job& job) {
  job.Choose(0, {
                    {"Levenshtein", [&] { Edit(job); }},
                    {"Osa", [&] { Compare(job, Osa()); }},
                    {"DamerauLevenshtein", [&] { Compare(job, DamerauLevenshtein()); }},
                    {"Indel", [&] { Compare(job, Indel()); }},
                    {"JaroWinkler", [&] { Compare(job, JaroWinkler()); }},
                    {"Hamming", [&] { Compare(job, Hamming()); }},
                    {"SmithWaterman", [&] { Score(job); }},
                });
}

}  // namespace

int main(int count, char** words) { return bench::Main(count, words, Run); }
