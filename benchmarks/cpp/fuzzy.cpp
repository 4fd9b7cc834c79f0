// The Mamdani system of suites/fuzzy.py through the C++ templates.

#include <vector>

#include "job.hpp"
#include "spare/evaluator/piecewise_linear.hpp"
#include "spare/multi_evaluator/fuzzy_antecedent.hpp"
#include "spare/multi_evaluator/fuzzy_consequent.hpp"
#include "spare/multi_evaluator/fuzzy_system.hpp"

namespace {

void Run(bench::Job& job) {
  using namespace spare;
  const std::vector<double> inputs = job.Arrays().at(0);
  FuzzySystem<FuzzyAntecedent<PiecewiseLinear>, FuzzyConsequent<PiecewiseLinear>> system;
  system.AntecedentAgent().StructureSetup({5, 2, 5, 0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4});
  system.ConsequentAgent().StructureSetup({5, 1, 5, 0, 1, 2, 3, 4});
  system.ConsequentAgent().SamplingSetup(0, 0, 10, 101);
  system.RulesAgent().StructureSetup(10, 5, 25);
  for (std::size_t i = 0; i < 5; ++i) {
    const double peak = 2.5 * static_cast<double>(i);
    system.AntecedentAgent().Membership(i).NodeSetup({peak - 2.5, 0, peak, 1, peak + 2.5, 0});
    system.ConsequentAgent().Membership(i) = system.AntecedentAgent().Membership(i);
    for (std::size_t j = 0; j < 5; ++j) {
      const std::vector<std::size_t> rule{0, 2, i, 0, 5 + j, 0, 1, (i + j) / 2};
      system.RulesAgent().RuleSetup(5 * i + j, 1, rule);
    }
  }
  job.Report([&] {
    std::vector<double> outputs(inputs.size() / 2);
    system.EvalRows(inputs.data(), outputs.size(), outputs.data());
    return outputs;
  });
}

}  // namespace

int main(int count, char** words) { return bench::Main(count, words, Run); }
