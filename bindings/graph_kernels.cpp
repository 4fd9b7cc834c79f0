#include "graph_kernels.hpp"

#include "spare/graph/similarity/shortest_path_kernel.hpp"
#include "spare/graph/similarity/weisfeiler_lehman.hpp"
#include "spare/graph/similarity/wl_optimal_assignment.hpp"

namespace spare::bindings {
namespace {

template <template <class, class> class Kernel>
AnyKernel Subtrees(const KernelOptions& options, double iterations) {
  Kernel<Discrete, Discrete> kernel;
  kernel.Iterations() = iterations;
  return OnGraphs(std::move(kernel), options);
}

AnyKernel ShortestPaths(const KernelOptions& options, double resolution) {
  ShortestPathKernel<Discrete, Numeric> kernel;
  kernel.Resolution() = resolution;
  return OnGraphs(std::move(kernel), options);
}

const Family kFamily([](py::module_& module) {
  module.def("kernel_labels", [](Array<std::uint64_t> hashes, Array<double> numbers) -> DatasetPtr {
    return std::make_shared<KernelLabels>(std::move(hashes), std::move(numbers));
  });
  module.def("weisfeiler_lehman", &Subtrees<WeisfeilerLehman>);
  module.def("wl_optimal_assignment", &Subtrees<WLOptimalAssignment>);
  module.def("shortest_path_kernel", &ShortestPaths);
});

}  // namespace
}  // namespace spare::bindings
