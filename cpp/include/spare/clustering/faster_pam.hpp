#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

#include "spare/clustering/seeding.hpp"
#include "spare/engine/clustering/clusterer.hpp"
#include "spare/engine/clustering/medoid_swaps.hpp"

namespace spare {

/// Clusters around medoids.
struct MedoidPartition {
  std::vector<std::size_t> medoids;  ///< Positions among the samples, in rising order.
  std::vector<Neighbour> nearest;    ///< Each sample's cluster, and its distance from the medoid.
  double cost = kInfinity;           ///< The weighted sum of those distances.
  std::size_t passes = 0;
  bool converged = true;  ///< False if the limit on passes ended the search.
};

/// k-medoids by FasterPAM (Schubert and Rousseeuw, 2021): it swaps a medoid for another sample
/// until no swap lowers the sum of distances. `Kmedoids` applies it to samples and a measure.
///
/// There are fewer than K clusters only if too few samples differ. Weights are optional; a sample
/// of weight 0 gets a cluster, but is no medoid. Results are the same on any number of threads.
class FasterPam {
 public:
  SPARE_ACCESSOR(K, k_)
  /// The most passes over the samples in a run.
  SPARE_ACCESSOR(MaxIter, maxIter_)
  /// The number of runs, of which the cheapest is kept.
  SPARE_ACCESSOR(NInit, runs_)
  /// The most samples whose whole matrix is computed. More are clustered through random subsets,
  /// in linear memory.
  SPARE_ACCESSOR(MaxSamples, maxSamples_)
  SPARE_ACCESSOR(Seed, seed_)

  /// On a row-major square matrix, whose row j holds the distances from j as a medoid.
  MedoidPartition OnMatrix(const double* matrix, std::size_t size,
                           Span<const double> weights = {}) const {
    const std::vector<double> checked = CheckedWeights(weights, size);
    return Cheapest([&](Random& random) { return Search(matrix, checked, {}, random); });
  }

  /// On samples that a measure has prepared.
  MedoidPartition OnSamples(const Prepared& samples, Span<const double> weights = {}) const {
    const std::vector<double> checked = CheckedWeights(weights, samples->Size());
    if (samples->Size() <= maxSamples_)
      return OnMatrix(MatrixOf({samples, samples}).values.data(), samples->Size(), checked);
    if (k_ >= maxSamples_)
      detail::Fail("Subsets of at most ", maxSamples_.Value(), " samples are too small for ",
                   k_.Value(), " clusters: raise the limit on samples");
    return Cheapest([&](Random& random) { return SearchSubsets(samples, checked, random); });
  }

 private:
  using Weights = std::vector<double>;

  // On Gaussian mixtures of 8,000 points, these bring the cost within 0.1% of that on the whole
  // matrix.
  static constexpr std::size_t kSubsets = 4, kLeastSubset = 2000, kSubsetPerCluster = 40;
  static constexpr std::size_t kMostRefinements = 8, kCandidates = 32;

  Weights CheckedWeights(Span<const double> weights, std::size_t size) const {
    detail::RequireEnoughSamples(k_, size);
    if (weights.empty()) return Weights(size, 1);
    detail::RequireSameLength("The weights and the samples", weights.size(), size);
    detail::RequireEnoughSamples(k_, detail::PositiveWeights(weights.begin(), size).weights.size());
    return {weights.begin(), weights.end()};
  }

  template <class Run>
  MedoidPartition Cheapest(const Run& run) const {
    Random random(seed_);
    MedoidPartition best = run(random);
    for (std::size_t i = 1; i < runs_; ++i)
      if (MedoidPartition found = run(random); found.cost < best.cost) best = std::move(found);
    return best;
  }

  /// `nearestOf(medoids)` gives each sample's nearest. Medoids that are nobody's nearest are left
  /// out, which takes a measure that is not 0 from a sample to itself, or is 0 between others.
  template <class NearestOfMedoids>
  static void Assign(MedoidPartition& partition, const Weights& weights,
                     const NearestOfMedoids& nearestOf) {
    std::sort(partition.medoids.begin(), partition.medoids.end());
    partition.nearest = nearestOf(partition.medoids);
    partition.cost = 0;
    std::vector<char> used(partition.medoids.size());
    for (std::size_t i = 0; i < weights.size(); ++i) {
      if (weights[i] == 0) continue;
      partition.cost += weights[i] * partition.nearest[i].distance;
      used[partition.nearest[i].index] = 1;
    }
    std::vector<std::size_t> kept;
    for (std::size_t c = 0; c < used.size(); ++c)
      if (used[c] != 0) kept.push_back(partition.medoids[c]);
    if (kept.size() < used.size()) partition.nearest = nearestOf(partition.medoids = kept);
  }

  MedoidPartition Search(const double* matrix, const Weights& weights, Indices start,
                         Random& random) const {
    detail::MedoidSwaps swaps(matrix, weights);
    for (const std::size_t medoid : start) swaps.Add(medoid);
    swaps.Seed(k_, random);
    MedoidPartition found;
    std::tie(found.passes, found.converged) = swaps.Descend(maxIter_, random);
    found.medoids = swaps.Medoids();
    Assign(found, weights, [&, size = weights.size()](Indices medoids) {
      std::vector<Neighbour> nearest(size);
      for (std::size_t c = 0; c < medoids.size(); ++c)
        for (std::size_t i = 0; i < size; ++i)
          nearest[i] = std::min(nearest[i], {matrix[medoids[c] * size + i], c});
      return nearest;
    });
    return found;
  }

