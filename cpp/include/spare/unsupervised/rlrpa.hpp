#pragma once

#include <cstddef>
#include <list>
#include <utility>
#include <vector>

#include "spare/engine/representatives/nearest_model_index.hpp"

namespace spare {

/// Finds the recurring patterns of a stream. Each has a receptor: a model whose strength grows
/// with every match and otherwise decays. Models Unsupervised.
///
/// A label is a position in the list of receptors, so it changes with every birth, death or sort.
template <class Representative>
class Rlrpa {
 public:
  using LabelType = std::size_t;
  /// A strength and a model.
  using Receptor = std::pair<RealType, Representative>;

  /// The rate of reinforcement.
  SPARE_ACCESSOR(Alpha, alpha_)
  /// The rate of decay.
  SPARE_ACCESSOR(Beta, beta_)
  /// The strength at birth.
  SPARE_ACCESSOR(Sigma, sigma_)
  /// The strength below which a receptor dies.
  SPARE_ACCESSOR(Epsilon, epsilon_)
  /// The radius of a match.
  SPARE_ACCESSOR(Theta, theta_)
  /// The most receptors.
  SPARE_ACCESSOR(Q, most_)
  SPARE_ACCESSOR(RepInit, prototype_)
  /// Newest first.
  SPARE_ACCESSOR(GetReceptors, receptors_)

  /// How many samples would have founded a receptor but for `Q()`.
  std::size_t GetRefusedCount() const { return refused_; }

  template <class Sample>
  void Learn(const Sample& sample) {
    Learn(&sample, &sample + 1);
  }

  /// Continues the stream.
  template <class It>
  void Learn(It first, It last) {
    const detail::RepresentativeBatch batch(prototype_, ListOf(first, last));
    const detail::Progress progress(batch.All().size());
    detail::NearestModelIndex index(batch);
    std::vector<Receptor*> listed;
    const auto list = [&] {
      index.List(Models());
      listed.clear();
      for (Receptor& receptor : receptors_) listed.push_back(&receptor);
    };
    const auto found = [&](std::size_t i) {
      receptors_.emplace_front(sigma_, batch.Of(batch.One(i)));
      list();
    };
    list();
    const double kept = 1 - beta_, epsilon = epsilon_;
    for (const std::size_t i : batch.All()) {
      progress.Advance();
      if (receptors_.empty()) {
        found(i);
        continue;
      }
      const Neighbour nearest = index.Nearest(i);
      if (nearest.distance <= theta_) {
        auto& [strength, model] = *listed[nearest.index];
        batch.Feed(model, batch.One(i));
        index.Changed(nearest.index);
        strength += alpha_ * (1 - strength);
      } else if (receptors_.size() < most_) {
        found(i);
      } else {
        ++refused_;
      }
      bool deaths = false;
      for (Receptor* receptor : listed) deaths |= (receptor->first *= kept) < epsilon;
      if (!deaths) continue;
      receptors_.remove_if([=](const Receptor& receptor) { return receptor.first < epsilon; });
      list();
    }
  }

  template <class Sample>
  void Process(const Sample& sample, LabelType& label) const {
    Process(&sample, &sample + 1, &label);
  }

  /// Writes the position of each sample's nearest receptor within `Theta()`, or else the number of
  /// receptors, which means unrecognised.
  template <class It, class Out>
  void Process(It first, It last, Out labels) const {
    if (receptors_.empty()) return void(std::fill_n(labels, std::distance(first, last), 0));
    for (const Neighbour& nearest : detail::NearestModels(Models(), first, last, 1).values)
      *labels++ = nearest.distance <= theta_ ? nearest.index : receptors_.size();
  }

  /// Removes the receptors that have absorbed fewer than `count` samples.
  void FilterOutReceptors(std::size_t count) {
    receptors_.remove_if(
        [=](const Receptor& receptor) { return receptor.second.GetCount() < count; });
  }
  /// Strongest first; stable.
  void SortReceptors() {
    receptors_.sort([](const Receptor& a, const Receptor& b) { return a.first > b.first; });
  }
  void ClearReceptors() { receptors_.clear(); }

 private:
  SampleList<Representative> Models() const {
    return SampleList<Representative>::Collect([&](const auto& add) {
      for (const Receptor& receptor : receptors_) add(receptor.second);
    });
  }

  RealParameter alpha_ = detail::Fraction("Alpha", 0.01);
  RealParameter beta_ = detail::Fraction("Beta", 0.001);
  RealParameter sigma_ = detail::Fraction("Sigma", 0.1);
  RealParameter epsilon_ = detail::Fraction("Epsilon", 0.001);
  RealParameter theta_ = detail::NonNegative("Theta", 0.1);
  NaturalParameter most_{"Q", 100, 1};
  Representative prototype_;
  std::list<Receptor> receptors_;
  std::size_t refused_ = 0;
};

}  // namespace spare
