#include <cstdint>
#include <tuple>

#include "module.hpp"
#include "spare/dissimilarity/delta.hpp"
#include "spare/dissimilarity/levenshtein.hpp"

namespace spare::bindings {
namespace {

using SymbolCosts = std::vector<std::tuple<Strings::Symbol, Strings::Symbol, double>>;

Levenshtein MakeLevenshtein(bool normalize, double insertion, double deletion, double substitution,
                            const SymbolCosts& pairs) {
  Levenshtein measure;
  measure.Normalization() = normalize ? "On" : "Off";
  measure.InsertionCost() = insertion;
  measure.DeletionCost() = deletion;
  measure.SubstitutionCost() = substitution;
  for (const auto& [from, to, cost] : pairs) measure.SubstitutionSetup(from, to, cost);
  return measure;
}

py::tuple Align(const Levenshtein& measure, const Dataset& a, const Dataset& b, const Job& job) {
  const EditScript script =
      job.Run([&] { return measure.Align(As<Strings>(a)[0], As<Strings>(b)[0]); });
  py::list edits;
  for (const SequenceEdit& edit : script.edits)
    edits.append(py::make_tuple(static_cast<int>(edit.kind), edit.from, edit.to, edit.cost));
  return py::make_tuple(script.cost, edits);
}

const Family kFamily([](py::module_& module) {
  py::class_<Levenshtein>(module, "Levenshtein")
      .def(py::init(&MakeLevenshtein))
      .def("erased",
           [](const Levenshtein& measure) { return Measure::OfDiss(measure, ViewAs<Strings>{}); })
      .def("align", &Align);
  // Python numbers the distinct values, and passes each number as a vector.
  module.def("delta", [] {
    return Measure::OfDiss(Delta{},
                           [](const SampleRef& sample) { return ViewAs<Vectors>{}(sample)[0]; });
  });
});

}  // namespace
}  // namespace spare::bindings
