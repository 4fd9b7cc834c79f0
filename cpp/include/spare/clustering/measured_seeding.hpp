#pragma once

// Initialisers of `Kmeans` that compare all pairs of samples, with their own `DissAgent()`. None
// holds a large matrix.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "spare/clustering/seeding.hpp"
#include "spare/engine/batch/sweep.hpp"
#include "spare/engine/simd/exp.hpp"
#include "spare/representative/min_sod.hpp"

namespace spare {
namespace detail {

/// The least of `size` values; `value(pack, first)` gives as many as `pack` has lanes.
template <class P, class Value>
SPARE_INLINE double LeastOf(std::size_t size, const Value& value) {
  P least = P::All(kInfinity);
  std::size_t first = 0;
  for (; first + P::kLanes <= size; first += P::kLanes) least = Min(value(P{}, first), least);
  double result = Least(least);
  for (; first < size; ++first) result = std::min(result, value(Reals<1>{}, first).raw);
  return result;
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

  template <class Batch>
  std::vector<std::size_t> Pick(std::size_t k, const Batch& batch) const {
    const Prepared samples = PrepareDiss(agent_, batch.Samples());
    return this->Choose(k, {samples, samples});
  }

 private:
  Dissimilarity agent_;
};

class CentralRule {
 public:
  SPARE_ACCESSOR(Seed, seed_)

  std::vector<std::size_t> Choose(std::size_t k, const Comparison& within) const {
    std::vector<double> weights = Sweep(within).RowSums();
    for (double& weight : weights) weight = weight > 0 ? 1 / weight : kInfinity;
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
    const Sweep matrix(within);
    const std::vector<std::size_t> anchors = Anchors(k, matrix, least);
    std::vector<std::size_t> picked;
    for (const std::size_t anchor : anchors) {
      const std::vector<double> row = matrix.Row(anchor);
      std::vector<std::size_t> near;
      for (const std::size_t i : all)
        if (i == anchor || (row[i] <= least / 3 && !IsAmong(i, anchors) && !IsAmong(i, picked)))
          near.push_back(i);
      picked.push_back(MedoidOf(within, near));
    }
    return picked;
  }

 private:
  static double Farthest(Span<const double> row) {
    return -Dispatch([=](auto lanes) SPARE_KERNEL {
      return LeastOf<Reals<lanes.value>>(
          row.size(), [=](const auto& zero, std::size_t j)
                          SPARE_KERNEL { return zero - Abs(zero.Load(&row[j])); });
    });
  }

  std::vector<std::size_t> Anchors(std::size_t k, const Sweep& matrix, double& least) const {
    Random random(seed_);
    const auto mix = [alpha = alpha_.Value()](double u, double d) {
      return alpha * u + (1 - alpha) * d * d;
    };
    const auto score = [&](double d) { return mix(random.Uniform(), d); };
    std::vector<std::size_t> anchors{0, 1};
    double best = -1;
    matrix.ForEachRow([&](std::size_t i, Span<const double> row) {
      if (mix(1, Farthest(row)) <= best) {
        // No pair of this row can win. Its draws are skipped, which compiles to one addition.
        for (std::size_t j = 1; j < row.size(); ++j) random.Bits();
        return;
      }
      for (std::size_t j = 0; j < row.size(); ++j)
        if (const double value = i == j ? -1 : score(row[j]); value > best)
          best = value, anchors = {i, j}, least = row[j];
    });
    std::vector<double> nearest = matrix.Row(anchors[0]);
    while (anchors.size() < k) {
      std::vector<double> scores = matrix.Row(anchors.back());
      for (std::size_t i = 0; i < scores.size(); ++i)
        scores[i] = score(nearest[i] = std::min(nearest[i], scores[i]));
      anchors.push_back(BestNew(scores, anchors));
      least = std::min(least, nearest[anchors.back()]);
    }
    return anchors;
  }

