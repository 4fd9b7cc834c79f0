// k-means on sequences of vectors, with DTW and MinSod cluster models: the SPARE paper's
// Listings 1 to 3.

#include <cstddef>
#include <iostream>
#include <vector>

#include "spare/clustering/kmeans.hpp"
#include "spare/dissimilarity/dtw.hpp"
#include "spare/dissimilarity/euclidean.hpp"
#include "spare/representative/min_sod.hpp"

using namespace spare;

using SequenceObjectType = std::vector<double>;
using SequenceType = std::vector<SequenceObjectType>;
using SequenceDissimilarityType = Dtw<Euclidean>;
using MinSodType = MinSod<SequenceType, SequenceDissimilarityType>;
using KmeansAlgoType = Kmeans<MinSodType, FirstK>;

int main() {
  Random random(1);
  std::vector<SequenceType> dataSet(300);
  for (std::size_t i = 0; i < dataSet.size(); ++i) {
    dataSet[i].assign(20 + random.Below(10), SequenceObjectType(5));
    for (SequenceObjectType& object : dataSet[i])
      for (double& value : object) value = (i % 2 == 0 ? 0 : 1) + 0.5 * random.Normal();
  }

  std::vector<NaturalType> labels(dataSet.size());
  KmeansAlgoType clusteringAlgorithm;
  clusteringAlgorithm.K() = 2;
  clusteringAlgorithm.RepInit() = MinSodType(20);
  clusteringAlgorithm.Process(dataSet.begin(), dataSet.end(), labels.begin());

  std::size_t right = 0;
  for (std::size_t i = 0; i < labels.size(); ++i) right += labels[i] == i % 2 ? 1 : 0;
  std::cout << right << " of " << labels.size() << " sequences are with their own class\n";
  return right == labels.size() ? 0 : 1;
}
