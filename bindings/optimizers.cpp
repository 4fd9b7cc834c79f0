#include <cstdint>
#include <optional>
#include <string>
#include <tuple>

#include "module.hpp"
#include "spare/environment/discrete_code.hpp"
#include "spare/environment/real_code.hpp"
#include "spare/optimizer/genetic_algorithm.hpp"

namespace spare::bindings {
namespace {

struct PythonFitness {
  Callable function;

  template <class Gene>
  double Eval(const std::vector<Gene>& code) const {
    const py::gil_scoped_acquire acquired;
    return function(ToArray<Gene>(code));
  }
};

using Discrete = DiscreteCode<std::int64_t, PythonFitness>;
using Real = RealCode<PythonFitness>;

/// Takes its number of threads from the job.
template <class Environment>
using Optimizer = PGeneticAlgorithm<Environment, detail::kScopeThreads>;

Discrete MakeDiscrete(py::object fitness, std::size_t length, std::int64_t low, std::int64_t high,
                      double uniformRate, double twoPointRate, std::uint64_t seed) {
  Discrete environment(length, low, high);
  environment.FitnessAgent().function = Callable(std::move(fitness));
  environment.UniformRate() = uniformRate;
  environment.TwoPointRate() = twoPointRate;
  environment.RandSeedSetup(seed + 1, seed + 2);
  return environment;
}

Real MakeReal(py::object fitness, const std::vector<std::tuple<double, double, bool>>& bounds,
              std::uint64_t seed) {
  std::vector<GeneRange> ranges;
  ranges.reserve(bounds.size());
  for (const auto& [low, high, log] : bounds)
    ranges.push_back({low, high, static_cast<Scale>(log)});
  Real environment(ranges);
  environment.FitnessAgent().function = Callable(std::move(fitness));
  environment.RandSeedSetup(seed + 1);
  return environment;
}

template <class Environment>
Optimizer<Environment> MakeOptimizer(const Environment& environment, const py::dict& settings,
                                     std::uint64_t seed) {
  const auto number = [&](const char* name) { return settings[name].cast<double>(); };
  Optimizer<Environment> optimizer(settings["registry"].cast<bool>() ? "On" : "Off");
  optimizer.EnvAgent() = environment;
  optimizer.PopSize() = number("pop_size");
  optimizer.Elitism() = number("elitism");
  optimizer.CrossRate() = number("cross_rate");
  optimizer.MuteRate() = number("mute_rate");
  optimizer.Selection() = settings["selection"].cast<std::string>();
  optimizer.TournamentSize() = number("tournament_size");
  optimizer.MaxEvolutions() = number("max_evolutions");
  optimizer.StallEvolutions() = number("stall_evolutions");
  optimizer.TargetFitness() = settings["target"].cast<std::optional<double>>();
  optimizer.RandSeedSetup(seed);
  return optimizer;
}

template <class Environment>
void BindOptimizer(py::module_& module, const char* name) {
  using Self = Optimizer<Environment>;
  using Code = typename Environment::CodeType;
  py::class_<Self>(module, name)
      .def("initialize",
           [](Self& self, const std::vector<Code>& codes, const Job& job) {
             job.Run([&] { self.Initialize(codes.begin(), codes.end()); });
           })
      .def("ask",
           [](Self& self, const std::optional<std::vector<Code>>& start) {
             return start ? self.Ask(start->begin(), start->end()) : self.Ask();
           })
      .def("tell", &Self::Tell)
      .def("step_up", [](Self& self, const Job& job) { job.Run([&] { self.StepUp(); }); })
      .def("execute",
           [](Self& self, const Job& job) { return job.Run([&] { return self.Execute(); }); })
      .def("solution",
           [](const Self& self, std::size_t rank) {
             return ToArray<typename Code::value_type>(self.GetSolution(rank));
           })
      .def("performance", &Self::GetPerformance);
  module.def("optimizer", &MakeOptimizer<Environment>);
}

const Family kOptimizersFamily([](py::module_& module) {
  py::class_<Discrete>(module, "DiscreteCode").def(py::init(&MakeDiscrete));
  py::class_<Real>(module, "RealCode").def(py::init(&MakeReal));
  BindOptimizer<Discrete>(module, "DiscreteOptimizer");
  BindOptimizer<Real>(module, "RealOptimizer");
});

}  // namespace
}  // namespace spare::bindings
