#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "spare/engine/representatives/medoid_cache.hpp"
#include "spare/engine/representatives/representative_batch.hpp"

namespace spare {

/// The medoid of a bounded cache of samples: the one with the least sum of distances (SOD) to the
/// others.
///
/// Once the cache is full, a new sample replaces the farther from the medoid of two random ones.
/// Each pair is measured once, as if symmetric. Models Representative.
template <class Sample, class Dissimilarity>
class MinSod {
  static_assert(RequireDissimilarity<Dissimilarity, Sample>());

 public:
  explicit MinSod(double cacheSize = 20,
                  detail::Eviction eviction = detail::Eviction::kFartherOfTwo)
      : cache_(cacheSize, eviction) {}

  std::size_t M() const { return cache_.Capacity(); }
  /// The exponent of the distances in the sums. A change takes effect at the next update.
  SPARE_ACCESSOR(P, power_)
  /// After a change, the next update measures the cache again.
  Dissimilarity& DissAgent() { return agentTouched_ = true, agent_; }
  const Dissimilarity& DissAgent() const { return agent_; }
  void RandSeedSetup(std::uint64_t seed) { cache_.Seed(seed); }

  std::size_t GetCount() const { return cache_.Count(); }
  const std::vector<Sample>& GetSamples() const { return samples_; }
  const std::vector<double>& GetSods() const { return cache_.Sods(); }
  std::size_t GetMinSodIndex() const { return cache_.Medoid(); }
  std::size_t GetMaxSodIndex() const {
    return static_cast<std::size_t>(std::max_element(GetSods().begin(), GetSods().end()) -
                                    GetSods().begin());
  }

  /// The distances among the cached samples, to the power P.
  Table<double> DissimilarityMatrix() const {
    Table<double> table(samples_.size(), samples_.size());
    for (std::size_t i = 0; i < table.rows; ++i)
      for (std::size_t j = 0; j < table.rows; ++j) table(i, j) = cache_.Powered(i, j);
    return table;
  }

  const Sample& getRepresentativeSample() const {
    if (samples_.empty()) detail::Fail("The model is empty: call Update first");
    return samples_[cache_.Medoid()];
  }

  void Update(const Sample& sample) {
    Absorb(sample, kForeign, [](Indices, double*) { return false; });
  }

  RealType Diss(const Sample& sample) const {
    return agent_.Diss(getRepresentativeSample(), sample);
  }
  RealType Diss(const MinSod& other) const { return Diss(other.getRepresentativeSample()); }

  double CostPower() const { return power_; }

  /// With `GetSamples()`, all that the model has learnt, for `Restore`.
  std::vector<double> State() const { return cache_.State(); }
  void Restore(Span<const double> state, std::vector<Sample> samples) {
    cache_.Restore(state, samples.size(), power_);
    samples_ = std::move(samples);
    origins_.assign(samples_.size(), kForeign);
    agentTouched_ = false;
  }

  /// Remembers where the cached samples stand in its list, which it prepares only once.
  template <class T>
  class Batch {
   public:
    Batch(const MinSod& prototype, const SampleList<T>& samples)
        : agent_(prototype.agent_),
          samples_(detail::Converted<Sample>(samples)),
          probes_(PrepareDiss(agent_, samples_)) {}

    void Feed(MinSod& model, Indices members) const {
      if (std::exchange(model.batch_, id_) != id_)
        model.origins_.assign(model.origins_.size(), kForeign);
      const std::size_t before = model.GetCount();
      if (members.size() > 1 &&
          std::count(model.origins_.begin(), model.origins_.end(), kForeign) == 0) {
        model.Refresh();
        model.cache_.Append(Within(), members, model.origins_, model.power_,
                            [&](std::size_t member) { model.Keep(samples_[member], member); });
      }
      for (const std::size_t& member : members.Slice(model.GetCount() - before, members.size())) {
        model.Absorb(samples_[member], member, [&](Indices slots, double* out) {
          std::vector<std::size_t> cached;
          for (const std::size_t slot : slots) cached.push_back(model.origins_[slot]);
          if (std::count(cached.begin(), cached.end(), kForeign) > 0) return false;
          if (!cached.empty()) FillMatrix(Within(), {&member, 1}, cached, out);
          return true;
        });
        Checkpoint();
      }
    }

    /// Fills the cache with candidates, and takes the one with the least weighted sum over all the
    /// members. If they do not all fit, it draws again, favouring heavy members near the best so
    /// far, until that brings no gain.
    void FitWeighted(MinSod& model, Indices members, const std::vector<double>& weights) const {
      Random random(model.cache_.Seed());
      std::vector<std::size_t> order = detail::AllIndices(members.size());
      std::vector<std::size_t> candidates(std::min(model.M(), members.size()));
      std::vector<double> keys(members.size());
      Table<double> table(members.size(), candidates.size(), 1);
      std::size_t best = 0;
      for (bool first = true; first || (best > 0 && candidates.size() < members.size());) {
        for (std::size_t i = 0; i < keys.size(); ++i)
          keys[i] = table(i, best) * (1 - random.Uniform()) / weights[i];
        if (!first) keys[order[best]] = -1;
        std::stable_sort(order.begin(), order.end(),
                         [&](std::size_t a, std::size_t b) { return keys[a] < keys[b]; });
        for (std::size_t c = 0; c < candidates.size(); ++c) candidates[c] = members[order[c]];
        FillMatrix(Within(), members, candidates, table.values.data());
        best = detail::CheapestColumn(table, weights, model.power_);
        first = false;
      }
      if (model.GetCount() > 0) detail::Fail("MinSod: weights need an empty model");
      Feed(model, candidates);
      model.cache_.Elect(best, members.size());
    }

