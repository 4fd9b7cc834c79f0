#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "spare/engine/clustering/clusterer.hpp"
#include "spare/engine/representatives/nearest_model_index.hpp"

namespace spare {

/// The basic sequential algorithmic scheme: in input order, a sample founds a new cluster if it is
/// farther than `Theta()` from every model and there are fewer than `Q()`. Models Clustering.
///
/// A sample's distances are computed on `NThreads` threads; 0 means every usable core. Results are
/// the same for any number.
template <class Representative, std::size_t NThreads = 0>
class MTBsas : public detail::Clusterer<MTBsas<Representative, NThreads>, Representative> {
 public:
  SPARE_ACCESSOR(Theta, theta_)
  SPARE_ACCESSOR(Q, most_)
  /// Under "Basic" any other sample joins its nearest cluster at once. Under "Modified", the
  /// default, it waits for a second pass, after all clusters have been founded.
  SPARE_ACCESSOR(Scheme, scheme_)

  /// How many samples would have founded a cluster but for `Q()`.
  std::size_t GetForcedCount() const { return forced_; }

 private:
  friend detail::Clusterer<MTBsas, Representative>;

  template <class Batch>
  std::vector<std::size_t> Cluster(const Batch& batch) {
    const auto scope = detail::ClassThreads<NThreads>();
    const std::size_t count = batch.All().size();
    const bool modified = scheme_ == "Modified";
    const detail::Progress progress(modified ? 2 * count : count);
    std::vector<Representative> models{batch.Of(batch.One(0))};
    std::vector<std::size_t> labels(count), waiting;
    std::size_t forced = 0;
    detail::NearestModelIndex index(batch);
    index.List(ListOf(models));
    const auto nearest = [&](std::size_t i) {
      progress.Advance();
      return index.Nearest(i);
    };
    const auto join = [&](std::size_t i, const Neighbour& cluster) {
      batch.Feed(models[labels[i] = cluster.index], batch.One(i));
      index.Changed(cluster.index);
    };
    for (std::size_t i = 1; i < count; ++i) {
      const Neighbour cluster = nearest(i);
      if (cluster.distance > theta_ && models.size() < most_) {
        labels[i] = models.size();
        models.push_back(batch.Of(batch.One(i)));
        index.List(ListOf(models));
        continue;
      }
      forced += cluster.distance > theta_ ? 1 : 0;
      modified ? waiting.push_back(i) : join(i, cluster);
    }
    for (const std::size_t i : waiting) join(i, nearest(i));
    this->models_ = std::move(models);
    forced_ = forced;
    return labels;
  }

  RealParameter theta_ = detail::NonNegative("Theta", 0.5);
  NaturalParameter most_{"Q", 100, 1};
  StringSwitch scheme_{"The scheme", "Modified", {"Basic", "Modified"}};
  std::size_t forced_ = 0;
};

/// `MTBsas` on one thread.
template <class Representative>
using Bsas = MTBsas<Representative, 1>;

/// Runs a `Bsas` at both ends of a range of thresholds, and bisects wherever the number of
/// clusters differs, down to `thetaStep()`. Every run is kept, in run order.
template <class BsasClustering>
class BsasPartitions {
 public:
  BsasPartitions() = default;
  BsasPartitions(double upper, double lower, double step) : range_(lower, upper) { step_ = step; }

  /// (lower, upper).
  SPARE_ACCESSOR(thetaRange, range_)
  SPARE_ACCESSOR(thetaStep, step_)
  SPARE_ACCESSOR(ClustAlgo, algorithm_)
  NaturalParameter& getQ() { return algorithm_.Q(); }
  const NaturalParameter& getQ() const { return algorithm_.Q(); }

  const std::vector<double>& getThetaValues() const { return runs_.thetas; }
  const auto& getPartitions() const { return runs_.models; }
  const auto& PartitionsLabels() const { return runs_.labels; }
  /// For each run, how many samples would have founded a cluster but for `getQ()`.
  const std::vector<std::size_t>& GetForcedCounts() const { return runs_.forced; }

  template <class Container>
  void Process(const Container& samples) {
    const auto [lower, upper] = range_;
    if (!(0 <= lower && lower <= upper && upper < kInfinity))
      detail::Fail("From ", lower, " to ", upper, " is not a range of thresholds");
    Runs runs;
    const std::size_t atLower = Run(samples, lower, runs);
    const std::size_t atUpper = Run(samples, upper, runs);
    Bisect(samples, {lower, atLower}, {upper, atUpper}, runs);
    runs_ = std::move(runs);
  }

 private:
  struct Runs {
    std::vector<double> thetas;
    std::vector<std::size_t> forced;
    std::vector<typename BsasClustering::RepVector> models;
    std::vector<typename BsasClustering::LabelVector> labels;
  };
  struct End {
    double theta;
    std::size_t clusters;
  };

  template <class Container>
  std::size_t Run(const Container& samples, double theta, Runs& runs) const {
    const auto range = detail::AsRange(samples);
    BsasClustering algorithm = algorithm_;
    algorithm.Theta() = theta;
    algorithm.Process(range.begin(), range.end(), runs.labels.emplace_back(range.size()).begin());
    runs.thetas.push_back(theta);
    runs.forced.push_back(algorithm.GetForcedCount());
    return runs.models.emplace_back(algorithm.GetRepresentatives()).size();
  }

  template <class Container>
  void Bisect(const Container& samples, End low, End high, Runs& runs) const {
    const double half = (high.theta - low.theta) / 2;
    const double theta = low.theta + half;
    if (low.clusters == high.clusters || half < step_ || theta == low.theta || theta == high.theta)
      return;
    const End middle{theta, Run(samples, theta, runs)};
    Bisect(samples, low, middle, runs);
    Bisect(samples, middle, high, runs);
  }

  BsasClustering algorithm_;
  std::pair<double, double> range_{0, 1};
  RealParameter step_ = detail::Positive("The threshold step", 0.1);
  Runs runs_;
};

}  // namespace spare
