#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <map>
#include <utility>
#include <vector>

#include "spare/engine/representatives/representative_batch.hpp"
#include "spare/engine/supervised/verdict.hpp"

namespace spare {
namespace detail {

/// The classes in each cluster: the most frequent, the smallest on ties, and its margin.
template <class Label>
struct ClusterClasses {
  std::vector<std::map<Label, std::size_t>> counts;
  std::vector<Label> labels;
  std::vector<double> purities;

  ClusterClasses() = default;
  template <class LabelIt>
  ClusterClasses(std::size_t clusters, Indices memberships, LabelIt classes) : counts(clusters) {
    for (const std::size_t cluster : memberships) ++counts.at(cluster)[*classes++];
    for (const auto& tally : counts) {
      if (tally.empty()) Fail("Cluster ", labels.size(), " is empty");
      auto best = tally.begin();
      std::size_t runnerUp = 0;
      for (auto other = std::next(best); other != tally.end(); ++other) {
        runnerUp = std::max(runnerUp, std::min(best->second, other->second));
        if (other->second > best->second) best = other;
      }
      labels.push_back(best->first);
      purities.push_back(Margin(best->second, runnerUp));
    }
  }
};

}  // namespace detail

/// Clusters the training samples regardless of class, and answers with the most frequent class of
/// the nearest cluster. Reliability is that cluster's purity. Models Supervised.
template <class Clustering, class Label>
class Scbc : public detail::Classifier<Scbc<Clustering, Label>, Label> {
  static_assert(RequireClassLabel<Label>());

 public:
  SPARE_ACCESSOR(ClustAgent, clustering_)

  /// Per cluster.
  const std::vector<Label>& GetLabels() const { return classes_.labels; }
  /// Per cluster, 1 - n₂/n₁ for its two largest class counts.
  const std::vector<double>& GetPurities() const { return classes_.purities; }
  const auto& GetClassCounts() const { return classes_.counts; }
  /// Per training sample.
  const std::vector<std::size_t>& GetClusteringLabels() const { return memberships_; }

  template <class It, class LabelIt>
  void Learn(It first, It last, LabelIt labels) {
    std::vector<std::size_t> memberships(static_cast<std::size_t>(std::distance(first, last)));
    clustering_.Process(first, last, memberships.begin());
    classes_ = {clustering_.GetRepresentatives().size(), memberships, labels};
    models_ = clustering_.GetRepresentatives();
    memberships_ = std::move(memberships);
  }

 private:
  friend detail::Classifier<Scbc, Label>;

  template <class It, class Write>
  void Classify(It first, It last, const Write& write) const {
    for (const Neighbour& cluster : detail::NearestModels(ListOf(models_), first, last, 1).values) {
      const Label& label = classes_.labels[cluster.index];
      write(&label, {classes_.purities[cluster.index], cluster.distance});
    }
  }

  Clustering clustering_;
  typename Clustering::RepVector models_;
  detail::ClusterClasses<Label> classes_;
  std::vector<std::size_t> memberships_;
};

}  // namespace spare
