#pragma once

// The batch form of a representative: how learners build models of, and compare them with, the
// samples of one list.

#include <algorithm>
#include <cmath>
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

/// Samples against models. The comparison's rows are the samples, and `columns` lists the positions
/// among its columns that stand for the models.
struct Probe {
  Comparison comparison;
  std::vector<std::size_t> columns;
};

/// A prepared set with no data of its own. Used as the columns of a comparison, it supplies the
/// function that fills blocks.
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

/// The default batch form: one call of `Update` or `Diss` per sample. A representative may supply a
/// faster class with these members as its `Batch<T>`. That class may also have
/// `FitWeighted(empty model, members, their weights)`.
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
template <class Rep>
using StartFromCall = decltype(std::declval<Rep&>().StartFrom(Some<Rep>()));
template <class Rep>
using FitsOnThreadsCall = decltype(Some<Rep>().FitsOnThreads());
template <class Batch, class Rep>
using FitWeightedCall =
    decltype(Some<Batch>().FitWeighted(std::declval<Rep&>(), Indices{}, std::vector<double>{}));
template <class Rep, class T>
using WeightedUpdateCall = decltype(std::declval<Rep&>().Update(Some<T>(), 1.0));

/// A model minimises the sum of its members' dissimilarities to this power.
template <class Rep>
double CostPowerOf([[maybe_unused]] const Rep& model) {
  if constexpr (kCompiles<CostPowerCall, Rep>) return model.CostPower();
  return 1;
}

inline double Raised(double distance, double power) {
  if (power == 1) return distance;
  return power == 2 ? distance * distance : std::pow(distance, power);
}

/// The first column with the least sum of powers, under a weight per row.
inline std::size_t CheapestColumn(const Table<double>& distances, Span<const double> weights,
                                  double power) {
  std::vector<double> costs(distances.columns);
  for (std::size_t i = 0; i < distances.rows; ++i)
    for (std::size_t c = 0; c < costs.size(); ++c)
      costs[c] += weights[i] * Raised(distances(i, c), power);
  return static_cast<std::size_t>(std::min_element(costs.begin(), costs.end()) - costs.begin());
}

/// The same samples as another type; they are borrowed if they have that type already.
template <class Sample, class T>
SampleList<Sample> Converted(const SampleList<T>& samples) {
  return samples.template Derive<Sample>([&](const auto& add) {
    for (std::size_t i = 0; i < samples.size(); ++i) add(samples[i]);
  });
}

/// `NearestOf` for a few columns under a cheap measure, where keeping heaps would cost more than
/// the distances do. `k` is 1 or 2, and a second neighbour gets only its distance.
inline Table<Neighbour> NearestOfFew(const Comparison& comparison, Indices rows, Indices columns,
                                     std::size_t k) {
  Table<Neighbour> table(rows.size(), k);
  ParallelChunks(rows.size(), 1024, [&](std::size_t first, std::size_t last) {
    Borrowed<double, TileValues> memory;
    const Block block{rows.Slice(first, last - first), columns,
                      memory.Reserve((last - first) * columns.size())};
    comparison.Fill(block);
    RequireNumbers(block);
    for (std::size_t r = 0; r < block.rows.size(); ++r) {
      const double* row = block.Row(r);
      Reals<1> best{row[0]}, second{kInfinity};
      std::size_t bestAt = 0;
      for (std::size_t c = 1; c < columns.size(); ++c) {
        const Reals<1> value{row[c]};
        // Written without a branch, which no processor would predict.
        bestAt = std::max(bestAt, c * static_cast<std::size_t>(value.raw < best.raw));
        second = Min(Max(value, best), second);
        best = Min(value, best);
      }
      table(first + r, k - 1).distance = second.raw;
      table(first + r, 0) = {best.raw, bestAt};
    }
  });
  return table;
}

/// Builds models from a list of samples, and compares models with them, on the scope's threads.
template <class Rep, class T>
class RepresentativeBatch {
  static_assert(kCompiles<RepresentativeCalls, Rep, T>,
                "Not a Representative for this sample type: it needs `Update(sample)`, "
                "`double Diss(sample) const` and `GetCount() const`.");

 public:
  /// There are no `weights`, or one above 0 per sample.
  RepresentativeBatch(const Rep& prototype, const SampleList<T>& samples,
                      std::vector<double> weights = {})
      : prototype_(prototype),
        samples_(samples),
        weights_(std::move(weights)),
        all_(AllIndices(samples.size())),
        batch_(prototype, samples),
        power_(CostPowerOf(prototype)) {}

