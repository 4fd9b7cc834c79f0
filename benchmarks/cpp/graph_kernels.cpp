// Graph kernels through the C++ templates.
//
// Words: CLASS

#include "job.hpp"
#include "spare/core/matrix.hpp"
#include "spare/graph/similarity/graph_hopper.hpp"
#include "spare/graph/similarity/graphlet_kernel.hpp"
#include "spare/graph/similarity/nspd_kernel.hpp"
#include "spare/graph/similarity/pyramid_match.hpp"
#include "spare/graph/similarity/random_walk_kernel.hpp"
#include "spare/graph/similarity/shortest_path_kernel.hpp"
#include "spare/graph/similarity/wasserstein_wl.hpp"
#include "spare/graph/similarity/wl_optimal_assignment.hpp"

namespace {

using namespace spare;

void Run(bench::Job& job) {
  const auto graphs = job.Graphs();
  const auto gram = [&](auto kernel) {
    return [&, kernel] { job.Report([&] { return Gram(kernel, graphs, 1).values; }); };
  };
  const auto distances = [&](auto kernel) {
    kernel.Distance() = "Wasserstein";
    return [&, kernel] { job.Report([&] { return Pairwise(kernel, graphs, 1).values; }); };
  };
  GraphHopper<> hopper;
  hopper.Sigma() = 4;
  const WassersteinWL<IgnoreLabel, IgnoreLabel, WholeLabel> onAttributes;
  job.Choose(0, {
                    {"ShortestPathKernel", gram(ShortestPathKernel<>())},
                    {"WLOptimalAssignment", gram(WLOptimalAssignment<>())},
                    {"NspdKernel", gram(NspdKernel<>())},
                    {"PyramidMatch", gram(PyramidMatch<>())},
                    {"GraphletKernel", gram(GraphletKernel<>())},
                    {"RandomWalkKernel", gram(RandomWalkKernel<>())},
                    {"GraphHopper", gram(hopper)},
                    {"Wasserstein-labels", distances(WassersteinWL<>())},
                    {"Wasserstein-attributes", distances(onAttributes)},
                });
}

}  // namespace

int main(int count, char** words) { return bench::Main(count, words, Run); }
