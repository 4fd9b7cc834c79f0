#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "spare/clustering/seeding.hpp"
#include "spare/engine/clustering/clusterer.hpp"
#include "spare/engine/clustering/membership.hpp"

namespace spare {
namespace detail {

template <class Init, class Batch>
using PickCall = decltype(Some<Init>().Pick(1, Some<Batch>()));

}  // namespace detail

/// k-means with any representative. Models Clustering.
///
/// An empty cluster is reseeded, so there are fewer than K only if too few samples differ. The
/// labels are always those of the nearest returned model. A run that does not converge ends with
/// its cheapest partition.
template <class Representative, class Initialization = KmeansPlusPlus>
class Kmeans : public detail::Clusterer<Kmeans<Representative, Initialization>, Representative> {
 public:
  SPARE_ACCESSOR(K, k_)
  SPARE_ACCESSOR(MaxIter, maxIter_)
  /// Ends a run when the models' mean shift is at most this; 0 is off.
  SPARE_ACCESSOR(MinChangeThreshold, threshold_)
  /// Ends a run when the smallest shift recurs.
  SPARE_ACCESSOR(DynThreshold, dynamic_)
  /// Ends a run after this many rounds without a cheaper partition; 0 is off. Models that sample,
  /// such as `MinSod`, need never settle.
  SPARE_ACCESSOR(Patience, patience_)
  /// If set, models absorb their members in an order shuffled with this seed.
  SPARE_ACCESSOR(ShuffleSeed, shuffleSeed_)
  SPARE_ACCESSOR(Init, init_)

  std::size_t NumPerformedIterations() const {
    return std::min<std::size_t>(rounds_ + 1, maxIter_);
  }
  /// Each round's shift, if a shift test was on.
  const std::vector<double>& GetVSMG() const { return shifts_; }
  double GetMinChange() const {
    return shifts_.empty() ? kInfinity : *std::min_element(shifts_.begin(), shifts_.end());
  }
  /// The sum over the samples of what the representative minimises.
  double GetCost() const { return cost_; }
  /// For each cluster, the position of the member that is nearest to its model.
  const std::vector<std::size_t>& GetMedoids() const { return medoids_; }
  /// False if `MaxIter()` ended the run.
  bool HasConverged() const { return converged_; }

  using detail::Clusterer<Kmeans, Representative>::Process;

  /// `Process` with a weight per sample. One of weight 0 gets a label, and affects no model.
  template <class It, class WeightIt, class Out>
  void Process(It first, It last, WeightIt weights, Out labels) {
    const auto samples = ListOf(first, last);
    const detail::PositiveWeights kept(weights, samples.size());
    std::vector<std::size_t> found = Cluster(detail::RepresentativeBatch(
        this->prototype_, samples.Select(kept.positions), kept.weights));
    for (std::size_t& medoid : medoids_) medoid = kept.positions[medoid];
    if (found.size() < samples.size()) {
      found.clear();
      for (const Neighbour& nearest :
           detail::NearestModels(ListOf(this->models_), first, last, 1).values)
        found.push_back(nearest.index);
    }
    detail::WriteLabels(found, labels);
  }

 private:
  friend detail::Clusterer<Kmeans, Representative>;
  using Models = std::vector<Representative>;
  using Members = std::vector<std::vector<std::size_t>>;

