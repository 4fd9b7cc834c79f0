// The learners on representatives. No call keeps anything: models come and go as plain state.

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>

#include "any_model.hpp"
#include "spare/clustering/bsas.hpp"
#include "spare/clustering/kmeans.hpp"
#include "spare/clustering/measured_seeding.hpp"
#include "spare/supervised/scbc.hpp"
#include "spare/unsupervised/rlrpa.hpp"
#include "spare/unsupervised/ucbc.hpp"

namespace spare::bindings {
namespace {

using Models = std::vector<AnyModel>;
using Positions = std::vector<std::size_t>;
using States = std::vector<std::pair<Array<double>, Positions>>;

py::list Exported(const Models& models) {
  py::list states;
  for (const AnyModel& model : models) {
    const ModelState state = model.State();
    states.append(py::make_tuple(ToArray<double>(state.numbers), ToArray<std::int64_t>(state.kept),
                                 state.medoid));
  }
  return states;
}

/// A data set that starts with the samples which some models keep, and goes on with new ones.
struct Workspace {
  AnyModel prototype;
  DatasetPtr set;
  Models models;
  std::vector<SampleRef> fresh;

  Workspace(AnyModel empty, DatasetPtr samples, const States& states)
      : prototype(std::move(empty)), set(std::move(samples)) {
    std::size_t first = 0;
    for (const auto& [numbers, kept] : states) {
      models.emplace_back(prototype).Restore({detail::ToReals(ToSpan(numbers)), kept}, *set);
      first += kept.size();
    }
    for (std::size_t i = first; i < set->Size(); ++i) fresh.push_back({set.get(), i});
  }

  detail::RepresentativeBatch<AnyModel, SampleRef> Batch() const {
    return {prototype, ListOf(fresh)};
  }
};

py::list Feed(const Workspace& space, const Job& job) {
  Models fed{space.models.empty() ? space.prototype : space.models[0]};
  job.Run([&] {
    const auto batch = space.Batch();
    batch.Feed(fed[0], batch.All());
  });
  return Exported(fed);
}

py::array Distances(const Workspace& space, const Job& job) {
  const auto table = job.Run([&] { return space.Batch().Distances(ListOf(space.models)); });
  return ToArray<double>(table.values).reshape({table.rows, table.columns});
}

/// The nearest model of each new sample, its distance, and how clearly it beats the second.
py::tuple NearestModel(const Workspace& space, bool wantClearness, const Job& job) {
  const auto found = job.Run([&] {
    return detail::NearestModels(ListOf(space.models), space.fresh.begin(), space.fresh.end(),
                                 wantClearness ? 2 : 1);
  });
  Positions models;
  std::vector<double> distances, clearness;
  for (std::size_t i = 0; i < found.rows; ++i) {
    models.push_back(found(i, 0).index);
    distances.push_back(found(i, 0).distance);
    clearness.push_back(
        detail::Clearness(distances.back(), found.columns > 1 ? found(i, 1).distance : kInfinity));
  }
  return py::make_tuple(ToArray<std::int64_t>(models), ToArray<double>(distances),
                        ToArray<double>(clearness));
}

/// An initialiser by its name, or the seeds themselves.
struct AnySeeding {
  std::string name;
  std::uint64_t seed = 0;
  Positions given;

