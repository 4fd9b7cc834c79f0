#include <cstdint>
#include <string>

#include "module.hpp"
#include "spare/graph/similarity/graph_coverage.hpp"

namespace spare::bindings {
namespace {

/// The three label kernels, and the name of their combination.
struct ArcKernel {
  std::string combination;
  Measure source, target, edge;

  template <template <class, class, class> class Kernel>
  auto Product() const {
    TensorProduct<Kernel<Measure, Measure, Measure>> product;
    product.KernelAgent().Kernel1Agent() = source;
    product.KernelAgent().Kernel2Agent() = target;
    product.KernelAgent().Kernel3Agent() = edge;
    return product;
  }

  /// Calls `use` with the tensor product under this kernel.
  template <class Use>
  auto WithProduct(const Use& use) const {
    if (combination == "product") return use(Product<ProductKernel>());
    if (combination == "min") return use(Product<MinKernel>());
    return use(Product<AvgKernel>());
  }
};

Measure Coverage(const ArcKernel& kernel, double vertexWeight, bool asDissimilarity) {
  return kernel.WithProduct([&](auto product) {
    GraphCoverage<decltype(product)> coverage;
    coverage.ProductAgent() = product;
    coverage.VertexWeight() = vertexWeight;
    return asDissimilarity ? Measure::OfDiss(coverage, ViewAs<Graphs>{})
                           : Measure::OfSim(coverage, ViewAs<Graphs>{});
  });
}

double Weight(const ArcKernel& kernel, const Dataset& g, const Dataset& h, const Job& job) {
  return job.Run([&] {
    return kernel.WithProduct(
        [&](const auto& product) { return product.product(As<Graphs>(g)[0], As<Graphs>(h)[0]); });
  });
}

py::tuple Terms(const ArcKernel& kernel, const Dataset& g, const Dataset& h, const Job& job) {
  std::vector<std::size_t> rows, columns;
  std::vector<double> terms;
  const auto keep = [&](std::size_t row, std::size_t column, double term) {
    rows.push_back(row);
    columns.push_back(column);
    terms.push_back(term);
  };
  job.Run([&] {
    kernel.WithProduct([&](const auto& product) {
      product.ForEachTerm(As<Graphs>(g)[0], As<Graphs>(h)[0], keep);
    });
  });
  return py::make_tuple(ToArray<double>(terms), ToArray<std::int64_t>(rows),
                        ToArray<std::int64_t>(columns));
}

/// A kernel on one of the two columns of a vertex label, where sources and targets differ.
Measure OnColumn(const Measure& kernel, std::size_t column) {
  return Measure::OfSim(kernel, [column](const SampleRef& label) {
    return As<Records>(*label.set).Value(column, label.index).value();
  });
}

const Family kCoverageFamily([](py::module_& module) {
  py::class_<ArcKernel>(module, "ArcKernel")
      .def(py::init<std::string, Measure, Measure, Measure>())
      .def("coverage", &Coverage)
      .def("weight", &Weight)
      .def("terms", &Terms);
  module.def("on_column", &OnColumn);
});

}  // namespace
}  // namespace spare::bindings
