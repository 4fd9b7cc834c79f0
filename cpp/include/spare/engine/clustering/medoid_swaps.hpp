#pragma once

// The swap search of FasterPAM (Schubert and Rousseeuw, "Fast and eager k-medoids clustering",
// 2021), on a matrix.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "spare/core/neighbours.hpp"
#include "spare/core/random.hpp"

namespace spare::detail {

/// A set of medoids, with each sample's two nearest. Row j of the square matrix holds the distances
/// from j, as a medoid, to every sample. A sample of weight 0 is never a medoid.
class MedoidSwaps {
 public:
  /// The matrix and the weights must outlive the search.
  MedoidSwaps(const double* matrix, Span<const double> weights)
      : matrix_(matrix),
        size_(weights.size()),
        weights_(weights),
        checked_(size_),
        near_(size_, kInfinity),
        second_(size_, kInfinity),
        nearSlot_(size_),
        secondSlot_(size_) {}

  const std::vector<std::size_t>& Medoids() const { return medoids_; }

  void Add(std::size_t sample) {
    const double* row = CheckedRow(sample);
    for (std::size_t i = 0; i < size_; ++i) Offer(i, row[i], medoids_.size());
    medoids_.push_back(sample);
  }

  /// Adds medoids, drawn in proportion to their cost, until there are `k` or nothing costs
  /// anything.
  void Seed(std::size_t k, Random& random) {
    std::vector<double> costs(weights_.begin(), weights_.end());
    while (medoids_.size() < k) {
      for (std::size_t i = 0; i < size_ && !medoids_.empty(); ++i)
        costs[i] = weights_[i] * near_[i];
      for (const std::size_t medoid : medoids_) costs[medoid] = 0;
      if (*std::max_element(costs.begin(), costs.end()) == 0) return;
      Add(random.Pick(costs));
      Checkpoint();
    }
  }

  /// Tries the samples in a random order, round and round, and makes each swap that lowers the cost
  /// at once. Returns how many passes it began, and whether no swap is left.
  ///
  /// Threads try several samples ahead, and what they find after a swap is discarded, so the result
  /// is that of one thread.
  std::pair<std::size_t, bool> Descend(std::size_t mostPasses, Random& random) {
    std::vector<std::size_t> order;
    for (std::size_t i = 0; i < size_; ++i)
      if (weights_[i] > 0) order.push_back(i);
    random.Shuffle(order);
    const std::size_t limit = mostPasses * order.size();
    const std::size_t perTask = DivideUp(kCellsPerTask, size_);
    std::size_t tried = 0, sinceSwap = 0;
    std::vector<Swap> swaps;
    Pacer pacer;
    Total();
    while (sinceSwap < order.size() && tried < limit) {
      const std::size_t ahead = Context().threads == 1 ? 1 : 1 + sinceSwap / 2;
      swaps.resize(std::min({ahead, order.size() - sinceSwap, limit - tried}));
      ParallelChunks(swaps.size(), perTask, [&](std::size_t first, std::size_t last) {
        for (std::size_t c = first; c < last; ++c)
          swaps[c] = BestSwap(order[(tried + c) % order.size()]);
      });
      pacer.Worked(swaps.size() * size_);
      for (const Swap& swap : swaps) {
        ++tried, ++sinceSwap;
        if (!(swap.change < 0)) continue;
        Apply(swap);
        sinceSwap = 1;
        break;
      }
    }
    return {DivideUp(tried, order.size()), sinceSwap == order.size()};
  }

 private:
  /// Below this share of the sums that it comes from, a gain may be rounding error.
  static constexpr double kLeastGain = 1e-12;
  static constexpr std::size_t kCellsPerTask = 1U << 16U;
  /// Each medoid's sum is kept in this many parts, so that consecutive additions need not wait.
  static constexpr std::size_t kParts = 4;

  struct Swap {
    double change = 0;
    std::size_t sample = 0, slot = 0;
  };

  const double* Row(std::size_t sample) const { return matrix_ + sample * size_; }

  /// A row is checked at its first use, which spares a pass over the whole matrix.
  const double* CheckedRow(std::size_t sample) {
    const double* row = Row(sample);
    if (std::exchange(checked_[sample], 1) != 0) return row;
    std::size_t i = Dispatch([&](auto lanes) SPARE_KERNEL {
      using P = Reals<lanes.value>;
      P least{}, sum{};
      std::size_t end = 0;
      for (; end + lanes <= size_; end += lanes)
        least = Min(least, P::Load(row + end)), sum = sum + P::Load(row + end);
      return Least(least) >= 0 && std::isfinite(Sum(sum)) ? end : 0;
    });
    for (; i < size_; ++i)
      if (!(row[i] >= 0 && row[i] < kInfinity))
        Fail("k-medoids needs finite distances of at least 0, but that between samples ", sample,
             " and ", i, " is ", row[i]);
    return row;
  }

