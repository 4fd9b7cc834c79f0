// The elastic measures, and the others on sequences.

#include <cstdint>
#include <optional>
#include <tuple>

#include "module.hpp"
#include "spare/dissimilarity/adtw.hpp"
#include "spare/dissimilarity/cbmf.hpp"
#include "spare/dissimilarity/dtw.hpp"
#include "spare/dissimilarity/edr.hpp"
#include "spare/dissimilarity/erp.hpp"
#include "spare/dissimilarity/euclidean.hpp"
#include "spare/dissimilarity/frechet.hpp"
#include "spare/dissimilarity/lcss.hpp"
#include "spare/dissimilarity/msm.hpp"
#include "spare/dissimilarity/sbd.hpp"
#include "spare/dissimilarity/soft_dtw.hpp"
#include "spare/dissimilarity/twe.hpp"
#include "spare/dissimilarity/wdtw.hpp"
#include "spare/engine/series/averaging.hpp"
#include "spare/similarity/global_alignment_kernel.hpp"

namespace spare::bindings::on_sequences {
namespace {

using detail::Elastic;
using detail::ElasticOver;

/// Consecutive samples of another data set.
class Sequences final : public Dataset {
  struct Elements {
    const Dataset* set;

    SampleRef operator[](std::size_t i) const { return {set, i}; }
  };

 public:
  Sequences(const Array<std::int64_t>& offsets, DatasetPtr elements)
      : Dataset(static_cast<std::size_t>(offsets.size()) - 1),
        offsets_(offsets, elements->Size()),
        elements_(std::move(elements)) {}

  detail::Range<detail::IndexIterator<Elements>> operator[](std::size_t i) const {
    const Elements all{elements_.get()};
    return {{all, offsets_.First(i)}, {all, offsets_.First(i) + offsets_.Length(i)}};
  }

  SeriesView Numbers(std::size_t i) const {
    const Span<const double> first = As<Vectors>(*elements_)[offsets_.First(i)];
    return {first.data(), offsets_.Length(i), first.size()};
  }

