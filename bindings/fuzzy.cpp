// Evaluators, the stages of fuzzy systems, and the min-max network.

#include <cstdint>
#include <tuple>
#include <variant>

#include "module.hpp"
#include "spare/evaluator/gaussian.hpp"
#include "spare/evaluator/piecewise_linear.hpp"
#include "spare/multi_evaluator/fuzzy_antecedent.hpp"
#include "spare/multi_evaluator/fuzzy_consequent.hpp"
#include "spare/multi_evaluator/fuzzy_system.hpp"
#include "spare/multi_evaluator/multi_gaussian_antecedent.hpp"
#include "spare/supervised/min_max/network.hpp"

namespace spare::bindings {
namespace {

using Reals = std::vector<double>;

/// Either kind of membership function.
struct Term {
  std::variant<PiecewiseLinear, Gaussian> function;

  void EvalBlock(const double* x, std::size_t count, double* out) const {
    std::visit([&](const auto& held) { held.EvalBlock(x, count, out); }, function);
  }
};

using Antecedent = FuzzyAntecedent<Term>;
using Consequent = FuzzyConsequent<Term>;

std::size_t RowsOf(const Array<double>& matrix, std::size_t width) {
  if (matrix.ndim() != 2 || static_cast<std::size_t>(matrix.shape(1)) != width)
    detail::Fail("Expected rows of ", width, " values");
  return static_cast<std::size_t>(matrix.shape(0));
}

template <class Stage>
py::array_t<double> EvalRows(const Stage& stage, const Array<double>& x, const Job& job) {
  const std::size_t count = RowsOf(x, stage.InputSize());
  py::array_t<double> result({count, stage.OutputSize()});
  job.Run([&, out = result.mutable_data()] { stage.EvalRows(x.data(), count, out); });
  return result;
}

/// Lets `EvalRows` take a function of a block.
template <class EvalBlock>
struct BlockFunction {
  std::size_t in, out;
  EvalBlock evalBlock;

