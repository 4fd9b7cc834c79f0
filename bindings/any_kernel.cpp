// What Python asks of any kernel with an induced distance, and sums of kernels.

#include "any_kernel.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "spare/similarity/sum_kernel.hpp"

namespace spare::bindings {

Prepared AnyKernel::Prepare(const Samples& samples, bool distance) const {
  if (!source) return prepare(samples, distance);
  return std::make_shared<detail::FeatureSet>(source(samples), distance);
}

namespace {

detail::FeatureSource SourceOf(const AnyKernel& kernel, const Dataset& set) {
  if (!kernel.source) detail::Fail("This kernel has no explicit features");
  return kernel.source(SamplesOf(set));
}

/// The values, columns and row starts of a sparse matrix, and each column's feature.
py::tuple KernelFeatures(const AnyKernel& kernel, const Dataset& samples, const Dataset& reference,
                         const Job& job) {
  const SparseFeatures matrix = job.Run([&] {
    const detail::FeatureSource columns = SourceOf(kernel, reference);
    return ExplicitFeatures(SourceOf(kernel, samples), &samples == &reference ? nullptr : &columns);
  });
  return py::make_tuple(ToArray<double>(matrix.values), ToArray<std::int64_t>(matrix.columns),
                        ToArray<std::int64_t>(matrix.starts),
                        ToArray<std::uint64_t>(matrix.features));
}

/// The first occurrence of each of some features in a set of one graph, if it has one.
py::list LocateFeatures(const AnyKernel& kernel, const Dataset& graph,
                        const Array<std::uint64_t>& features, const Job& job) {
  detail::HashNumbers wanted;
  wanted.Reset(0);
  for (const std::uint64_t feature : ToSpan(features)) wanted.Add(feature);
  std::vector<Occurrence> found(wanted.Size());
  job.Run([&] {
    const detail::FeatureSource source = SourceOf(kernel, graph);
    detail::RequireSameLength("One graph", source.size, 1);
    Observe(source, IsUnary(source), [&](const Occurrence& at) {
      const std::uint32_t i = wanted.Find(at.feature);
      if (i != detail::HashNumbers::kAbsent && found[i].amount == 0) found[i] = at;
    });
  });
  py::list places;
  for (const std::uint64_t feature : ToSpan(features)) {
    const Occurrence& at = found[wanted.Find(feature)];
    places.append(py::make_tuple(at.description, ToArray<std::int64_t>(at.roots),
                                 ToArray<std::int64_t>(at.vertices)));
  }
  return places;
}

py::tuple VertexContributions(const AnyKernel& kernel, const Dataset& graph, const Dataset& others,
                              const Array<double>& coefficients, const Job& job) {
  detail::RequireSameLength("One graph", graph.Size(), 1);
  const Attribution parts = job.Run([&, weights = ToSpan(coefficients)] {
    return Attribute(SourceOf(kernel, graph), As<Graphs>(graph)[0].Order(),
                     SourceOf(kernel, others), weights);
  });
  return py::make_tuple(ToArray<double>(parts.vertices), parts.rest);
}

/// A sample is a record, with a column for each term.
AnyKernel SumOfKernels(const std::vector<std::pair<Measure, double>>& terms, bool normalize) {
  AnyKernel sum;
  for (const auto& term : terms) sum.symmetric = sum.symmetric && term.first.Symmetric();
  sum.prepare = [terms, normalize](const AnyKernel::Samples& samples, bool distance) {
    std::vector<detail::SumSet::Term> sets(terms.size());
    for (std::size_t t = 0; t < terms.size(); ++t) {
      const auto column = samples.Map([t](const SampleRef& sample) {
        return As<Records>(*sample.set).Value(t, sample.index).value();
      });
      sets[t] = {terms[t].first.PrepareSim(column), terms[t].second};
    }
    return detail::RescaledSet::Of(
        std::make_shared<detail::SumSet>(samples.size(), std::move(sets)), normalize, distance);
  };
  return sum;
}

const Family kAnyKernelFamily([](py::module_& module) {
  py::class_<AnyKernel>(module, "Kernel")
      .def("erased",
           [](const AnyKernel& kernel, bool asDissimilarity) {
             return asDissimilarity ? Measure::OfDiss(kernel) : Measure::OfSim(kernel);
           })
      .def("features", &KernelFeatures)
      .def("locate", &LocateFeatures)
      .def("contributions", &VertexContributions);
  module.def("sum_kernel", &SumOfKernels);
});

}  // namespace
}  // namespace spare::bindings
