#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <tuple>
#include <vector>

#include "spare/core/parameters.hpp"
#include "spare/engine/series/element_set.hpp"

namespace spare {

/// Greedy matching of two containers: the elements of the first, in order, each take the nearest
/// unmatched element of the second, the earliest on ties.
///
/// A surplus in the first container counts as insertion, and one in the second as deletion. The
/// value depends on the elements' order, and is asymmetric. Models Dissimilarity.
template <class Dissimilarity>
class CBMF {
 public:
  SPARE_ACCESSOR(PSubstitution, substitution_)
  SPARE_ACCESSOR(PInsertion, insertion_)
  SPARE_ACCESSOR(PDeletion, deletion_)
  SPARE_ACCESSOR(InsertionCost, insertionCost_)
  SPARE_ACCESSOR(DeletionCost, deletionCost_)
  SPARE_ACCESSOR(DissAgent, agent_)

  template <class A, class B, class X = detail::ElementOf<A>, class = detail::ElementOf<B>>
  RealType Diss(const A& first, const B& second) const {
    static_assert(RequireDissimilarity<Dissimilarity, X>());
    return detail::WithElementPair(agent_, first, second,
                                   [&](const detail::ElementPair& pair) { return Match(pair); });
  }

  auto Parameters() const {
    return std::tie(substitution_, insertion_, deletion_, insertionCost_, deletionCost_, agent_);
  }

  template <class T>
  Prepared PrepareDiss(const SampleList<T>& samples) const {
    const auto match = [*this](const detail::ElementPair& pair, double) { return Match(pair); };
    return std::make_shared<detail::ElementSet>(agent_, samples, false, match);
  }

 private:
  double Match(const detail::ElementPair& pair) const {
    constexpr std::size_t kRowsAtOnce = 32;
    const std::size_t n = pair.second.size();
    const std::size_t matched = std::min(pair.first.size(), n);
    std::vector<std::size_t> free = detail::AllIndices(n);
    std::vector<double> costs(std::min(kRowsAtOnce, matched) * n);
    double sum = 0;
    for (std::size_t i = 0; i < matched; ++i) {
      if (i % kRowsAtOnce == 0) {
        if (i > 0) Checkpoint();
        pair.Fill(pair.first.Slice(i, std::min(kRowsAtOnce, matched - i)), pair.second,
                  costs.data());
      }
      const double* row = &costs[i % kRowsAtOnce * n];
      const auto best = std::min_element(
          free.begin(), free.end(), [&](std::size_t a, std::size_t b) { return row[a] < row[b]; });
      sum += row[*best];
      free.erase(best);
    }
    return (substitution_ > 0 ? substitution_ * sum : 0) +
           insertion_ * insertionCost_ * static_cast<double>(pair.first.size() - matched) +
           deletion_ * deletionCost_ * static_cast<double>(n - matched);
  }

  RealParameter substitution_ = detail::NonNegative("CBMF: the substitution weight", 0.8);
  RealParameter insertion_ = detail::NonNegative("CBMF: the insertion weight", 0.1);
  RealParameter deletion_ = detail::NonNegative("CBMF: the deletion weight", 0.1);
  RealParameter insertionCost_ = detail::NonNegative("CBMF: the insertion cost", 1);
  RealParameter deletionCost_ = detail::NonNegative("CBMF: the deletion cost", 1);
  Dissimilarity agent_;
};

}  // namespace spare
