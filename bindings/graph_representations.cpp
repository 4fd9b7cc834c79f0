// Graphs as matrices and as sequences, and the one kernel that needs eigenvectors.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>

#include "graph_kernels.hpp"
#include "module.hpp"
#include "spare/graph/matrix/eigenvectors.hpp"
#include "spare/graph/matrix/heat_matrix.hpp"
#include "spare/graph/matrix/laplacian.hpp"
#include "spare/graph/matrix/transition.hpp"
#include "spare/graph/seriation/eigen_seriation.hpp"
#include "spare/graph/similarity/pyramid_match.hpp"

namespace spare::bindings {
namespace {

/// A graph whose edge labels, if a representation reads them, are rows of `Vectors`.
struct WeightedGraph : GraphView {
  const Vectors* weights;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): templates see this type.
  Span<const double> EdgeLabel(std::size_t e) const {
    if (weights == nullptr) detail::Fail("The edges have no weights");
    return (*weights)[firstEdge.index + e];
  }
};

/// Lets one instantiation serve with weights and, if the edges have no labels, without.
struct WeightIfAny {
  static double Of(const WeightedGraph& graph, std::size_t edge) {
    return graph.weights == nullptr ? 1 : detail::ScalarWeight::Of(graph, edge);
  }
};

/// What Python asks of any matrix representation.
struct Representation {
  std::function<void(const WeightedGraph&, Eigen::MatrixXd&)> fill;
  std::function<std::vector<std::size_t>(const WeightedGraph&)> walk;

  template <class Typed>
  static Representation Of(const Typed& typed) {
    EigenSeriation<Typed> seriation;
    seriation.RepresentationAgent() = typed;
    return {[typed](const WeightedGraph& g, Eigen::MatrixXd& out) { typed.getMatrix(g, out); },
            [seriation](const WeightedGraph& g) { return seriation.Walk(g); }};
  }

  /// The matrix itself if `eigenvectors` is 0.
  template <class Typed>
  static Representation Of(const Typed& typed, std::size_t eigenvectors) {
    if (eigenvectors == 0) return Of(typed);
    Eigenvectors<Typed> vectors;
    vectors.RepresentationAgent() = typed;
    vectors.K() = eigenvectors;
    return Of(vectors);
  }
};

template <class Typed>
void BindRepresentation(py::module_& module, const char* name) {
  module.def(name, [](std::size_t vectors) { return Representation::Of(Typed{}, vectors); });
}

/// Calls `task(position, graph)` on the job's threads; an error names the graph.
void ForEachGraph(const Graphs& graphs, const Job& job,
                  const std::function<void(std::size_t, const WeightedGraph&)>& task) {
  job.Run([&] {
    const detail::Progress progress(graphs.Size());
    detail::ParallelFor(graphs.Size(), [&](std::size_t g) {
      try {
        const GraphView graph = graphs[g];
        task(g, {graph, dynamic_cast<const Vectors*>(graph.firstEdge.set)});
      } catch (const SpareLogicError& error) {
        detail::Fail("Sample ", g, ": ", error.what());
      }
      progress.Advance();
    });
  });
}

/// Column-major arrays, which own the memory that Eigen filled.
py::list Matrices(const Representation& representation, const Dataset& graphs, const Job& job) {
  std::vector<Eigen::MatrixXd> matrices(graphs.Size());
  ForEachGraph(As<Graphs>(graphs), job, [&](std::size_t g, const WeightedGraph& graph) {
    representation.fill(graph, matrices[g]);
  });
  py::list arrays;
  for (Eigen::MatrixXd& matrix : matrices) {
    auto* held = new Eigen::MatrixXd(std::move(matrix));
    const py::capsule owner(held, [](void* own) { delete static_cast<Eigen::MatrixXd*>(own); });
    arrays.append(
        py::array_t<double, py::array::f_style>({held->rows(), held->cols()}, held->data(), owner));
  }
  return arrays;
}

/// The walks one after another, as positions among all the vertices.
py::array_t<std::int64_t> Walks(const Representation& representation, const Dataset& set,
                                const Job& job) {
  const auto& graphs = As<Graphs>(set);
  const std::size_t total = graphs.Size() > 0 ? graphs[0].firstVertex.set->Size() : 0;
  py::array_t<std::int64_t> positions(static_cast<py::ssize_t>(total));
  ForEachGraph(graphs, job,
               [&, out = positions.mutable_data()](std::size_t, const WeightedGraph& graph) {
                 const std::size_t first = graph.firstVertex.index;
                 std::int64_t* at = out + first;
                 for (const std::size_t vertex : representation.walk(graph))
                   *at++ = static_cast<std::int64_t>(first + vertex);
               });
  return positions;
}

AnyKernel PyramidKernel(const KernelOptions& options, double dimensions, double levels) {
  PyramidMatch<HashesKey, NumbersKey> kernel;
  kernel.Dimensions() = dimensions;
  kernel.Levels() = levels;
  return OnGraphs(std::move(kernel), options);
}

const Family kGraphRepresentationsFamily([](py::module_& module) {
  py::class_<Representation>(module, "Representation")
      .def("matrices", &Matrices)
      .def("walks", &Walks);
  BindRepresentation<detail::AdjacencyMatrix<WeightIfAny>>(module, "adjacency");
  BindRepresentation<detail::LaplacianMatrix<WeightIfAny, false>>(module, "laplacian");
  BindRepresentation<detail::LaplacianMatrix<WeightIfAny, true>>(module, "normalized_laplacian");
  BindRepresentation<Transition>(module, "transition");
  BindRepresentation<SymTransition>(module, "sym_transition");
  BindRepresentation<WTransition>(module, "w_transition");
  BindRepresentation<InducedTransition>(module, "induced_transition");
  module.def("heat_matrix", [](std::size_t vectors, double time) {
    HeatMatrix heat;
    heat.T() = time;
    return Representation::Of(heat, vectors);
  });
  module.def("pyramid_match", &PyramidKernel);
});

}  // namespace
}  // namespace spare::bindings
