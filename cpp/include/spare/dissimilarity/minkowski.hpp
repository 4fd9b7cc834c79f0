#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "spare/core/parameters.hpp"
#include "spare/engine/vectors/vector_set.hpp"

namespace spare {

/// (Σ wᵢ|aᵢ - bᵢ|^p)^(1/p), for real p from 1 to infinity. Infinity gives the largest difference
/// among the positive weights. Models Dissimilarity.
class Minkowski {
 public:
  SPARE_ACCESSOR(P, p_)

  /// As in `Euclidean`.
  template <class R>
  void WeightSetup(const R& weights) {
    weights_ = detail::CheckedWeights(weights);
  }
  const std::vector<double>& Weights() const { return weights_; }

  template <class A, class B, class = detail::IfVectors<A, B>>
  RealType Diss(const A& first, const B& second) const {
    if (const auto formula = Formula()) return detail::Evaluate(*formula, first, second);
    const auto a = detail::AsVector(first);
    const auto b = detail::AsVector(second);
    // Powers of the differences over the largest one neither overflow nor all vanish.
    const double largest = detail::Evaluate(Largest(), first, second);
    if (!(largest > 0 && largest < kInfinity)) return largest;
    double sum = 0;
    auto other = b.begin();
    std::size_t i = 0;
    for (const auto& value : a) {
      const double gap = std::abs(static_cast<double>(value) - static_cast<double>(*other++));
      const double weight = weights_.empty() ? 1 : weights_[i++];
      if (weight > 0) sum += weight * Power(gap / largest);
    }
    return largest * std::pow(sum, 1 / p_);
  }

  static bool Symmetric() { return true; }
  auto Parameters() const { return std::tie(p_, weights_); }

  /// The vectorised form, for p = 1, 2 and infinity.
  std::optional<detail::VectorFormula> Formula() const {
    if (p_ == 1) return detail::VectorFormula{detail::Terms::kAbsolutes, false, weights_};
    if (p_ == 2) return detail::VectorFormula{detail::Terms::kSquares, true, weights_};
    if (p_ == kInfinity) return Largest();
    return std::nullopt;
  }

  template <class T>
  Prepared PrepareDiss(const SampleList<T>& samples) const {
    if (const auto formula = Formula()) return detail::PrepareVectors(samples, *formula);
    const auto pair = [*this](Span<const double> a, Span<const double> b) { return Diss(a, b); };
    return detail::PrepareLoop(detail::RowsOf(samples), pair, true);
  }

 private:
  detail::VectorFormula Largest() const {
    detail::VectorFormula formula{detail::Terms::kLargest, false, weights_};
    for (double& weight : formula.weights) weight = weight > 0 ? 1 : 0;
    return formula;
  }

  double Power(double base) const {
    if (p_ > 64 || p_ != std::floor(p_)) return std::pow(base, p_);
    double result = 1;
    for (auto left = static_cast<unsigned>(p_); left > 0; left >>= 1U, base *= base)
      if ((left & 1U) != 0) result *= base;
    return result;
  }

  RealParameter p_{"Minkowski: p", 2, 1, kInfinity};
  std::vector<double> weights_;
};

}  // namespace spare
