#pragma once

#include <cmath>
#include <cstddef>
#include <type_traits>
#include <vector>

#include "spare/engine/supervised/neighbour_learner.hpp"

namespace spare {
namespace detail {

/// Σ wᵢyᵢ / Σ wᵢ, or the plain mean if all weights are 0.
inline double WeightedMean(Span<const double> weights, Span<const double> targets) {
  double largest = 0;
  for (const double weight : weights) {
    if (!(weight >= 0 && weight < kInfinity))
      Fail("A neighbour's weight must be a finite number of at least 0, not ", weight);
    largest = std::max(largest, weight);
  }
  double total = 0;
  double sum = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const double weight = largest > 0 ? weights[i] / largest : 1;
    total += weight;
    sum += weight * targets[i];
  }
  return sum / total;
}

}  // namespace detail

/// The mean of the `K()` nearest samples' targets, each weighted by `WeightAgent().Eval(distance)`.
/// An integer output is rounded. Models Supervised.
template <class Sample, class Dissimilarity, class Label, class Evaluator>
class KnnApprox : public detail::NeighbourLearner<Sample, Dissimilarity, Label, 1> {
 public:
  using LabelType = Label;

  SPARE_ACCESSOR(WeightAgent, weigh_)

  void Process(const Sample& sample, Label& output) const {
    Process(&sample, &sample + 1, &output);
  }

  template <class It, class Out>
  void Process(It first, It last, Out outputs) const {
    const auto neighbours = this->Neighbours(SampleList<Sample>::Borrow(first, last), this->K());
    std::vector<double> weights(neighbours.columns), targets(neighbours.columns);
    for (std::size_t query = 0; query < neighbours.rows; ++query) {
      for (std::size_t i = 0; i < neighbours.columns; ++i) {
        weights[i] = weigh_.Eval(neighbours(query, i).distance);
        targets[i] = static_cast<double>(this->GetLabels()[neighbours(query, i).index]);
      }
      const double mean = detail::WeightedMean(weights, targets);
      *outputs++ = static_cast<Label>(std::is_integral_v<Label> ? std::round(mean) : mean);
    }
  }

 private:
  Evaluator weigh_;
};

}  // namespace spare
