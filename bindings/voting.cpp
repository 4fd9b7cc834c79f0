// How the supervised learners turn neighbours and decision values into predictions.

#include <algorithm>
#include <cstdint>

#include "module.hpp"
#include "spare/engine/supervised/svm/one_vs_one.hpp"
#include "spare/supervised/knn_approx.hpp"
#include "spare/supervised/knn_class.hpp"

namespace spare::bindings {
namespace {

/// For each row of neighbours' classes: the winner, the vote's reliability, and the share of the
/// votes that each of the first `width` classes got.
py::tuple Vote(const Array<std::int64_t>& classes, std::size_t width) {
  const auto queries = static_cast<std::size_t>(classes.shape(0));
  const auto k = static_cast<std::size_t>(classes.shape(1));
  if (k == 0) detail::Fail("A vote needs at least one neighbour");
  std::vector<Neighbour> inOrder(k);
  for (std::size_t i = 0; i < k; ++i) inOrder[i].index = i;
  std::vector<std::int64_t> winners;
  std::vector<double> reliabilities;
  py::array_t<double> shares({queries, width});
  double* const share = shares.mutable_data();
  std::fill_n(share, queries * width, 0);
  detail::Ballot ballot;
  for (std::size_t query = 0; query < queries; ++query) {
    const std::int64_t* row = classes.data() + query * k;
    const auto vote = ballot.Count(inOrder, row);
    winners.push_back(row[vote.winner]);
    reliabilities.push_back(vote.reliability);
    for (const auto& tally : ballot.Tallies())
      if (const auto c = static_cast<std::size_t>(row[tally.exemplar]); c < width)
        share[query * width + c] = static_cast<double>(tally.votes) / static_cast<double>(k);
  }
  return py::make_tuple(ToArray<std::int64_t>(winners), ToArray<double>(reliabilities), shares);
}

/// For each row of pairwise decision values: the winner, and each class's votes, the sum of its
/// decision values and the least of them.
py::tuple VoteOneVsOne(const Array<double>& decisions, std::size_t classes) {
  const std::size_t pairs = classes * (classes - 1) / 2;
  const std::size_t queries = RowCount(decisions, pairs);
  std::vector<std::size_t> winners(queries);
  py::array_t<double> tallies({queries, std::size_t{3}, classes});
  double* out = tallies.mutable_data();
  detail::OneVsOne ballot(classes);
  for (std::size_t query = 0; query < queries; ++query) {
    winners[query] = ballot.Count(decisions.data() + query * pairs);
    for (const auto& tally : ballot.Tallies()) *out++ = static_cast<double>(tally.votes);
    for (const auto& tally : ballot.Tallies()) *out++ = tally.sum;
    for (const auto& tally : ballot.Tallies()) *out++ = tally.least;
  }
  return py::make_tuple(ToArray<std::int64_t>(winners), tallies);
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

const Family kVotingFamily([](py::module_& module) {
  module.def("weighted_means", &WeightedMeans);
  module.def("vote", &Vote);
  module.def("vote_one_vs_one", &VoteOneVsOne);
});

}  // namespace
}  // namespace spare::bindings
