#pragma once

// Initialisers of `Kmeans` that need no measure of their own. Each picks K distinct samples.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <vector>

#include "spare/core/random.hpp"
#include "spare/engine/representatives/representative_batch.hpp"

namespace spare {
namespace detail {

inline void RequireEnoughSamples(std::size_t k, std::size_t samples) {
  if (k == 0 || k > samples) Fail("Cannot make ", k, " clusters of ", samples, " samples");
}

/// Gives `Initialize` to a class whose `Pick(k, batch)` returns the positions of the seeds.
template <class Derived>
class Seeding {
 public:
  /// Updates each of the first `k` models with one sample.
  template <class It, class Models>
  void Initialize(std::size_t k, It first, It last, Models& models) const {
    const auto samples = ListOf(first, last);
    RequireEnoughSamples(k, samples.size());
    if (models.size() < k) Fail("There are ", models.size(), " models for ", k, " seeds");
    const RepresentativeBatch batch(*models.begin(), samples);
    auto model = models.begin();
    for (const std::size_t seed : static_cast<const Derived&>(*this).Pick(k, batch))
      (model++)->Update(samples[seed]);
  }
};

/// Draws `count` times among the positions that have not been picked, in proportion to the weights:
/// an infinite weight beats all finite ones, and if all are 0 the draws are uniform.
inline std::vector<std::size_t> DrawNew(std::size_t count, std::vector<double> weights,
                                        Indices picked, Random& random) {
  for (const std::size_t i : picked) weights[i] = 0;
  const double most = *std::max_element(weights.begin(), weights.end());
  for (double& weight : weights) weight = weight == most ? 1 : weight / most;
  for (const std::size_t i : picked) weights[i] = 0;
  std::partial_sum(weights.begin(), weights.end(), weights.begin());
  std::vector<std::size_t> drawn(count);
  for (std::size_t& position : drawn) {
    const double target = (1 - random.Uniform()) * weights.back();
    position = static_cast<std::size_t>(std::lower_bound(weights.begin(), weights.end(), target) -
                                        weights.begin());
  }
  return drawn;
}

template <class Batch>
std::vector<double> WeightsOf(const Batch& batch) {
  std::vector<double> weights(batch.All().size());
  for (const std::size_t i : batch.All()) weights[i] = batch.Weight(i);
  return weights;
}

}  // namespace detail

/// Model i gets sample i.
class FirstK : public detail::Seeding<FirstK> {
 public:
  template <class Batch>
  static std::vector<std::size_t> Pick(std::size_t k, const Batch& /*batch*/) {
    return detail::AllIndices(k);
  }
};

/// Draws without replacement, in proportion to the samples' weights if they have any.
class RandomK : public detail::Seeding<RandomK> {
 public:
  SPARE_ACCESSOR(Seed, seed_)

  template <class Batch>
  std::vector<std::size_t> Pick(std::size_t k, const Batch& batch) const {
    Random random(seed_);
    std::vector<std::size_t> picked;
    if (batch.Weighted()) {
      while (picked.size() < k)
        picked.push_back(detail::DrawNew(1, detail::WeightsOf(batch), picked, random)[0]);
    } else {
      random.Shuffle(picked = detail::AllIndices(batch.All().size()));
      picked.resize(k);
    }
    return picked;
  }

 private:
  std::uint64_t seed_ = 1;
};

/// Greedy k-means++ (Arthur and Vassilvitskii, 2007), by the representative's own dissimilarity:
/// each seed is the best of a few samples drawn in proportion to their present cost.
class KmeansPlusPlus : public detail::Seeding<KmeansPlusPlus> {
 public:
  SPARE_ACCESSOR(Seed, seed_)

  template <class Batch>
  std::vector<std::size_t> Pick(std::size_t k, const Batch& batch) const {
    Random random(seed_);
    std::vector<double> costs(batch.All().size(), kInfinity);
    std::vector<std::size_t> picked;
    const auto tries = static_cast<std::size_t>(2 + std::log(static_cast<double>(k)));
    while (picked.size() < k) {
      const auto candidates = picked.empty()
                                  ? detail::DrawNew(1, detail::WeightsOf(batch), picked, random)
                                  : detail::DrawNew(tries, costs, picked, random);
      const auto models = batch.OfEach(candidates);
      const Table<double> table = batch.Distances(ListOf(models));
      const auto costWith = [&](std::size_t i, std::size_t c) {
        return std::min(costs[i], batch.Cost(i, table(i, c)));
      };
      std::size_t best = 0;
      double least = kInfinity;
      for (std::size_t c = 0; c < table.columns; ++c) {
        double total = 0;
        for (std::size_t i = 0; i < table.rows; ++i) total += costWith(i, c);
        if (total < least) least = total, best = c;
      }
      for (std::size_t i = 0; i < table.rows; ++i) costs[i] = costWith(i, best);
      picked.push_back(candidates[best]);
    }
    return picked;
  }

 private:
  std::uint64_t seed_ = 1;
};

}  // namespace spare
