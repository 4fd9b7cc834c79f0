#pragma once

// Initialisers of `Kmeans` that compare all pairs of samples, with their own `DissAgent()`. None
// holds the whole matrix.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include "spare/clustering/seeding.hpp"
#include "spare/representative/min_sod.hpp"

namespace spare {
namespace detail {

/// Calls `visit(i, row)` with the distances from each sample in turn to all.
inline void ForEachRow(const Comparison& within,
                       const std::function<void(std::size_t, Span<const double>)>& visit) {
  constexpr std::size_t kCells = std::size_t{1} << 22U;
  const auto all = AllIndices(within.Rows().Size());
  const std::size_t height = std::min(all.size(), DivideUp(kCells, all.size()));
  Table<double> table(height, all.size());
  for (std::size_t top = 0; top < all.size(); top += height) {
    const Indices rows = Indices(all).Slice(top, height);
    FillMatrix(within, rows, all, table.values.data());
    for (std::size_t r = 0; r < rows.size(); ++r) visit(rows[r], table.Row(r));
  }
}

inline std::vector<double> RowOf(const Comparison& within, std::size_t row) {
  const auto all = AllIndices(within.Rows().Size());
  std::vector<double> values(all.size());
  FillMatrix(within, {&row, 1}, all, values.data());
  return values;
}

inline bool IsAmong(std::size_t i, const std::vector<std::size_t>& picked) {
  return std::find(picked.begin(), picked.end(), i) != picked.end();
}

/// The position of the greatest score that has not been picked; the earliest on ties.
inline std::size_t BestNew(std::vector<double> scores, Indices picked) {
  for (const std::size_t i : picked) scores[i] = -kInfinity;
  return static_cast<std::size_t>(std::max_element(scores.begin(), scores.end()) - scores.begin());
}

/// `Rule::Choose(k, comparison of the samples with themselves)` returns the seeds.
template <class Rule, class Dissimilarity>
class MeasuredSeeding : public Rule, public Seeding<MeasuredSeeding<Rule, Dissimilarity>> {
 public:
  SPARE_ACCESSOR(DissAgent, agent_)

  template <class Modeller>
  std::vector<std::size_t> Pick(std::size_t k, const Modeller& modeller) const {
    const Prepared samples = PrepareDiss(agent_, modeller.Samples());
    return this->Choose(k, {samples, samples});
  }

 private:
  Dissimilarity agent_;
};

class CentralRule {
 public:
  SPARE_ACCESSOR(Seed, seed_)

  std::vector<std::size_t> Choose(std::size_t k, const Comparison& within) const {
    std::vector<double> weights;
    ForEachRow(within, [&](std::size_t, Span<const double> row) {
      const double sum = std::accumulate(row.begin(), row.end(), 0.0);
      weights.push_back(sum > 0 ? 1 / sum : kInfinity);
    });
    Random random(seed_);
    std::vector<std::size_t> picked;
    while (picked.size() < k) picked.push_back(DrawNew(1, weights, picked, random)[0]);
    return picked;
  }

 private:
  std::uint64_t seed_ = 1;
};

class AnchorRule {
 public:
  /// The weight of the noise in a candidate's score; 0 gives a farthest-first traversal.
  SPARE_ACCESSOR(Alpha, alpha_)
  SPARE_ACCESSOR(Seed, seed_)
  SPARE_ACCESSOR(CacheSize, cacheSize_)

  std::vector<std::size_t> Choose(std::size_t k, const Comparison& within) const {
    const auto all = AllIndices(within.Rows().Size());
    if (k == 1) return {MedoidOf(within, all)};
    double least = kInfinity;
    const std::vector<std::size_t> anchors = Anchors(k, within, least);
    std::vector<std::size_t> picked;
    for (const std::size_t anchor : anchors) {
      const std::vector<double> row = RowOf(within, anchor);
      std::vector<std::size_t> near;
      for (const std::size_t i : all)
        if (i == anchor || (row[i] <= least / 3 && !IsAmong(i, anchors) && !IsAmong(i, picked)))
          near.push_back(i);
      picked.push_back(MedoidOf(within, near));
    }
    return picked;
  }

 private:
  std::vector<std::size_t> Anchors(std::size_t k, const Comparison& within, double& least) const {
    Random random(seed_);
    const auto score = [&](double d) { return alpha_ * random.Uniform() + (1 - alpha_) * d * d; };
    std::vector<std::size_t> anchors{0, 1};
    double best = -1;
    ForEachRow(within, [&](std::size_t i, Span<const double> row) {
      for (std::size_t j = 0; j < row.size(); ++j)
        if (const double value = i == j ? -1 : score(row[j]); value > best)
          best = value, anchors = {i, j}, least = row[j];
    });
    std::vector<double> nearest = RowOf(within, anchors[0]);
    while (anchors.size() < k) {
      std::vector<double> scores = RowOf(within, anchors.back());
      for (std::size_t i = 0; i < scores.size(); ++i)
        scores[i] = score(nearest[i] = std::min(nearest[i], scores[i]));
      anchors.push_back(BestNew(scores, anchors));
      least = std::min(least, nearest[anchors.back()]);
    }
    return anchors;
  }

