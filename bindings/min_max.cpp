// The min-max network.

#include <cstdint>
#include <tuple>

#include "module.hpp"
#include "spare/engine/supervised/min_max/network.hpp"

namespace spare::bindings {
namespace {

using Reals = std::vector<double>;

/// The offsets and ranges of the features, and each box's corners and class.
using NetworkParts =
    std::tuple<Reals, Reals, std::vector<Reals>, std::vector<Reals>, std::vector<std::size_t>>;

NetworkParts TrainNetwork(const detail::MinMaxSettings& settings, const Array<double>& x,
                          std::vector<std::size_t> classes, bool normalize, const Job& job) {
  detail::LabelledPoints data{{}, std::move(classes)};
  data.points.columns = static_cast<std::size_t>(x.shape(1));
  data.points.rows = RowCount(x, data.points.columns);
  data.points.values.assign(x.data(), x.data() + x.size());
  if (data.classes.empty() || data.classes.size() != data.points.rows)
    detail::Fail("MMNet needs at least one sample, and a class for each");
  data.classCount = 1 + *std::max_element(data.classes.begin(), data.classes.end());
  const auto network =
      job.Run([&] { return detail::MinMaxNetwork::Train(std::move(data), settings, normalize); });
  NetworkParts parts{network.Scaling().offsets, network.Scaling().ranges, {}, {}, {}};
  for (const auto& box : network.Boxes()) {
    std::get<2>(parts).push_back(box.low);
    std::get<3>(parts).push_back(box.high);
    std::get<4>(parts).push_back(box.label);
  }
  return parts;
}

py::tuple Classify(const detail::MinMaxSettings& settings, const NetworkParts& parts,
                   std::size_t classCount, const Array<double>& x, const Job& job) {
  const auto& [offsets, ranges, lows, highs, labels] = parts;
  std::vector<detail::OwningBox> boxes;
  for (std::size_t b = 0; b < labels.size(); ++b)
    boxes.push_back({lows.at(b), highs.at(b), labels[b], {}});
  const detail::MinMaxNetwork network({offsets, ranges}, std::move(boxes), classCount, settings);
  std::vector<std::size_t> winners(RowCount(x, network.Dimension()));
  py::array_t<double> scores({winners.size(), classCount});
  job.Run([&, out = scores.mutable_data()] {
    network.Classify(x.data(), winners.size(), winners.data(), out);
  });
  return py::make_tuple(ToArray<std::int64_t>(winners), scores);
}

const Family kMinMaxFamily([](py::module_& module) {
  py::class_<detail::MinMaxSettings>(module, "MinMax")
      .def(py::init([](bool arc, bool block, bool trapezoidal, double lambda, double gamma) {
        return detail::MinMaxSettings{arc, block, static_cast<MembershipShape>(trapezoidal),
                                      detail::Fraction("penalty", lambda),
                                      detail::Positive("gamma", gamma)};
      }))
      .def("train", &TrainNetwork)
      .def("classify", &Classify);
});

}  // namespace
}  // namespace spare::bindings
