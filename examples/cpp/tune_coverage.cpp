// Tunes graph coverage with the genetic algorithm, and classifies drawings of letters by k-NN.

#include <cstddef>
#include <iostream>
#include <string>
#include <vector>

#include "spare/dissimilarity/euclidean.hpp"
#include "spare/environment/real_code.hpp"
#include "spare/graph/generators.hpp"
#include "spare/graph/similarity/graph_coverage.hpp"
#include "spare/optimizer/genetic_algorithm.hpp"
#include "spare/similarity/distance_kernels.hpp"
#include "spare/supervised/knn_class.hpp"

namespace {

using namespace spare;
using Rbf = RBFKernel<Euclidean>;
using Coverage = GraphCoverage<TensorProduct<ProductKernel<Rbf, Rbf, Rbf>>>;
using Drawings = LabelledSet<VectorGraph, std::string>;

/// The accuracy on `queries` of the classifier whose genes are a width and a vertex weight.
struct Accuracy {
  const Drawings* train = nullptr;
  const Drawings* queries = nullptr;

  double Eval(const std::vector<double>& genes) const {
    KnnClass<VectorGraph, Coverage, std::string> knn;
    auto& kernel = knn.DissAgent().ProductAgent().KernelAgent();
    kernel.Kernel1Agent().Sigma() = kernel.Kernel2Agent().Sigma() = genes[0];
    knn.DissAgent().VertexWeight() = genes[1];
    knn.Learn(train->samples.begin(), train->samples.end(), train->labels.begin());

    std::vector<std::string> predicted(queries->samples.size());
    knn.Process(queries->samples.begin(), queries->samples.end(), predicted.begin());
    double right = 0;
    for (std::size_t i = 0; i < predicted.size(); ++i) right += predicted[i] == queries->labels[i];
    return right / static_cast<double>(predicted.size());
  }
};

}  // namespace

int main() {
  LetterDrawings letters;
  letters.Distortion() = 1.5;
  const Drawings train = letters.Generate(750, 0);
  const Drawings valid = letters.Generate(750, 1);
  const Drawings test = letters.Generate(750, 2);

  PGeneticAlgorithm<RealCode<Accuracy>> optimizer;
  optimizer.EnvAgent() =
      RealCode<Accuracy>({{0.1, 10, Scale::kLogarithmic}, {0.01, 30, Scale::kLogarithmic}});
  optimizer.EnvAgent().FitnessAgent() = {&train, &valid};
  optimizer.Selection() = "Tournament";
  optimizer.MaxEvolutions() = 8;
  optimizer.Initialize();
  optimizer.Execute();

  const std::vector<double>& best = optimizer.GetSolution();
  const double accuracy = Accuracy{&train, &test}.Eval(best);
  std::cout << "sigma " << best[0] << ", vertex weight " << best[1] << ", test accuracy "
            << accuracy << '\n';
  return accuracy > 0.8 ? 0 : 1;
}
