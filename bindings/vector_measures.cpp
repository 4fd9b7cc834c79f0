#include <memory>
#include <sstream>
#include <string>

#include "module.hpp"
#include "spare/dissimilarity/complement.hpp"
#include "spare/dissimilarity/dissimilarity_matrix.hpp"
#include "spare/dissimilarity/euclidean.hpp"
#include "spare/dissimilarity/minkowski.hpp"
#include "spare/similarity/dot_kernels.hpp"

namespace spare::bindings {
namespace {

template <class M>
Measure Weighted(M measure, const std::vector<double>& weights) {
  measure.WeightSetup(weights);
  return Measure::OfDiss(measure, ViewAs<Vectors>{});
}

/// Borrows the array: each call from Python makes its measure anew, and a copy would take longer
/// than the look-ups.
Measure Precomputed(const Array<double>& matrix) {
  const auto size = static_cast<std::size_t>(matrix.shape(0));
  RowCount(matrix, size);
  const auto release = [held = matrix.inc_ref()](const double*) {
    const py::gil_scoped_acquire acquired;
    held.dec_ref();
  };
  const detail::SquareTable measure({matrix.data(), release}, size);
  return Measure::OfDiss(measure, [](const SampleRef& sample) {
    return static_cast<std::size_t>(ViewAs<Vectors>{}(sample)[0]);
  });
}

py::tuple ParseMatrix(const std::string& text, const Job& job) {
  DissimilarityMatrix matrix;
  std::istringstream in(text);
  job.Run([&] { matrix.LoadMatrix(in); });
  return py::make_tuple(ToArray<double>(matrix.DissMatrix().values), matrix.Indices());
}

const Family kVectorMeasuresFamily([](py::module_& module) {
  using Weights = const std::vector<double>&;
  module.def("euclidean", [](Weights weights) { return Weighted(Euclidean{}, weights); });
  module.def("squared_euclidean",
             [](Weights weights) { return Weighted(SquaredEuclidean{}, weights); });
  module.def("minkowski", [](double p, Weights weights) {
    Minkowski measure;
    measure.P() = p;
    return Weighted(measure, weights);
  });
  module.def("cosine", [] { return Measure::OfSim(Cosine{}, ViewAs<Vectors>{}); });
  module.def("polynomial_kernel", [](double degree, double offset) {
    PolynomialKernel kernel;
    kernel.D() = degree;
    kernel.V() = offset;
    return Measure::OfSim(kernel, ViewAs<Vectors>{});
  });
  module.def("tanh_kernel", [](double alpha, double beta) {
    return Measure::OfSim(HyperbolicTangentKernel(alpha, beta), ViewAs<Vectors>{});
  });
  module.def("complement", [](const Measure& kernel, double max) {
    Complement<Measure> complement;
    complement.Similarity() = kernel;
    complement.MaxValue() = max;
    return Measure::OfDiss(complement);
  });
  module.def("precomputed", &Precomputed);
  module.def("parse_matrix", &ParseMatrix);
});

}  // namespace
}  // namespace spare::bindings
