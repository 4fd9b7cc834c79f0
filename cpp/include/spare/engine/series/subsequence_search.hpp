#pragma once

// The windows of a long signal that are nearest to a query.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "spare/core/neighbours.hpp"
#include "spare/core/parallel.hpp"
#include "spare/engine/series/elastic_set.hpp"
#include "spare/engine/series/subsequence_bounds.hpp"
#include "spare/series/preprocessing.hpp"

namespace spare::detail {

/// The windows that can still be among the k best that do not overlap, for many threads.
///
/// Matches are taken greedily, nearest first. One match overlaps at most one of any windows that
/// start 2m - 1 or more apart, so the k-th match is no worse than the worst of any k of those.
class BestWindows {
 public:
  BestWindows(std::size_t length, std::size_t k) : length_(length), k_(k) {}

  double Cutoff() {
    const std::lock_guard lock(mutex_);
    return worst_.distance;
  }

  void Offer(Indices starts, const double* distances) {
    const std::lock_guard lock(mutex_);
    for (std::size_t i = 0; i < starts.size(); ++i) {
      if (std::isnan(distances[i])) Fail("The measure gave NaN for the window at ", starts[i]);
      const Neighbour window{distances[i], starts[i]};
      if (window < worst_) kept_.push_back(window);
    }
    if (kept_.size() <= tightenAbove_) return;
    const std::vector<Neighbour> apart = Greedy(2 * length_ - 1);
    if (apart.size() == k_) worst_ = apart.back();
    kept_.erase(std::upper_bound(kept_.begin(), kept_.end(), worst_), kept_.end());
    tightenAbove_ = kept_.size() + kept_.size() / 4;
  }

  std::vector<Neighbour> Matches() { return Greedy(length_); }

 private:
  /// Up to k windows, nearest first, each at least `spacing` from those before it.
  std::vector<Neighbour> Greedy(std::size_t spacing) {
    std::sort(kept_.begin(), kept_.end());
    std::vector<Neighbour> taken;
    std::set<std::size_t> starts;
    for (std::size_t i = 0; i < kept_.size() && taken.size() < k_; ++i) {
      const std::size_t start = kept_[i].index;
      const auto next = starts.lower_bound(start - std::min(start, spacing - 1));
      if (next != starts.end() && *next < start + spacing) continue;
      starts.insert(start);
      taken.push_back(kept_[i]);
    }
    return taken;
  }

  std::size_t length_, k_, tightenAbove_ = 0;
  std::mutex mutex_;
  Neighbour worst_;
  std::vector<Neighbour> kept_;
};

inline void RequireFiniteSteps(const char* name, SeriesView series) {
  const Span<const double> values = series.Values();
  if (AllFinite(values)) return;
  for (std::size_t at = 0; at < values.size(); ++at)
    if (!std::isfinite(values[at]))
      Fail("The ", name, " has ", std::isnan(values[at]) ? "NaN" : "infinity", " at position ",
           at / series.channels, std::isnan(values[at]) ? "; FillGaps fills missing values" : "");
}

struct SubsequenceRequest {
  SeriesView query, signal;
  std::size_t k;
  bool normalise;
};

/// Runs on the scope's threads. `prepare` is the measure's batch form, which sees a few hundred
/// windows at a time. If DTW's lower bounds hold for it, `bounded` is the measure.
inline std::vector<Neighbour> FindSubsequences(const SubsequenceRequest& request,
                                               const std::function<Prepared(PackedSeries)>& prepare,
                                               const Elastic* bounded) {
  const SeriesView signal = request.signal;
  const std::size_t m = request.query.length;
  if (m == 0) Fail("The query is empty");
  if (m > signal.length)
    Fail("The query has ", m, " steps, which is more than the signal's ", signal.length);
  if (request.query.channels != signal.channels)
    Fail("The query has ", request.query.channels, " channels, and the signal ", signal.channels);
  if (request.k == 0) Fail("k must be at least 1");
  RequireFiniteSteps("query", request.query);
  RequireFiniteSteps("signal", signal);
  const auto append = [&](const double* values, PackedSeries& set) {
    const SeriesView window{values, m, signal.channels};
    if (request.normalise) return ZNormalize::Write(window, 0, set.Append(m));
    std::copy_n(values, m * signal.channels, set.Append(m));
  };
  PackedSeries query(signal.channels);
  append(request.query.values, query);
  std::optional<SubsequenceBounds> bounds;
  if (bounded != nullptr) bounds.emplace(*bounded, query[0], request.normalise);
  const Prepared prepared = prepare(query);

  const std::size_t count = signal.length - m + 1;
  const std::size_t batch = std::clamp<std::size_t>((1U << 15U) / (m * signal.channels), 16, 256);
  // Running sums lose digits over long stretches, and repeat m steps for each stretch.
  const std::size_t stretch = RoundUp(std::max<std::size_t>(4 * m, 512), kMostLanes);
  const std::size_t task = stretch * std::clamp<std::size_t>(count / (64 * stretch), 1, 64);
  BestWindows best(m, request.k);
  const Progress progress(count);
  ParallelChunks(count, task, [&](std::size_t from, std::size_t to) {
    SubsequenceBounds::Windows scratch;
    std::vector<std::size_t> starts;
    for (std::size_t first = from; first < to; first += stretch) {
      const std::size_t last = std::min(first + stretch, to);
      if (bounds) bounds->Screen(signal, first, last, best.Cutoff(), scratch, starts);
      for (std::size_t start = first; start < last && !bounds; ++start) starts.push_back(start);
      while (starts.size() >= batch || (last == to && !starts.empty())) {
        const Indices some =
            Indices(starts).Slice(starts.size() - std::min(starts.size(), batch), batch);
        PackedSeries windows(signal.channels);
        for (const std::size_t start : some) append(signal[start].data(), windows);
        const std::vector<std::size_t> columns = AllIndices(some.size());
        std::vector<double> distances(some.size());
        const double cutoff = best.Cutoff();
        Comparison(prepared, prepare(std::move(windows)))
            .Fill({Indices(columns).Slice(0, 1), columns, distances.data(),
                   cutoff < kInfinity ? &cutoff : nullptr});
        best.Offer(some, distances.data());
        starts.resize(starts.size() - some.size());
        Checkpoint();
      }
      progress.Advance(last - first);
    }
  });
  return best.Matches();
}

inline std::vector<Neighbour> FindSubsequences(const SubsequenceRequest& request,
                                               const Elastic& elastic) {
  const auto prepare = [&](PackedSeries set) { return PrepareSeries(elastic, std::move(set)); };
  return FindSubsequences(request, prepare, elastic.rule->atLeastDtw ? &elastic : nullptr);
}

}  // namespace spare::detail