  std::size_t MedoidOf(const Comparison& within, Indices members) const {
    MedoidCache cache(cacheSize_, Eviction::kFartherOfTwo);
    std::vector<std::size_t> held(std::min(cache.Capacity(), members.size()));
    for (const std::size_t& member : members) {
      const std::size_t slot = cache.NextSlot();
      std::vector<std::size_t> others = cache.Others(slot);
      for (std::size_t& other : others) other = held[other];
      std::vector<double> distances(others.size());
      within.Fill({{&member, 1}, others, distances.data()});
      cache.Put(slot, distances, 1);
      held[slot] = member;
      Checkpoint();
    }
    return held[cache.Medoid()];
  }

  RealParameter alpha_ = Fraction("SamplingSeeding: alpha", 0.1);
  NaturalParameter cacheSize_{"SamplingSeeding: the cache size", 100, 1};
  std::uint64_t seed_ = 0;
};

class DensityRule {
 public:
  /// The radius of a neighbourhood.
  SPARE_ACCESSOR(T_D, radius_)
  /// A seed must score at least this share of the first one, or picking throws.
  SPARE_ACCESSOR(T_Stop, stop_)
  /// The width of the density; 0 is automatic, for distances from 0 to 1.
  SPARE_ACCESSOR(getSigma, sigma_)

 protected:
  static double MeanDistance(const Comparison& within) {
    double sum = 0;
    ForEachRow(within, [&](std::size_t, Span<const double> row) {
      sum = std::accumulate(row.begin(), row.end(), sum);
    });
    const auto n = static_cast<double>(within.Rows().Size());
    return n > 1 ? sum / (n * (n - 1)) : 0;
  }

  std::vector<double> Densities(const Comparison& within, double a) const {
    const double sigma =
        sigma_ > 0 ? sigma_.Value() : ((0.4164421 * a - 0.7946562) * a + 0.6016253) * a + 0.0070494;
    std::vector<double> densities(within.Rows().Size());
    ForEachRow(within, [&](std::size_t i, Span<const double> row) {
      for (const double d : row)
        if (d <= radius_) densities[i] += std::exp(-d / (2 * sigma * sigma));
    });
    return densities;
  }

  void RequireQualified(double score, double first, std::size_t picked, std::size_t k) const {
    if (score < stop_ * first) Fail("Only ", picked, " of ", k, " seeds pass the stop threshold");
  }

 private:
  RealParameter radius_ = NonNegative("The neighbourhood radius", 1);
  RealParameter stop_ = Fraction("The stop threshold", 0);
  RealParameter sigma_ = NonNegative("The density's sigma", 0);
};

class SubtractiveRule : public DensityRule {
 public:
  /// How far a seed lowers its neighbours' density; 0 is automatic.
  SPARE_ACCESSOR(getPsi, psi_)

  std::vector<std::size_t> Choose(std::size_t k, const Comparison& within) const {
    const double mean = MeanDistance(within);
    if (mean == 0) return AllIndices(k);
    const double psi = psi_ > 0 ? psi_.Value() : 0.883 * mean;
    std::vector<double> densities = Densities(within, mean);
    const double first = *std::max_element(densities.begin(), densities.end());
    std::vector<std::size_t> picked;
    while (picked.size() < k) {
      const std::size_t best = BestNew(densities, picked);
      const double peak = densities[best];
      RequireQualified(peak, first, picked.size(), k);
      picked.push_back(best);
      const std::vector<double> row = RowOf(within, best);
      for (std::size_t j = 0; j < row.size(); ++j)
        if (row[j] <= T_D())
          densities[j] = std::max(0.0, densities[j] - peak * std::exp(-row[j] / psi));
    }
    return picked;
  }

 private:
  RealParameter psi_ = NonNegative("The density's psi", 0);
};

class PeakRule : public DensityRule {
 public:
  std::vector<std::size_t> Choose(std::size_t k, const Comparison& within) const {
    const std::vector<double> densities = Densities(within, MeanDistance(within));
    std::vector<double> ranks(densities.size());
    ForEachRow(within, [&](std::size_t i, Span<const double> row) {
      Neighbour denser;
      for (std::size_t j = 0; j < row.size(); ++j)
        if (densities[j] > densities[i]) denser = std::min(denser, Neighbour{row[j], j});
      for (std::size_t j = 0; j < row.size(); ++j)
        if (j != i && row[j] <= T_D() && Neighbour{row[j], j} < denser) ++ranks[i];
    });
    std::vector<std::size_t> picked;
    while (picked.size() < k) {
      picked.push_back(BestNew(ranks, picked));
      RequireQualified(ranks[picked.back()], ranks[picked[0]], picked.size() - 1, k);
    }
    return picked;
  }
};

}  // namespace detail

/// Draws samples in inverse proportion to their sum of distances, which favours central ones.
template <class Dissimilarity>
using ProbabilisticDiss = detail::MeasuredSeeding<detail::CentralRule, Dissimilarity>;

/// Picks anchors that are far apart, and takes the medoid of the samples around each.
template <class Dissimilarity>
using SamplingSeeding = detail::MeasuredSeeding<detail::AnchorRule, Dissimilarity>;

/// Picks the densest sample, lowers the density around it, and repeats.
template <class Dissimilarity>
using DbcrimesInit = detail::MeasuredSeeding<detail::SubtractiveRule, Dissimilarity>;

/// Picks the samples with the most neighbours before the first denser one.
template <class Dissimilarity>
using Dbcrimes2Init = detail::MeasuredSeeding<detail::PeakRule, Dissimilarity>;

}  // namespace spare
