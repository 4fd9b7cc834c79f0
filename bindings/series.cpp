// The transformers of series.

#include <cstdint>
#include <vector>

#include "module.hpp"
#include "spare/representation/interval_quantiles.hpp"
#include "spare/representation/random_convolutions.hpp"
#include "spare/series/preprocessing.hpp"

namespace spare::bindings::on_series {
namespace {

using Elements = const Array<double>&;
using Starts = const Array<std::int64_t>&;
using Views = std::vector<SeriesView>;

/// All the steps of a Python `SequenceSet`, as one series.
SeriesView AllSteps(Elements elements) {
  return {elements.data(), static_cast<std::size_t>(elements.shape(0)),
          elements.ndim() == 1 ? 1 : static_cast<std::size_t>(elements.shape(1))};
}

Views ViewsOf(Elements elements, Starts starts) {
  const SeriesView all = AllSteps(elements);
  const Offsets offsets(starts, all.length);
  Views views(static_cast<std::size_t>(starts.size()) - 1);
  for (std::size_t i = 0; i < views.size(); ++i)
    views[i] = {all[offsets.First(i)].data(), offsets.Length(i), all.channels};
  return views;
}

/// Returns the new elements and offsets.
template <class Transformer>
py::tuple Transform(const Transformer& transformer, Elements elements, Starts starts) {
  const Views series = ViewsOf(elements, starts);
  std::vector<std::size_t> offsets{0};
  for (const SeriesView one : series)
    offsets.push_back(offsets.back() + Transformer::Length(one.length));
  std::vector<py::ssize_t> shape(elements.shape(), elements.shape() + elements.ndim());
  shape[0] = static_cast<py::ssize_t>(offsets.back());
  py::array_t<double> result(shape);
  double* out = result.mutable_data();
  for (std::size_t i = 0; i < series.size(); ++i) {
    detail::RequireNoInfinity(series[i], i);
    if (series[i].length > 0)
      transformer.Write(series[i], i, out + offsets[i] * series[i].channels);
  }
  return py::make_tuple(result, ToArray<std::int64_t>(offsets));
}

template <class Transformer>
py::tuple TransformPlainly(Elements elements, Starts starts) {
  return Transform(Transformer{}, elements, starts);
}

template <class T>
std::vector<T> ToVector(const py::handle& values) {
  const auto array = values.cast<Array<T>>();
  return {array.data(), array.data() + array.size()};
}

template <class Representation>
py::array_t<float> Features(const Representation& representation, std::size_t count,
                            const Views& series, const Job& job) {
  py::array_t<float> features({series.size(), count});
  float* out = features.mutable_data();
  job.Run([&] { representation.Process(series, out); });
  return features;
}

py::tuple DrawKernels(Elements elements, Starts starts, double features, bool allPoolings,
                      bool differences, std::uint64_t seed, const Job& job) {
  RandomConvolutions convolutions;
  convolutions.NumFeatures() = features;
  convolutions.Pooling() = allPoolings ? "All" : "Ppv";
  convolutions.UseDifferences() = differences;
  convolutions.Seed() = seed;
  const Views series = ViewsOf(elements, starts);
  job.Run([&] { convolutions.Learn(series); });
  const ConvolutionKernels& k = convolutions.Kernels();
  return py::make_tuple(ToArray<double>(k.means), ToArray<double>(k.scales),
                        ToArray<std::int64_t>(k.dilations), ToArray<bool>(k.differenced),
                        ToArray<bool>(k.padded), ToArray<bool>(k.channels),
                        ToArray<float>(k.weights), ToArray<float>(k.biases));
}

/// `arrays` are those of `DrawKernels`.
py::array_t<float> Convolve(Elements elements, Starts starts, std::size_t features,
                            bool allPoolings, const py::tuple& arrays, const Job& job) {
  RandomConvolutions convolutions;
  convolutions.Kernels() = {features,
                            allPoolings,
                            ToVector<double>(arrays[0]),
                            ToVector<double>(arrays[1]),
                            ToVector<std::uint32_t>(arrays[2]),
                            ToVector<std::uint8_t>(arrays[3]),
                            ToVector<std::uint8_t>(arrays[4]),
                            ToVector<std::uint8_t>(arrays[5]),
                            ToVector<float>(arrays[6]),
                            ToVector<float>(arrays[7])};
  return Features(convolutions, features, ViewsOf(elements, starts), job);
}

IntervalQuantiles MakeQuantiles(double depth, double divisor, double length, double channels) {
  IntervalQuantiles quantiles;
  quantiles.Depth() = depth;
  quantiles.Divisor() = divisor;
  quantiles.Length() = length;
  quantiles.Channels() = channels;
  return quantiles;
}

const Family kSeriesFamily([](py::module_& module) {
  module.def("all_finite", [](Elements values) { return detail::AllFinite(ToSpan(values)); });
  module.def("check_series", [](Elements elements, Starts starts) {
    const Views series = ViewsOf(elements, starts);
    for (std::size_t i = 0; i < series.size(); ++i) detail::RequireNoInfinity(series[i], i);
  });
  module.def("channel_moments", [](Elements elements) {
    StandardizeChannels standard;
    standard.LearnSteps(AllSteps(elements));
    return py::make_tuple(ToArray<double>(standard.Means()), ToArray<double>(standard.Scales()));
  });
  module.def("standardize", [](Elements elements, Starts starts, Elements means, Elements scales) {
    StandardizeChannels standard;
    standard.Means() = ToVector<double>(means);
    standard.Scales() = ToVector<double>(scales);
    return Transform(standard, elements, starts);
  });
  module.def("z_normalize", &TransformPlainly<ZNormalize>);
  module.def("fill_gaps", &TransformPlainly<FillGaps>);
  module.def("differences", &TransformPlainly<Differences>);
  module.def("draw_kernels", &DrawKernels);
  module.def("convolve", &Convolve);
  py::class_<IntervalQuantiles>(module, "IntervalQuantiles")
      .def(py::init(&MakeQuantiles))
      .def("features", &IntervalQuantiles::NumFeatures)
      .def("transform", [](const IntervalQuantiles& quantiles, Elements elements, Starts starts,
                           const Job& job) {
        return Features(quantiles, quantiles.NumFeatures(), ViewsOf(elements, starts), job);
      });
});

}  // namespace
}  // namespace spare::bindings::on_series
