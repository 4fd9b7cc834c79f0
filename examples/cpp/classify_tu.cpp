// Reads a set of graphs in the TU format, and scores 3-NN under the Weisfeiler-Lehman distance by
// ten-fold cross-validation:
//   classify_tu path/to/MUTAG
// The folder SHAPES beside this file is a tiny such set, of paths and rings.

#include <cstddef>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include "spare/graph/similarity/weisfeiler_lehman.hpp"
#include "spare/io/tu.hpp"
#include "spare/supervised/knn_class.hpp"

namespace {

constexpr std::size_t kFolds = 10;

std::size_t CorrectInFold(const spare::TuSet& set, std::size_t fold) {
  spare::TuSet train, test;
  for (std::size_t i = 0; i < set.samples.size(); ++i) {
    spare::TuSet& part = i % kFolds == fold ? test : train;
    part.samples.push_back(set.samples[i]);
    part.labels.push_back(set.labels[i]);
  }
  using Distance = spare::WeisfeilerLehman<spare::TuCodes, spare::TuCodes>;
  spare::KnnClass<spare::TuGraph, Distance, std::string> knn;
  knn.K() = 3;
  knn.Learn(train.samples.begin(), train.samples.end(), train.labels.begin());
  std::vector<std::string> predicted(test.samples.size());
  knn.Process(test.samples.begin(), test.samples.end(), predicted.begin());
  std::size_t correct = 0;
  for (std::size_t i = 0; i < predicted.size(); ++i) correct += predicted[i] == test.labels[i];
  return correct;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw spare::SpareLogicError("Usage: classify_tu FOLDER");
  const spare::TuSet set = spare::ReadTu(argv[1]);
  if (set.labels.size() < kFolds)
    throw spare::SpareLogicError("This needs ten graphs with classes");
  std::size_t correct = 0;
  for (std::size_t fold = 0; fold < kFolds; ++fold) correct += CorrectInFold(set, fold);
  std::cout << correct << " of " << set.samples.size() << " graphs are classified correctly\n";
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
