#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "spare/engine/supervised/neighbour_learner.hpp"
#include "spare/engine/supervised/verdict.hpp"

namespace spare {
namespace detail {

/// One vote per neighbour. A tie goes to the tied class that owns the earliest neighbour.
class Ballot {
 public:
  struct Result {
    std::size_t winner;  ///< A neighbour of the winning class, as an index into the labels.
    double reliability;
  };
  struct Tally {
    std::size_t exemplar;  ///< The class's earliest neighbour, as an index into the labels.
    std::size_t votes;
  };

  template <class Labels>
  Result Count(Span<const Neighbour> neighbours, const Labels& labels) {
    tallies_.clear();
    for (const Neighbour& neighbour : neighbours) {
      const auto& label = labels[neighbour.index];
      const auto tally = std::find_if(tallies_.begin(), tallies_.end(), [&](const Tally& other) {
        return !(labels[other.exemplar] < label) && !(label < labels[other.exemplar]);
      });
      if (tally == tallies_.end()) {
        tallies_.push_back({neighbour.index, 1});
      } else {
        ++tally->votes;
      }
    }
    Tally best{0, 0};
    std::size_t runnerUp = 0;
    for (const Tally& tally : tallies_) {
      runnerUp = std::max(runnerUp, std::min(best.votes, tally.votes));
      if (tally.votes > best.votes) best = tally;
    }
    return {best.exemplar, Margin(best.votes, runnerUp)};
  }

  /// One per class that got a vote in the latest `Count`.
  const std::vector<Tally>& Tallies() const { return tallies_; }

 private:
  std::vector<Tally> tallies_;
};

}  // namespace detail

/// The majority vote of the `K()` nearest samples, on `NThreads` threads; 0 means every usable
/// core. Results are the same for any number. Models Supervised.
template <class Sample, class Dissimilarity, class Label, std::size_t NThreads = 0>
class MTKnnClass
    : public detail::NeighbourLearner<Sample, Dissimilarity, Label, NThreads>,
      public detail::Classifier<MTKnnClass<Sample, Dissimilarity, Label, NThreads>, Label> {
  static_assert(RequireClassLabel<Label>());

 public:
  /// "On" leaves the output label untouched on a tied vote. By default a tie goes to the tied
  /// class that owns the nearest neighbour. Reliability is 0 either way.
  SPARE_ACCESSOR(Abstain, abstain_)

 private:
  friend detail::Classifier<MTKnnClass, Label>;

  template <class It, class Write>
  void Classify(It first, It last, const Write& write) const {
    const auto neighbours = this->Neighbours(SampleList<Sample>::Borrow(first, last), this->K());
    const bool abstains = detail::IsOn(abstain_);
    detail::Ballot ballot;
    for (std::size_t query = 0; query < neighbours.rows; ++query) {
      const auto vote = ballot.Count(neighbours.Row(query), this->GetLabels());
      const Label& label = this->GetLabels()[vote.winner];
      write(abstains && vote.reliability == 0 ? nullptr : &label,
            {vote.reliability, neighbours(query, 0).distance});
    }
  }

  StringSwitch abstain_ = detail::OffOrOn("Abstain");
};

/// `MTKnnClass` on one thread.
template <class Sample, class Dissimilarity, class Label>
using KnnClass = MTKnnClass<Sample, Dissimilarity, Label, 1>;

}  // namespace spare
