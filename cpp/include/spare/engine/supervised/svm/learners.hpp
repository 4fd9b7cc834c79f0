#pragma once

// What the support vector machines share. An engine brings the kernel and the solver:
//
//   Sample                      what its kernel compares
//   Samples(first, last, like)  the checked samples, which must be like `*like` if that is given
//   Kernel()                    a copy of the kernel, as a function that prepares samples
//   Solver(samples, megabytes)  a thread-safe function from an `SvmProblem` to its solution

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "spare/core/parameters.hpp"
#include "spare/engine/supervised/svm/machines.hpp"
#include "spare/engine/supervised/svm/one_vs_one.hpp"
#include "spare/engine/supervised/training_data.hpp"
#include "spare/engine/supervised/verdict.hpp"

namespace spare::detail {

template <class Engine>
class SvmLearner : public Engine {
 public:
  /// The price of a margin violation; nu-SVC does not use it.
  SPARE_ACCESSOR(C, c_)
  /// The solver stops when the largest violation of the optimality conditions is below this.
  SPARE_ACCESSOR(Eps, eps_)
  /// Megabytes of kernel values to keep.
  SPARE_ACCESSOR(CacheSize, cacheSize_)

  std::size_t GetSvNumber() const { return SupportIndices().size(); }
  /// The positions of the support vectors in the training set, in rising order.
  const std::vector<std::size_t>& SupportIndices() const { return Machines().Support(); }

  /// One for regression. For classification, one per pair of classes in the order (0, 1), (0, 2),
  /// ..., (1, 2), ..., which is positive for the earlier class.
  const std::vector<DecisionFunction>& DecisionFunctions() const { return Machines().Functions(); }

  /// A row per sample, with the value of each decision function.
  template <class It>
  Table<double> DecisionValues(It first, It last) const {
    const auto& vectors = Machines().Vectors();
    return machines_.Values(Engine::Samples(first, last, vectors.empty() ? nullptr : &vectors[0]));
  }

 protected:
  using Sample = typename Engine::Sample;
  static constexpr double kLeast = std::numeric_limits<double>::epsilon();

  SvmLearner(const std::string& plainType, const std::string& nuType)
      : type_("SvmType", plainType, {plainType, nuType}) {}

  const KernelMachines<Sample>& Machines() const {
    if (!machines_.Learnt()) Fail("The SVM has no model: call Learn first");
    return machines_;
  }

  template <class It>
  static SampleList<Sample> TrainingSamples(It first, It last) {
    if (first == last) Fail("An SVM needs at least one sample");
    return Engine::Samples(first, last, nullptr);
  }

  SvmProblem Problem(bool regression) const {
    return {regression, type_.Value().front() == 'n', c_, nu_, p_, eps_, cacheSize_, {}, {}};
  }

  /// Solves `problemAt(0)` ... `problemAt(count - 1)` on the scope's threads.
  template <class ProblemAt>
  void Train(const SampleList<Sample>& samples, std::size_t count, const ProblemAt& problemAt) {
    const auto solve = this->Solver(samples, cacheSize_);
    std::vector<DecisionFunction> functions(count);
    ParallelFor(count, [&](std::size_t i) { functions[i] = solve(problemAt(i)); });
    machines_ = {std::move(functions), this->Kernel(),
                 [&](std::size_t i) -> const Sample& { return samples[i]; }};
  }

