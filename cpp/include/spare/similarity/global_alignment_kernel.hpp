#pragma once

#include <memory>
#include <utility>

#include "spare/engine/series/divergence_set.hpp"
#include "spare/engine/series/elastic_measure.hpp"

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
    const Rule rule{{}, 1 / (2 * sigma_ * sigma_)};
    detail::Elastic elastic = MakeEngine("GlobalAlignmentKernel", rule, detail::SquaredSteps());
    elastic.wrap = [](Prepared logarithms) -> Prepared {
      return std::make_shared<detail::MappedSet>(detail::DivergenceSet::Of(std::move(logarithms)),
                                                 detail::ExpOfNegatives);
    };
    return elastic;
  }

 private:
  /// A total is minus the logarithm of the sum.
  struct Rule : detail::ElasticRule {
    static constexpr bool kSoft = true;
    static constexpr double gamma = 1;

    double scale;

    template <class P>
    SPARE_INLINE P Total(const detail::ElasticCell<P>& at, const P& least) const {
      const P e = HalvingPower(at.cost * (scale / detail::kLn2));
      return least + MulAdd(at.cost, P::All(scale), LogUpToThree(P::All(2) - e));
    }
  };

  RealParameter sigma_{"GlobalAlignmentKernel: sigma", 1, 1e-150, 1e150};
};

}  // namespace spare
