#pragma once

#include <cstddef>
#include <iterator>
#include <vector>

#include "spare/clustering/faster_pam.hpp"
#include "spare/representative/min_sod.hpp"

namespace spare {

/// k-medoids on any samples under any measure, with the parameters of `FasterPam`. Distances are
/// taken from the medoid to the sample. Models Clustering.
template <class Sample, class Dissimilarity>
class Kmedoids : public FasterPam {
 public:
  using RepVector = std::vector<MinSod<Sample, Dissimilarity>>;
  using LabelType = std::size_t;
  using LabelVector = std::vector<LabelType>;

  SPARE_ACCESSOR(DissAgent, agent_)

  /// For each cluster, a model that holds its medoid alone.
  const RepVector& GetRepresentatives() const { return models_; }
  /// The clusters' ids, 0 to c - 1; not the samples' labels.
  LabelVector GetLabels() const { return detail::AllIndices(models_.size()); }
  /// The positions of the medoids among the samples.
  const std::vector<std::size_t>& GetMedoids() const { return partition_.medoids; }
  /// The weighted sum of the samples' distances from their medoids.
  double GetCost() const { return partition_.cost; }
  /// False if `MaxIter()` ended the run.
  bool HasConverged() const { return partition_.converged; }

  /// Clusters from scratch, and writes a label per sample.
  template <class It, class Out>
  void Process(It first, It last, Out labels) {
    const std::vector<double> weights(static_cast<std::size_t>(std::distance(first, last)), 1);
    Process(first, last, weights.begin(), labels);
  }

  /// `Process` with a weight per sample.
  template <class It, class WeightIt, class Out>
  void Process(It first, It last, WeightIt weights, Out labels) {
    const auto samples = detail::Converted<Sample>(ListOf(first, last));
    std::vector<double> given;
    for (std::size_t i = 0; i < samples.size(); ++i) given.push_back(*weights++);
    partition_ = OnSamples(PrepareDiss(agent_, samples), given);
    models_ = RepVector(partition_.medoids.size());
    for (std::size_t c = 0; c < models_.size(); ++c) {
      models_[c].DissAgent() = agent_;
      models_[c].Update(samples[partition_.medoids[c]]);
    }
    LabelVector found;
    for (const Neighbour& nearest : partition_.nearest) found.push_back(nearest.index);
    detail::WriteLabels(found, labels);
  }

 private:
  Dissimilarity agent_;
  MedoidPartition partition_;
  RepVector models_;
};

}  // namespace spare