  /// Searches a few subsets, each from the best medoids so far, and judges them on all the samples.
  MedoidPartition SearchSubsets(const Prepared& samples, const Weights& weights,
                                Random& random) const {
    const Comparison toMedoids = detail::ExemplarProbes(samples).From(samples);
    const std::vector<std::size_t> all = detail::AllIndices(weights.size());
    const std::size_t size =
        std::min<std::size_t>(maxSamples_, std::max(kLeastSubset, kSubsetPerCluster * k_));
    const detail::Progress progress(kSubsets + kMostRefinements);
    MedoidPartition best;
    const auto offer = [&](MedoidPartition found) {
      Assign(found, weights,
             [&](Indices medoids) { return NearestOf(toMedoids, all, medoids, 1).values; });
      if (!(found.cost < kInfinity)) detail::Fail("k-medoids needs finite distances");
      progress.Advance();
      const bool cheaper = found.cost < best.cost;
      if (cheaper) best = std::move(found);
      return cheaper;
    };
    for (std::size_t round = 0; round < kSubsets && best.cost > 0; ++round) {
      const auto [subset, shares] = Draw(size, weights, best, random);
      Table<double> matrix(subset.size(), subset.size());
      FillMatrix({samples, samples}, subset, subset, matrix.values.data());
      const std::vector<std::size_t> start = detail::AllIndices(best.medoids.size());
      MedoidPartition found = Search(matrix.values.data(), shares, start, random);
      for (std::size_t& medoid : found.medoids) medoid = subset[medoid];
      offer(std::move(found));
    }
    for (std::size_t round = 0; round < kMostRefinements; ++round)
      if (!offer(Recentred(best, toMedoids, weights, random))) break;
    return best;
  }

  /// A subset that starts with the present medoids, and weights under which its sums estimate those
  /// of all the samples (priority sampling). Half of the chance goes by a sample's present cost, so
  /// that a small, distant group is not missed.
  static std::pair<std::vector<std::size_t>, Weights> Draw(std::size_t size, const Weights& weights,
                                                           const MedoidPartition& present,
                                                           Random& random) {
    const double meanCost = present.cost / std::accumulate(weights.begin(), weights.end(), 0.0);
    const auto importance = [&](std::size_t i) {
      return weights[i] *
             (present.medoids.empty() ? 1 : 1 + present.nearest[i].distance / meanCost);
    };
    std::vector<std::size_t> subset = present.medoids;
    Weights shares;
    for (const std::size_t medoid : subset) shares.push_back(weights[medoid]);
    std::vector<Neighbour> queue;
    for (std::size_t i = 0; i < weights.size(); ++i)
      if (weights[i] > 0 && !std::binary_search(subset.begin(), subset.end(), i))
        queue.push_back({(1 - random.Uniform()) / importance(i), i});
    std::sort(queue.begin(), queue.end());
    const std::size_t count = std::min(size - subset.size(), queue.size());
    const double threshold = count < queue.size() ? queue[count].distance : kInfinity;
    for (std::size_t r = 0; r < count; ++r) {
      const std::size_t i = subset.emplace_back(queue[r].index);
      shares.push_back(weights[i] / std::min(1.0, importance(i) * threshold));
    }
    return {subset, shares};
  }

  /// Moves each medoid to the best of a few members, which are mostly drawn from near it.
  static MedoidPartition Recentred(const MedoidPartition& present, const Comparison& toMedoids,
                                   const Weights& weights, Random& random) {
    std::vector<std::vector<std::size_t>> clusters(present.medoids.size());
    for (std::size_t i = 0; i < weights.size(); ++i)
      if (weights[i] > 0) clusters[present.nearest[i].index].push_back(i);
    MedoidPartition moved{{}, {}, kInfinity, present.passes, present.converged};
    for (const std::vector<std::size_t>& members : clusters) {
      std::vector<Neighbour> queue;
      Weights shares;
      for (const std::size_t i : members) {
        queue.push_back({present.nearest[i].distance, i});
        shares.push_back(weights[i]);
      }
      std::sort(queue.begin(), queue.end());
      std::vector<std::size_t> candidates{present.medoids[moved.medoids.size()]};
      // Ranks that grow ever faster: all of the very nearest, and a few from farther out.
      for (std::size_t rank = 0; rank < queue.size() && candidates.size() < kCandidates;
           rank += 1 + random.Below(1 + rank / 2))
        if (queue[rank].index != candidates[0]) candidates.push_back(queue[rank].index);
      Table<double> table(members.size(), candidates.size());
      FillMatrix(toMedoids, members, candidates, table.values.data());
      moved.medoids.push_back(candidates[detail::CheapestColumn(table, shares, 1)]);
    }
    return moved;
  }

  NaturalParameter k_{"K", 2, 1};
  NaturalParameter maxIter_{"The iteration limit", 100, 1};
  NaturalParameter runs_{"The number of runs", 1, 1};
  NaturalParameter maxSamples_{"The limit on samples", 10000, 2};
  std::uint64_t seed_ = 1;
};

}  // namespace spare