 private:
  Offsets offsets_;
  DatasetPtr elements_;
};

struct AsSeries {
  SeriesView operator()(const SampleRef& sample) const {
    return As<Sequences>(*sample.set).Numbers(sample.index);
  }
};

SeriesView OnlySeries(const Dataset& set) {
  if (set.Size() != 1) detail::Fail("Expected one series");
  return AsSeries{}({&set, 0});
}

/// The window in steps and as a share, whether channels are independent, and the greatest slope.
using Options = std::tuple<std::optional<double>, double, bool, double>;

template <class M>
M With(const Options& options) {
  M measure;
  if (std::get<0>(options)) measure.W() = *std::get<0>(options);
  measure.WindowShare() = std::get<1>(options);
  measure.Independent() = std::get<2>(options);
  if constexpr (!std::is_same_v<M, Sbd>) measure.MaxSlope() = std::get<3>(options);
  return measure;
}

void BindRules(py::module_& module) {
  module.def("dtw", [](const Options& options, bool normalize, double maxDiss) {
    auto dtw = With<Dtw<Euclidean>>(options);
    dtw.Normalization() = normalize ? "On" : "Off";
    dtw.MaxDissValue() = maxDiss;
    return dtw.Engine();
  });
  module.def("wdtw", [](const Options& options, double g) {
    auto wdtw = With<Wdtw>(options);
    wdtw.G() = g;
    return wdtw.Engine();
  });
  module.def("adtw", [](const Options& options, double penalty) {
    auto adtw = With<Adtw>(options);
    adtw.WarpPenalty() = penalty;
    return adtw.Engine();
  });
  module.def("msm", [](const Options& options, double c) {
    auto msm = With<Msm>(options);
    msm.C() = c;
    return msm.Engine();
  });
  module.def("twe", [](const Options& options, double nu, double lambda) {
    auto twe = With<Twe>(options);
    twe.Nu() = nu;
    twe.Lambda() = lambda;
    return twe.Engine();
  });
  module.def("erp", [](const Options& options, const std::vector<double>& gap) {
    auto erp = With<Erp>(options);
    erp.GapSetup(gap);
    return erp.Engine();
  });
  module.def("edr", [](const Options& options, double epsilon) {
    auto edr = With<Edr>(options);
    edr.Epsilon() = epsilon;
    return edr.Engine();
  });
  module.def("lcss", [](const Options& options, double epsilon) {
    auto lcss = With<Lcss>(options);
    lcss.Epsilon() = epsilon;
    return lcss.Engine();
  });
  module.def("frechet", [](const Options& options) { return With<Frechet>(options).Engine(); });
  module.def("soft_dtw", [](const Options& options, double gamma, bool normalize) {
    auto soft = With<SoftDtw>(options);
    soft.Gamma() = gamma;
    soft.Normalize() = normalize;
    return soft.Engine();
  });
  module.def("global_alignment_kernel", [](const Options& options, double sigma) {
    auto kernel = With<GlobalAlignmentKernel>(options);
    kernel.Sigma() = sigma;
    return kernel.Engine();
  });
}

/// With no `element`, the samples are series and the measure's own sum compares their steps.
Measure Erased(const Elastic& elastic, const Measure* element) {
  if (element == nullptr) return Measure::OfDiss(ElasticOver<>(elastic), AsSeries{});
  return Measure::OfDiss(ElasticOver<Measure>(elastic, *element), ViewAs<Sequences>{});
}

py::list Align(const Elastic& elastic, const Measure* element, const Dataset& a, const Dataset& b,
               const Job& job) {
  const auto paths = job.Run([&] {
    if (element == nullptr)
      return ElasticOver<>(elastic).AlignChannels(OnlySeries(a), OnlySeries(b));
    return ElasticOver<Measure>(elastic, *element)
        .AlignChannels(As<Sequences>(a)[0], As<Sequences>(b)[0]);
  });
  py::list found;
  for (const WarpingPath& one : paths) found.append(py::make_tuple(one.cost, one.path));
  return found;
}

template <class M>
py::tuple Find(const M& measure, const Dataset& query, const Dataset& signal, std::size_t k,
               bool normalize, const Job& job) {
  const auto matches = job.Run([&] {
    if constexpr (std::is_same_v<M, Elastic>) {
      return detail::FindSubsequences({OnlySeries(query), OnlySeries(signal), k, normalize},
                                      measure);
    } else {
      return measure.Find(OnlySeries(query), OnlySeries(signal), k, normalize, job.threads);
    }
  });
  std::vector<double> distances;
  std::vector<std::size_t> starts;
  for (const Neighbour& match : matches)
    distances.push_back(match.distance), starts.push_back(match.index);
  return py::make_tuple(ToArray<double>(distances), ToArray<std::int64_t>(starts));
}

py::array_t<double> Average(const Elastic& elastic, const Dataset& members,
                            const Array<double>& weights, const Dataset& start, std::size_t rounds,
                            double tolerance, const Job& job) {
  return ToArray<double>(job.Run([&] {
    return detail::SeriesAveraging(elastic, PackedSeries(SamplesOf(members).Map(AsSeries{})),
                                   ToSpan(weights))
        .Improve(OnlySeries(start), rounds, tolerance);
  }));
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

const Family kSequenceMeasuresFamily([](py::module_& module) {
  module.def("sequences",
             [](const Array<std::int64_t>& offsets, DatasetPtr elements) -> DatasetPtr {
               return std::make_shared<Sequences>(offsets, std::move(elements));
             });
  py::class_<Elastic>(module, "Elastic")
      .def("set_sum",
           [](Elastic& elastic, bool squares, bool root) {
             elastic.formula = {squares ? detail::Terms::kSquares : detail::Terms::kAbsolutes,
                                root};
           })
      .def("metric", &Elastic::Metric)
      .def("erased", &Erased)
      .def("align", &Align)
      .def("find", &Find<Elastic>)
      .def("average", &Average);
  BindRules(module);
  py::class_<Sbd>(module, "Sbd")
      .def(py::init([](const Options& options, bool standardize) {
        auto sbd = With<Sbd>(options);
        sbd.Standardize() = standardize;
        return sbd;
      }))
      .def("erased", [](const Sbd& sbd) { return Measure::OfDiss(sbd, AsSeries{}); })
      .def("find", &Find<Sbd>);
  module.def("cbmf", &MakeCbmf);
});

}  // namespace
}  // namespace spare::bindings::on_sequences