  template <class T>
  std::vector<std::size_t> Cluster(const detail::RepresentativeBatch<Representative, T>& batch) {
    detail::RequireEnoughSamples(k_, batch.All().size());
    std::vector<std::size_t> order = detail::AllIndices(batch.All().size());
    if (shuffleSeed_) Random(*shuffleSeed_).Shuffle(order);
    const detail::Progress progress(maxIter_);
    Models models = Seeds(batch), bestModels;
    detail::Membership now, best;
    now.Assign(batch, models);
    std::set<std::uint64_t> seen{now.hash};
    Members members;
    std::vector<double> shifts;
    std::size_t rounds = 0;
    const bool descends = batch.Descends();
    bool converged = false;
    for (std::size_t improved = 0; rounds < maxIter_ && !converged; progress.Advance()) {
      const std::uint64_t before = now.hash;
      now.Reseed();
      now.DropEmpty(models);
      const auto moves = Rebuild(batch, now, order, descends || TestsShift(), members, models);
      descends ? now.Follow(batch, models, moves) : now.Assign(batch, models);
      if (++rounds == 1 || descends || now.Beats(best) ||
          (now.hash == before && now.Empty() == 0)) {
        if (!descends) best = now, bestModels = models;
        improved = rounds;
      }
      converged = HasSettled(moves, shifts) || !seen.insert(now.hash).second ||
                  (patience_ > 0 && rounds - improved >= patience_);
    }
    if (descends) best.Assign(batch, bestModels = std::move(models));
    best.DropEmpty(bestModels);
    this->models_ = std::move(bestModels);
    std::tie(rounds_, cost_, shifts_, converged_) = std::tie(rounds, best.cost, shifts, converged);
    medoids_ = best.Medoids();
    std::vector<std::size_t> labels;
    labels.reserve(best.nearest.size());
    for (const Neighbour& sample : best.nearest) labels.push_back(sample.index);
    return labels;
  }

  template <class Batch>
  Models Seeds(const Batch& batch) const {
    if constexpr (detail::kCompiles<detail::PickCall, Initialization, Batch>) {
      const std::vector<std::size_t> seeds = init_.Pick(k_, batch);
      return batch.OfEach(seeds);
    } else {
      Models models(k_, this->prototype_);
      std::vector<std::decay_t<decltype(batch.Samples()[0])>> samples;
      for (const std::size_t i : batch.All()) samples.push_back(batch.Samples()[i]);
      init_.Initialize(k_, samples.begin(), samples.end(), models);
      return models;
    }
  }

  /// Builds each model whose members have changed afresh; if asked, returns how far each moved.
  template <class Batch>
  std::vector<double> Rebuild(const Batch& batch, const detail::Membership& now, Indices order,
                              bool wantMoves, Members& members, Models& models) const {
    Members fresh(models.size());
    std::vector<std::size_t*> next(fresh.size());
    for (std::size_t c = 0; c < fresh.size(); ++c) {
      fresh[c].resize(now.sizes[c]);
      next[c] = fresh[c].data();
    }
    for (const std::size_t i : order) *next[now.nearest[i].index]++ = i;
    std::vector<double> moves(models.size());
    const auto refit = [&](std::size_t c) {
      if (members.size() == fresh.size() && members[c] == fresh[c]) return;
      Representative rebuilt = batch.Refit(models[c], fresh[c]);
      if constexpr (detail::kCompiles<detail::ModelDissCall, Representative>) {
        if (wantMoves) moves[c] = models[c].Diss(rebuilt);
      } else if (wantMoves) {
        detail::Fail("The shift test needs a representative with `Diss(other model)`");
      }
      models[c] = std::move(rebuilt);
    };
    if (batch.FitsOnThreads() && models.size() < detail::Context().threads) {
      for (std::size_t c = 0; c < models.size(); ++c) refit(c);
    } else {
      detail::ParallelFor(models.size(), refit);
    }
    members = std::move(fresh);
    return moves;
  }

  bool TestsShift() const { return threshold_ > 0 || dynamic_; }

  bool HasSettled(const std::vector<double>& moves, std::vector<double>& shifts) const {
    if (!TestsShift()) return false;
    const double shift =
        std::accumulate(moves.begin(), moves.end(), 0.0) / static_cast<double>(moves.size());
    const bool recurs = !shifts.empty() && shift == *std::min_element(shifts.begin(), shifts.end());
    shifts.push_back(shift);
    return shift <= threshold_ || (dynamic_ && recurs);
  }

  NaturalParameter k_{"K", 2, 1};
  NaturalParameter maxIter_{"The iteration limit", 100, 1};
  NaturalParameter patience_{"The patience", 0, 0};
  RealParameter threshold_ = detail::NonNegative("The shift threshold", 0);
  bool dynamic_ = false;
  std::optional<std::uint64_t> shuffleSeed_;
  Initialization init_;
  std::size_t rounds_ = 0;
  double cost_ = 0;
  bool converged_ = false;
  std::vector<double> shifts_;
  std::vector<std::size_t> medoids_;
};

}  // namespace spare
