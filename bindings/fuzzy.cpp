// Evaluators, and the stages of fuzzy systems.

#include <variant>

#include "module.hpp"
#include "spare/evaluator/gaussian.hpp"
#include "spare/evaluator/piecewise_linear.hpp"
#include "spare/multi_evaluator/fuzzy_antecedent.hpp"
#include "spare/multi_evaluator/fuzzy_consequent.hpp"
#include "spare/multi_evaluator/fuzzy_system.hpp"
#include "spare/multi_evaluator/multi_gaussian_antecedent.hpp"

namespace spare::bindings {
namespace {

using Reals = std::vector<double>;

/// Either kind of membership function.
struct Term {
  std::variant<PiecewiseLinear, Gaussian> function;

  void EvalBlock(const double* x, std::size_t count, double* out) const {
    std::visit([&](const auto& held) { held.EvalBlock(x, count, out); }, function);
  }
  Reals Polyline() const {
    return std::visit([](const auto& held) { return held.Polyline(); }, function);
  }
};

using Antecedent = FuzzyAntecedent<Term>;
using Consequent = FuzzyConsequent<Term>;

template <class Stage>
py::array_t<double> EvalRows(const Stage& stage, const Array<double>& x, const Job& job) {
  const std::size_t count = RowCount(x, stage.InputSize());
  py::array_t<double> result({count, stage.OutputSize()});
  job.Run([&, out = result.mutable_data()] { stage.EvalRows(x.data(), count, out); });
  return result;
}

/// `EvalRows` for a function of a block.
template <class EvalBlock>
py::array_t<double> EvalBlocks(std::size_t inWidth, std::size_t outWidth,
                               const EvalBlock& evalBlock, const Array<double>& x, const Job& job) {
  const std::size_t count = RowCount(x, inWidth);
  py::array_t<double> result({count, outWidth});
  job.Run([&, out = result.mutable_data()] {
    detail::MapRows(x.data(), inWidth, count, out, outWidth, 0,
                    [&](const double* block, std::size_t size, double* values, double*) {
                      evalBlock(block, size, values);
                    });
  });
  return result;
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
            for (std::size_t v = 0; v < grids.size(); ++v) {
              if (grids[v].size() == 2) {
                stage.RangeSetup(v, grids[v][0], grids[v][1]);
              } else {
                stage.SamplingSetup(v, grids[v].at(0), grids[v].at(1), grids[v].at(2));
              }
            }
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

const Family kFuzzyFamily([](py::module_& module) {
  BindEvaluators(module);
  BindSystems(module);
});

}  // namespace
}  // namespace spare::bindings
