#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "spare/clustering/clusterer.hpp"
#include "spare/clustering/seeding.hpp"

namespace spare {
namespace detail {

template <class Init, class Modeller>
using PickCall = decltype(Some<Init>().Pick(1, Some<Modeller>()));
template <class Rep>
using ModelDissCall = decltype(double(Some<Rep>().Diss(Some<Rep>())));

/// Each sample's nearest model.
struct Assignment {
  std::vector<Neighbour> nearest;
  std::vector<std::size_t> sizes;
  double cost = 0;
  std::uint64_t hash = 0;

  std::size_t Empty() const {
    return static_cast<std::size_t>(std::count(sizes.begin(), sizes.end(), 0));
  }
  bool Beats(const Assignment& other) const {
    return std::make_tuple(other.sizes.size() - other.Empty(), cost) <
           std::make_tuple(sizes.size() - Empty(), other.cost);
  }

  /// Gives each empty cluster the sample farthest from its model, while any is at a distance.
  void Reseed() {
    for (std::size_t cluster = 0; cluster < sizes.size(); ++cluster) {
      if (sizes[cluster] > 0) continue;
      Neighbour* farthest = nullptr;
      for (Neighbour& sample : nearest)
        if (sizes[sample.index] > 1 &&
            sample.distance > (farthest != nullptr ? farthest->distance : 0))
          farthest = &sample;
      if (farthest == nullptr) return;
      --sizes[farthest->index];
      ++sizes[cluster];
      *farthest = {0, cluster};
    }
  }

  template <class Rep>
  void DropEmpty(std::vector<Rep>& models) {
    if (Empty() == 0) return;
    std::vector<std::size_t> renumbered, keptSizes;
    std::vector<Rep> kept;
    for (std::size_t cluster = 0; cluster < sizes.size(); ++cluster) {
      renumbered.push_back(kept.size());
      if (sizes[cluster] == 0) continue;
      kept.push_back(std::move(models[cluster]));
      keptSizes.push_back(sizes[cluster]);
    }
    for (Neighbour& sample : nearest) sample.index = renumbered[sample.index];
    models = std::move(kept);
    sizes = std::move(keptSizes);
  }
};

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

 private:
  friend detail::Clusterer<Kmeans, Representative>;
  using Models = std::vector<Representative>;

  template <class T>
  std::vector<std::size_t> Cluster(const detail::Modeller<Representative, T>& modeller) {
    detail::RequireEnoughSamples(k_, modeller.All().size());
    std::vector<std::size_t> order = detail::AllIndices(modeller.All().size());
    if (shuffleSeed_) Random(*shuffleSeed_).Shuffle(order);
    const detail::Progress progress(maxIter_);
    Models models = Seeds(modeller);
    detail::Assignment now = Assign(modeller, models), best;
    Models bestModels;
    std::set<std::uint64_t> seen{now.hash};
    std::vector<double> shifts;
    std::size_t rounds = 0;
    for (std::size_t improved = 0; rounds < maxIter_; progress.Advance()) {
      const std::uint64_t before = now.hash;
      now.Reseed();
      now.DropEmpty(models);
      Models rebuilt = Rebuild(modeller, now, order);
      const bool settled = HasSettled(models, rebuilt, shifts);
      models = std::move(rebuilt);
      now = Assign(modeller, models);
      if (++rounds == 1 || now.Beats(best) || (now.hash == before && now.Empty() == 0))
        best = now, bestModels = models, improved = rounds;
      if (!seen.insert(now.hash).second || settled) break;
      if (patience_ > 0 && rounds - improved >= patience_) break;
    }
    best.DropEmpty(bestModels);
    this->models_ = std::move(bestModels);
    std::tie(rounds_, cost_, shifts_) = std::tie(rounds, best.cost, shifts);
    std::vector<std::size_t> labels;
    labels.reserve(best.nearest.size());
    for (const Neighbour& sample : best.nearest) labels.push_back(sample.index);
    return labels;
  }

  template <class Modeller>
  Models Seeds(const Modeller& modeller) const {
    if constexpr (detail::kCompiles<detail::PickCall, Initialization, Modeller>) {
      const std::vector<std::size_t> seeds = init_.Pick(k_, modeller);
      return modeller.OfEach(seeds);
    } else {
      Models models(k_, this->prototype_);
      std::vector<std::decay_t<decltype(modeller.Samples()[0])>> samples;
      for (const std::size_t i : modeller.All()) samples.push_back(modeller.Samples()[i]);
      init_.Initialize(k_, samples.begin(), samples.end(), models);
      return models;
    }
  }

  template <class Modeller>
  static detail::Assignment Assign(const Modeller& modeller, const Models& models) {
    detail::Assignment result{modeller.Nearest(ListOf(models), modeller.All()).values,
                              std::vector<std::size_t>(models.size())};
    std::uint64_t position = 0;
    for (const Neighbour& sample : result.nearest) {
      ++result.sizes[sample.index];
      result.cost += modeller.Cost(sample.distance);
      result.hash += detail::Scramble((++position << 24U) + sample.index);
    }
    return result;
  }

  template <class Modeller>
  Models Rebuild(const Modeller& modeller, const detail::Assignment& assignment,
                 Indices order) const {
    std::vector<std::vector<std::size_t>> members(assignment.sizes.size());
    for (std::size_t c = 0; c < members.size(); ++c) members[c].reserve(assignment.sizes[c]);
    for (const std::size_t i : order) members[assignment.nearest[i].index].push_back(i);
    Models models(members.size(), this->prototype_);
    detail::ParallelFor(models.size(),
                        [&](std::size_t c) { modeller.Feed(models[c], members[c]); });
    return models;
  }

  bool HasSettled(const Models& before, const Models& after, std::vector<double>& shifts) const {
    if (threshold_ == 0 && !dynamic_) return false;
    double shift = 0;
    if constexpr (detail::kCompiles<detail::ModelDissCall, Representative>) {
      for (std::size_t c = 0; c < after.size(); ++c) shift += before[c].Diss(after[c]);
    } else {
      detail::Fail("The shift test needs a representative with `Diss(other model)`");
    }
    shift /= static_cast<double>(after.size());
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
  std::vector<double> shifts_;
};

}  // namespace spare
