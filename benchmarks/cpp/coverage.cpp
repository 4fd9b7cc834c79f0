// Graph coverage through the C++ templates, built without any -march flag.
//
// Usage: coverage DUMP RESULT VERTEX_SIGMA EDGE_SIGMA euclidean|delta THREADS

#include <iostream>
#include <string>
#include <vector>

#include "dump.hpp"
#include "spare/core/matrix.hpp"
#include "spare/dissimilarity/delta.hpp"
#include "spare/dissimilarity/euclidean.hpp"
#include "spare/graph/similarity/graph_coverage.hpp"
#include "spare/similarity/distance_kernels.hpp"

namespace {

template <class VertexMeasure, class EdgeMeasure>
void Run(const std::vector<std::string>& arguments) {
  using namespace spare;
  using Vertex = RBFKernel<VertexMeasure>;
  GraphCoverage<TensorProduct<ProductKernel<Vertex, Vertex, RBFKernel<EdgeMeasure>>>> coverage;
  auto& kernel = coverage.ProductAgent().KernelAgent();
  kernel.Kernel1Agent().Sigma() = kernel.Kernel2Agent().Sigma() = std::stod(arguments[3]);
  kernel.Kernel3Agent().Sigma() = std::stod(arguments[4]);
  bench::Dump dump(arguments[1]);
  const auto rows = dump.Graphs();
  const auto columns = dump.Graphs();
  const std::size_t threads = std::stoul(arguments.at(6));
  bench::Report(arguments[2], 1, [&] { return Gram(coverage, rows, columns, threads).values; });
}

}  // namespace

int main(int count, char** words) try {
  const std::vector<std::string> arguments(words, words + count);
  if (arguments.at(5) == "delta") {
    Run<spare::Delta, spare::Delta>(arguments);
  } else {
    Run<spare::Euclidean, spare::Euclidean>(arguments);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
