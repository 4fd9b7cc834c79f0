#pragma once

// Similarities of vectors that are functions of the dot product. All model Similarity.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <tuple>
#include <vector>

#include "spare/core/parameters.hpp"
#include "spare/engine/simd/exp.hpp"
#include "spare/engine/vectors/vector_set.hpp"

namespace spare {
namespace detail {

/// `Derived::Map(dot products)` works in place.
template <class Derived>
class DotKernel {
 public:
  template <class A, class B, class = IfVectors<A, B>>
  RealType Sim(const A& a, const B& b) const {
    double value = Evaluate({Terms::kProducts}, a, b);
    static_cast<const Derived&>(*this).Map({&value, 1});
    return value;
  }

  static bool Symmetric() { return true; }

  template <class T>
  Prepared PrepareSim(const SampleList<T>& samples) const {
    const auto map = [kernel = static_cast<const Derived&>(*this)](Span<double> products) {
      kernel.Map(products);
    };
    return std::make_shared<MappedSet>(PrepareVectors(samples, {Terms::kProducts}), map);
  }
};

}  // namespace detail

/// ⟨a,b⟩ / (‖a‖‖b‖), from -1 to 1; 0 if a vector is zero or empty.
class Cosine {
 public:
  template <class A, class B, class = detail::IfVectors<A, B>>
  RealType Sim(const A& a, const B& b) const {
    return std::clamp(detail::Evaluate({detail::Terms::kProducts}, Unit(a), Unit(b)), -1.0, 1.0);
  }

  static bool Symmetric() { return true; }

  template <class T>
  Prepared PrepareSim(const SampleList<T>& samples) const {
    const auto units = detail::RowsOf(samples).Map(&Unit<Span<const double>>);
    const auto clamp = [](Span<double> values) {
      detail::MapLanes(values.data(), values.size(),
                       [](const auto& x) SPARE_KERNEL { return Min(Max(x, x.All(-1)), x.All(1)); });
    };
    return std::make_shared<detail::MappedSet>(
        detail::PrepareVectors(units, {detail::Terms::kProducts}), clamp);
  }

 private:
  template <class T>
  static std::vector<double> Unit(const T& vector) {
    std::vector<double> unit = detail::ToReals(detail::AsVector(vector));
    double largest = 0;
    for (const double value : unit) largest = std::max(largest, std::abs(value));
    if (largest == 0) return unit;
    double squares = 0;
    for (double& value : unit) value /= largest, squares += value * value;
    const double scale = 1 / std::sqrt(squares);
    for (double& value : unit) value *= scale;
    return unit;
  }
};

/// (⟨a,b⟩ + V)^D. A fractional D throws on a negative base, and is not positive definite.
class PolynomialKernel : public detail::DotKernel<PolynomialKernel> {
 public:
  SPARE_ACCESSOR(V, offset_)
  SPARE_ACCESSOR(D, degree_)
  auto Parameters() const { return std::tie(offset_, degree_); }

 private:
  friend DotKernel;

  void Map(Span<double> products) const {
    const double offset = offset_, degree = degree_;
    if (degree == 1 || degree == 2 || degree == 3) {
      return detail::MapLanes(
          products.data(), products.size(), [=](const auto& product) SPARE_KERNEL {
            const auto base = product + offset;
            return degree == 1 ? base * 1 : degree == 2 ? base * base : base * base * base;
          });
    }
    for (double& value : products) {
      const double base = value + offset;
      if (base < 0 && degree != std::floor(degree))
        detail::Fail("PolynomialKernel: ", base, " has no power of degree ", degree);
      value = std::pow(base, degree);
    }
  }

  RealParameter offset_ = detail::NonNegative("PolynomialKernel: the offset", 0);
  RealParameter degree_ = detail::NonNegative("PolynomialKernel: the degree", 2);
};

/// tanh(α⟨a,b⟩ + β), which is not positive definite.
class HyperbolicTangentKernel : public detail::DotKernel<HyperbolicTangentKernel> {
 public:
  HyperbolicTangentKernel() = default;
  HyperbolicTangentKernel(double alpha, double beta) { alpha_ = alpha, beta_ = beta; }

  SPARE_ACCESSOR(Alpha, alpha_)
  SPARE_ACCESSOR(Beta, beta_)
  auto Parameters() const { return std::tie(alpha_, beta_); }

 private:
  friend DotKernel;

  void Map(Span<double> products) const {
    const double alpha = alpha_, beta = beta_;
    detail::MapLanes(products.data(), products.size(), [=](const auto& product) SPARE_KERNEL {
      const auto x = MulAdd(product, product.All(alpha), product.All(beta));
      // (1 - e) / (1 + e) for e = exp(-2|x|), with the sign bit of x.
      const auto e = detail::HalvingPower(Abs(x) * (2 / detail::kLn2));
      const auto size = detail::BitCast<std::uint64_t>((e.All(1) - e) / (e + 1));
      const auto sign = detail::BitCast<std::uint64_t>(x) & (std::uint64_t{1} << 63U);
      // That loses digits near 0, where the Taylor series keeps them.
      auto series = x.All(62.0 / 2835);
      for (const double term : {-17.0 / 315, 2.0 / 15, -1.0 / 3, 1.0})
        series = MulAdd(series, x * x, x.All(term));
      return IfLess(x.All(0.03), Abs(x), detail::BitCast<double>(size | sign), series * x);
    });
  }

  RealParameter alpha_ = detail::Positive("HyperbolicTangentKernel: alpha", 2);
  RealParameter beta_ = detail::Finite("HyperbolicTangentKernel: beta", 1);
};

}  // namespace spare