  void Offer(std::size_t i, double distance, std::size_t slot) {
    if (distance < near_[i]) {
      second_[i] = std::exchange(near_[i], distance);
      secondSlot_[i] = std::exchange(nearSlot_[i], static_cast<std::uint32_t>(slot));
    } else if (distance < second_[i]) {
      second_[i] = distance;
      secondSlot_[i] = static_cast<std::uint32_t>(slot);
    }
  }

  /// Sums up the cost, and what removing each medoid would add to it.
  void Total() {
    removal_.assign(medoids_.size(), 0);
    cost_ = 0;
    for (std::size_t i = 0; i < size_; ++i) {
      if (medoids_.size() > 1) removal_[nearSlot_[i]] += weights_[i] * (second_[i] - near_[i]);
      cost_ += weights_[i] * near_[i];
    }
  }

  /// The medoid that `sample` replaces best. Only samples that it is nearer to than their second
  /// medoid change any sum: vector comparisons find those, 64 at a time.
  Swap BestSwap(std::size_t sample) {
    const double* row = CheckedRow(sample);
    if (std::find(medoids_.begin(), medoids_.end(), sample) != medoids_.end()) return {};
    if (medoids_.size() == 1) {
      double change = 0;
      for (std::size_t i = 0; i < size_; ++i) change += weights_[i] * (row[i] - near_[i]);
      return {change + kLeastGain * cost_, sample, 0};
    }
    std::vector<double> refunds(kParts * medoids_.size());
    const double gain = Dispatch([&](auto lanes) SPARE_KERNEL {
      using P = Reals<lanes.value>;
      using One = Reals<1>;
      const double *near = near_.data(), *second = second_.data(), *weights = weights_.data();
      const std::uint32_t* slots = nearSlot_.data();
      double* refund = refunds.data();
      double sum = 0;
      const auto add = [&](std::size_t i) SPARE_KERNEL {
        const double kept = Max(One{row[i]}, One{near[i]}).raw;
        sum += weights[i] * (kept - row[i]);
        refund[kParts * slots[i] + i % kParts] += weights[i] * (second[i] - kept);
      };
      std::size_t first = 0;
      for (; first + 64 <= size_; first += 64) {
        std::uint64_t bits = 0;
        SPARE_UNROLL
        for (std::size_t i = 0; i < 64; i += lanes)
          bits |= NotAbove(P::Load(second + first + i), P::Load(row + first + i)) << i;
        for (bits = ~bits; bits != 0; bits &= bits - 1) add(first + LowestBit(bits));
      }
      for (; first < size_; ++first)
        if (row[first] < second[first]) add(first);
      return sum;
    });
    Swap best{kInfinity, sample, 0};
    for (std::size_t slot = 0; slot < medoids_.size(); ++slot) {
      double change = removal_[slot] - gain + kLeastGain * (removal_[slot] + cost_);
      for (std::size_t part = 0; part < kParts; ++part) change -= refunds[kParts * slot + part];
      if (change < best.change) best.change = change, best.slot = slot;
    }
    return best;
  }

  void Apply(const Swap& swap) {
    medoids_[swap.slot] = swap.sample;
    const double* row = Row(swap.sample);
    for (std::size_t i = 0; i < size_; ++i) {
      if (nearSlot_[i] != swap.slot && secondSlot_[i] != swap.slot) {
        Offer(i, row[i], swap.slot);
      } else if (row[i] < second_[i]) {
        if (nearSlot_[i] == swap.slot) near_[i] = second_[i], nearSlot_[i] = secondSlot_[i];
        second_[i] = kInfinity;
        Offer(i, row[i], swap.slot);
      } else {
        near_[i] = second_[i] = kInfinity;
        for (std::size_t slot = 0; slot < medoids_.size(); ++slot)
          Offer(i, Row(medoids_[slot])[i], slot);
      }
    }
    Total();
  }

  const double* matrix_;
  std::size_t size_;
  Span<const double> weights_;
  std::vector<char> checked_;
  std::vector<std::size_t> medoids_;
  std::vector<double> near_, second_;
  std::vector<std::uint32_t> nearSlot_, secondSlot_;  ///< Positions in `medoids_`.
  std::vector<double> removal_;
  double cost_ = 0;
};

}  // namespace spare::detail
