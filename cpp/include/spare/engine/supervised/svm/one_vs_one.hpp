#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "spare/core/types.hpp"

namespace spare::detail {

/// The vote of one machine per pair of classes, on one sample at a time.
class OneVsOne {
 public:
  /// What a class got against all the others.
  struct Tally {
    std::size_t votes = 0;
    double sum = 0, least = kInfinity;  ///< Of the decision values, signed in its favour.
  };

  explicit OneVsOne(std::size_t classes) : tallies_(classes) {}

  /// Takes the decision values of the pairs (0, 1), (0, 2), ..., (1, 2), ..., each positive for
  /// the earlier class. Returns the class with the most votes, or the earliest of those that tie.
  std::size_t Count(const double* decisions) {
    std::fill(tallies_.begin(), tallies_.end(), Tally{});
    for (std::size_t a = 0; a < tallies_.size(); ++a) {
      for (std::size_t b = a + 1; b < tallies_.size(); ++b) {
        const double value = *decisions++;
        ++tallies_[value > 0 ? a : b].votes;
        Add(tallies_[a], value);
        Add(tallies_[b], -value);
      }
    }
    const auto fewer = [](const Tally& a, const Tally& b) { return a.votes < b.votes; };
    return static_cast<std::size_t>(std::max_element(tallies_.begin(), tallies_.end(), fewer) -
                                    tallies_.begin());
  }

  /// One per class, from the latest `Count`.
  const std::vector<Tally>& Tallies() const { return tallies_; }

 private:
  static void Add(Tally& tally, double value) {
    tally.sum += value;
    tally.least = std::min(tally.least, value);
  }

  std::vector<Tally> tallies_;
};

}  // namespace spare::detail
