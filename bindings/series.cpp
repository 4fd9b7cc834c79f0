// Single passes over packed series, for their transformers and for the check of samples.

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "module.hpp"
#include "spare/engine/vectors/rows.hpp"

namespace spare::bindings {
namespace {

using detail::AllFinite;

/// One channel of some consecutive steps.
struct Channel {
  const double* values;
  std::size_t length, stride;

  double operator[](std::size_t step) const { return values[step * stride]; }
};

/// The elements and the offsets of a Python `SequenceSet`.
class PackedSeries {
 public:
  PackedSeries(const Array<double>& elements, const Array<std::int64_t>& offsets)
      : elements_(elements),
        steps_(static_cast<std::size_t>(elements.shape(0))),
        channels_(elements.ndim() == 1 ? 1 : static_cast<std::size_t>(elements.shape(1))),
        count_(static_cast<std::size_t>(offsets.size()) - 1),
        offsets_(offsets, steps_) {}

  std::size_t Count() const { return count_; }
  std::size_t Steps() const { return steps_; }
  std::size_t Channels() const { return channels_; }
  std::size_t Length(std::size_t i) const { return offsets_.Length(i); }
  Channel Whole(std::size_t channel) const {
    return {elements_.data() + channel, steps_, channels_};
  }

  /// An array for this many steps.
  py::array_t<double> Blank(std::size_t steps) const {
    return elements_.ndim() == 1 ? py::array_t<double>(static_cast<py::ssize_t>(steps))
                                 : py::array_t<double>({steps, channels_});
  }

  /// The values of a series. Missing ones pass, and infinite ones do not.
  Span<const double> Checked(std::size_t i) const {
    const Span<const double> values(elements_.data() + offsets_.First(i) * channels_,
                                    Length(i) * channels_);
    if (!AllFinite(values))
      for (std::size_t at = 0; at < values.size(); ++at)
        if (std::isinf(values[at]))
          detail::Fail("Sample ", i, " has infinity at position ", at / channels_);
    return values;
  }

  /// Calls `write(series, channel, given, out)` for each channel of each series, where `out` has
  /// the stride of `given`, and returns all that was written.
  template <class Write>
  py::array_t<double> MapChannels(const Write& write) const {
    py::array_t<double> result = Blank(steps_);
    double* out = result.mutable_data();
    for (std::size_t i = 0; i < count_; ++i) {
      const Span<const double> values = Checked(i);
      for (std::size_t c = 0; c < channels_ && !values.empty(); ++c)
        write(i, c, Channel{values.data() + c, Length(i), channels_}, out + c);
      out += values.size();
    }
    return result;
  }

 private:
  Array<double> elements_;
  std::size_t steps_, channels_, count_;
  Offsets offsets_;
};

struct Moments {
  double mean, scale;
};

/// Leaves out missing values; a scale of 1 stands in for no deviation.
Moments MomentsOf(const Channel& x) {
  const auto average = [&](const auto& term) {
    double total = 0;
    std::size_t known = 0;
    for (std::size_t step = 0; step < x.length; ++step) {
      if (std::isnan(x[step])) continue;
      total += term(x[step]);
      ++known;
    }
    return total / static_cast<double>(std::max<std::size_t>(known, 1));
  };
  const double rough = average([](double value) { return value; });
  // The second pass makes the mean of a constant series exact.
  const double mean = rough + average([&](double value) { return value - rough; });
  const double deviation =
      std::sqrt(average([&](double value) { return (value - mean) * (value - mean); }));
  return {mean, deviation > 1e-15 * std::abs(mean) ? deviation : 1};
}

void Rescale(const Channel& x, Moments moments, double* out) {
  for (std::size_t step = 0; step < x.length; ++step)
    out[step * x.stride] = (x[step] - moments.mean) / moments.scale;
}

void FillGaps(std::size_t series, std::size_t channel, const Channel& x, double* out) {
  std::size_t gap = 0;  // the first step after the last known value
  for (std::size_t step = 0; step < x.length; ++step) {
    if (std::isnan(x[step])) continue;
    for (std::size_t at = gap; at < step; ++at) {
      const double before = x[gap == 0 ? step : gap - 1];
      const double slope = (x[step] - before) / static_cast<double>(step - gap + 1);
      out[at * x.stride] = slope * static_cast<double>(at - gap + 1) + before;
    }
    out[step * x.stride] = x[step];
    gap = step + 1;
  }
  if (gap == 0) detail::Fail("Sample ", series, " has no value at all in channel ", channel);
  for (std::size_t at = gap; at < x.length; ++at) out[at * x.stride] = x[gap - 1];
}

/// Returns the new elements and offsets.
py::tuple Differences(const PackedSeries& series) {
  py::array_t<std::int64_t> offsets(static_cast<py::ssize_t>(series.Count() + 1));
  std::int64_t* end = offsets.mutable_data();
  std::size_t steps = 0;
  *end = 0;
  for (std::size_t i = 0; i < series.Count(); ++i) {
    steps += series.Length(i) - (series.Length(i) > 1 ? 1 : 0);
    *++end = static_cast<std::int64_t>(steps);
  }
  py::array_t<double> changes = series.Blank(steps);
  double* out = changes.mutable_data();
  for (std::size_t i = 0; i < series.Count(); ++i) {
    const Span<const double> x = series.Checked(i);
    out = series.Length(i) > 1
              ? std::transform(x.begin() + series.Channels(), x.end(), x.begin(), out, std::minus{})
              : std::fill_n(out, x.size(), 0.0);
  }
  return py::make_tuple(changes, offsets);
}

const Family kFamily([](py::module_& module) {
  using Elements = const Array<double>&;
  using Starts = const Array<std::int64_t>&;
  module.def("all_finite", [](Elements values) { return AllFinite(ToSpan(values)); });
  module.def("check_series", [](Elements elements, Starts offsets) {
    const PackedSeries series(elements, offsets);
    for (std::size_t i = 0; i < series.Count(); ++i) series.Checked(i);
  });
  module.def("channel_moments", [](Elements elements, Starts offsets) {
    const PackedSeries series(elements, offsets);
    std::vector<double> means, scales;
    for (std::size_t c = 0; c < series.Channels(); ++c) {
      const Moments moments = MomentsOf(series.Whole(c));
      means.push_back(moments.mean);
      scales.push_back(moments.scale);
    }
    return py::make_tuple(ToArray<double>(means), ToArray<double>(scales));
  });
  module.def("standardize", [](Elements elements, Starts offsets, Elements means, Elements scales) {
    const auto write = [&](std::size_t, std::size_t c, const Channel& x, double* out) {
      Rescale(x, {means.at(c), scales.at(c)}, out);
    };
    return PackedSeries(elements, offsets).MapChannels(write);
  });
  module.def("z_normalize", [](Elements elements, Starts offsets) {
    const auto write = [](std::size_t, std::size_t, const Channel& x, double* out) {
      Rescale(x, MomentsOf(x), out);
    };
    return PackedSeries(elements, offsets).MapChannels(write);
  });
  module.def("fill_gaps", [](Elements elements, Starts offsets) {
    return PackedSeries(elements, offsets).MapChannels(FillGaps);
  });
  module.def("differences",
             [](Elements elements, Starts offsets) { return Differences({elements, offsets}); });
});

}  // namespace
}  // namespace spare::bindings
