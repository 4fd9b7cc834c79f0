#pragma once

#include <cstddef>
#include <tuple>
#include <vector>

#include "spare/engine/labels/encoding.hpp"
#include "spare/engine/vectors/vector_set.hpp"

namespace spare {
namespace detail {

/// A weighted sum of squared differences, or its root.
template <bool Root>
class SquaresDistance {
 public:
  /// Sets one weight per coordinate; none means all ones.
  /// @throws SpareLogicError on a negative or non-finite weight, and keeps the old ones.
  template <class R>
  void WeightSetup(const R& weights) {
    formula_.weights = CheckedWeights(weights);
  }
  const std::vector<double>& Weights() const { return formula_.weights; }

  /// Takes numeric ranges of equal length, or two numbers.
  template <class A, class B, class = IfVectors<A, B>>
  RealType Diss(const A& a, const B& b) const {
    return Evaluate(formula_, a, b);
  }

  static bool Symmetric() { return true; }
  auto Parameters() const { return std::tie(formula_.weights); }
  const VectorFormula* Formula() const { return &formula_; }

  template <class T>
  Prepared PrepareDiss(const SampleList<T>& samples) const {
    return PrepareVectors(samples, formula_);
  }

 private:
  VectorFormula formula_{Terms::kSquares, Root};
};

}  // namespace detail

/// sqrt(Σ wᵢ(aᵢ - bᵢ)²). Models Dissimilarity.
class Euclidean : public detail::SquaresDistance<true> {
 public:
  template <class T>
  detail::SplitLabels SplitDiss(const SampleList<T>& labels) const {
    detail::SplitLabels split = detail::SplitConstant(labels.size(), 0);
    split.weights = Weights();
    if (labels.empty()) return split;
    const detail::VectorRows rows(labels);
    Formula()->RequireDimension(rows.Dimension());
    split.weights.resize(rows.Dimension(), 1);
    split.reals.resize(rows.Size() * rows.Dimension());
    double* out = split.reals.data();
    for (std::size_t i = 0; i < rows.Size(); ++i)
      for (std::size_t d = 0; d < rows.Dimension(); ++d) *out++ = rows[i][d];
    return split;
  }
};

/// Σ wᵢ(aᵢ - bᵢ)². Models Dissimilarity.
class SquaredEuclidean : public detail::SquaresDistance<false> {};

}  // namespace spare
