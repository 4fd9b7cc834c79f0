#pragma once

// Any representative behind one virtual call per batch, so that each learner is compiled once.

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "module.hpp"
#include "spare/engine/representatives/nearest_model_index.hpp"

namespace spare::bindings {

/// What a model keeps besides its numbers.
enum class Keeps : unsigned char {
  kNothing,  ///< It models vectors.
  kMembers,  ///< Some of its samples, as `MinSod` does.
  kCenter,   ///< One sample, which may be newly made.
};

/// What a model has learnt: its numbers, the positions of the samples that it keeps, and which of
/// those is its centre.
struct ModelState {
  std::vector<double> numbers;
  std::vector<std::size_t> kept;
  std::size_t medoid = 0;
};

class AnyModel {
  struct BatchInterface {
    virtual ~BatchInterface() = default;
    virtual void Feed(AnyModel& model, Indices members) const = 0;
    virtual void FitWeighted(AnyModel& model, Indices members,
                             const std::vector<double>& weights) const = 0;
    virtual detail::Probe Against(const SampleList<AnyModel>& models) const = 0;
    virtual const detail::VectorSet* Vectors() const = 0;
    virtual Span<const double> PointOf(const AnyModel& model) const = 0;
  };

 public:
  AnyModel() = default;
  AnyModel(const AnyModel& other)
      : held_(other.held_ ? other.held_->Copy() : nullptr), traits_(other.traits_) {}
  AnyModel(AnyModel&&) = default;
  AnyModel& operator=(AnyModel other) noexcept {
    held_.swap(other.held_);
    traits_ = other.traits_;
    return *this;
  }
  ~AnyModel() = default;

  template <Keeps Kept, class Rep>
  static AnyModel Of(Rep representative, double costPower, bool descends = false) {
    AnyModel model;
    model.held_ = std::make_unique<Model<Rep, Kept>>(std::move(representative));
    model.traits_ = {costPower, descends, Kept == Keeps::kCenter};
    return model;
  }

  // The learners call these three through `Batch` alone.
  void Update(const SampleRef& sample);
  double Diss(const SampleRef& sample) const;
  std::size_t GetCount() const;

  double Diss(const AnyModel& other) const { return held_->Shift(other); }
  double CostPower() const { return traits_.costPower; }
  bool Descends() const { return traits_.descends; }
  bool FitsOnThreads() const { return traits_.fitsOnThreads; }
  void StartFrom(const AnyModel& other) { held_->StartFrom(other); }
  ModelState State() const { return held_->State(); }
  void Restore(const ModelState& state, const Dataset& samples) { held_->Restore(state, samples); }

  template <class T>
  class Batch {
   public:
    Batch(const AnyModel& prototype, const SampleList<SampleRef>& samples)
        : held_(prototype.held_->BatchOn(samples)) {}

    void Feed(AnyModel& model, Indices members) const { held_->Feed(model, members); }
    void FitWeighted(AnyModel& model, Indices members, const std::vector<double>& weights) const {
      held_->FitWeighted(model, members, weights);
    }
    detail::Probe Against(const SampleList<AnyModel>& models) const {
      return held_->Against(models);
    }
    const detail::VectorSet* Vectors() const { return held_->Vectors(); }
    Span<const double> PointOf(const AnyModel& model) const { return held_->PointOf(model); }

   private:
    std::unique_ptr<const BatchInterface> held_;
  };

 private:
  struct Interface {
    virtual ~Interface() = default;
    virtual std::unique_ptr<Interface> Copy() const = 0;
    virtual double Shift(const AnyModel& other) const = 0;
    virtual void StartFrom(const AnyModel& other) = 0;
    virtual ModelState State() const = 0;
    virtual void Restore(const ModelState& state, const Dataset& samples) = 0;
    virtual std::unique_ptr<BatchInterface> BatchOn(const SampleList<SampleRef>& samples) const = 0;
  };

  template <class Rep, Keeps Kept>
  struct Model final : Interface {
    using Sample = std::conditional_t<Kept == Keeps::kNothing, Span<const double>, SampleRef>;

    /// All models of one call are copies of one prototype.
    static Rep& In(const AnyModel& model) { return static_cast<Model&>(*model.held_).rep; }

    struct TypedBatch final : BatchInterface {
      TypedBatch(const Rep& prototype, const SampleList<Sample>& samples)
          : batch(prototype, samples) {}

      void Feed(AnyModel& model, Indices members) const override { batch.Feed(In(model), members); }
      void FitWeighted(AnyModel& model, Indices members,
                       const std::vector<double>& weights) const override {
        batch.FitWeighted(In(model), members, weights);
      }
      detail::Probe Against(const SampleList<AnyModel>& models) const override {
        return batch.Against(models.Map(&In));
      }
      const detail::VectorSet* Vectors() const override {
        if constexpr (kMayBePoints) return batch.Vectors();
        return nullptr;
      }
      Span<const double> PointOf([[maybe_unused]] const AnyModel& model) const override {
        if constexpr (kMayBePoints) return batch.PointOf(In(model));
        return {};
      }

      using Typed = typename detail::BatchOf<Rep, Sample>::Type;
      static constexpr bool kMayBePoints = detail::kCompiles<detail::VectorsCall, Typed>;
      Typed batch;
    };

    explicit Model(Rep representative) : rep(std::move(representative)) {}

    std::unique_ptr<Interface> Copy() const override { return std::make_unique<Model>(rep); }

    double Shift([[maybe_unused]] const AnyModel& other) const override {
      if constexpr (detail::kCompiles<detail::ModelDissCall, Rep>) {
        return rep.Diss(In(other));
      } else {
        detail::Fail("tol needs a representative that is one point, such as Centroid or MinSod");
      }
    }

    void StartFrom([[maybe_unused]] const AnyModel& other) override {
      if constexpr (Kept == Keeps::kCenter) rep.StartFrom(In(other));
    }

    ModelState State() const override {
      ModelState state{rep.State(), {}};
      if constexpr (Kept == Keeps::kCenter) {
        state.kept = {rep.PositionOf(rep.getRepresentativeSample())};
      } else if constexpr (Kept == Keeps::kMembers) {
        for (const SampleRef& sample : rep.GetSamples()) state.kept.push_back(sample.index);
        state.medoid = rep.GetMinSodIndex();
      }
      return state;
    }

    void Restore(const ModelState& state, const Dataset& samples) override {
      std::vector<SampleRef> kept;
      for (const std::size_t i : state.kept) {
        if (i >= samples.Size()) detail::Fail("The model's state is damaged");
        kept.push_back({&samples, i});
      }
      if constexpr (Kept == Keeps::kCenter) {
        if (kept.size() != 1) detail::Fail("The model's state is damaged");
        rep.Restore(state.numbers, kept[0]);
      } else if constexpr (Kept == Keeps::kMembers) {
        rep.Restore(state.numbers, std::move(kept));
      } else {
        rep.Restore(state.numbers);
      }
    }

    std::unique_ptr<BatchInterface> BatchOn(const SampleList<SampleRef>& samples) const override {
      if constexpr (Kept != Keeps::kNothing) {
        return std::make_unique<TypedBatch>(rep, samples);
      } else {
        return std::make_unique<TypedBatch>(rep, samples.Map(ViewAs<Vectors>{}));
      }
    }

    Rep rep;
  };

  std::unique_ptr<Interface> held_;
  struct {
    double costPower = 1;
    bool descends = false, fitsOnThreads = false;
  } traits_;
};

}  // namespace spare::bindings
