#include <cstdint>
#include <tuple>

#include "module.hpp"
#include "spare/clustering/faster_pam.hpp"

namespace spare::bindings {
namespace {

FasterPam MakePam(double k, double maxIter, double runs, double maxSamples, std::uint64_t seed) {
  FasterPam pam;
  std::tie(pam.K(), pam.MaxIter(), pam.NInit()) = std::tie(k, maxIter, runs);
  std::tie(pam.MaxSamples(), pam.Seed()) = std::tie(maxSamples, seed);
  return pam;
}

py::tuple MedoidTuple(const MedoidPartition& found) {
  std::vector<std::size_t> labels;
  labels.reserve(found.nearest.size());
  for (const Neighbour& nearest : found.nearest) labels.push_back(nearest.index);
  return py::make_tuple(ToArray<std::int64_t>(labels), ToArray<std::int64_t>(found.medoids),
                        found.cost, found.passes, found.converged);
}

py::tuple PamOnMatrix(const FasterPam& pam, const Array<double>& matrix,
                      const Array<double>& weights, const Job& job) {
  const std::size_t size = RowCount(matrix, static_cast<std::size_t>(matrix.shape(0)));
  return MedoidTuple(job.Run([&] { return pam.OnMatrix(matrix.data(), size, ToSpan(weights)); }));
}

py::tuple PamOnSamples(const FasterPam& pam, const Measure& measure, const Dataset& samples,
                       const Array<double>& weights, const Job& job) {
  return MedoidTuple(job.Run(
      [&] { return pam.OnSamples(measure.PrepareDiss(SamplesOf(samples)), ToSpan(weights)); }));
}

const Family kKmedoidsFamily([](py::module_& module) {
  py::class_<FasterPam>(module, "FasterPam")
      .def(py::init(&MakePam))
      .def("on_matrix", &PamOnMatrix)
      .def("on_samples", &PamOnSamples);
});

}  // namespace
}  // namespace spare::bindings
