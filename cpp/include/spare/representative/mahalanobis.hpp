#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

#include "spare/core/parameters.hpp"
#include "spare/representative/vector_model.hpp"

namespace spare {

/// The mean μ and the spread of n vectors: `Diss(x)` = sqrt((x-μ)ᵀA(x-μ)) with A = n(λI + S)⁻¹,
/// where S is their scatter matrix. An update takes O(dimension²). Models Representative.
class Mahalanobis : public detail::VectorModel<Mahalanobis> {
 public:
  /// λ, which dominates on data of a small scale. It is read at the first update.
  SPARE_ACCESSOR(Lambda, lambda_)

  const std::vector<double>& getRepresentativeSample() const { return parts_[0]; }

  template <class T, class = detail::IfVectors<T>>
  void Update(const T& sample) {
    std::vector<double>& x = Read(sample);
    auto& [mean, factor] = parts_;
    if (Admit(x.size()))
      for (std::size_t d = 0; d < dimension_; ++d) factor[d * dimension_ + d] = std::sqrt(lambda_);
    const auto n = static_cast<double>(count_);
    for (std::size_t d = 0; d < dimension_; ++d) {
      const double gap = x[d] - mean[d];
      mean[d] += gap / n;
      x[d] = gap * std::sqrt((n - 1) / n);
    }
    detail::AbsorbRow(factor, x);
  }

  template <class T, class = detail::IfVectors<T>>
  RealType Diss(const T& sample) const {
    std::vector<double>& x = Query(sample);
    for (std::size_t d = 0; d < dimension_; ++d) x[d] -= parts_[0][d];
    Whiten(x.data());
    return std::sqrt(Product(x.data(), x.data()));
  }

  /// The rows of A, as `MultiGaussian` takes them.
  std::vector<std::vector<double>> GetInvCov() const {
    std::vector<std::vector<double>> axes(dimension_, std::vector<double>(dimension_));
    auto inverse = axes;
    for (std::size_t i = 0; i < dimension_; ++i) {
      axes[i][i] = 1;
      Whiten(axes[i].data());
      for (std::size_t j = 0; j <= i; ++j)
        inverse[i][j] = inverse[j][i] = Product(axes[i].data(), axes[j].data());
    }
    return inverse;
  }

  static double CostPower() { return 2; }
  static std::array<std::size_t, 2> Sizes(std::size_t dimension) {
    return {dimension, dimension * dimension};
  }

 private:
  /// Solves Rᵀy = x in place, where RᵀR = λI + S.
  void Whiten(double* x) const {
    for (std::size_t i = 0; i < dimension_; ++i) {
      const double* line = &parts_[1][i * dimension_];
      const double solved = x[i] /= line[i];
      for (std::size_t j = i + 1; j < dimension_; ++j) x[j] -= line[j] * solved;
    }
  }

  double Product(const double* a, const double* b) const {
    return static_cast<double>(count_) * std::inner_product(a, a + dimension_, b, 0.0);
  }

  RealParameter lambda_ = detail::Positive("Mahalanobis: lambda", 1);
};

}  // namespace spare
