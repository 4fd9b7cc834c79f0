#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include "spare/core/neighbours.hpp"
#include "spare/core/random.hpp"

namespace spare::detail {

/// Each sample's nearest model.
struct Membership {
  std::vector<Neighbour> nearest;
  /// If not empty, lower bounds on the distances to all other models. Then the distances in
  /// `nearest` are only upper bounds, and the cost is not kept up.
  std::vector<double> others;
  std::vector<std::size_t> sizes;
  double cost = 0;
  std::uint64_t hash = 0;

  template <class Batch, class Rep>
  void Assign(const Batch& batch, const std::vector<Rep>& models) {
    nearest = batch.Nearest(ListOf(models), batch.All()).values;
    others.clear();
    Count(batch, models.size());
  }

  /// `Assign` for models that have moved by `shifts` under a metric: it measures only the samples
  /// that the triangle inequality leaves in doubt (Hamerly, 2010).
  template <class Batch, class Rep>
  void Follow(const Batch& batch, const std::vector<Rep>& models,
              const std::vector<double>& shifts) {
    constexpr double kSlack = 1 + 1e-10;
    const auto mover =
        static_cast<std::size_t>(std::max_element(shifts.begin(), shifts.end()) - shifts.begin());
    std::vector<double> rivals(shifts.size(), shifts[mover] * kSlack);
    rivals[mover] = 0;
    for (std::size_t c = 0; c < shifts.size(); ++c)
      if (c != mover) rivals[mover] = std::max(rivals[mover], shifts[c] * kSlack);
    others.resize(nearest.size());
    Scratch<std::size_t> memory;
    std::size_t* doubtful = memory.Reserve(nearest.size());
    std::size_t count = 0;
    for (std::size_t i = 0, size = nearest.size(); i < size; ++i) {
      const std::size_t own = nearest[i].index;
      const double upper = nearest[i].distance + shifts[own];
      const double lower = others[i] - rivals[own];
      nearest[i].distance = upper;
      others[i] = lower;
      doubtful[count] = i;
      count += upper * kSlack < lower ? 0 : 1;
    }
    const auto found = batch.Nearest(ListOf(models), {doubtful, count}, 2);
    for (std::size_t r = 0; r < count; ++r) {
      const std::size_t i = doubtful[r];
      if (nearest[i].index != found(r, 0).index) Move(i, found(r, 0).index);
      nearest[i].distance = found(r, 0).distance;
      others[i] = found.columns > 1 ? found(r, 1).distance * (1 / kSlack) : kInfinity;
    }
    if (Empty() > 0) Assign(batch, models);
  }

  template <class Batch>
  void Count(const Batch& batch, std::size_t clusters) {
    sizes.assign(clusters, 0);
    double total = 0;
    std::uint64_t sum = 0;
    std::size_t position = 0;
    for (const Neighbour& sample : nearest) {
      ++sizes[sample.index];
      total += batch.Cost(position, sample.distance);
      sum += HashOf(position++, sample.index);
    }
    cost = total;
    hash = sum;
  }

  static std::uint64_t HashOf(std::size_t sample, std::size_t cluster) {
    return Scramble(((std::uint64_t{sample} + 1) << 24U) + cluster);
  }

  void Move(std::size_t sample, std::size_t cluster) {
    const std::size_t old = std::exchange(nearest[sample].index, cluster);
    --sizes[old];
    ++sizes[cluster];
    hash += HashOf(sample, cluster) - HashOf(sample, old);
  }

  std::size_t Empty() const {
    return static_cast<std::size_t>(std::count(sizes.begin(), sizes.end(), 0));
  }
  /// More clusters in use win, and then the lower cost.
  bool Beats(const Membership& other) const {
    return std::make_tuple(other.sizes.size() - other.Empty(), cost) <
           std::make_tuple(sizes.size() - Empty(), other.cost);
  }

  /// The first member of each cluster that is nearest to its model.
  std::vector<std::size_t> Medoids() const {
    std::vector<Neighbour> best(sizes.size());
    for (std::size_t i = 0; i < nearest.size(); ++i)
      best[nearest[i].index] = std::min(best[nearest[i].index], {nearest[i].distance, i});
    std::vector<std::size_t> medoids;
    medoids.reserve(best.size());
    for (const Neighbour& member : best) medoids.push_back(member.index);
    return medoids;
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
      Move(static_cast<std::size_t>(farthest - nearest.data()), cluster);
      farthest->distance = 0;
    }
  }

  template <class Rep>
  void DropEmpty(std::vector<Rep>& models) {
    if (Empty() == 0) return;
    std::vector<std::size_t> renumbered;
    std::vector<Rep> kept;
    for (std::size_t cluster = 0; cluster < sizes.size(); ++cluster) {
      renumbered.push_back(kept.size());
      if (sizes[cluster] == 0) continue;
      kept.push_back(std::move(models[cluster]));
    }
    for (std::size_t i = 0; i < nearest.size(); ++i) Move(i, renumbered[nearest[i].index]);
    sizes.resize(kept.size());
    models = std::move(kept);
  }
};

}  // namespace spare::detail
