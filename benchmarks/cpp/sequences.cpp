// DTW and Levenshtein matrices through the C++ templates.
//
// Usage: sequences DUMP RESULT dtw CHANNELS WINDOW   (a negative window is none)
//        sequences DUMP RESULT levenshtein

#include <iostream>
#include <string>
#include <vector>

#include "dump.hpp"
#include "spare/core/matrix.hpp"
#include "spare/dissimilarity/dtw.hpp"
#include "spare/dissimilarity/euclidean.hpp"
#include "spare/dissimilarity/levenshtein.hpp"

namespace {

using Values = std::vector<double>;

template <class Measure, class Convert>
void Run(const std::vector<std::string>& arguments, const Measure& measure,
         const Convert& convert) {
  bench::Dump dump(arguments[1]);
  std::vector<decltype(convert(Values{}))> rows, columns;
  for (auto* set : {&rows, &columns})
    for (const Values& values : dump.Arrays()) set->push_back(convert(values));
  bench::Report(arguments[2], 1, [&] { return spare::Pairwise(measure, rows, columns, 1).values; });
}

}  // namespace

int main(int count, char** words) try {
  const std::vector<std::string> arguments(words, words + count);
  if (arguments.at(3) == "levenshtein") {
    Run(arguments, spare::Levenshtein{},
        [](const Values& values) { return std::string(values.begin(), values.end()); });
    return 0;
  }
  spare::Dtw<spare::SquaredEuclidean> dtw;
  if (std::stoi(arguments.at(5)) >= 0) dtw.W() = std::stoi(arguments[5]);
  Run(arguments, dtw, [channels = std::stol(arguments[4])](const Values& values) {
    std::vector<Values> series;
    for (auto at = values.begin(); at != values.end(); at += channels)
      series.emplace_back(at, at + channels);
    return series;
  });
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