    template <class Model>
    detail::Probe Against(const SampleList<Model>& models) const {
      std::vector<std::size_t> origins;
      for (std::size_t i = 0; i < models.size(); ++i) {
        const MinSod& model = models[i];
        if (model.batch_ != id_ || model.samples_.empty()) break;
        if (model.origins_[model.cache_.Medoid()] == kForeign) break;
        origins.push_back(model.origins_[model.cache_.Medoid()]);
      }
      if (origins.size() == models.size()) return {Within(), std::move(origins)};
      const auto medoids =
          models.Map([](const MinSod& model) -> auto& { return model.getRepresentativeSample(); });
      return {probes_.From(PrepareDiss(agent_, medoids)), detail::AllIndices(models.size())};
    }

   private:
    const Comparison& Within() const {
      const std::lock_guard lock(mutex_);
      if (!within_) within_ = probes_.From(probes_.Samples());
      return *within_;
    }

    Dissimilarity agent_;
    SampleList<Sample> samples_;
    detail::ExemplarProbes probes_;
    std::uint64_t id_ = NewBatchId();
    mutable std::mutex mutex_;
    mutable std::optional<Comparison> within_;
  };

 protected:
  const detail::MedoidCache& Cache() const { return cache_; }

 private:
  static constexpr std::size_t kForeign = ~std::size_t{0};

  static std::uint64_t NewBatchId() {
    static std::atomic<std::uint64_t> last{0};
    return ++last;
  }

  void Refresh() {
    if (agentTouched_)
      cache_.Remeasure([&](auto i, auto j) { return agent_.Diss(samples_[i], samples_[j]); });
    agentTouched_ = false;
  }

  void Keep(const Sample& sample, std::size_t origin) {
    samples_.push_back(sample);
    origins_.push_back(origin);
  }

  /// `measure(slots, out)` writes the distances from those slots to the sample, or declines.
  template <class Measure>
  void Absorb(const Sample& sample, std::size_t origin, const Measure& measure) {
    Refresh();
    const std::size_t slot = cache_.NextSlot();
    const std::vector<std::size_t> others = cache_.Others(slot);
    std::vector<double> distances(others.size());
    if (!measure(others, distances.data()))
      for (std::size_t i = 0; i < others.size(); ++i)
        distances[i] = agent_.Diss(samples_[others[i]], sample);
    cache_.Put(slot, distances, power_);
    if (slot == samples_.size()) return Keep(sample, origin);
    samples_[slot] = sample;
    origins_[slot] = origin;
  }

  Dissimilarity agent_;
  bool agentTouched_ = false;
  RealParameter power_ = detail::Positive("MinSod: the exponent", 1);
  detail::MedoidCache cache_;
  std::vector<Sample> samples_;
  std::vector<std::size_t> origins_;  ///< Each slot's position in the list of batch `batch_`.
  std::uint64_t batch_ = 0;
};

namespace detail {

template <class Sample, class Dissimilarity, class Evaluator, Eviction How>
class BasicFuzzyMinSod : public MinSod<Sample, Dissimilarity> {
 public:
  explicit BasicFuzzyMinSod(double cacheSize = 20)
      : MinSod<Sample, Dissimilarity>(cacheSize, How) {}

  /// Any class with `RealType Eval(RealType) const`.
  SPARE_ACCESSOR(MembershipAgent, membership_)

  RealType Eval(const Sample& sample) const { return membership_.Eval(this->Diss(sample)); }

  /// The membership of each cached sample.
  std::vector<double> GetMemberships() const {
    const MedoidCache& cache = this->Cache();
    std::vector<double> memberships(cache.Size());
    for (std::size_t i = 0; i < cache.Size(); ++i)
      memberships[i] = membership_.Eval(cache.Distance(cache.Medoid(), i));
    return memberships;
  }

 private:
  Evaluator membership_;
};

}  // namespace detail

/// `MinSod` with a membership function of the distance from the medoid.
template <class Sample, class Dissimilarity, class Evaluator>
using FuzzyMinSod =
    detail::BasicFuzzyMinSod<Sample, Dissimilarity, Evaluator, detail::Eviction::kFartherOfTwo>;

/// `FuzzyMinSod` that evicts a sample with a chance in proportion to its distance from the medoid.
template <class Sample, class Dissimilarity, class Evaluator>
using PFuzzyMinSod =
    detail::BasicFuzzyMinSod<Sample, Dissimilarity, Evaluator, detail::Eviction::kProportional>;

}  // namespace spare
