#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include "spare/engine/series/divergence_set.hpp"
#include "spare/engine/series/elastic_measure.hpp"
#include "spare/engine/series/soft_rule.hpp"

namespace spare {

/// The global alignment kernel (Cuturi, 2011): the sum over all warping paths of the product of
/// e / (2 - e), where e = exp(-d² / (2σ²)) for matched steps at distance d. It is normalised, so a
/// series has 1 with itself, and computed in logarithms, so no length overflows.
///
/// It is positive definite without a window. Independent channels multiply. Models Similarity.
class GlobalAlignmentKernel : public detail::ElasticOptions {
 public:
  SPARE_ACCESSOR(Sigma, sigma_)

  template <class A, class B, class = detail::ElementOf<A>, class = detail::ElementOf<B>>
  RealType Sim(const A& first, const B& second) const {
    return detail::ElasticOver<>(Engine()).Diss(first, second);
  }

  template <class T>
  Prepared PrepareSim(const SampleList<T>& samples) const {
    return detail::PrepareSeries(Engine(), PackedSeries(samples));
  }

  static bool Symmetric() { return true; }
  auto Parameters() const { return ParametersWith(sigma_); }

  detail::Elastic Engine() const {
    const Rule rule{{{}, 1 / (2 * sigma_ * sigma_)}};
    detail::Elastic elastic = MakeEngine("GlobalAlignmentKernel", rule, detail::SquaredSteps());
    elastic.wrap = [](std::shared_ptr<const detail::ElasticSet> logarithms) -> Prepared {
      return std::make_shared<detail::MappedSet>(detail::DivergenceSet::Of(std::move(logarithms)),
                                                 detail::ExpOfNegatives);
    };
    return elastic;
  }

 private:
  struct Rule : detail::SoftRule<Rule> {
    template <class P>
    SPARE_INLINE static P Weigh(const P& product, const P& kernel) {
      return product / (P::All(2) - kernel);
    }
    static double Finish(double total, std::size_t /*m*/, std::size_t /*n*/) {
      return NegativeLog(total);
    }
  };

  RealParameter sigma_{"GlobalAlignmentKernel: sigma", 1, 1e-100, 1e100};
};

}  // namespace spare
