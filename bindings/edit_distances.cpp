#include "spare/graph/dissimilarity/edit_distances.hpp"

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "module.hpp"
#include "spare/engine/graphs/edits/median.hpp"

namespace spare::bindings {
namespace {

namespace ged = detail::ged;

/// `ColourOf` a float, bytes, or a tuple of such.
detail::Colour ColourOfObject(py::handle value) {
  if (py::isinstance<py::float_>(value)) return detail::ColourOf(value.cast<double>());
  if (py::isinstance<py::bytes>(value)) return detail::ColourOf(value.cast<std::string>());
  detail::Colour colour = 0;
  for (const py::handle part : value) colour = detail::Mix(colour, ColourOfObject(part));
  return colour;
}

/// What the edit distances need of all the vertex labels, or all the edge labels, but their
/// measure.
struct EditTraits {
  std::vector<detail::Colour> keys;
  std::vector<ged::Indel> factors;

  /// `attributes` holds pairs of the distinct values and each label's position among them, or -1.
  /// `costs` is None, or has a row of insertion and deletion for each label.
  EditTraits(std::size_t count, const py::list& attributes, const py::object& costs) {
    for (const py::handle attribute : attributes) {
      std::vector<detail::Colour> colours{1};
      for (const py::handle value : attribute[py::int_(0)])
        colours.push_back(ColourOfObject(value));
      const auto codes = attribute[py::int_(1)].cast<Array<std::int64_t>>();
      detail::RequireSameLength("codes", ToSpan(codes).size(), count);
      keys.resize(count);
      for (std::size_t i = 0; i < count; ++i)
        keys[i] = detail::Mix(keys[i], colours.at(static_cast<std::size_t>(codes.data()[i] + 1)));
    }
    if (costs.is_none()) return;
    const auto rows = costs.cast<Array<double>>();
    detail::RequireSameLength("costs", RowCount(rows, 2), count);
    for (std::size_t i = 0; i < count; ++i)
      factors.push_back({rows.data()[2 * i], rows.data()[2 * i + 1]});
  }

  void AppendTo(ged::EditLabels& labels, std::size_t first, std::size_t count) const {
    if (!keys.empty())
      labels.keys.insert(labels.keys.end(), keys.data() + first, keys.data() + first + count);
    if (!factors.empty())
      labels.factors.insert(labels.factors.end(), factors.data() + first,
                            factors.data() + first + count);
  }
};

class EditableGraphs final : public Dataset {
 public:
  EditableGraphs(DatasetPtr held, EditTraits ofVertices, EditTraits ofEdges)
      : Dataset(held->Size()),
        graphs(std::move(held)),
        vertices(std::move(ofVertices)),
        edges(std::move(ofEdges)) {}

  DatasetPtr graphs;
  EditTraits vertices, edges;
};

/// Any of the edit distances, which differ only in their rule.
struct GraphEdits {
  ged::EditRule rule;
  Measure vertex, edge;

  ged::EditInput InputOf(const SampleList<SampleRef>& samples) const {
    const auto graphs = samples.Map([](const SampleRef& sample) {
      return As<Graphs>(*As<EditableGraphs>(*sample.set).graphs)[sample.index];
    });
    ged::EditInput input{detail::Topology(graphs),
                         {vertex.SplitDiss(detail::VertexLabels(graphs)), {}, {}},
                         {edge.SplitDiss(detail::EdgeLabels(graphs)), {}, {}}};
    for (std::size_t g = 0; g < graphs.size(); ++g) {
      const auto& set = As<EditableGraphs>(*samples[g].set);
      set.vertices.AppendTo(input.vertices, graphs[g].firstVertex.index, graphs[g].order);
      set.edges.AppendTo(input.edges, graphs[g].firstEdge.index, graphs[g].size);
    }
    return input;
  }

  std::shared_ptr<const ged::GraphEditSet> PrepareDiss(const SampleList<SampleRef>& samples) const {
    return std::make_shared<ged::GraphEditSet>(rule, InputOf(samples), Symmetric());
  }

  double Diss(const SampleRef& g, const SampleRef& h) const {
    using One = SampleList<SampleRef>;
    return Comparison(PrepareDiss(One::Borrow(g)), PrepareDiss(One::Borrow(h))).At(0, 0);
  }

