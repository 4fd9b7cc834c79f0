// Graphs as matrices, as sequences and as subtree counts.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>

#include "module.hpp"
#include "spare/graph/matrix/eigenvectors.hpp"
#include "spare/graph/matrix/heat_matrix.hpp"
#include "spare/graph/matrix/laplacian.hpp"
#include "spare/graph/matrix/transition.hpp"
#include "spare/graph/seriation/eigen_seriation.hpp"
#include "spare/graph/similarity/weisfeiler_lehman.hpp"

namespace spare::bindings {
namespace {

/// A graph whose edge labels are rows of `Vectors`.
struct WeightedGraph : GraphView {
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): templates see this type.
  Span<const double> EdgeLabel(std::size_t e) const {
    return ViewAs<Vectors>{}(GraphView::EdgeLabel(e));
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
        task(g, {graphs[g]});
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

/// Labels come as rows of `Vectors`, with a code per attribute.
using Subtrees = WeisfeilerLehman<ViewAs<Vectors>, ViewAs<Vectors>>;

/// The arguments of SciPy's `coo_array`.
py::tuple Features(const Subtrees& kernel, const Dataset& graphs, const Dataset& reference,
                   const Job& job) {
  std::vector<std::size_t> rows, columns;
  std::vector<double> values;
  const std::size_t width = job.Run([&] {
    const auto prepare = [&](const Dataset& set) {
      return kernel.PrepareSim(SamplesOf(set).Map(ViewAs<Graphs>{}));
    };
    const auto counts = prepare(graphs);
    return counts->ForEachFeature(*(&graphs == &reference ? counts : prepare(reference)),
                                  [&](std::size_t row, std::size_t column, double value) {
                                    rows.push_back(row);
                                    columns.push_back(column);
                                    values.push_back(value);
                                  });
  });
  const auto places = py::make_tuple(ToArray<std::int64_t>(rows), ToArray<std::int64_t>(columns));
  return py::make_tuple(py::make_tuple(ToArray<double>(values), places),
                        py::make_tuple(graphs.Size(), width));
}

const Family kFamily([](py::module_& module) {
  py::class_<Representation>(module, "Representation")
      .def("matrices", &Matrices)
      .def("walks", &Walks);
  BindRepresentation<Adjacency>(module, "adjacency");
  BindRepresentation<Laplacian>(module, "laplacian");
  BindRepresentation<NormalizedLaplacian>(module, "normalized_laplacian");
  BindRepresentation<Transition>(module, "transition");
  BindRepresentation<SymTransition>(module, "sym_transition");
  BindRepresentation<WTransition>(module, "w_transition");
  BindRepresentation<InducedTransition>(module, "induced_transition");
  module.def("heat_matrix", [](std::size_t vectors, double time) {
    HeatMatrix heat;
    heat.T() = time;
    return Representation::Of(heat, vectors);
  });
  py::class_<Subtrees>(module, "WeisfeilerLehman")
      .def(py::init([](double iterations, bool normalize) {
        Subtrees kernel;
        kernel.Iterations() = iterations;
        kernel.Normalize() = normalize ? "On" : "Off";
        return kernel;
      }))
      .def("erased",
           [](const Subtrees& kernel, bool asDissimilarity) {
             return asDissimilarity ? Measure::OfDiss(kernel, ViewAs<Graphs>{})
                                    : Measure::OfSim(kernel, ViewAs<Graphs>{});
           })
      .def("features", &Features);
});

}  // namespace
}  // namespace spare::bindings
