#pragma once

// Barycentre averaging (Petitjean, Ketterlin and Gançarski, 2011), under any elastic measure.

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include "spare/core/parallel.hpp"
#include "spare/engine/series/elastic_set.hpp"

namespace spare::detail {

/// Alternately aligns a centre with some series, and moves each of its steps to the middle of those
/// that it is matched with.
class SeriesAveraging {
 public:
  /// The weights are positive, and outlive this.
  SeriesAveraging(const Elastic& elastic, PackedSeries members, Span<const double> weights)
      : elastic_(elastic),
        members_(AlignableSeries(elastic, std::move(members))),
        weights_(weights),
        channels_(members_->Series().Channels()),
        groups_(elastic.Groups(channels_)) {
    RequireSameLength("Series and weights", members_->Size(), weights.size());
    const SeriesCosts costs(elastic.formula, channels_, groups_);
    medians_ = !costs.Squares();
    // Series of similar length share a vector.
    order_ = AllIndices(members_->Size());
    std::stable_sort(order_.begin(), order_.end(), [&](std::size_t a, std::size_t b) {
      return members_->Series()[a].length < members_->Series()[b].length;
    });
  }

  /// The values of a centre as long as `start`, whose weighted sum of distances is no greater.
  /// Stops after `rounds` moves, or after one that gains at most `tolerance` of that sum.
  std::vector<double> Improve(SeriesView start, std::size_t rounds, double tolerance) {
    members_->Series().RequireSameChannels(PackedSeries::Of(start));
    std::vector<double> centre(start.Values().begin(), start.Values().end());
    if (order_.empty()) return centre;
    double cost = Align(centre);
    for (std::size_t round = 0; round < rounds; ++round) {
      std::vector<double> moved = Moved(centre);
      if (moved == centre) break;
      // The move is the best one for DTW; where other steps have costs too, it may be a loss.
      const double gain = cost - Align(moved);
      if (gain > 0) centre = std::move(moved);
      if (!(gain > tolerance * cost)) break;
      cost -= gain;
    }
    return centre;
  }

 private:
  using Weighted = std::pair<double, double>;  // a value and its weight

  /// Sets the paths from a centre to the members, and returns the weighted sum of their costs.
  double Align(const std::vector<double>& centre) {
    const auto one = AlignableSeries(
        elastic_,
        PackedSeries::Of(SeriesView{centre.data(), centre.size() / channels_, channels_}));
    paths_.resize(order_.size() * groups_);
    ParallelChunks(order_.size(), 2 * kMostLanes, [&](std::size_t first, std::size_t last) {
      auto found = one->Align(0, *members_, Indices(order_).Slice(first, last - first));
      std::move(found.begin(), found.end(), &paths_[first * groups_]);
    });
    double cost = 0;
    for (std::size_t i = 0; i < paths_.size(); ++i)
      cost += weights_[order_[i / groups_]] * paths_[i].cost;
    return cost;
  }

  /// A step that is matched with none stays.
  std::vector<double> Moved(std::vector<double> centre) {
    const std::size_t length = centre.size() / channels_;
    matched_.resize(length);
    std::vector<double> byOffset;
    for (std::size_t d = 0; d < channels_; ++d) {
      for (auto& values : matched_) values.clear();
      for (std::size_t k = 0; k < order_.size(); ++k) {
        const SeriesView member = members_->Series()[order_[k]];
        if (byOffset.size() != std::max(length, member.length)) {
          byOffset.assign(std::max(length, member.length), 1);
          if (elastic_.rule->weighted) elastic_.rule->OffsetTerms(byOffset);
        }
        const auto& path = paths_[k * groups_ + d % groups_].path;
        for (std::size_t at = 0; at < path.size(); ++at) {
          const auto [i, j] = path[at];
          const bool single = at > 0 && (path[at - 1].first == i || path[at - 1].second == j);
          // Under such a rule a step in one series pays for that series' change, not for a match.
          if (single && elastic_.rule->term == ElementTerm::kChange) continue;
          const double weight = weights_[order_[k]] * byOffset[std::max(i, j) - std::min(i, j)];
          matched_[i].emplace_back(member[j][d], weight);
        }
      }
      for (std::size_t i = 0; i < length; ++i)
        if (!matched_[i].empty())
          centre[i * channels_ + d] = medians_ ? Median(matched_[i]) : Mean(matched_[i]);
      Checkpoint();
    }
    return centre;
  }

  static double Mean(const std::vector<Weighted>& values) {
    double sum = 0, total = 0;
    for (const auto& [value, weight] : values)
      sum += weight * (value - values[0].first), total += weight;
    return values[0].first + (total > 0 ? sum / total : 0);
  }

  static double Median(std::vector<Weighted>& values) {
    std::sort(values.begin(), values.end());
    double half = 0, below = 0;
    for (const Weighted& one : values) half += one.second / 2;
    for (std::size_t i = 0; i + 1 < values.size(); ++i) {
      below += values[i].second;
      if (below > half) return values[i].first;
      if (below == half) return values[i].first / 2 + values[i + 1].first / 2;
    }
    return values.back().first;
  }

  Elastic elastic_;
  std::shared_ptr<const ElasticSet> members_;
  Span<const double> weights_;
  std::size_t channels_, groups_;
  bool medians_;  ///< Medians minimise absolute differences, as means do their squares.
  std::vector<std::size_t> order_;
  std::vector<WarpingPath> paths_;  ///< For each member in `order_`, one for each group.
  std::vector<std::vector<Weighted>> matched_;
};

}  // namespace spare::detail
