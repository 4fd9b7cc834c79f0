#pragma once

#include <cstddef>

#include "spare/engine/series/divergence_set.hpp"
#include "spare/engine/series/elastic_measure.hpp"
#include "spare/engine/series/soft_rule.hpp"

namespace spare {

/// Soft DTW (Cuturi and Blondel, 2017): -γ log Σ exp(-cost / γ) over all warping paths, on squared
/// distances. It has no single path, so `Align` throws. Models Dissimilarity.
class SoftDtw : public detail::ElasticMeasure<SoftDtw> {
 public:
  SPARE_ACCESSOR(Gamma, gamma_)
  /// Subtracts the mean of the two series' values against themselves, which is the default (the
  /// divergence of Blondel, Mensch and Vert, 2021). Without that, values can be negative, and a
  /// series need not be nearest to itself.
  SPARE_ACCESSOR(Normalize, normalize_)

  auto Parameters() const { return ParametersWith(gamma_, normalize_); }
  detail::Elastic Engine() const {
    detail::Elastic elastic = MakeEngine("SoftDtw", Rule{{{}, 1 / gamma_}}, detail::SquaredSteps());
    if (normalize_) elastic.wrap = &detail::DivergenceSet::Of;
    return elastic;
  }

 private:
  struct Rule : detail::SoftRule<Rule> {
    double Finish(double total, std::size_t /*m*/, std::size_t /*n*/) const {
      return NegativeLog(total) / rate;
    }
  };

  RealParameter gamma_{"SoftDtw: gamma", 1, 1e-100, 1e100};
  bool normalize_ = true;
};

}  // namespace spare
