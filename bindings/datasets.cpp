#include "datasets.hpp"

#include <pybind11/stl.h>

#include <algorithm>

#include "module.hpp"

namespace spare::bindings {
namespace {

std::size_t SizeOf(const py::array& array) { return static_cast<std::size_t>(array.size()); }

void Require(bool condition, const char* what) {
  if (!condition) detail::Fail("Inconsistent data set: ", what);
}

}  // namespace

SampleList<SampleRef> SamplesOf(const Dataset& set, std::shared_ptr<const void> owner) {
  const auto visit = [&](const auto& add) {
    for (std::size_t i = 0; i < set.Size(); ++i) add(SampleRef{&set, i});
  };
  return SampleList<SampleRef>::Collect(visit, std::move(owner), set.Size());
}

Offsets::Offsets(const Array<std::int64_t>& offsets, std::size_t total)
    : offsets_(offsets.data(), offsets.data() + offsets.size()) {
  Require(!offsets_.empty() && offsets_.front() == 0 && offsets_.back() == total &&
              std::is_sorted(offsets_.begin(), offsets_.end()),
          "offsets");
}

Vectors::Vectors(const Array<double>& matrix)
    : Dataset(static_cast<std::size_t>(matrix.shape(0))),
      owner_(matrix),
      data_(matrix.data()),
      dimension_(static_cast<std::size_t>(matrix.shape(1))) {}

Strings::Strings(const py::list& texts) : Dataset(texts.size()) {
  starts_.reserve(Size() + 1);
  const auto append = [&](const auto* first, Py_ssize_t length) {
    symbols_.insert(symbols_.end(), first, first + length);
  };
  for (const py::handle text : texts) {
    if (!VisitText(text.ptr(), append))
      for (const py::handle symbol : text) symbols_.push_back(symbol.cast<Symbol>());
    starts_.push_back(symbols_.size());
  }
}

Records::Records(std::size_t size, std::vector<Column> columns)
    : Dataset(size), columns_(std::move(columns)) {
  for (const auto& [values, positions] : columns_) {
    Require(values && (positions ? SizeOf(*positions) : values->Size()) == size,
            "a column's length");
    const auto count = static_cast<std::int64_t>(values->Size());
    Require(!positions || std::all_of(positions->data(), positions->data() + size,
                                      [&](std::int64_t position) { return position < count; }),
            "a position in a column");
  }
}

Graphs::Graphs(const Array<std::int64_t>& vertexOffsets, const Array<std::int64_t>& edgeOffsets,
               Array<std::uint32_t> ends, Array<bool> directed, DatasetPtr vertexLabels,
               DatasetPtr edgeLabels)
    : Dataset(SizeOf(directed)),
      vertices_(vertexOffsets, vertexLabels->Size()),
      edges_(edgeOffsets, edgeLabels->Size()),
      ends_(std::move(ends)),
      directed_(std::move(directed)),
      vertexLabels_(std::move(vertexLabels)),
      edgeLabels_(std::move(edgeLabels)) {
  Require(SizeOf(vertexOffsets) == Size() + 1 && SizeOf(edgeOffsets) == Size() + 1 &&
              SizeOf(ends_) == 2 * edgeLabels_->Size(),
          "the number of graphs or edges");
  for (std::size_t g = 0; g < Size(); ++g) {
    const GraphView graph = (*this)[g];
    Require(std::all_of(graph.ends, graph.ends + 2 * graph.size,
                        [&](std::uint32_t vertex) { return vertex < graph.order; }),
            "an edge's vertex");
  }
}

const Family kDatasetsFamily([](py::module_& module) {
  py::class_<Dataset, DatasetPtr>(module, "Dataset").def("__len__", &Dataset::Size);
  module.def("vectors", [](const Array<double>& matrix) -> DatasetPtr {
    return std::make_shared<Vectors>(matrix);
  });
  module.def("strings",
             [](const py::list& texts) -> DatasetPtr { return std::make_shared<Strings>(texts); });
  module.def("objects", [](const py::tuple& objects) -> DatasetPtr {
    return std::make_shared<Objects>(objects);
  });
  module.def("records", [](std::size_t size, std::vector<Records::Column> columns) -> DatasetPtr {
    return std::make_shared<Records>(size, std::move(columns));
  });
  module.def("graphs",
             [](const Array<std::int64_t>& vertexOffsets, const Array<std::int64_t>& edgeOffsets,
                const Array<std::uint32_t>& ends, const Array<bool>& directed,
                const DatasetPtr& vertexLabels, const DatasetPtr& edgeLabels) -> DatasetPtr {
               Require(vertexLabels && edgeLabels, "no labels");
               return std::make_shared<Graphs>(vertexOffsets, edgeOffsets, ends, directed,
                                               vertexLabels, edgeLabels);
             });
});

}  // namespace spare::bindings
