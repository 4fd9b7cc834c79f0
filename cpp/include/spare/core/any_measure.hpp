#pragma once

#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>

#include "spare/core/concepts.hpp"
#include "spare/core/prepared.hpp"
#include "spare/core/sample_list.hpp"
#include "spare/engine/labels/encoding.hpp"

namespace spare {

/// Any dissimilarity or similarity on `Sample`, behind one virtual call per block.
///
/// It answers `Diss` and `Sim` alike with the function that it was made from. Copies share one
/// immutable measure. With a `view`, that measure sees `view(sample)` in place of each sample.
template <class Sample>
class AnyMeasure {
  struct Itself {
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): never given a temporary.
    const Sample& operator()(const Sample& sample) const { return sample; }
  };

 public:
  AnyMeasure() = default;

  template <class Measure, class View = Itself>
  static AnyMeasure OfDiss(Measure measure, View view = {}) {
    return AnyMeasure(std::make_shared<Model<Measure, View, true>>(std::move(measure), view));
  }
  template <class Kernel, class View = Itself>
  static AnyMeasure OfSim(Kernel kernel, View view = {}) {
    return AnyMeasure(std::make_shared<Model<Kernel, View, false>>(std::move(kernel), view));
  }

  double Diss(const Sample& a, const Sample& b) const { return Held().Pair(a, b); }
  double Sim(const Sample& a, const Sample& b) const { return Held().Pair(a, b); }
  bool Symmetric() const { return Held().Symmetric(); }
  auto Parameters() const { return std::make_tuple(held_.get()); }

  Prepared PrepareDiss(const SampleList<Sample>& samples) const { return Held().Prepare(samples); }
  Prepared PrepareSim(const SampleList<Sample>& samples) const { return Held().Prepare(samples); }
  auto SplitDiss(const SampleList<Sample>& labels) const { return Held().Split(labels); }
  auto SplitSim(const SampleList<Sample>& labels) const { return Held().Split(labels); }

 private:
  struct Interface {
    virtual ~Interface() = default;
    virtual double Pair(const Sample& a, const Sample& b) const = 0;
    virtual bool Symmetric() const = 0;
    virtual Prepared Prepare(const SampleList<Sample>& samples) const = 0;
    virtual detail::SplitLabels Split(const SampleList<Sample>& labels) const = 0;
  };

  template <class Measure, class View, bool IsDiss>
  class Model final : public Interface {
    using Viewed = std::decay_t<std::invoke_result_t<View, const Sample&>>;

   public:
    Model(Measure measure, View view) : measure_(std::move(measure)), view_(std::move(view)) {}

    double Pair(const Sample& a, const Sample& b) const override {
      if constexpr (IsDiss) {
        static_assert(RequireDissimilarity<Measure, Viewed>());
        return measure_.Diss(view_(a), view_(b));
      } else {
        static_assert(RequireSimilarity<Measure, Viewed>());
        return measure_.Sim(view_(a), view_(b));
      }
    }

    bool Symmetric() const override { return IsSymmetric(measure_); }

    Prepared Prepare(const SampleList<Sample>& samples) const override {
      if constexpr (IsDiss) {
        return spare::PrepareDiss(measure_, Seen(samples));
      } else {
        return spare::PrepareSim(measure_, Seen(samples));
      }
    }

    detail::SplitLabels Split(const SampleList<Sample>& labels) const override {
      constexpr bool kSplits = IsDiss ? detail::kCompiles<detail::SplitDissCall, Measure, Viewed>
                                      : detail::kCompiles<detail::SplitSimCall, Measure, Viewed>;
      if constexpr (!kSplits && !IsDiscreteLabel<Viewed>::value) {
        return detail::SplitByValue(labels, [&](const auto& some) { return Prepare(some); });
      } else if constexpr (IsDiss) {
        return detail::SplitDiss(measure_, Seen(labels));
      } else {
        return detail::SplitSim(measure_, Seen(labels));
      }
    }

   private:
    SampleList<Viewed> Seen(const SampleList<Sample>& samples) const {
      if constexpr (std::is_same_v<View, Itself>) {
        return samples;
      } else {
        return samples.Map(view_);
      }
    }

    Measure measure_;
    View view_;
  };

  explicit AnyMeasure(std::shared_ptr<const Interface> held) : held_(std::move(held)) {}

  const Interface& Held() const {
    if (!held_) detail::Fail("AnyMeasure: no measure has been assigned");
    return *held_;
  }

  std::shared_ptr<const Interface> held_;
};

}  // namespace spare
