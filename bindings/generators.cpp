#include "spare/graph/generators.hpp"

#include <cstdint>

#include "module.hpp"

namespace spare::bindings {
namespace {

/// Orders, sizes, edge ends, vertex labels and edge labels as flat arrays, and the classes.
template <class Label>
py::tuple Flatten(const LabelledSet<VectorGraph, Label>& set) {
  std::vector<std::size_t> orders, sizes, ends;
  std::vector<double> vertexLabels, edgeLabels;
  for (const VectorGraph& graph : set.samples) {
    orders.push_back(graph.Order());
    sizes.push_back(graph.Size());
    for (std::size_t i = 0; i < graph.Order(); ++i)
      vertexLabels.insert(vertexLabels.end(), graph.VertexLabel(i).begin(),
                          graph.VertexLabel(i).end());
    for (std::size_t e = 0; e < graph.Size(); ++e) {
      ends.insert(ends.end(), {graph.EdgeAt(e).from, graph.EdgeAt(e).to});
      edgeLabels.insert(edgeLabels.end(), graph.EdgeLabel(e).begin(), graph.EdgeLabel(e).end());
    }
  }
  return py::make_tuple(ToArray<std::int64_t>(orders), ToArray<std::int64_t>(sizes),
                        ToArray<std::int64_t>(ends), ToArray<double>(vertexLabels),
                        ToArray<double>(edgeLabels), set.labels);
}

py::tuple Markov(std::size_t count, double order, std::pair<double, double> sizes,
                 std::pair<double, double> dimensions, double separation, double deviation,
                 std::uint64_t seed, std::uint64_t split, const Job& job) {
  MarkovGraphs generator;
  generator.Order() = order;
  generator.MinSize() = sizes.first;
  generator.MaxSize() = sizes.second;
  generator.VertexDimension() = dimensions.first;
  generator.EdgeDimension() = dimensions.second;
  generator.Separation() = separation;
  generator.Deviation() = deviation;
  generator.Seed() = seed;
  return Flatten(job.Run([&] { return generator.Generate(count, split); }));
}

py::tuple Letters(std::size_t count, double distortion, std::uint64_t seed, std::uint64_t split,
                  const Job& job) {
  LetterDrawings generator;
  generator.Distortion() = distortion;
  generator.Seed() = seed;
  return Flatten(job.Run([&] { return generator.Generate(count, split); }));
}

const Family kGeneratorsFamily([](py::module_& module) {
  module.def("markov_graphs", &Markov);
  module.def("letter_drawings", &Letters);
});

}  // namespace
}  // namespace spare::bindings
