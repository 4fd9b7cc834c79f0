#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

#include "spare/core/neighbours.hpp"
#include "spare/core/parameters.hpp"
#include "spare/engine/batch/prepared_samples.hpp"

namespace spare::detail {

/// What the k-nearest-neighbour learners share: labelled samples, and the search among them.
template <class Sample, class Dissimilarity, class Label, std::size_t NThreads>
class NeighbourLearner {
  static_assert(RequireDissimilarity<Dissimilarity, Sample>());

 public:
  SPARE_ACCESSOR(K, k_)
  /// "On" makes the batch `Learn` append instead of replace.
  SPARE_ACCESSOR(Incremental, incremental_)
  SPARE_ACCESSOR(DissAgent, agent_)

  const std::vector<Sample>& GetSamples() const { return samples_.Get(); }
  const std::vector<Label>& GetLabels() const { return labels_; }

  template <class It, class LabelIt>
  void Learn(It first, It last, LabelIt firstLabel) {
    // Copied first: the arguments may be this object's own samples.
    std::vector<Sample> samples(first, last);
    std::vector<Label> labels;
    labels.reserve(samples.size());
    std::copy_n(firstLabel, samples.size(), std::back_inserter(labels));
    if (IsOn(incremental_)) {
      std::move(samples.begin(), samples.end(), std::back_inserter(samples_.Change()));
      std::move(labels.begin(), labels.end(), std::back_inserter(labels_));
    } else {
      samples_.Change() = std::move(samples);
      labels_ = std::move(labels);
    }
  }

  /// Always appends.
  void Learn(const Sample& sample, const Label& label) {
    samples_.Change().push_back(sample);
    labels_.push_back(label);
  }

  /// Each query's `k` nearest stored samples, or all if there are fewer, nearest first.
  Table<Neighbour> Neighbours(const SampleList<Sample>& queries, std::size_t k) const {
    if (labels_.empty()) Fail("Nothing has been learnt: call Learn before Process");
    const auto scope = ClassThreads<NThreads>();
    return NearestOf({PrepareDiss(agent_, queries), samples_.For(agent_)}, k);
  }

 private:
  NaturalParameter k_{"K", 5, 1};
  StringSwitch incremental_ = OffOrOn("Incremental");
  Dissimilarity agent_;
  PreparedSamples<Sample, Dissimilarity> samples_;
  std::vector<Label> labels_;
};

}  // namespace spare::detail