  std::size_t MedoidOf(const Comparison& within, Indices members) const {
    MedoidCache cache(cacheSize_, Eviction::kFartherOfTwo);
    std::vector<std::size_t> held;
    cache.Append(within, members, {}, 1, [&](std::size_t member) { held.push_back(member); });
    for (const std::size_t& member : members.Slice(held.size(), members.size())) {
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
  static double MeanDistance(const Sweep& matrix) {
    const std::vector<double> sums = matrix.RowSums();
    const double sum = std::accumulate(sums.begin(), sums.end(), 0.0);
    const auto n = static_cast<double>(matrix.Size());
    return n > 1 ? sum / (n * (n - 1)) : 0;
  }

  std::vector<double> Densities(const Sweep& matrix, double a) const {
    const double sigma =
        sigma_ > 0 ? sigma_.Value() : ((0.4164421 * a - 0.7946562) * a + 0.6016253) * a + 0.0070494;
    return matrix.RowSums([radius = radius_.Value(), width = 2 * sigma * sigma](Span<double> all) {
      constexpr std::size_t kAtOnce = 1024;
      for (std::size_t first = 0; first < all.size(); first += kAtOnce) {
        const Span<double> some = all.Slice(first, kAtOnce);
        double terms[kAtOnce];
        // Writes `inside(distances, i)` for the neighbours, and zero for the others.
        const auto select = [&](double* out, const auto& inside) {
          Dispatch([=](auto lanes) SPARE_KERNEL {
            using P = Reals<lanes.value>;
            for (std::size_t i = 0; i < some.size(); i += lanes) {
              const P d = P::LoadFirst(some.size() - i, &some[i]);
              IfLess(P::All(radius), d, P{}, inside(d, i)).StoreFirst(some.size() - i, out + i);
            }
          });
        };
        select(terms, [=](const auto& d, std::size_t) SPARE_KERNEL { return d / width; });
        ExpOfNegatives({terms, some.size()});
        select(some.data(), [&](const auto& d, std::size_t i)
                                SPARE_KERNEL { return d.LoadFirst(some.size() - i, terms + i); });
      }
    });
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
    const Sweep matrix(within);
    const double mean = MeanDistance(matrix);
    if (mean == 0) return AllIndices(k);
    const double psi = psi_ > 0 ? psi_.Value() : 0.883 * mean;
    std::vector<double> densities = Densities(matrix, mean);
    const double first = *std::max_element(densities.begin(), densities.end());
    std::vector<std::size_t> picked;
    while (picked.size() < k) {
      const std::size_t best = BestNew(densities, picked);
      const double peak = densities[best];
      RequireQualified(peak, first, picked.size(), k);
      picked.push_back(best);
      const std::vector<double> row = matrix.Row(best);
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
    const Sweep matrix(within);
    const std::vector<double> densities =
        Densities(matrix, getSigma() > 0 ? 0 : MeanDistance(matrix));
    std::vector<double> ranks(densities.size());
    matrix.ForEachRow(
        [&](std::size_t i, Span<const double> row) { ranks[i] = Rank(i, row, densities); });
    std::vector<std::size_t> picked;
    while (picked.size() < k) {
      picked.push_back(BestNew(ranks, picked));
      RequireQualified(ranks[picked.back()], ranks[picked[0]], picked.size() - 1, k);
    }
    return picked;
  }

 private:
  /// How many other neighbours of i come before the first denser sample, by distance and position.
  double Rank(std::size_t i, Span<const double> row, Span<const double> densities) const {
    return Dispatch([=, radius = T_D().Value()](auto lanes) SPARE_KERNEL {
      using P = Reals<lanes.value>;
      const double own = densities[i];
      const double denser =
          LeastOf<P>(row.size(), [=](const auto& pack, std::size_t j) SPARE_KERNEL {
            return IfLess(pack.All(own), pack.Load(&densities[j]), pack.Load(&row[j]),
                          pack.All(kInfinity));
          });
      const P reach = P::All(std::min(denser, radius));
      double rank = 0;
      bool passed = false;
      for (std::size_t first = 0; first < row.size(); first += lanes) {
        auto near = NotAbove(P::LoadFirst(row.size() - first, &row[first]), reach);
        for (; near != 0 && first + LowestBit(near) < row.size(); near &= near - 1) {
          const std::size_t j = first + LowestBit(near);
          passed = passed || densities[j] > own;
          if (j != i && (row[j] < denser || !passed)) ++rank;
        }
      }
      return rank;
    });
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