  template <class Batch>
  Positions Pick(std::size_t k, const Batch& batch) const {
    const auto seeded = [&](auto init) { return init.Seed() = seed, init.Pick(k, batch); };
    if (name == "k-means++") return seeded(KmeansPlusPlus{});
    if (name == "random") return seeded(RandomK{});
    if (name == "first") return FirstK::Pick(k, batch);
    detail::RequireSameLength("The seeds and k", given.size(), k);
    for (const std::size_t i : given)
      if (i >= batch.All().size()) detail::Fail("There is no sample ", i, " to seed with");
    return given;
  }
};

py::tuple RunKmeans(const Workspace& space, double k, const AnySeeding& init, double maxIter,
                    double tolerance, double patience, bool shuffle,
                    const std::optional<Array<double>>& weights, const Job& job) {
  Kmeans<AnyModel, AnySeeding> kmeans;
  kmeans.K() = k;
  kmeans.Init() = init;
  kmeans.MaxIter() = maxIter;
  kmeans.MinChangeThreshold() = tolerance;
  kmeans.Patience() = patience;
  if (shuffle) kmeans.ShuffleSeed() = init.seed + 1;
  kmeans.RepInit() = space.prototype;
  const auto& samples = space.fresh;
  if (weights) detail::RequireSameLength("The weights", ToSpan(*weights).size(), samples.size());
  Positions labels(samples.size());
  job.Run([&] {
    weights ? kmeans.Process(samples.begin(), samples.end(), weights->data(), labels.begin())
            : kmeans.Process(samples.begin(), samples.end(), labels.begin());
  });
  return py::make_tuple(ToArray<std::int64_t>(labels), Exported(kmeans.GetRepresentatives()),
                        kmeans.GetCost(), kmeans.NumPerformedIterations(), kmeans.HasConverged(),
                        ToArray<std::int64_t>(kmeans.GetMedoids()));
}

using AnyBsas = MTBsas<AnyModel, detail::kScopeThreads>;

AnyBsas MakeBsas(double most, const std::string& scheme) {
  AnyBsas bsas;
  bsas.Q() = most;
  bsas.Scheme() = scheme;
  return bsas;
}

py::tuple RunBsas(const Workspace& space, double theta, double most, const std::string& scheme,
                  const Job& job) {
  AnyBsas bsas = MakeBsas(most, scheme);
  bsas.Theta() = theta;
  bsas.RepInit() = space.prototype;
  Positions labels(space.fresh.size());
  job.Run([&] { bsas.Process(space.fresh.begin(), space.fresh.end(), labels.begin()); });
  return py::make_tuple(ToArray<std::int64_t>(labels), Exported(bsas.GetRepresentatives()),
                        bsas.GetForcedCount());
}

py::list RunPartitions(const Workspace& space, double lower, double upper, double step, double most,
                       const std::string& scheme, const Job& job) {
  BsasPartitions<AnyBsas> partitions(upper, lower, step);
  partitions.ClustAlgo() = MakeBsas(most, scheme);
  partitions.ClustAlgo().RepInit() = space.prototype;
  job.Run([&] { partitions.Process(space.fresh); });
  py::list runs;
  for (std::size_t i = 0; i < partitions.getThetaValues().size(); ++i)
    runs.append(py::make_tuple(
        partitions.getThetaValues()[i], ToArray<std::int64_t>(partitions.PartitionsLabels()[i]),
        Exported(partitions.getPartitions()[i]), partitions.GetForcedCounts()[i]));
  return runs;
}

py::tuple RunRlrpa(const Workspace& space, std::vector<double> strengths, double theta,
                   double alpha, double beta, double sigma, double epsilon, double most,
                   const Job& job) {
  Rlrpa<AnyModel> rlrpa;
  std::tie(rlrpa.Theta(), rlrpa.Alpha(), rlrpa.Beta()) = std::tie(theta, alpha, beta);
  std::tie(rlrpa.Sigma(), rlrpa.Epsilon(), rlrpa.Q()) = std::tie(sigma, epsilon, most);
  rlrpa.RepInit() = space.prototype;
  for (std::size_t i = 0; i < space.models.size(); ++i)
    rlrpa.GetReceptors().emplace_back(strengths.at(i), space.models[i]);
  job.Run([&] { rlrpa.Learn(space.fresh.begin(), space.fresh.end()); });
  Models models;
  strengths.clear();
  for (const auto& [strength, model] : rlrpa.GetReceptors()) {
    strengths.push_back(strength);
    models.push_back(model);
  }
  return py::make_tuple(ToArray<double>(strengths), Exported(models), rlrpa.GetRefusedCount());
}

template <class Rule>
Positions Choose(const Rule& rule, const Measure& measure, const Dataset& x, std::size_t k,
                 const Job& job) {
  detail::RequireEnoughSamples(k, x.Size());
  return job.Run([&] {
    const Prepared samples = measure.PrepareDiss(SamplesOf(x));
    return rule.Choose(k, {samples, samples});
  });
}

template <class Rule, class Make>
void BindRule(py::module_& module, const char* name, Make make) {
  py::class_<Rule>(module, name).def(py::init(make)).def("choose", &Choose<Rule>);
}

template <class Rule>
Rule Dense(double radius, double stop, double sigma) {
  Rule rule;
  std::tie(rule.T_D(), rule.T_Stop(), rule.getSigma()) = std::tie(radius, stop, sigma);
  return rule;
}

const Family kClusteringFamily([](py::module_& module) {
  py::class_<AnySeeding>(module, "Seeding").def(py::init<std::string, std::uint64_t, Positions>());
  py::class_<Workspace>(module, "Workspace")
      .def(py::init<AnyModel, DatasetPtr, States>())
      .def("feed", &Feed)
      .def("distances", &Distances)
      .def("nearest", &NearestModel)
      .def("kmeans", &RunKmeans)
      .def("bsas", &RunBsas)
      .def("partitions", &RunPartitions)
      .def("rlrpa", &RunRlrpa);
  module.def("cluster_classes", [](std::size_t clusters, const Positions& memberships,
                                   const Positions& classes) {
    detail::RequireSameLength("The classes", classes.size(), memberships.size());
    const detail::ClusterClasses<std::size_t> found(clusters, memberships, classes.begin());
    return py::make_tuple(ToArray<std::int64_t>(found.labels), ToArray<double>(found.purities));
  });
  BindRule<detail::CentralRule>(module, "CentralRule", [](std::uint64_t seed) {
    detail::CentralRule rule;
    rule.Seed() = seed;
    return rule;
  });
  BindRule<detail::AnchorRule>(
      module, "AnchorRule", [](double alpha, double cache, std::uint64_t seed) {
        detail::AnchorRule rule;
        std::tie(rule.Alpha(), rule.CacheSize(), rule.Seed()) = std::tie(alpha, cache, seed);
        return rule;
      });
  BindRule<detail::SubtractiveRule>(
      module, "SubtractiveRule", [](double radius, double stop, double sigma, double psi) {
        auto rule = Dense<detail::SubtractiveRule>(radius, stop, sigma);
        rule.getPsi() = psi;
        return rule;
      });
  BindRule<detail::PeakRule>(module, "PeakRule", &Dense<detail::PeakRule>);
});

}  // namespace
}  // namespace spare::bindings
