// Graph coverage through the C++ templates, built without any -march flag.
//
// Words: VERTEX_SIGMA EDGE_SIGMA euclidean|delta

#include "job.hpp"
#include "spare/core/matrix.hpp"
#include "spare/dissimilarity/delta.hpp"
#include "spare/dissimilarity/euclidean.hpp"
#include "spare/graph/similarity/graph_coverage.hpp"
#include "spare/similarity/distance_kernels.hpp"

namespace {

template <class VertexMeasure, class EdgeMeasure>
void Time(bench::Job& job) {
  using namespace spare;
  using Vertex = RBFKernel<VertexMeasure>;
  GraphCoverage<TensorProduct<ProductKernel<Vertex, Vertex, RBFKernel<EdgeMeasure>>>> coverage;
  auto& kernel = coverage.ProductAgent().KernelAgent();
  kernel.Kernel1Agent().Sigma() = kernel.Kernel2Agent().Sigma() = job.Number(0);
  kernel.Kernel3Agent().Sigma() = job.Number(1);
  const auto rows = job.Graphs();
  const auto columns = job.Graphs();
  job.Report([&] { return Gram(coverage, rows, columns, 1).values; });
}

void Run(bench::Job& job) {
  if (job.Word(2) == "delta") return Time<spare::Delta, spare::Delta>(job);
  Time<spare::Euclidean, spare::Euclidean>(job);
}

}  // namespace

int main(int count, char** words) { return bench::Main(count, words, Run); }