  bool Symmetric() const {
    return rule.SymmetricOnSymmetricLabels() && vertex.Symmetric() && edge.Symmetric();
  }
};

using EditWeightList = std::array<double, 6>;

template <template <class, class> class Distance>
auto WithEditWeights(const EditWeightList& weights, bool normalize) {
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
ged::EditRule BlendedRule(const std::array<double, 3>& fractions) {
  Distance<Measure, Measure> distance;
  distance.PAlpha() = fractions[0];
  distance.PBeta() = fractions[1];
  distance.PGamma() = fractions[2];
  return distance.Rule();
}

GraphEdits RuleOnLabels(ged::EditRule rule, const Measure& vertex, const Measure& edge,
                        bool canonical, bool byLabel, bool equalFactors) {
  rule.canonical = canonical;
  rule.byLabel = byLabel;
  rule.equalFactors = equalFactors;
  return {rule, vertex, edge};
}

/// Source, target and cost of each, with -1 for none.
py::list ListedOperations(const std::vector<EditOperation>& operations) {
  py::list list;
  for (const auto& [source, target, cost] : operations)
    list.append(
        py::make_tuple(static_cast<std::int64_t>(source), static_cast<std::int64_t>(target), cost));
  return list;
}

py::tuple MatchGraphs(const GraphEdits& edits, const Dataset& g, const Dataset& h, const Job& job) {
  if (g.Size() != 1 || h.Size() != 1) detail::Fail("A pair is two samples");
  const EditPath path = job.Run(
      [&] { return edits.PrepareDiss(SamplesOf(g))->PathTo(*edits.PrepareDiss(SamplesOf(h))); });
  return py::make_tuple(path.cost, path.lowerBound, path.exact,
                        ListedOperations(path.vertexOperations),
                        ListedOperations(path.edgeOperations));
}

/// Two flat arrays.
py::tuple BoundGraphs(const GraphEdits& edits, const Dataset& x, const Dataset& y, const Job& job) {
  const EditBounds bounds = job.Run([&] {
    const auto rows = edits.PrepareDiss(SamplesOf(x));
    return ged::GraphEditSet::Bounds(rows, &x == &y ? rows : edits.PrepareDiss(SamplesOf(y)));
  });
  return py::make_tuple(ToArray<double>(bounds.lower.values), ToArray<double>(bounds.upper.values));
}

/// The positions of the vertex labels and of the edge labels, and the edges' ends. The last graph
/// is the one to start from.
py::tuple MedianOfGraphs(const GraphEdits& edits, const Dataset& graphs,
                         const Array<double>& weights, std::size_t rounds, const Job& job) {
  detail::RequireSameLength("weights", ToSpan(weights).size() + 1, graphs.Size());
  const ged::BorrowedGraph median = job.Run([&] {
    const ged::EditInput input = edits.InputOf(SamplesOf(graphs));
    return ged::MedianSearch(edits.rule, input, ToSpan(weights)).Run(rounds);
  });
  std::vector<std::size_t> ends;
  for (const auto [from, to] : median.edges) ends.insert(ends.end(), {from, to});
  return py::make_tuple(ToArray<std::int64_t>(median.vertexLabels),
                        ToArray<std::int64_t>(median.edgeLabels), ToArray<std::int64_t>(ends));
}

py::list UnfinishedOf(const GraphEdits& edits) {
  py::list pairs;
  for (const auto& [row, column, lower, upper] : edits.rule.unfinished->Sorted())
    pairs.append(py::make_tuple(row, column, lower, upper));
  return pairs;
}

const Family kEditDistancesFamily([](py::module_& module) {
  py::register_exception<WorkLimitError>(module, "WorkLimitError",
                                         module.attr("SpareRuntimeError"));
  py::class_<ged::EditRule>(module, "EditRule").def("on_labels", &RuleOnLabels);
  py::class_<GraphEdits>(module, "GraphEdits")
      .def("erased", [](const GraphEdits& edits) { return Measure::OfDiss(edits); })
      .def("collect_unfinished",
           [](GraphEdits& edits) { edits.rule.unfinished = std::make_shared<UnfinishedPairs>(); })
      .def("unfinished", &UnfinishedOf)
      .def("match", &MatchGraphs)
      .def("bounds", &BoundGraphs)
      .def("median", &MedianOfGraphs);
  module.def("editable_graphs", [](const DatasetPtr& graphs, const py::tuple& vertices,
                                   const py::tuple& edges) {
    const auto traits = [](const py::tuple& side) {
      return EditTraits(side[0].cast<std::size_t>(), side[1], side[2]);
    };
    return DatasetPtr(std::make_shared<EditableGraphs>(graphs, traits(vertices), traits(edges)));
  });
  module.def("bmf", [](const EditWeightList& weights, bool normalize) {
    return WithEditWeights<BMF>(weights, normalize).Rule();
  });
  module.def("sbmf",
             [](const EditWeightList& weights, bool normalize, double runs, std::uint64_t seed) {
               auto distance = WithEditWeights<sBMF>(weights, normalize);
               distance.NShuffles() = runs;
               distance.Seed() = seed;
               return distance.Rule();
             });
  module.def("bipartite_ged", [](const EditWeightList& weights, bool normalize,
                                 std::optional<bool> refine, double effort) {
    auto distance = WithEditWeights<BipartiteGED>(weights, normalize);
    distance.Refine() = refine;
    distance.Effort() = effort;
    return distance.Rule();
  });
  module.def("pged", [](const EditWeightList& weights, bool normalize, double workLimit) {
    auto distance = WithEditWeights<PGED>(weights, normalize);
    distance.WorkLimit() = workLimit;
    return distance.Rule();
  });
  module.def("twec", &BlendedRule<TWEC>);
  module.def("hged", &BlendedRule<HGED>);
});

}  // namespace
}  // namespace spare::bindings
