#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "spare/core/parameters.hpp"
#include "spare/engine/batch/batch_kernel.hpp"

namespace spare {
namespace detail {

/// The weighted sum of several kernels on the same samples.
class SumSet final : public PreparedSet {
 public:
  struct Term {
    Prepared set;
    double weight;
  };

  SumSet(std::size_t size, std::vector<Term> terms)
      : PreparedSet(std::all_of(terms.begin(), terms.end(),
                                [](const Term& term) { return term.set->Symmetric(); })),
        terms_(std::move(terms)) {
    std::vector<float> work(size, 1);
    for (const Term& term : terms_)
      for (std::size_t i = 0; i < size; ++i) work[i] = std::hypot(work[i], term.set->Work()[i]);
    SetWork(std::move(work));
  }

  Filler Against(const PreparedSet& columns) const override {
    const SumSet& other = SameKind(*this, columns);
    RequireSameLength("The terms of two sums", terms_.size(), other.terms_.size());
    std::vector<Filler> fills;
    fills.reserve(terms_.size());
    for (std::size_t t = 0; t < terms_.size(); ++t)
      fills.push_back(terms_[t].set->Against(*other.terms_[t].set));
    return [this, fills = std::move(fills)](const Block& block) {
      std::vector<double> values(block.Size());
      std::fill_n(block.values, block.Size(), 0.0);
      for (std::size_t t = 0; t < fills.size(); ++t) {
        fills[t]({block.rows, block.columns, values.data()});
        // In two loops, so that no compiler fuses some of the products and not others.
        const double weight = terms_[t].weight;
        for (double& value : values) value *= weight;
        for (std::size_t i = 0; i < values.size(); ++i) block.values[i] += values[i];
      }
    };
  }

 private:
  std::vector<Term> terms_;
};

template <class... Kernels>
struct AllAccept {
  template <class T>
  using Samples = std::void_t<SimCall<Kernels, T>...>;
};

}  // namespace detail

/// A weighted sum of kernels on one type of sample. Models Similarity and, as the distance that
/// the sum induces, Dissimilarity.
template <class... Kernels>
class SumKernel : public detail::BatchKernel<SumKernel<Kernels...>,
                                             detail::AllAccept<Kernels...>::template Samples> {
 public:
  /// A tuple.
  SPARE_ACCESSOR(KernelAgents, kernels_)
  /// One for each kernel: 1 at first, and at least 0. A kernel of weight 0 is not computed.
  RealParameter& Weight(std::size_t kernel) { return weights_.at(kernel); }
  const RealParameter& Weight(std::size_t kernel) const { return weights_.at(kernel); }
  /// "On" divides the sum by sqrt(k(a,a)·k(b,b)); "Off" by default.
  SPARE_ACCESSOR(Normalize, normalize_)

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): templates see this type.
  bool Symmetric() const {
    return std::apply([](const auto&... each) { return (IsSymmetric(each) && ...); }, kernels_);
  }
  auto Parameters() const { return std::tie(kernels_, weights_, normalize_); }

  template <class T>
  Prepared Prepare(const SampleList<T>& samples, bool distance) const {
    std::vector<detail::SumSet::Term> terms;
    auto weight = weights_.begin();
    const auto add = [&](const auto& kernel) {
      if (*weight > 0) terms.push_back({spare::PrepareSim(kernel, samples), *weight});
      ++weight;
    };
    std::apply([&](const auto&... each) { (add(each), ...); }, kernels_);
    return detail::RescaledSet::Of(
        std::make_shared<detail::SumSet>(samples.size(), std::move(terms)),
        detail::IsOn(normalize_), distance);
  }

 private:
  std::tuple<Kernels...> kernels_;
  std::vector<RealParameter> weights_ =
      std::vector<RealParameter>(sizeof...(Kernels), detail::NonNegative("SumKernel: a weight", 1));
  StringSwitch normalize_ = detail::OffOrOn("SumKernel: Normalize");
};

}  // namespace spare
