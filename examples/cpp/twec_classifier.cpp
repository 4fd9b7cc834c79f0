// Classifies graphs by their nearest neighbours under the TWEC edit distance, as in Listings 4 and
// 5 of the SPARE paper, and shows the edits between one graph and its nearest neighbour.

#include <cstddef>
#include <iostream>
#include <string>
#include <vector>

#include "spare/dissimilarity/euclidean.hpp"
#include "spare/graph/dissimilarity/edit_distances.hpp"
#include "spare/graph/generators.hpp"
#include "spare/supervised/knn_class.hpp"

using LabeledGraphType = spare::VectorGraph;
using LabelType = std::string;
using VertexLabelsDissimilarityType = spare::Euclidean;
using EdgeLabelsDissimilarityType = spare::Euclidean;
using GraphDissimilarityType =
    spare::TWEC<VertexLabelsDissimilarityType, EdgeLabelsDissimilarityType>;
using ClassifierType = spare::KnnClass<LabeledGraphType, GraphDissimilarityType, LabelType>;

namespace {

void Generate(unsigned split, std::vector<LabeledGraphType>& graphs,
              std::vector<LabelType>& labels) {
  spare::MarkovGraphs problem;
  problem.Separation() = 0.05;
  const auto set = problem.Generate(100, split);
  graphs = set.samples;
  for (const int label : set.labels) labels.emplace_back(label == 0 ? "low" : "high");
}

}  // namespace

int main() {
  std::vector<LabeledGraphType> trainGraphs, testGraphs;
  std::vector<LabelType> trainLabels, testLabels, outLabels;
  Generate(0, trainGraphs, trainLabels);
  Generate(1, testGraphs, testLabels);

  ClassifierType graphClassifier;
  graphClassifier.K() = 3;
  graphClassifier.DissAgent().PBeta() = 0.2;
  graphClassifier.Learn(trainGraphs.begin(), trainGraphs.end(), trainLabels.begin());
  outLabels.assign(testGraphs.size(), "undetermined");
  graphClassifier.Process(testGraphs.begin(), testGraphs.end(), outLabels.begin());

  std::size_t right = 0;
  for (std::size_t i = 0; i < testLabels.size(); ++i) right += outLabels[i] == testLabels[i];
  std::cout << right << " of " << testLabels.size() << " test graphs are classified correctly\n";

  const GraphDissimilarityType& twec = graphClassifier.DissAgent();
  const spare::Neighbour nearest = spare::Nearest(twec, testGraphs, trainGraphs)(0, 0);
  const spare::EditPath path = twec.Match(testGraphs[0], trainGraphs[nearest.index]);
  std::cout << "The first is at " << path.cost << " from training graph " << nearest.index
            << ", with the vertex map";
  for (const std::size_t image : path.mapping) std::cout << ' ' << image;
  std::cout << '\n';
  return 100 * right >= 90 * testLabels.size() ? 0 : 1;
}