  StringSwitch type_;
  RealParameter c_{"C", 1, kLeast}, nu_{"Nu", 0.5, kLeast, 1}, p_ = NonNegative("P", 0.1);
  RealParameter eps_{"Eps", 0.001, kLeast}, cacheSize_{"CacheSize", 100, kLeast};
  KernelMachines<Sample> machines_;
};

/// One machine per pair of classes votes. A tie goes to the class that came first in training.
template <class Engine, class Label>
class SvmClassifier : public SvmLearner<Engine>,
                      public Classifier<SvmClassifier<Engine, Label>, Label> {
 public:
  SvmClassifier() : SvmLearner<Engine>("C-SVC", "nu-SVC") {}

  /// "C-SVC" or "nu-SVC".
  SPARE_ACCESSOR(SvmType, this->type_)
  /// For nu-SVC: at most this share of margin violations, and at least this of support vectors.
  SPARE_ACCESSOR(Nu, this->nu_)

  /// The labels in order of their first appearance in the training set.
  const std::vector<Label>& Classes() const { return classes_; }

  template <class It, class LabelIt>
  void Learn(It first, It last, LabelIt labels) {
    const auto samples = this->TrainingSamples(first, last);
    NumberedClasses<Label> classes(labels, samples.size(), ClassOrder::kByAppearance);
    std::vector<std::vector<std::size_t>> members(classes.labels.size());
    for (std::size_t i = 0; i < samples.size(); ++i) members[classes.numbers[i]].push_back(i);
    const auto pairs = Pairs(members.size());
    this->Train(samples, pairs.size(), [&](std::size_t pair) {
      const auto& earlier = members[pairs[pair].first];
      const auto& later = members[pairs[pair].second];
      SvmProblem problem = this->Problem(false);
      problem.samples = earlier;
      problem.samples.insert(problem.samples.end(), later.begin(), later.end());
      problem.targets.assign(earlier.size(), 1);
      problem.targets.resize(problem.samples.size(), -1);
      const double most = 2 * static_cast<double>(std::min(earlier.size(), later.size())) /
                          static_cast<double>(problem.samples.size());
      if (problem.byNu && problem.nu > most)
        Fail("Nu must be at most ", most, " for classes of ", earlier.size(), " and ", later.size(),
             " samples");
      return problem;
    });
    classes_ = std::move(classes.labels);
  }

 protected:
  std::vector<Label> classes_;

 private:
  friend Classifier<SvmClassifier, Label>;

  static std::vector<std::pair<std::size_t, std::size_t>> Pairs(std::size_t count) {
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    for (std::size_t a = 0; a < count; ++a)
      for (std::size_t b = a + 1; b < count; ++b) pairs.emplace_back(a, b);
    return pairs;
  }

  template <class It, class Write>
  void Classify(It first, It last, const Write& write) const {
    const Table<double> values = this->DecisionValues(first, last);
    OneVsOne ballot(classes_.size());
    const auto& tallies = ballot.Tallies();
    for (std::size_t i = 0; i < values.rows; ++i) {
      const std::size_t winner = ballot.Count(values.values.data() + i * values.columns);
      std::size_t runnerUp = 0;
      for (std::size_t c = 0; c < tallies.size(); ++c)
        if (c != winner) runnerUp = std::max(runnerUp, tallies[c].votes);
      const Label& label = classes_[winner];
      write(&label, {Margin(std::max<std::size_t>(tallies[winner].votes, 1), runnerUp), 0});
    }
  }
};

template <class Engine>
class SvmRegressor : public SvmLearner<Engine> {
 public:
  using LabelType = RealType;

  SvmRegressor() : SvmLearner<Engine>("epsilon-SVR", "nu-SVR") {}

  /// For epsilon-SVR: errors up to this size cost nothing.
  SPARE_ACCESSOR(P, this->p_)

  template <class It, class TargetIt>
  void Learn(It first, It last, TargetIt target) {
    const auto samples = this->TrainingSamples(first, last);
    SvmProblem problem = this->Problem(true);
    problem.samples = AllIndices(samples.size());
    for (std::size_t i = 0; i < samples.size(); ++i, ++target) {
      problem.targets.push_back(static_cast<double>(*target));
      if (!std::isfinite(problem.targets[i])) Fail("The target of sample ", i, " is ", *target);
    }
    this->Train(samples, 1, [&](std::size_t) { return problem; });
  }

  template <class It, class Out>
  void Process(It first, It last, Out out) const {
    const Table<double> values = this->DecisionValues(first, last);
    std::copy(values.values.begin(), values.values.end(), out);
  }
  template <class Query>
  void Process(const Query& sample, RealType& out) const {
    Process(&sample, &sample + 1, &out);
  }
};

}  // namespace spare::detail
