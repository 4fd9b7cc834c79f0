#include <cstdint>
#include <memory>

#include "any_model.hpp"
#include "spare/representative/centroid.hpp"
#include "spare/representative/fuzzy_hyperbox.hpp"
#include "spare/representative/mahalanobis.hpp"
#include "spare/representative/min_sod.hpp"
#include "spare/representative/rlse.hpp"

namespace spare::bindings {
namespace {

using Row = Span<const double>;

/// A measure on `Vectors`, applied to rows that are in no data set, such as means.
struct OnRows {
  Measure measure;

  double Diss(Row a, Row b) const {
    const Vectors first(a.data(), 1, a.size()), second(b.data(), 1, b.size());
    return measure.Diss({&first, 0}, {&second, 0});
  }
  bool Symmetric() const { return measure.Symmetric(); }

  Prepared PrepareDiss(const SampleList<Row>& rows) const {
    struct Held {
      SampleList<Row> rows;
      std::vector<double> copies;
      std::optional<Vectors> set;
    };
    const auto held = std::make_shared<Held>();
    held->rows = rows;
    const Row first = rows.empty() ? Row() : rows[0];
    bool contiguous = true;
    for (std::size_t i = 1; i < rows.size() && contiguous; ++i)
      contiguous = rows[i].data() == rows[i - 1].end();
    for (std::size_t i = 0; i < rows.size() && !contiguous; ++i) {
      detail::RequireSameLength("Vectors", rows[i].size(), first.size());
      held->copies.insert(held->copies.end(), rows[i].begin(), rows[i].end());
    }
    const Vectors& set = held->set.emplace(contiguous ? first.data() : held->copies.data(),
                                           rows.size(), first.size());
    return measure.PrepareDiss(SamplesOf(set, held));
  }
};

struct FunctionOnRows {
  Callable function;

  double Diss(Row a, Row b) const {
    const py::gil_scoped_acquire acquired;
    return function(ToArray<double>(a), ToArray<double>(b));
  }
};

template <class OnVectors>
AnyModel CentroidOf(OnVectors measure, bool euclidean) {
  Centroid<AnyMeasure<Row>> centroid;
  centroid.DissAgent() = AnyMeasure<Row>::OfDiss(std::move(measure));
  return AnyModel::Of<false>(centroid, euclidean ? 2 : 1, euclidean);
}

AnyModel MakeMinSod(const Measure& measure, double cacheSize, double power, bool proportional,
                    std::uint64_t seed) {
  MinSod<SampleRef, Measure> model(cacheSize, static_cast<detail::Eviction>(proportional));
  model.DissAgent() = measure;
  model.P() = power;
  model.RandSeedSetup(seed);
  return AnyModel::Of<true>(model, power);
}

const Family kFamily([](py::module_& module) {
  const py::class_<AnyModel> model(module, "Model");
  module.def("centroid", [](const Measure& measure, bool euclidean) {
    return CentroidOf(OnRows{measure}, euclidean);
  });
  module.def("centroid_by_function", [](py::object function) {
    return CentroidOf(FunctionOnRows{Callable(std::move(function))}, false);
  });
  module.def("mahalanobis", [](double lambda) {
    Mahalanobis made;
    made.Lambda() = lambda;
    return AnyModel::Of<false>(made, Mahalanobis::CostPower());
  });
  module.def("rlse", [] { return AnyModel::Of<false>(Rlse{}, Rlse::CostPower()); });
  module.def("hyperbox", [](double gamma, NaturalType type) {
    FuzzyHyperbox made;
    made.Gamma() = gamma;
    made.MembType() = type;
    return AnyModel::Of<false>(made, 1);
  });
  module.def("min_sod", &MakeMinSod);
});

}  // namespace
}  // namespace spare::bindings
