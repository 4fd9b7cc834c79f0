#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "any_kernel.hpp"
#include "module.hpp"
#include "spare/dissimilarity/damerau_levenshtein.hpp"
#include "spare/dissimilarity/delta.hpp"
#include "spare/dissimilarity/hamming.hpp"
#include "spare/dissimilarity/indel.hpp"
#include "spare/dissimilarity/jaro_winkler.hpp"
#include "spare/dissimilarity/levenshtein.hpp"
#include "spare/dissimilarity/osa.hpp"
#include "spare/similarity/smith_waterman.hpp"
#include "spare/similarity/spectrum_kernel.hpp"

namespace spare::bindings {
namespace {

using SymbolPairs = std::vector<std::tuple<Strings::Symbol, Strings::Symbol, double>>;

template <class Distance>
Measure UnitEdits(bool normalize) {
  Distance measure;
  measure.Normalize() = normalize ? "On" : "Off";
  return Measure::OfDiss(measure, ViewAs<Strings>{});
}

template <class M>
Measure OnStringsInRole(const M& measure, bool distance) {
  return distance ? Measure::OfDiss(measure, ViewAs<Strings>{})
                  : Measure::OfSim(measure, ViewAs<Strings>{});
}

Levenshtein MakeLevenshtein(bool normalize, double insertion, double deletion, double substitution,
                            const SymbolPairs& pairs) {
  Levenshtein measure;
  measure.Normalize() = normalize ? "On" : "Off";
  measure.InsertionCost() = insertion;
  measure.DeletionCost() = deletion;
  measure.SubstitutionCost() = substitution;
  for (const auto& [from, to, cost] : pairs) measure.SubstitutionSetup(from, to, cost);
  return measure;
}

py::tuple EditsOf(const Levenshtein& measure, const Dataset& a, const Dataset& b, const Job& job) {
  const EditScript script =
      job.Run([&] { return measure.Align(As<Strings>(a)[0], As<Strings>(b)[0]); });
  py::list edits;
  for (const SequenceEdit& edit : script.edits)
    edits.append(py::make_tuple(static_cast<int>(edit.kind), edit.from, edit.to, edit.cost));
  return py::make_tuple(script.cost, edits);
}

SmithWaterman MakeSmithWaterman(bool normalize, double match, double mismatch, double openGap,
                                double extendGap, const SymbolPairs& pairs) {
  SmithWaterman measure;
  measure.Normalize() = normalize ? "On" : "Off";
  measure.Match() = match;
  measure.Mismatch() = mismatch;
  measure.OpenGap() = openGap;
  measure.ExtendGap() = extendGap;
  for (const auto& [a, b, score] : pairs) measure.SubstitutionSetup(a, b, score);
  return measure;
}

py::tuple AlignmentOf(const SmithWaterman& measure, const Dataset& a, const Dataset& b,
                      const Job& job) {
  const LocalAlignment alignment =
      job.Run([&] { return measure.Align(As<Strings>(a)[0], As<Strings>(b)[0]); });
  return py::make_tuple(alignment.score, alignment.columns);
}

/// Rows of 64-bit keys, which are equal exactly where the tokens are. A float's key is its bits.
class TokenKeys final : public Dataset {
 public:
  explicit TokenKeys(Array<std::uint64_t> rows)
      : Dataset(static_cast<std::size_t>(rows.shape(0))),
        length_(static_cast<std::size_t>(rows.shape(1))),
        rows_(std::move(rows)) {}

  /// Takes `Vectors` too, so that they compare with lists of tokens and with centroids.
  static std::vector<std::uint64_t> Of(const SampleRef& sample) {
    if (const auto* keys = dynamic_cast<const TokenKeys*>(sample.set)) {
      const std::uint64_t* first = keys->rows_.data() + sample.index * keys->length_;
      return {first, first + keys->length_};
    }
    const Span<const double> numbers = ViewAs<Vectors>{}(sample);
    std::vector<std::uint64_t> bits(numbers.size());
    for (std::size_t i = 0; i < bits.size(); ++i)
      if (numbers[i] != 0) std::memcpy(&bits[i], &numbers[i], sizeof(double));  // -0 equals 0
    return bits;
  }

 private:
  std::size_t length_;
  Array<std::uint64_t> rows_;
};

const Family kStringMeasuresFamily([](py::module_& module) {
  module.def("osa", &UnitEdits<Osa>);
  module.def("damerau_levenshtein", &UnitEdits<DamerauLevenshtein>);
  module.def("indel", &UnitEdits<Indel>);
  module.def("jaro_winkler", [](double prefixWeight, bool distance) {
    JaroWinkler measure;
    measure.PrefixWeight() = prefixWeight;
    return OnStringsInRole(measure, distance);
  });
  py::class_<Levenshtein>(module, "Levenshtein")
      .def(py::init(&MakeLevenshtein))
      .def("erased",
           [](const Levenshtein& measure) { return Measure::OfDiss(measure, ViewAs<Strings>{}); })
      .def("align", &EditsOf);
  py::class_<SmithWaterman>(module, "SmithWaterman")
      .def(py::init(&MakeSmithWaterman))
      .def("erased", &OnStringsInRole<SmithWaterman>)
      .def("align", &AlignmentOf);
  module.def("spectrum", [](double k, const std::string& normalize) {
    SpectrumKernel kernel;
    kernel.K() = k;
    kernel.Normalize() = normalize;
    return AnyKernel::Of<Strings>(kernel);
  });
  module.def("keys", [](const Array<std::uint64_t>& rows) -> DatasetPtr {
    return std::make_shared<TokenKeys>(rows);
  });
  module.def("hamming", [] { return Measure::OfDiss(Hamming{}, &TokenKeys::Of); });
  // Python numbers the distinct values, and passes each number as a vector.
  module.def("delta", [] {
    return Measure::OfDiss(Delta{},
                           [](const SampleRef& sample) { return ViewAs<Vectors>{}(sample)[0]; });
  });
});

}  // namespace
}  // namespace spare::bindings
