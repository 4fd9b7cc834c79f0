#include <cstdint>
#include <memory>
#include <unordered_map>

#include "any_model.hpp"
#include "spare/representative/center.hpp"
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
  return AnyModel::Of<Keeps::kNothing>(centroid, euclidean ? 2 : 1, euclidean);
}

AnyModel MakeMinSod(const Measure& measure, double cacheSize, double power, bool proportional,
                    std::uint64_t seed) {
  MinSod<SampleRef, Measure> model(cacheSize, static_cast<detail::Eviction>(proportional));
  model.DissAgent() = measure;
  model.P() = power;
  model.RandSeedSetup(seed);
  return AnyModel::Of<Keeps::kMembers>(model, power);
}

/// The rule of a `Center` that Python supplies.
///
/// Samples cross as positions: first those of the data set, and then the centres in the order in
/// which they were made. `improve(members, weights, start, job)` returns a data set that holds the
/// new centre, and its position.
class PythonRule {
 public:
  PythonRule(Measure measure, py::object improve, double power)
      : measure_(std::move(measure)),
        shared_(new Shared{std::move(improve), {}},
                [](const Shared* shared) {
                  const py::gil_scoped_acquire acquired;
                  delete shared;
                }),
        power_(power) {}

  const Measure& DissAgent() const { return measure_; }
  double CostPower() const { return power_; }

  SampleRef Improve(const SampleList<SampleRef>& members, Span<const double> weights,
                    const SampleRef& start) const {
    const py::gil_scoped_acquire acquired;
    std::vector<std::size_t> positions(members.size());
    for (std::size_t i = 0; i < members.size(); ++i) positions[i] = PositionOf(members[i]);
    const auto made = shared_
                          ->improve(ToArray<std::int64_t>(positions), ToArray<double>(weights),
                                    PositionOf(start), Job{detail::Context().threads, py::none()})
                          .cast<Made>();
    shared_->made[made.first.get()] = made;
    return {made.first.get(), 0};
  }

  /// The caller holds the interpreter lock, which guards the table of centres.
  std::size_t PositionOf(const SampleRef& sample) const {
    const auto found = shared_->made.find(sample.set);
    return found == shared_->made.end() ? sample.index : found->second.second;
  }

 private:
  using Made = std::pair<DatasetPtr, std::size_t>;
  struct Shared {
    py::object improve;
    std::unordered_map<const Dataset*, Made> made;
  };

  Measure measure_;
  std::shared_ptr<Shared> shared_;
  double power_;
};

const Family kRepresentativesFamily([](py::module_& module) {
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
    return AnyModel::Of<Keeps::kNothing>(made, Mahalanobis::CostPower());
  });
  module.def("rlse", [] { return AnyModel::Of<Keeps::kNothing>(Rlse{}, Rlse::CostPower()); });
  module.def("hyperbox", [](double gamma, NaturalType type) {
    FuzzyHyperbox made;
    made.Gamma() = gamma;
    made.MembType() = type;
    return AnyModel::Of<Keeps::kNothing>(made, 1);
  });
  module.def("min_sod", &MakeMinSod);
  module.def("center", [](const Measure& measure, py::object improve, double power, bool descends) {
    const Center<SampleRef, PythonRule> made(PythonRule(measure, std::move(improve), power));
    return AnyModel::Of<Keeps::kCenter>(made, power, descends);
  });
});

}  // namespace
}  // namespace spare::bindings
