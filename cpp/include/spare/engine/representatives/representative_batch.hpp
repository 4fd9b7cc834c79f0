#pragma once

// The batch form of a representative: how learners build models of, and compare them with, the
// samples of one list.

#include <algorithm>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "spare/core/neighbours.hpp"

namespace spare {
namespace detail {

template <class R, class T>
using RepresentativeCalls = decltype(std::declval<R&>().Update(Some<T>()),
                                     double(Some<R>().Diss(Some<T>())), Some<R>().GetCount());

/// The dissimilarities of some models: the rows are the samples, and `columns` has the models.
struct Probe {
  Comparison comparison;
  std::vector<std::size_t> columns;
};

/// A set that only stands for its size: as the columns, it brings the function that fills blocks.
class DeferredSet final : public PreparedSet {
 public:
  explicit DeferredSet(std::vector<float> work, Filler fill = {})
      : PreparedSet(false, std::move(work)), fill_(std::move(fill)) {}

  Filler Against(const PreparedSet& columns) const override {
    return SameKind(*this, columns).fill_;
  }

 private:
  Filler fill_;
};

/// One call of `Update` or `Diss` per sample. A representative may bring a faster class with
/// these members as its `Batch<T>`.
template <class Rep, class T>
class PlainBatch {
 public:
  PlainBatch(const Rep& /*prototype*/, SampleList<T> samples)
      : samples_(std::move(samples)),
        rows_(std::make_shared<DeferredSet>(std::vector<float>(samples_.size(), kWork))) {}

  /// Safe from many threads, for different models.
  void Feed(Rep& model, Indices members) const {
    for (const std::size_t i : members) model.Update(samples_[i]), Checkpoint();
  }

  Probe Against(const SampleList<Rep>& models) const {
    const auto fill = [this, models](const Block& block) {
      double* value = block.values;
      for (const std::size_t row : block.rows) {
        for (const std::size_t column : block.columns)
          *value++ = models[column].Diss(samples_[row]);
        if (row % 16 == 0) Checkpoint();
      }
    };
    const auto columns =
        std::make_shared<DeferredSet>(std::vector<float>(models.size(), kWork), fill);
    return {{rows_, columns}, AllIndices(models.size())};
  }

 private:
  static constexpr float kWork = 10;

  SampleList<T> samples_;
  Prepared rows_;
};

/// Samples prepared for a measure, for models whose `Diss(x)` is `measure.Diss(exemplar, x)`.
class ExemplarProbes {
 public:
  explicit ExemplarProbes(Prepared samples)
      : samples_(std::move(samples)),
        rows_(samples_->Symmetric() ? samples_ : std::make_shared<DeferredSet>(samples_->Work())) {}

  const Prepared& Samples() const { return samples_; }

  Comparison From(const Prepared& exemplars) const {
    if (samples_->Symmetric()) return {rows_, exemplars};
    const auto fill = [reversed = Comparison(exemplars, samples_)](const Block& block) {
      std::vector<double> values(block.Size());
      reversed.Fill({block.columns, block.rows, values.data()});
      for (std::size_t r = 0; r < block.rows.size(); ++r)
        for (std::size_t c = 0; c < block.columns.size(); ++c)
          block.Row(r)[c] = values[c * block.rows.size() + r];
    };
    return {rows_, std::make_shared<DeferredSet>(exemplars->Work(), fill)};
  }

 private:
  Prepared samples_, rows_;
};

template <class Rep, class T, class = void>
struct BatchOf {
  using Type = PlainBatch<Rep, T>;
};
template <class Rep, class T>
struct BatchOf<Rep, T, std::void_t<typename Rep::template Batch<T>>> {
  using Type = typename Rep::template Batch<T>;
};

template <class Rep>
using CostPowerCall = decltype(Some<Rep>().CostPower());
template <class Rep>
using DescendsCall = decltype(Some<Rep>().Descends());
template <class Rep>
using ModelDissCall = decltype(double(Some<Rep>().Diss(Some<Rep>())));

/// Builds models from a list of samples, and compares models with them, on the scope's threads.
template <class Rep, class T>
class RepresentativeBatch {
  static_assert(kCompiles<RepresentativeCalls, Rep, T>,
                "Not a Representative for this sample type: it needs `Update(sample)`, "
                "`double Diss(sample) const` and `GetCount() const`.");

 public:
  RepresentativeBatch(const Rep& prototype, const SampleList<T>& samples)
      : prototype_(prototype),
        samples_(samples),
        all_(AllIndices(samples.size())),
        batch_(prototype, samples) {
    if constexpr (kCompiles<CostPowerCall, Rep>) power_ = prototype.CostPower();
  }

  const SampleList<T>& Samples() const { return samples_; }
  const auto& Batch() const { return batch_; }
  Indices All() const { return all_; }
  Indices One(std::size_t sample) const { return All().Slice(sample, 1); }

  void Feed(Rep& model, Indices members) const { batch_.Feed(model, members); }

  /// A copy of the prototype that has absorbed these samples in order.
  Rep Of(Indices members) const {
    Rep model = prototype_;
    Feed(model, members);
    return model;
  }

  /// A model of each of these samples alone.
  std::vector<Rep> OfEach(Indices samples) const {
    std::vector<Rep> models;
    models.reserve(samples.size());
    for (const std::size_t i : samples) models.push_back(Of(One(i)));
    return models;
  }

  Table<Neighbour> Nearest(const SampleList<Rep>& models, Indices rows, std::size_t k = 1) const {
    const Probe probe = batch_.Against(models);
    return NearestOf(probe.comparison, rows, probe.columns, k);
  }

  /// A row per sample, and a column per model.
  Table<double> Distances(const SampleList<Rep>& models) const {
    const Probe probe = batch_.Against(models);
    Table<double> table(all_.size(), models.size());
    FillMatrix(probe.comparison, all_, probe.columns, table.values.data());
    return table;
  }

  /// What the model's fit minimises, per sample. A representative says with `CostPower()` if that
  /// is not its dissimilarity as it is.
  double Cost(double distance) const {
    if (power_ == 1) return distance;
    return power_ == 2 ? distance * distance : std::pow(distance, power_);
  }

  /// Whether a model is the point of least cost for its samples, under a metric. Then no round of
  /// k-means raises the cost, and the triangle inequality spares most distances.
  bool Descends() const {
    if constexpr (kCompiles<DescendsCall, Rep>) return prototype_.Descends();
    return false;
  }

 private:
  Rep prototype_;
  SampleList<T> samples_;
  std::vector<std::size_t> all_;
  typename BatchOf<Rep, T>::Type batch_;
  double power_ = 1;
};

/// For each sample between two iterators, its `k` nearest models.
template <class Rep, class It>
Table<Neighbour> NearestModels(const SampleList<Rep>& models, It first, It last, std::size_t k) {
  if (models.empty()) Fail("Nothing has been learnt: call Learn before Process");
  const RepresentativeBatch<Rep, ValueOf<It>> batch(models[0], ListOf(first, last));
  return batch.Nearest(models, batch.All(), k);
}

}  // namespace detail
}  // namespace spare