  std::size_t InputSize() const { return in; }
  std::size_t OutputSize() const { return out; }
  void EvalRows(const double* x, std::size_t count, double* y) const {
    detail::MapRows(x, in, count, y, out, 0,
                    [&](const double* block, std::size_t size, double* values, double*) {
                      evalBlock(block, size, values);
                    });
  }
};

template <class EvalBlock>
py::array_t<double> EvalBlocks(std::size_t in, std::size_t out, const EvalBlock& evalBlock,
                               const Array<double>& x, const Job& job) {
  return EvalRows(BlockFunction<EvalBlock>{in, out, evalBlock}, x, job);
}

template <class Stage>
py::class_<Stage> BindStage(py::module_& module, const char* name) {
  return py::class_<Stage>(module, name)
      .def_property_readonly("input_size", &Stage::InputSize)
      .def("eval", &EvalRows<Stage>);
}

template <class Stage>
Stage WithTerms(const Reals& layout, const std::vector<Term>& terms) {
  Stage stage;
  stage.StructureSetup(layout);
  for (std::size_t i = 0; i < terms.size(); ++i) stage.Membership(i) = terms[i];
  return stage;
}

template <class Last>
py::array_t<double> EvalSystem(const Antecedent& antecedent, const FuzzyRuleBlock& rules,
                               const Last& consequent, const Array<double>& x, const Job& job) {
  FuzzySystem<Antecedent, Last> system;
  system.AntecedentAgent() = antecedent;
  system.RulesAgent() = rules;
  system.ConsequentAgent() = consequent;
  return EvalRows(system, x, job);
}

void BindEvaluators(py::module_& module) {
  py::class_<Term>(module, "Term")
      .def("eval", [](const Term& term, const Array<double>& x, const Job& job) {
        return EvalBlocks(1, 1, [&](auto... block) { term.EvalBlock(block...); }, x, job);
      });
  module.def("piecewise_linear", [](const Array<double>& nodes) {
    PiecewiseLinear function;
    function.NodeSetup(ToSpan(nodes));
    return Term{function};
  });
  module.def("gaussian", [](double mean, double stdDev) {
    Gaussian function;
    function.ParamSetup(mean, stdDev);
    return Term{function};
  });
  BindStage<MultiGaussianAntecedent>(module, "MultiGaussianAntecedent")
      .def(py::init(
          [](std::size_t size, const std::vector<std::pair<Reals, std::vector<Reals>>>& terms) {
            MultiGaussianAntecedent stage;
            stage.StructureSetup(size, terms.size());
            for (std::size_t i = 0; i < terms.size(); ++i)
              stage.MembershipParamSetup(i, terms[i].first, terms[i].second);
            return stage;
          }));
}

void BindSystems(py::module_& module) {
  BindStage<Antecedent>(module, "FuzzyAntecedent").def(py::init(&WithTerms<Antecedent>));
  BindStage<FuzzyRuleBlock>(module, "FuzzyRuleBlock")
      .def(py::init(
          [](std::size_t in, std::size_t out, const std::vector<std::pair<double, Reals>>& rules) {
            FuzzyRuleBlock stage;
            stage.StructureSetup(in, out, rules.size());
            for (std::size_t r = 0; r < rules.size(); ++r)
              stage.RuleSetup(r, rules[r].first, rules[r].second);
            return stage;
          }));
  BindStage<Consequent>(module, "FuzzyConsequent")
      .def(py::init(
          [](const Reals& layout, const std::vector<Term>& terms, const std::vector<Reals>& grids) {
            auto stage = WithTerms<Consequent>(layout, terms);
            for (std::size_t v = 0; v < grids.size(); ++v)
              stage.SamplingSetup(v, grids[v].at(0), grids[v].at(1), grids[v].at(2));
            return stage;
          }));
  py::class_<HyperplaneConsequent>(module, "HyperplaneConsequent")
      .def(py::init([](const Reals& structure, const std::vector<Reals>& planes) {
        HyperplaneConsequent stage;
        stage.StructureSetup(structure);
        for (std::size_t i = 0; i < planes.size(); ++i) stage.HyperplaneSetup(i, planes[i]);
        return stage;
      }))
      .def_property_readonly("input_size", &HyperplaneConsequent::InputSize)
      .def_property_readonly("dimension", &HyperplaneConsequent::Dimension)
      // Each row has x, and then the activations.
      .def("eval",
           [](const HyperplaneConsequent& stage, const Array<double>& rows, const Job& job) {
             const auto evalBlock = [&](const double* x, std::size_t count, double* out) {
               stage.EvalBlock(x, x + stage.Dimension() * count, count, out);
             };
             return EvalBlocks(stage.Dimension() + stage.InputSize(), stage.OutputSize(), evalBlock,
                               rows, job);
           });
  module.def("eval_fuzzy_system", &EvalSystem<Consequent>);
  module.def("eval_fuzzy_system", &EvalSystem<HyperplaneConsequent>);
}

/// The offsets and ranges of the features, and each box's corners and class.
using NetworkParts =
    std::tuple<Reals, Reals, std::vector<Reals>, std::vector<Reals>, std::vector<std::size_t>>;

NetworkParts TrainNetwork(const detail::MinMaxSettings& settings, const Array<double>& x,
                          std::vector<std::size_t> classes, bool normalize, const Job& job) {
  detail::LabelledPoints data{{}, std::move(classes)};
  data.points.columns = static_cast<std::size_t>(x.shape(1));
  data.points.rows = RowsOf(x, data.points.columns);
  data.points.values.assign(x.data(), x.data() + x.size());
  if (data.classes.empty() || data.classes.size() != data.points.rows)
    detail::Fail("MMNet needs at least one sample, and a class for each");
  data.classCount = 1 + *std::max_element(data.classes.begin(), data.classes.end());
  const auto network =
      job.Run([&] { return detail::MinMaxNetwork::Train(std::move(data), settings, normalize); });
  NetworkParts parts{network.Scaling().offsets, network.Scaling().ranges, {}, {}, {}};
  for (const auto& box : network.Boxes()) {
    std::get<2>(parts).push_back(box.low);
    std::get<3>(parts).push_back(box.high);
    std::get<4>(parts).push_back(box.label);
  }
  return parts;
}

py::tuple Classify(const detail::MinMaxSettings& settings, const NetworkParts& parts,
                   std::size_t classCount, const Array<double>& x, const Job& job) {
  const auto& [offsets, ranges, lows, highs, labels] = parts;
  std::vector<detail::OwningBox> boxes;
  for (std::size_t b = 0; b < labels.size(); ++b)
    boxes.push_back({lows.at(b), highs.at(b), labels[b], {}});
  const detail::MinMaxNetwork network({offsets, ranges}, std::move(boxes), classCount, settings);
  std::vector<std::size_t> winners(RowsOf(x, network.Dimension()));
  py::array_t<double> scores({winners.size(), classCount});
  job.Run([&, out = scores.mutable_data()] {
    network.Classify(x.data(), winners.size(), winners.data(), out);
  });
  return py::make_tuple(ToArray<std::int64_t>(winners), scores);
}

const Family kFamily([](py::module_& module) {
  BindEvaluators(module);
  BindSystems(module);
  py::class_<detail::MinMaxSettings>(module, "MinMax")
      .def(py::init([](bool arc, bool block, bool trapezoidal, double lambda, double gamma) {
        return detail::MinMaxSettings{arc, block, static_cast<MembershipShape>(trapezoidal),
                                      detail::Fraction("penalty", lambda),
                                      detail::Positive("gamma", gamma)};
      }))
      .def("train", &TrainNetwork)
      .def("classify", &Classify);
});

}  // namespace
}  // namespace spare::bindings