  const SampleList<T>& Samples() const { return samples_; }
  const auto& Batch() const { return batch_; }
  bool Weighted() const { return !weights_.empty(); }
  double Weight(std::size_t sample) const { return Weighted() ? weights_[sample] : 1; }
  Indices All() const { return all_; }
  Indices One(std::size_t sample) const { return All().Slice(sample, 1); }

  /// Updates a model with these samples in order, each counted once whatever its weight.
  void Feed(Rep& model, Indices members) const { batch_.Feed(model, members); }

  /// A copy of the prototype that has absorbed these samples in order.
  Rep Of(Indices members) const {
    Rep model = prototype_;
    Feed(model, members);
    return model;
  }

  /// A new model of these weighted samples. One that searches for its centre starts at that of
  /// `previous`.
  Rep Refit([[maybe_unused]] const Rep& previous, Indices members) const {
    Rep model = prototype_;
    if constexpr (kCompiles<StartFromCall, Rep>) model.StartFrom(previous);
    if (!Weighted()) {
      Feed(model, members);
    } else if constexpr (kCompiles<FitWeightedCall, decltype(batch_), Rep>) {
      std::vector<double> weights;
      weights.reserve(members.size());
      for (const std::size_t i : members) weights.push_back(weights_[i]);
      batch_.FitWeighted(model, members, weights);
    } else if constexpr (kCompiles<WeightedUpdateCall, Rep, T>) {
      for (const std::size_t i : members) model.Update(samples_[i], weights_[i]), Checkpoint();
    } else {
      Fail("Weights need a representative with `Update(sample, weight)`");
    }
    return model;
  }

  /// Whether fitting one model can keep several threads busy.
  bool FitsOnThreads() const {
    if constexpr (kCompiles<FitsOnThreadsCall, Rep>) return prototype_.FitsOnThreads();
    return false;
  }

  /// A model of each of these samples alone.
  std::vector<Rep> OfEach(Indices samples) const {
    std::vector<Rep> models;
    models.reserve(samples.size());
    for (const std::size_t i : samples) models.push_back(Of(One(i)));
    return models;
  }

  /// The nearest model of each of these samples, and if `k` is 2 the distance of the second.
  Table<Neighbour> Nearest(const SampleList<Rep>& models, Indices rows, std::size_t k = 1) const {
    const Probe probe = batch_.Against(models);
    const PreparedSet& set = probe.comparison.Rows();
    // With more models than this, Euclidean searches begin to rule some out.
    const bool few = models.size() < 8 * (k + 2);
    if (few && !rows.empty() && !set.Prunes() && set.Even() && set.Work()[0] <= kCheapWork)
      return NearestOfFew(probe.comparison, rows, probe.columns, std::min(k, models.size()));
    return NearestOf(probe.comparison, rows, probe.columns, k);
  }

  /// A row per sample, and a column per model.
  Table<double> Distances(const SampleList<Rep>& models) const {
    const Probe probe = batch_.Against(models);
    Table<double> table(all_.size(), models.size());
    FillMatrix(probe.comparison, all_, probe.columns, table.values.data());
    return table;
  }

  /// A sample's share of the sum that a model minimises, at this distance from it.
  double Cost(std::size_t sample, double distance) const {
    return Weight(sample) * Raised(distance, power_);
  }

  /// Whether refitting never raises a model's cost, and the measure is a metric. Then k-means
  /// converges, and the triangle inequality spares it most distances.
  bool Descends() const {
    if constexpr (kCompiles<DescendsCall, Rep>) return prototype_.Descends();
    return false;
  }

 private:
  static constexpr float kCheapWork = 4;  ///< That of vectors of some 500 coordinates.

  Rep prototype_;
  SampleList<T> samples_;
  std::vector<double> weights_;
  std::vector<std::size_t> all_;
  typename BatchOf<Rep, T>::Type batch_;
  double power_;
};

/// For each sample between two iterators, what `RepresentativeBatch::Nearest` finds.
template <class Rep, class It>
Table<Neighbour> NearestModels(const SampleList<Rep>& models, It first, It last, std::size_t k) {
  if (models.empty()) Fail("Nothing has been learnt: call Learn before Process");
  const RepresentativeBatch<Rep, ValueOf<It>> batch(models[0], ListOf(first, last));
  return batch.Nearest(models, batch.All(), k);
}

}  // namespace detail
}  // namespace spare
