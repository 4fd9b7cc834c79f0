#include <cstdint>

#include "module.hpp"
#include "spare/supervised/knn_approx.hpp"
#include "spare/supervised/knn_class.hpp"

namespace spare::bindings {
namespace {

/// For each row of neighbours' classes, the winning class and the vote's reliability.
py::tuple Vote(const Array<std::int64_t>& classes) {
  const auto queries = static_cast<std::size_t>(classes.shape(0));
  const auto k = static_cast<std::size_t>(classes.shape(1));
  if (k == 0) detail::Fail("A vote needs at least one neighbour");
  std::vector<Neighbour> inOrder(k);
  for (std::size_t i = 0; i < k; ++i) inOrder[i].index = i;
  std::vector<std::int64_t> winners;
  std::vector<double> reliabilities;
  detail::Ballot ballot;
  for (std::size_t query = 0; query < queries; ++query) {
    const std::int64_t* row = classes.data() + query * k;
    const auto vote = ballot.Count(inOrder, row);
    winners.push_back(row[vote.winner]);
    reliabilities.push_back(vote.reliability);
  }
  return py::make_tuple(ToArray<std::int64_t>(winners), ToArray<double>(reliabilities));
}

py::array WeightedMeans(const Array<double>& weights, const Array<double>& targets) {
  detail::RequireSameLength("The weights", ToSpan(weights).size(), ToSpan(targets).size());
  const auto k = static_cast<std::size_t>(targets.shape(1));
  std::vector<double> means(static_cast<std::size_t>(targets.shape(0)));
  for (std::size_t i = 0; i < means.size(); ++i)
    means[i] =
        detail::WeightedMean(ToSpan(weights).Slice(i * k, k), ToSpan(targets).Slice(i * k, k));
  return ToArray<double>(means);
}

const Family kFamily([](py::module_& module) {
  module.def("weighted_means", &WeightedMeans);
  module.def("vote", &Vote);
});

}  // namespace
}  // namespace spare::bindings
