#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "spare/engine/representatives/representative_batch.hpp"

namespace spare {

/// A representative that is a newly made sample, such as a barycentre of series or a median graph.
/// Models Representative.
///
/// `Rule`, whose accessors it inherits, supplies:
///
///   DissAgent()                       the measure; `Diss(x)` is its value from the centre to x
///   Improve(members, weights, start)  a `Sample` whose weighted cost over the members, a
///                                     `SampleList<Sample>`, is no higher than that of `start`.
///                                     It is const, and may run on several threads at once
///   CostPower()                       optional: the cost is the dissimilarity to this power
///   Descends()                        optional: true under a metric, which lets `Kmeans` skip
///                                     distances by the triangle inequality
///
/// The model keeps no members. In a later update, the centre stands for all the earlier ones, with
/// their total weight.
template <class Sample, class Rule>
class Center : public Rule {
 public:
  Center() = default;
  explicit Center(Rule rule) : Rule(std::move(rule)) {}

  std::size_t GetCount() const { return count_; }

  const Sample& getRepresentativeSample() const {
    if (!center_) detail::Fail("The model is empty: call Update first");
    return *center_;
  }

  void Update(const Sample& sample, double weight = 1) {
    if (!(weight > 0 && weight < kInfinity)) detail::Fail("A weight must be finite and above 0");
    Absorb(SampleList<Sample>::Borrow(sample), {weight});
  }

  /// Absorbs many samples at once, which gives a better centre than one at a time.
  template <class It, class = typename std::iterator_traits<It>::iterator_category>
  void Learn(It first, It last) {
    const detail::RepresentativeBatch batch(*this, ListOf(first, last));
    batch.Feed(*this, batch.All());
  }

  /// Makes the next update of this empty model start its search at another's centre.
  void StartFrom(const Center& other) {
    if (count_ == 0) center_ = other.center_;
  }

  static bool FitsOnThreads() { return true; }

  RealType Diss(const Sample& sample) const {
    return this->DissAgent().Diss(getRepresentativeSample(), sample);
  }
  RealType Diss(const Center& other) const { return Diss(other.getRepresentativeSample()); }

  /// With the centre, all that the model has learnt, for `Restore`.
  std::vector<double> State() const { return {static_cast<double>(count_), weight_}; }
  void Restore(Span<const double> state, Sample center) {
    if (state.size() != 2 || !(state[0] >= 1 && state[0] < 0x1p53 && state[1] >= 0))
      detail::Fail("The model's state is damaged");
    count_ = static_cast<std::size_t>(state[0]);
    weight_ = state[1];
    center_ = std::move(center);
  }

  template <class T>
  class Batch {
   public:
    Batch(const Center& prototype, const SampleList<T>& samples)
        : agent_(prototype.DissAgent()),
          power_(detail::CostPowerOf(prototype)),
          samples_(detail::Converted<Sample>(samples)),
          probes_(PrepareDiss(agent_, samples_)) {}

    void Feed(Center& model, Indices members) const {
      FitWeighted(model, members, std::vector<double>(members.size(), 1));
    }

    void FitWeighted(Center& model, Indices members, const std::vector<double>& weights) const {
      if (members.empty()) return;
      if (!model.center_ && members.size() > 1) model.center_ = samples_[Start(members, weights)];
      model.Absorb(samples_.Select(members), weights);
    }

    template <class Model>
    detail::Probe Against(const SampleList<Model>& models) const {
      const auto centers =
          models.Map([](const Center& model) -> auto& { return model.getRepresentativeSample(); });
      return {probes_.From(PrepareDiss(agent_, centers)), detail::AllIndices(models.size())};
    }

   private:
    /// The cheapest centre among a few evenly spaced members.
    std::size_t Start(Indices members, const std::vector<double>& weights) const {
      constexpr std::size_t kMostCandidates = 16;
      std::vector<std::size_t> candidates(std::min(kMostCandidates, members.size()));
      for (std::size_t c = 0; c < candidates.size(); ++c)
        candidates[c] = members[c * members.size() / candidates.size()];
      Table<double> table(members.size(), candidates.size());
      FillMatrix(probes_.From(probes_.Samples()), members, candidates, table.values.data());
      return candidates[detail::CheapestColumn(table, weights, power_)];
    }

    std::decay_t<decltype(detail::Some<Rule>().DissAgent())> agent_;
    double power_;
    SampleList<Sample> samples_;
    detail::ExemplarProbes probes_;
  };

 private:
  void Absorb(const SampleList<Sample>& members, std::vector<double> weights) {
    double total = weight_;
    for (const double weight : weights) total += weight;
    if (count_ == 0 && members.size() == 1) {
      center_ = members[0];
    } else {
      if (count_ > 0) weights.push_back(weight_);
      const auto all = members.template Derive<Sample>([&](const auto& add) {
        for (std::size_t i = 0; i < members.size(); ++i) add(members[i]);
        if (count_ > 0) add(getRepresentativeSample());
      });
      center_ = std::as_const(*this).Improve(all, weights, getRepresentativeSample());
    }
    count_ += members.size();
    weight_ = total;
  }

  std::optional<Sample> center_;
  std::size_t count_ = 0;
  double weight_ = 0;
};

}  // namespace spare
