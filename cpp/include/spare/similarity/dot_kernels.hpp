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
#include "spare/core/vector_exp.hpp"
#include "spare/vector/vector_set.hpp"

namespace spare {
namespace detail {

/// `Derived::OfProduct(dot product)`.
template <class Derived>
class DotKernel {
 public:
  template <class A, class B, class = IfVectors<A, B>>
  RealType Sim(const A& a, const B& b) const {
    return static_cast<const Derived&>(*this).OfProduct(Evaluate({Terms::kProducts}, a, b));
  }

  static bool Symmetric() { return true; }

  template <class T>
  Prepared PrepareSim(const SampleList<T>& samples) const {
    const auto map = [kernel = static_cast<const Derived&>(*this)](double product) {
      return kernel.OfProduct(product);
    };
    return MapValues(PrepareVectors(samples, {Terms::kProducts}), map);
  }
};

}  // namespace detail

/// ⟨a,b⟩ / (‖a‖‖b‖), from -1 to 1; 0 if a vector is zero or empty.
class Cosine {
 public:
  template <class A, class B, class = detail::IfVectors<A, B>>
  RealType Sim(const A& a, const B& b) const {
    return Clamped(detail::Evaluate({detail::Terms::kProducts}, Unit(a), Unit(b)));
  }

  static bool Symmetric() { return true; }

  template <class T>
  Prepared PrepareSim(const SampleList<T>& samples) const {
    const auto units = detail::RowsOf(samples).Map(&Unit<Span<const double>>);
    return detail::MapValues(detail::PrepareVectors(units, {detail::Terms::kProducts}),
                             [](double value) { return Clamped(value); });
  }

 private:
  static double Clamped(double value) { return std::clamp(value, -1.0, 1.0); }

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

  double OfProduct(double product) const {
    const double base = product + offset_;
    if (degree_ == 1) return base;
    if (degree_ == 2) return base * base;
    if (degree_ == 3) return base * base * base;
    if (base < 0 && degree_ != std::floor(degree_))
      detail::Fail("PolynomialKernel: ", base, " has no power of degree ", degree_.Value());
    return std::pow(base, degree_);
  }

 private:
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

  double OfProduct(double product) const { return std::tanh(alpha_ * product + beta_); }

  template <class T>
  Prepared PrepareSim(const SampleList<T>& samples) const {
    const auto map = [alpha = alpha_.Value(), beta = beta_.Value()](Span<double> values) {
      detail::Dispatch([=](auto lanes) SPARE_KERNEL {
        using Reals = detail::Reals<lanes.value>;
        for (std::size_t i = 0; i < values.size(); i += lanes) {
          const auto x = Reals::LoadFirst(values.size() - i, &values[i]) * alpha + beta;
          // (1 - e) / (1 + e) for e = exp(-2|x|), with the sign bit of x.
          const auto e = detail::HalvingPower(Abs(x) * (2 / detail::kLn2));
          const auto size = detail::BitCast<std::uint64_t>((Reals::All(1) - e) / (e + 1));
          const auto sign = detail::BitCast<std::uint64_t>(x) & (std::uint64_t{1} << 63U);
          detail::BitCast<double>(size | sign).StoreFirst(values.size() - i, &values[i]);
        }
      });
    };
    const auto products = detail::PrepareVectors(samples, {detail::Terms::kProducts});
    return std::make_shared<detail::MappedSet>(products, map);
  }

 private:
  RealParameter alpha_ = detail::Positive("HyperbolicTangentKernel: alpha", 2);
  RealParameter beta_ = detail::Finite("HyperbolicTangentKernel: beta", 1);
};

}  // namespace spare
