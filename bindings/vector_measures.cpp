#include "module.hpp"
#include "spare/dissimilarity/euclidean.hpp"

namespace spare::bindings {
namespace {

template <class M>
Measure Weighted(const std::vector<double>& weights) {
  M measure;
  measure.WeightSetup(weights);
  return Measure::OfDiss(measure, ViewAs<Vectors>{});
}

const Family kFamily([](py::module_& module) {
  module.def("euclidean", &Weighted<Euclidean>);
  module.def("squared_euclidean", &Weighted<SquaredEuclidean>);
});

}  // namespace
}  // namespace spare::bindings
