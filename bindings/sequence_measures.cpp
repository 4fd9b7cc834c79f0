#include <cstdint>
#include <iterator>
#include <optional>

#include "module.hpp"
#include "spare/dissimilarity/cbmf.hpp"
#include "spare/dissimilarity/dtw.hpp"

namespace spare::bindings {
namespace {

/// Walks the samples of a data set, each as `get(index)` gives it.
template <class Get>
struct Walk {
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::invoke_result_t<Get, std::size_t>;
  using difference_type = std::ptrdiff_t;
  using pointer = void;
  using reference = value_type;

  Get get;
  std::size_t index;

  value_type operator*() const { return get(index); }
  Walk& operator++() { return ++index, *this; }
  bool operator==(const Walk& other) const { return index == other.index; }
  bool operator!=(const Walk& other) const { return index != other.index; }
  difference_type operator-(const Walk& other) const {
    return static_cast<difference_type>(index - other.index);
  }
};

/// Consecutive samples of another data set.
class Sequences final : public Dataset {
 public:
  Sequences(const Array<std::int64_t>& offsets, DatasetPtr elements)
      : Dataset(static_cast<std::size_t>(offsets.size()) - 1),
        offsets_(offsets, elements->Size()),
        elements_(std::move(elements)) {}

  auto operator[](std::size_t i) const {
    return Part(i, [set = elements_.get()](std::size_t at) { return SampleRef{set, at}; });
  }
  auto Numbers(std::size_t i) const {
    return Part(i, [set = &As<Vectors>(*elements_)](std::size_t at) { return (*set)[at]; });
  }

 private:
  template <class Get>
  detail::Range<Walk<Get>> Part(std::size_t i, const Get& get) const {
    return {{get, offsets_.First(i)}, {get, offsets_.First(i) + offsets_.Length(i)}};
  }

  Offsets offsets_;
  DatasetPtr elements_;
};

/// A sum over the channels of two steps, in the form that `Dtw` vectorises.
struct ChannelSum {
  detail::VectorFormula formula{};

  double Diss(Span<const double> a, Span<const double> b) const {
    return detail::Evaluate(formula, a, b);
  }
  static bool Symmetric() { return true; }
  const detail::VectorFormula* Formula() const { return &formula; }
};

Dtw<Measure> MakeDtw(const Measure& element, std::optional<double> window, bool normalize,
                     double maxDiss) {
  Dtw<Measure> dtw;
  dtw.DissAgent() = element;
  if (window) dtw.W() = *window;
  dtw.Normalization() = normalize ? "On" : "Off";
  dtw.MaxDissValue() = maxDiss;
  return dtw;
}

Measure OnSeries(const Dtw<Measure>& dtw, bool squares, bool root) {
  Dtw<ChannelSum> series;
  series.DissAgent() = {{squares ? detail::Terms::kSquares : detail::Terms::kAbsolutes, root}};
  series.W() = dtw.W();
  series.Normalization() = dtw.Normalization();
  series.MaxDissValue() = dtw.MaxDissValue();
  return Measure::OfDiss(series, [](const SampleRef& sample) {
    return As<Sequences>(*sample.set).Numbers(sample.index);
  });
}

py::tuple Align(const Dtw<Measure>& dtw, const Dataset& a, const Dataset& b, const Job& job) {
  const auto found = job.Run([&] { return dtw.Align(As<Sequences>(a)[0], As<Sequences>(b)[0]); });
  return py::make_tuple(found.cost, found.path);
}

Measure MakeCbmf(const Measure& element, double substitution, double insertion, double deletion,
                 double insertionCost, double deletionCost) {
  CBMF<Measure> cbmf;
  cbmf.DissAgent() = element;
  cbmf.PSubstitution() = substitution;
  cbmf.PInsertion() = insertion;
  cbmf.PDeletion() = deletion;
  cbmf.InsertionCost() = insertionCost;
  cbmf.DeletionCost() = deletionCost;
  return Measure::OfDiss(cbmf, ViewAs<Sequences>{});
}

const Family kFamily([](py::module_& module) {
  module.def("sequences",
             [](const Array<std::int64_t>& offsets, DatasetPtr elements) -> DatasetPtr {
               return std::make_shared<Sequences>(offsets, std::move(elements));
             });
  py::class_<Dtw<Measure>>(module, "Dtw")
      .def(py::init(&MakeDtw))
      .def("erased",
           [](const Dtw<Measure>& dtw) { return Measure::OfDiss(dtw, ViewAs<Sequences>{}); })
      .def("on_series", &OnSeries)
      .def("align", &Align);
  module.def("cbmf", &MakeCbmf);
});

}  // namespace
}  // namespace spare::bindings
