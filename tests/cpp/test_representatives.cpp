// The representatives, fed singly and in batches, against their definitions.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "check.hpp"
#include "small_models.hpp"
#include "spare/evaluator/gaussian.hpp"
#include "spare/representative/fuzzy_hyperbox.hpp"
#include "spare/representative/mahalanobis.hpp"
#include "spare/representative/rlse.hpp"

namespace {

using namespace spare;
using namespace small_models;

template <class Model, class Samples>
Model Fed(Model model, const Samples& samples) {
  for (const auto& sample : samples) model.Update(sample);
  return model;
}

TEST(VectorModelsGiveTheWorkedValues) {
  using Vectors = std::vector<Vector>;
  CHECK_THROWS(Mean{}.Diss(Vector{1}));
  const Mean mean = Fed(Mean{}, Vectors{{0, 0}, {6, 8}});
  CHECK(mean.Diss(Vector{0, 0}) == 5 && mean.Diss(mean) == 0 && mean.GetCount() == 2);
  CHECK_THROWS(mean.Diss(Vector{1}));

  CHECK_CLOSE(Fed(Mahalanobis{}, Vector{0, 2}).GetInvCov()[0][0], 2.0 / 3);
  // The scatter is [[8, 4], [4, 8]] / 3, so A = 3 (I + S)⁻¹ = [[33, -12], [-12, 33]] / 35.
  const auto spread = Fed(Mahalanobis{}, Vectors{{0, 0}, {2, 0}, {2, 2}});
  CHECK_CLOSE(spread.GetInvCov()[0][1], -12.0 / 35);
  CHECK_CLOSE(spread.Diss(Vector{7.0 / 3, 5.0 / 3}), std::sqrt(42.0 / 35));

  const Rlse plane = Fed(Rlse{}, Vectors{{0, 0, 5}, {100, 0, 205}, {0, 100, -95}, {100, 100, 105}});
  CHECK_CLOSE(plane.GetHyperplane()[0], 2, 1e-5);
  CHECK_CLOSE(plane.GetHyperplane()[2], 5, 1e-5);
  CHECK_CLOSE(plane.Diss(Vector{1, 1, 9}), 3, 1e-5);
  CHECK_THROWS(Rlse{}.Update(Vector{1}));

  auto box = Fed(FuzzyHyperbox{}, Vectors{{0, 0.5}, {0.5, 0}});
  CHECK(box.Eval(Vector{0.75, 0.25}) == 0.875);
  box.MembType() = FHB_MT_TRAPEZOIDAL;
  CHECK(box.Eval(Vector{0.75, 0.25}) == 0.75);
}

/// Feeds the first `split` samples in one call, and the others in a second.
template <class Model, class Samples>
Model FedAtOnce(const Model& empty, const Samples& samples, std::size_t split = 0) {
  const detail::RepresentativeBatch batch(empty, ListOf(samples));
  Model model = batch.Of(batch.All().Slice(0, split));
  batch.Feed(model, batch.All().Slice(split, samples.size()));
  CHECK(model.GetCount() == samples.size());
  return model;
}

/// Solves (ridge·I + Σ row·rowᵀ) x = b by elimination in extended precision.
Vector SolveNormal(const std::vector<Vector>& rows, double ridge, const Vector& b) {
  const std::size_t n = b.size();
  Table<long double> a(n, n + 1);
  for (std::size_t i = 0; i < n; ++i) {
    a(i, i) = ridge, a(i, n) = b[i];
    for (const Vector& row : rows)
      for (std::size_t j = 0; j < n; ++j) a(i, j) += static_cast<long double>(row[i]) * row[j];
  }
  for (std::size_t p = 0; p < n; ++p)
    for (std::size_t i = 0; i < n; ++i)
      for (std::size_t j = n; i != p && j > p; --j) a(i, j) -= a(i, p) / a(p, p) * a(p, j);
  Vector x(n);
  for (std::size_t i = 0; i < n; ++i) x[i] = static_cast<double>(a(i, n) / a(i, i));
  return x;
}

double Dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

template <class Model, class Definition>
void CheckBatchForm(const std::vector<Vector>& samples, const Definition& definition) {
  const std::vector<Model> models{Fed(Model{}, samples), FedAtOnce(Model{}, samples),
                                  FedAtOnce(Model{}, samples, samples.size() / 3)};
  const auto queries = Cloud(27, samples[0].size(), 2);
  const detail::RepresentativeBatch batch(Model{}, ListOf(queries));
  const Table<double> table = batch.Distances(ListOf(models));
  for (std::size_t i = 0; i < queries.size(); ++i) {
    for (std::size_t m = 0; m < models.size(); ++m) {
      CHECK_CLOSE(table(i, m), definition(queries[i]));
      CHECK(table(i, m) == models[m].Diss(queries[i]));
    }
    CHECK(batch.Nearest(ListOf(models), batch.One(i))(0, 0).distance ==
          *std::min_element(table.Row(i).begin(), table.Row(i).end()));
  }
  const Model empty;
  CHECK_THROWS(batch.Distances(SampleList<Model>::Borrow(empty)));
  const auto longer = Cloud(32, samples[0].size() + 1);
  const detail::RepresentativeBatch other(Model{}, ListOf(longer));
  Model model = models[0];
  CHECK_THROWS(other.Distances(ListOf(models)));
  CHECK_THROWS(other.Feed(model, other.All()));
}

TEST(VectorModelsMatchTheirDefinitionsInBatches) {
  for (const auto& [count, dimension] : {std::pair{40U, 2U}, {300U, 8U}, {601U, 11U}}) {
    const auto samples = Cloud(count, dimension, 0.5, 1);
    const std::size_t n = dimension;
    const double size = count;
    Vector mean(n), moments(n), low = samples[0], high = low;
    auto centred = samples, inputs = samples;
    for (Vector& input : inputs) {
      const double output = std::exchange(input.back(), 1);
      for (std::size_t d = 0; d < n; ++d) moments[d] += input[d] * output;
    }
    for (std::size_t d = 0; d < n; ++d) {
      for (const Vector& x : samples)
        mean[d] += x[d] / size, low[d] = std::min(low[d], x[d]), high[d] = std::max(high[d], x[d]);
      for (Vector& x : centred) x[d] -= mean[d];
    }
    CheckBatchForm<Mahalanobis>(samples, [&](Vector x) {
      for (std::size_t d = 0; d < n; ++d) x[d] -= mean[d];
      return std::sqrt(size * Dot(x, SolveNormal(centred, 1, x)));
    });
    const Vector plane = SolveNormal(inputs, 1e-6, moments);
    CheckBatchForm<Rlse>(samples, [&](Vector x) {
      const double output = std::exchange(x.back(), 1);
      return std::abs(output - Dot(x, plane));
    });
    CheckBatchForm<FuzzyHyperbox>(samples, [&](const Vector& x) {
      double sum = 0;
      for (std::size_t d = 0; d < n; ++d)
        sum += std::min(1.0, std::abs(x[d] - std::clamp(x[d], low[d], high[d])));
      return sum / static_cast<double>(n);
    });
  }
}

TEST(VectorModelsKeepTheirDigitsInBatches) {
  // The normal equations would lose every digit of these slopes.
  auto samples = Cloud(500, 3, 1, 1e8);
  for (Vector& x : samples) x[2] = 2 * x[0] - x[1];
  CHECK_CLOSE(FedAtOnce(Rlse{}, samples).GetHyperplane()[0], 2, 1e-7);
  CHECK_CLOSE(FedAtOnce(Mahalanobis{}, Cloud(500, 3, 1, 1e8)).GetInvCov()[0][0],
              Fed(Mahalanobis{}, Cloud(500, 3)).GetInvCov()[0][0], 1e-7);
  // The squares of the second scale overflow.
  const auto atScale = [](double scale) {
    const auto scaled = Cloud(100, 3, scale);
    return FedAtOnce(Mahalanobis{}, scaled).Diss(scaled[0]);
  };
  CHECK_CLOSE(atScale(1e200), atScale(1e20));
}

TEST(MinSodSumsInOrderWhetherFedSinglyOrInBatches) {
  // Points of a small grid repeat, so that sums tie.
  auto points = Cloud(150, 2);
  for (Vector& point : points) point = {std::round(point[0]), std::round(point[1])};
  for (const double power : {1.0, 1.5}) {
    for (const double capacity : {1, 6, 101, 200}) {
      MinSod<Vector, Euclidean> empty(capacity);
      empty.P() = power;
      const auto single = Fed(empty, points);
      const auto& kept = single.GetSamples();
      Vector sums(kept.size());
      for (std::size_t i = 0; i < kept.size(); ++i)
        for (const Vector& other : kept)
          sums[i] += std::pow(Euclidean().Diss(kept[i], other), power);
      auto restored = empty;
      const Vector state = single.State();
      restored.Restore(state, kept);
      for (const auto& model :
           {single, restored, FedAtOnce(empty, points), FedAtOnce(empty, points, 43)}) {
        CHECK(model.GetSods() == sums && model.GetSamples() == kept && model.State() == state);
        CHECK(&sums[model.GetMinSodIndex()] == &*std::min_element(sums.begin(), sums.end()));
      }
    }
  }
  CHECK(FedAtOnce(MinSod<double, Uphill>(), Vector{0, 1, 3}).State() ==
        Vector{3, 0, 2, 6, 2, 0, 4, 6, 4, 0});
}

TEST(MinSodIsExactWithinItsCacheAndKeepsTrueSums) {
  const Vector points = Groups(61);
  Vector sorted = points;
  std::sort(sorted.begin(), sorted.end());
  CHECK(Fed(Medoid(61), points).getRepresentativeSample() == sorted[30]);
  CHECK(Fed(Medoid(1), points).getRepresentativeSample() == points.back());
  CHECK(Fed(Medoid(2), points).getRepresentativeSample() == points[0]);
  CHECK_THROWS(Medoid(0));

  Medoid model = Fed(Medoid(7), points);
  model.P() = 2;
  model.Update(3);
  for (std::size_t i = 0; i < 7; ++i) {
    double sum = 0;
    for (const double other : model.GetSamples()) sum += std::pow(other - model.GetSamples()[i], 2);
    CHECK_CLOSE(model.GetSods()[i], sum);
  }
  const detail::RepresentativeBatch batch(Medoid(7), ListOf(points));
  CHECK(batch.Of(batch.All()).GetSamples() == Fed(Medoid(7), points).GetSamples());
}

TEST(FuzzyMinSodsGiveMembershipsAndNeverEvictTheMedoid) {
  FuzzyMinSod<double, Gap, Gaussian> fuzzy;
  fuzzy.P() = 2;
  fuzzy = Fed(fuzzy, Vector{0, 2, 3});
  CHECK_CLOSE(fuzzy.Eval(0), std::exp(-2));
  CHECK_CLOSE(fuzzy.GetMemberships()[0], std::exp(-2));
  int farEvicted = 0;
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    PFuzzyMinSod<double, Gap, Gaussian> model(3);
    model.RandSeedSetup(seed);
    const Vector kept = Fed(model, Vector{0, 1, 4, 9}).GetSamples();
    CHECK(kept[1] == 1);
    farEvicted += kept[2] == 9 ? 1 : 0;
  }
  CHECK(std::abs(farEvicted - 750) < 50);
}

}  // namespace
