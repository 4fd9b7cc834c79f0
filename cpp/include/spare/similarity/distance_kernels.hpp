#pragma once

// Kernels that are a decreasing function of any dissimilarity d. All model Similarity. They are
// positive definite for Euclidean distances (`GTSKernel` up to degree 2), but not in general for
// measures such as `Dtw`.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>

#include "spare/core/parameters.hpp"
#include "spare/engine/labels/encoding.hpp"
#include "spare/engine/simd/exp.hpp"

namespace spare {
namespace detail {

template <class D>
using ForKernelCall = decltype(Some<D>().ForKernel());

/// `Shape` has `Map(distances, parameter)`, which works in place, or `Decay(d, parameter)` if the
/// kernel is exp(-Decay).
template <class Dissimilarity, class Shape>
class DistanceKernel {
  template <class S>
  using DecayCall = decltype(S::Decay(1.0, 1.0));

 public:
  DistanceKernel() = default;
  explicit DistanceKernel(double parameter) { parameter_ = parameter; }

  SPARE_ACCESSOR(DissAgent, agent_)

  template <class T, class = std::enable_if_t<kIsDissimilarity<Dissimilarity, T>>>
  RealType Sim(const T& a, const T& b) const {
    double distance = Agent().Diss(a, b);
    if constexpr (kCompiles<DecayCall, Shape>) {
      return std::exp(-Shape::Decay(distance, parameter_));
    } else {
      Shape::Map({&distance, 1}, parameter_);
      return distance;
    }
  }

  bool Symmetric() const { return IsSymmetric(agent_); }
  auto Parameters() const { return std::tie(agent_, parameter_); }

  template <class T>
  Prepared PrepareSim(const SampleList<T>& samples) const {
    return OfDistances(spare::PrepareDiss(Agent(), samples));
  }

 protected:
  SPARE_ACCESSOR(Parameter, parameter_)

  decltype(auto) Agent() const {
    if constexpr (kCompiles<ForKernelCall, Dissimilarity>) {
      return agent_.ForKernel();
    } else {
      return (agent_);
    }
  }

  Prepared OfDistances(Prepared distances) const {
    const double parameter = parameter_;
    return std::make_shared<MappedSet>(std::move(distances), [parameter](Span<double> values) {
      if constexpr (kCompiles<DecayCall, Shape>) {
        Dispatch([=](auto /*lanes*/) SPARE_KERNEL {
          for (double& value : values) value = Shape::Decay(value, parameter);
        });
        ExpOfNegatives(values);
      } else {
        Shape::Map(values, parameter);
      }
    });
  }

 private:
  Dissimilarity agent_;
  RealParameter parameter_ = Positive(Shape::kParameter, 1);
};

template <class Dissimilarity, class Shape>
class SigmaKernel : public DistanceKernel<Dissimilarity, Shape> {
 public:
  using DistanceKernel<Dissimilarity, Shape>::DistanceKernel;
  SPARE_ACCESSOR(Sigma, this->Parameter())
};

struct RbfShape {
  static constexpr const char* kParameter = "RBFKernel: sigma";
  static double Decay(double d, double sigma) { return (d / sigma) * (d / sigma) / 2; }
};
struct ExponentialShape {
  static constexpr const char* kParameter = "ExponentialKernel: sigma";
  static double Decay(double d, double sigma) { return d / sigma / sigma / 2; }
};
struct LaplacianShape {
  static constexpr const char* kParameter = "LaplacianKernel: sigma";
  static double Decay(double d, double sigma) { return d / sigma; }
};
struct RationalQuadraticShape {
  static constexpr const char* kParameter = "RationalQuadraticKernel: sigma";
  static void Map(Span<double> values, double sigma) {
    MapLanes(values.data(), values.size(), [=](const auto& d) SPARE_KERNEL {
      const auto all = d.All(sigma);
      return all / MulAdd(d, d, all);
    });
  }
};
struct GtsShape {
  static constexpr const char* kParameter = "GTSKernel: the degree";
  static void Map(Span<double> values, double degree) {
    if (degree == 2) return RationalQuadraticShape::Map(values, 1);
    if (degree != 1)
      for (double& d : values) d = std::pow(d, degree);
    MapLanes(values.data(), values.size(),
             [](const auto& power) SPARE_KERNEL { return power.All(1) / (power + 1); });
  }
};

}  // namespace detail

/// exp(-d²/(2σ²)).
template <class Dissimilarity>
class RBFKernel : public detail::SigmaKernel<Dissimilarity, detail::RbfShape> {
 public:
  using detail::SigmaKernel<Dissimilarity, detail::RbfShape>::SigmaKernel;

  /// Squares add, so this kernel alone is a product over the reals and the rest.
  template <class T>
  detail::SplitLabels SplitSim(const SampleList<T>& labels) const {
    detail::SplitLabels split = detail::SplitDiss(this->Agent(), labels);
    const double scale = detail::RbfShape::Decay(1, this->Sigma());
    for (double& weight : split.weights) weight = weight > 0 ? std::min(weight * scale, 1e308) : 0;
    // Where an attribute is missing, the rest alone decides.
    for (double& value : split.reals) value = std::isnan(value) ? 0 : value;
    split.rest = this->OfDistances(split.rest);
    return split;
  }
};

/// exp(-d/(2σ²)).
template <class Dissimilarity>
using ExponentialKernel = detail::SigmaKernel<Dissimilarity, detail::ExponentialShape>;

/// exp(-d/σ).
template <class Dissimilarity>
using LaplacianKernel = detail::SigmaKernel<Dissimilarity, detail::LaplacianShape>;

/// σ/(d² + σ).
template <class Dissimilarity>
using RationalQuadraticKernel = detail::SigmaKernel<Dissimilarity, detail::RationalQuadraticShape>;

/// The generalised t-Student kernel, 1/(1 + d^Deg).
template <class Dissimilarity>
class GTSKernel : public detail::DistanceKernel<Dissimilarity, detail::GtsShape> {
 public:
  using detail::DistanceKernel<Dissimilarity, detail::GtsShape>::DistanceKernel;
  SPARE_ACCESSOR(Deg, this->Parameter())
};

}  // namespace spare
