#include "graph_kernels.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "spare/graph/similarity/attributed_shortest_path_kernel.hpp"
#include "spare/graph/similarity/graph_hopper.hpp"
#include "spare/graph/similarity/graphlet_kernel.hpp"
#include "spare/graph/similarity/nspd_kernel.hpp"
#include "spare/graph/similarity/propagation_kernel.hpp"
#include "spare/graph/similarity/random_walk_kernel.hpp"
#include "spare/graph/similarity/shortest_path_kernel.hpp"
#include "spare/graph/similarity/wasserstein_wl.hpp"
#include "spare/graph/similarity/weisfeiler_lehman.hpp"
#include "spare/graph/similarity/wl_optimal_assignment.hpp"

namespace spare::bindings {
namespace {

template <template <class, class> class Kernel>
AnyKernel Subtrees(const KernelOptions& options, double iterations) {
  Kernel<HashesKey, HashesKey> kernel;
  kernel.Iterations() = iterations;
  return OnGraphs(std::move(kernel), options);
}

AnyKernel ShortestPaths(const KernelOptions& options, double resolution) {
  ShortestPathKernel<HashesKey, NumbersKey> kernel;
  kernel.Resolution() = resolution;
  return OnGraphs(std::move(kernel), options);
}

AnyKernel AttributedShortestPaths(const KernelOptions& options, double resolution, bool linear) {
  AttributedShortestPathKernel<HashesKey, NumbersKey, NumbersKey> kernel;
  kernel.Resolution() = resolution;
  kernel.Linear() = OnOrOff(linear);
  return OnGraphs(std::move(kernel), options);
}

AnyKernel Hopper(const KernelOptions& options, bool linear) {
  GraphHopper<HashesKey, NumbersKey, NumbersKey> kernel;
  kernel.Linear() = OnOrOff(linear);
  return OnGraphs(std::move(kernel), options);
}

using WalkKernel = RandomWalkKernel<HashesKey, HashesKey, NumbersKey, NumbersKey>;

AnyKernel RandomWalks(const KernelOptions& options, double decay, const std::string& series,
                      std::optional<double> steps) {
  WalkKernel kernel;
  kernel.Decay() = decay;
  kernel.Series() = series;
  if (steps) kernel.Steps() = *steps;
  return OnGraphs(std::move(kernel), options);
}

double SafeDecayLimit(const Dataset& set, const Job& job) {
  std::vector<GraphView> graphs(set.Size());
  for (std::size_t g = 0; g < graphs.size(); ++g) graphs[g] = As<Graphs>(set)[g];
  return job.Run([&] { return WalkKernel().SafeDecayLimit(graphs); });
}

template <class RealAttributes>
AnyKernel Wasserstein(bool degrees, double iterations, double gamma, bool labels,
                      const std::string& distance) {
  WassersteinWL<HashesKey, HashesKey, RealAttributes, RealAttributes> kernel;
  kernel.Degrees() = OnOrOff(degrees);
  kernel.Iterations() = iterations;
  kernel.Gamma() = gamma;
  kernel.LabelWeight() = labels ? 1 : 0;
  kernel.Distance() = distance;
  return AnyKernel::Of<Graphs>(std::move(kernel));
}

AnyKernel Nspd(const KernelOptions& options, double radius, double distance) {
  NspdKernel<HashesKey, HashesKey> kernel;
  kernel.Radius() = radius;
  kernel.Distance() = distance;
  return OnGraphs(std::move(kernel), options);
}

AnyKernel Graphlets(const KernelOptions& options, double size, bool connected, double samples,
                    std::uint64_t seed) {
  GraphletKernel<HashesKey, HashesKey> kernel;
  kernel.Size() = size;
  kernel.Connected() = OnOrOff(connected);
  kernel.Samples() = samples;
  kernel.Seed() = seed;
  return OnGraphs(std::move(kernel), options);
}

AnyKernel Propagation(const KernelOptions& options, double iterations, double width,
                      const std::string& metric, std::uint64_t seed) {
  PropagationKernel<HashesKey, NumbersKey, NumbersKey> kernel;
  kernel.Iterations() = iterations;
  kernel.Width() = width;
  kernel.Metric() = metric;
  kernel.Seed() = seed;
  return OnGraphs(std::move(kernel), options);
}

const Family kGraphKernelsFamily([](py::module_& module) {
  module.def("kernel_labels", [](Array<std::uint64_t> hashes, Array<double> numbers) -> DatasetPtr {
    return std::make_shared<KernelLabels>(std::move(hashes), std::move(numbers));
  });
  module.def("weisfeiler_lehman", &Subtrees<WeisfeilerLehman>);
  module.def("wl_optimal_assignment", &Subtrees<WLOptimalAssignment>);
  module.def("shortest_path_kernel", &ShortestPaths);
  module.def("attributed_shortest_paths", &AttributedShortestPaths);
  module.def("graph_hopper", &Hopper);
  module.def("random_walk_kernel", &RandomWalks);
  module.def("safe_decay_limit", &SafeDecayLimit);
  module.def("wasserstein_on_labels", &Wasserstein<IgnoreLabel>);
  module.def("wasserstein_on_attributes", &Wasserstein<NumbersKey>);
  module.def("nspd_kernel", &Nspd);
  module.def("graphlet_kernel", &Graphlets);
  module.def("propagation_kernel", &Propagation);
});

}  // namespace
}  // namespace spare::bindings
