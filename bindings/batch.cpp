// Any measure on whole data sets.

#include <cstdint>
#include <numeric>
#include <optional>

#include "module.hpp"
#include "spare/core/matrix.hpp"
#include "spare/dissimilarity/similar_strings.hpp"

namespace spare::bindings {
namespace {

double Pair(const Measure& measure, const Dataset& a, const Dataset& b, const Job& job) {
  if (a.Size() != 1 || b.Size() != 1) detail::Fail("A pair is two samples");
  return job.Run([&] { return measure.Diss({&a, 0}, {&b, 0}); });
}

/// Some samples of a prepared data set.
struct Selection {
  DatasetPtr owner;
  Prepared set;
  std::vector<std::size_t> chosen;

  Selection Take(const Array<std::int64_t>& positions) const {
    Selection some{owner, set, {}};
    for (const std::int64_t position : ToSpan(positions))
      some.chosen.push_back(chosen.at(static_cast<std::size_t>(position)));
    return some;
  }
};

Selection Prepare(const Measure& measure, const DatasetPtr& x, const Job& job) {
  return {x, job.Run([&] { return measure.PrepareDiss(SamplesOf(*x)); }),
          detail::AllIndices(x->Size())};
}

void Matrix(const Selection& x, const Selection& y, py::array_t<double, py::array::c_style> out,
            const Job& job) {
  detail::RequireSameLength("out", static_cast<std::size_t>(out.size()),
                            x.chosen.size() * y.chosen.size());
  double* values = out.mutable_data();
  job.Run([&] { FillMatrix({x.set, y.set}, x.chosen, y.chosen, values); });
}

py::tuple Nearest(const Selection& x, const Selection& y, std::size_t k, const Job& job) {
  const auto found = job.Run([&] { return NearestOf({x.set, y.set}, x.chosen, y.chosen, k); });
  py::array_t<double> distances({found.rows, found.columns});
  py::array_t<std::int64_t> indices({found.rows, found.columns});
  double* distance = distances.mutable_data();
  std::int64_t* index = indices.mutable_data();
  for (const Neighbour& neighbour : found.values) {
    *distance++ = neighbour.distance;
    *index++ = static_cast<std::int64_t>(neighbour.index);
  }
  return py::make_tuple(distances, indices);
}

/// The three arrays of a CSR matrix, over the whole of both data sets.
py::tuple Within(const Selection& x, const Selection& y, double radius, std::size_t most,
                 const Job& job) {
  const auto pairs = job.Run([&] { return SimilarStringsOf({x.set, y.set}, radius, most); });
  py::array_t<double> distances(static_cast<py::ssize_t>(pairs.size()));
  py::array_t<std::int64_t> columns(distances.size());
  std::vector<std::size_t> starts(x.set->Size() + 1);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    distances.mutable_data()[i] = pairs[i].distance;
    columns.mutable_data()[i] = static_cast<std::int64_t>(pairs[i].column);
    ++starts[pairs[i].row + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return py::make_tuple(distances, columns, ToArray<std::int64_t>(starts));
}

/// The value of each listed pair. Pairs that share their row are quickest side by side.
py::array_t<double> Listed(const Selection& x, const Selection& y, const Job& job) {
  detail::RequireSameLength("The pairs", x.chosen.size(), y.chosen.size());
  py::array_t<double> values(static_cast<py::ssize_t>(x.chosen.size()));
  double* out = values.mutable_data();
  job.Run([&] {
    const Comparison comparison(x.set, y.set);
    const Indices rows = x.chosen, columns = y.chosen;
    detail::ParallelChunks(rows.size(), 1024, [&](std::size_t first, std::size_t last) {
      for (std::size_t end = first; first < last; first = end) {
        while (end < last && rows[end] == rows[first]) ++end;
        comparison.Fill({rows.Slice(first, 1), columns.Slice(first, end - first), out + first});
      }
    });
  });
  return values;
}

const Family kBatchFamily([](py::module_& module) {
  py::class_<Measure>(module, "Measure")
      .def("symmetric", &Measure::Symmetric)
      .def("pair", &Pair)
      .def("prepare", &Prepare);
  py::class_<Selection>(module, "Prepared")
      .def("__len__", [](const Selection& x) { return x.chosen.size(); })
      .def("work",
           [](const Selection& x) {
             double total = 0;
             for (const std::size_t i : x.chosen) total += x.set->Work()[i];
             return total;
           })
      .def("take", &Selection::Take)
      .def("matrix", &Matrix, py::arg(), py::arg().noconvert(), py::arg())
      .def("nearest", &Nearest)
      .def("within", &Within)
      .def("listed", &Listed)
      .def("components", [](const Selection& x, double radius, const Job& job) {
        return ToArray<std::int64_t>(job.Run([&] { return ComponentsOf(x.set, radius); }));
      });
});

}  // namespace
}  // namespace spare::bindings
