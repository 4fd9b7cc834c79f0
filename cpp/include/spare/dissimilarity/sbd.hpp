#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "spare/engine/series/correlation_set.hpp"
#include "spare/engine/series/elastic_measure.hpp"

namespace spare {

/// The shape-based distance (Paparrizos and Gravano, 2015): 1 minus the greatest normalised
/// cross-correlation over all shifts, from 0 to 2. A flat series is at 0 from another, and at 1
/// from any other series.
///
/// A window limits the shift. By default each channel has its own shift, and their distances are
/// averaged. Models Dissimilarity.
class Sbd : detail::ElasticOptions {
 public:
  Sbd() { Independent() = true; }

  using ElasticOptions::Independent;
  using ElasticOptions::W;
  using ElasticOptions::WindowShare;
  /// Z-normalises each channel first, which is the default.
  SPARE_ACCESSOR(Standardize, standardize_)

  template <class A, class B, class = detail::ElementOf<A>, class = detail::ElementOf<B>>
  RealType Diss(const A& first, const B& second) const {
    return Comparison(Prepare(PackedSeries::Of(first)), Prepare(PackedSeries::Of(second))).At(0, 0);
  }

  /// As the elastic measures' `Find`.
  template <class A, class B>
  std::vector<Neighbour> Find(const A& query, const B& signal, std::size_t k = 1,
                              bool zNormalize = true, std::size_t threads = 0) const {
    const ThreadScope scope(threads);
    return detail::FindSubsequences(
        {PackedSeries::Of(query)[0], PackedSeries::Of(signal)[0], k, zNormalize},
        [this](const PackedSeries& windows) { return Prepare(windows); }, nullptr);
  }

  static bool Symmetric() { return true; }
  auto Parameters() const { return ParametersWith(standardize_); }

  template <class T>
  Prepared PrepareDiss(const SampleList<T>& samples) const {
    return Prepare(PackedSeries(samples));
  }

 private:
  Prepared Prepare(const PackedSeries& series) const {
    return std::make_shared<detail::CorrelationSet>(series, GetWindow(), Independent(),
                                                    standardize_);
  }

  bool standardize_ = true;
};

}  // namespace spare
