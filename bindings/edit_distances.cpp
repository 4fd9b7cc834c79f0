#include "spare/graph/dissimilarity/edit_distances.hpp"

#include <array>
#include <cstdint>
#include <vector>

#include "module.hpp"

namespace spare::bindings {
namespace {

/// Any of the edit distances, which differ only in their rule.
class Edits : public detail::ged::EditDistance<Edits, Measure, Measure> {
 public:
  explicit Edits(const detail::ged::EditRule& rule) : rule_(rule) {}
  const detail::ged::EditRule& Rule() const { return rule_; }

 private:
  detail::ged::EditRule rule_;
};

using Weights = std::array<double, 6>;
using Fractions = std::array<double, 3>;

template <template <class, class> class Distance>
auto Weighted(const Weights& weights, bool normalize) {
  Distance<Measure, Measure> distance;
  distance.PVertexSubstitution() = weights[0];
  distance.PVertexInsertion() = weights[1];
  distance.PVertexDeletion() = weights[2];
  distance.PEdgeSubstitution() = weights[3];
  distance.PEdgeInsertion() = weights[4];
  distance.PEdgeDeletion() = weights[5];
  distance.Normalize() = normalize;
  return distance;
}

template <template <class, class> class Distance>
Edits Blended(const Fractions& fractions) {
  Distance<Measure, Measure> distance;
  distance.PAlpha() = fractions[0];
  distance.PBeta() = fractions[1];
  distance.PGamma() = fractions[2];
  return Edits(distance.Rule());
}

Edits OnLabels(Edits edits, const Measure& vertex, const Measure& edge) {
  edits.VerticesDissAgent() = vertex;
  edits.EdgesDissAgent() = edge;
  return edits;
}

/// Source, target and cost of each, with -1 for none.
py::list Listed(const std::vector<EditOperation>& operations) {
  py::list list;
  for (const auto& [source, target, cost] : operations)
    list.append(
        py::make_tuple(static_cast<std::int64_t>(source), static_cast<std::int64_t>(target), cost));
  return list;
}

py::tuple Match(const Edits& edits, const Dataset& g, const Dataset& h, const Job& job) {
  if (g.Size() != 1 || h.Size() != 1) detail::Fail("A pair is two samples");
  const EditPath path = job.Run([&] { return edits.Match(As<Graphs>(g)[0], As<Graphs>(h)[0]); });
  return py::make_tuple(path.cost, path.lowerBound, path.exact, Listed(path.vertexOperations),
                        Listed(path.edgeOperations));
}

const Family kFamily([](py::module_& module) {
  py::class_<Edits>(module, "GraphEdits")
      .def("on_labels", &OnLabels)
      .def("erased", [](const Edits& edits) { return Measure::OfDiss(edits, ViewAs<Graphs>{}); })
      .def("match", &Match);
  module.def("bmf", [](const Weights& weights, bool normalize) {
    return Edits(Weighted<BMF>(weights, normalize).Rule());
  });
  module.def("sbmf", [](const Weights& weights, bool normalize, double runs, std::uint64_t seed) {
    auto distance = Weighted<sBMF>(weights, normalize);
    distance.NShuffles() = runs;
    distance.Seed() = seed;
    return Edits(distance.Rule());
  });
  module.def("bipartite_ged", [](const Weights& weights, bool normalize, bool refine) {
    auto distance = Weighted<BipartiteGED>(weights, normalize);
    distance.Refine() = refine;
    return Edits(distance.Rule());
  });
  module.def("pged", [](const Weights& weights, bool normalize, double workLimit) {
    auto distance = Weighted<PGED>(weights, normalize);
    distance.WorkLimit() = workLimit;
    return Edits(distance.Rule());
  });
  module.def("twec", &Blended<TWEC>);
  module.def("hged", &Blended<HGED>);
});

}  // namespace
}  // namespace spare::bindings
