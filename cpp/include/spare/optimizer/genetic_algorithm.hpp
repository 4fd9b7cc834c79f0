#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "spare/core/concepts.hpp"
#include "spare/core/parallel.hpp"
#include "spare/core/parameters.hpp"
#include "spare/core/random.hpp"

namespace spare {
namespace detail {

template <class E, class Code = typename E::CodeType>
using EnvironmentCalls =
    decltype(Code(std::declval<E&>().Breed()), double(std::declval<E&>().Fitness(Some<Code>())),
             std::declval<E&>().Mutate(std::declval<Code&>()),
             std::declval<E&>().Crossover(std::declval<Code&>(), std::declval<Code&>()),
             Some<Code>() < Some<Code>());
template <class E>
using MaxPopulationCall = decltype(Some<E>().MaxPopulation());

}  // namespace detail

/// A generational genetic algorithm that maximises the environment's fitness over a population of
/// distinct codes. Models Optimizer.
///
/// Codes are bred serially and evaluated on `NThreads` threads (0: every usable core), which share
/// one environment. Results are the same for any number. To evaluate codes elsewhere, alternate
/// `Ask` and `Tell` in place of `Initialize` and `StepUp`; the results are the same again.
template <class Environment, std::size_t NThreads = 0>
class PGeneticAlgorithm {
  static_assert(detail::kCompiles<detail::EnvironmentCalls, Environment>,
                "Not an Environment: it needs a `CodeType` ordered by `<`, and `Breed()`, "
                "`Fitness(code)`, `Mutate(code)` and `Crossover(code, code)`.");

 public:
  using CodeType = typename Environment::CodeType;

  PGeneticAlgorithm() = default;
  /// "On" remembers the fitness of every code evaluated, also across `Initialize`.
  explicit PGeneticAlgorithm(const std::string& registry) { registry_ = registry; }

  SPARE_ACCESSOR(EnvAgent, environment_)
  SPARE_ACCESSOR(PopSize, popSize_)
  /// The share of the population that passes unchanged to the next generation.
  SPARE_ACCESSOR(Elitism, elitism_)
  SPARE_ACCESSOR(CrossRate, crossRate_)
  /// Per child, not per gene.
  SPARE_ACCESSOR(MuteRate, muteRate_)
  /// "Roulette" needs a fitness of at least 0. "Tournament" takes any finite one.
  SPARE_ACCESSOR(Selection, selection_)
  SPARE_ACCESSOR(TournamentSize, tournamentSize_)
  SPARE_ACCESSOR(MaxEvolutions, maxEvolutions_)
  /// `Execute` ends when this many generations in a row have the same best fitness; 0 is never.
  SPARE_ACCESSOR(StallEvolutions, stallEvolutions_)
  /// `Execute` ends when the best fitness reaches this.
  SPARE_ACCESSOR(TargetFitness, target_)

  const StringSwitch& Registry() const { return registry_; }
  const std::map<CodeType, RealType>& GetRegistryData() const { return known_; }

  /// Seeds the optimiser alone; the environment has its own seed.
  void RandSeedSetup(std::uint64_t seed) { random_ = Random(seed); }

  void Initialize() {
    const CodeType* none = nullptr;
    Initialize(none, none);
  }

  /// Starts from the fittest of the given codes, filled up with random ones.
  template <class It>
  void Initialize(It first, It last) {
    Tell(Evaluate(Ask(first, last)));
  }

  /// Runs one generation.
  void StepUp() {
    RequireInitialized();
    Tell(Evaluate(Ask()));
  }

  /// Begins a first generation as `Initialize` does, and returns the codes that need a fitness.
  template <class It>
  std::vector<CodeType> Ask(It first, It last) {
    Generation next;
    next.isFirst = true;
    for (; first != last; ++first) next.Add(*first);
    Fill(next, [&](std::size_t /*attempt*/) { next.Add(environment_.Breed()); });
    Propose(std::move(next), {});
    return AskedCodes();
  }

  /// Returns the codes of the next generation whose fitness is not known; there may be none. It
  /// gives the same codes until `Tell` is called.
  std::vector<CodeType> Ask() {
    const CodeType* none = nullptr;
    if (!asked_ && !best_) return Ask(none, none);
    if (!asked_) Propose(Offspring(), population_);
    return AskedCodes();
  }

  /// Completes the generation, with a fitness for each code that `Ask` gave, in that order.
  void Tell(const std::vector<RealType>& fitnesses) {
    if (!asked_) detail::Fail("No codes await a fitness: ask for them first");
    Generation& next = *asked_;
    if (fitnesses.size() != next.unknown.size())
      detail::Fail(next.unknown.size(), " codes await a fitness, not ", fitnesses.size());
    for (const double fitness : fitnesses) RequireUsable(fitness);
    for (std::size_t i = 0; i < fitnesses.size(); ++i) {
      Individual& member = next.members[next.unknown[i]];
      member.fitness = fitnesses[i];
      if (detail::IsOn(registry_)) known_.emplace(member.code, member.fitness);
    }
    if (next.isFirst) best_.reset();
    Adopt(std::move(next));
    asked_.reset();
  }

  /// After `Initialize`, steps until a limit is met. Returns the best fitness after each step.
  std::vector<RealType> Execute() {
    RequireInitialized();
    if (target_ && std::isnan(*target_)) detail::Fail("The target fitness is NaN");
    std::vector<RealType> history;
    const detail::Progress progress(maxEvolutions_);
    while (history.size() < maxEvolutions_ && !(target_ && best_->fitness >= *target_)) {
      StepUp();
      progress.Advance();
      history.push_back(best_->fitness);
      const std::size_t stall = stallEvolutions_;
      if (stall > 0 && history.size() >= stall && history[history.size() - stall] == history.back())
        break;
    }
    return history;
  }

  /// The code of a rank. Rank 0 is the best ever evaluated since `Initialize`.
  const CodeType& GetSolution(std::size_t rank = 0) const { return Ranked(rank).code; }
  RealType GetPerformance(std::size_t rank = 0) const { return Ranked(rank).fitness; }

 private:
  /// Pairs of children per individual before fresh codes are bred too.
  static constexpr std::size_t kPatience = 100;

  struct Individual {
    CodeType code;
    double fitness;

    bool Beats(const Individual& other) const {
      return std::tie(other.fitness, other.code) < std::tie(fitness, code);
    }
  };

  struct Generation {
    std::set<CodeType> codes;
    std::vector<Individual> members;
    std::vector<std::size_t> unknown;  ///< The members that await a fitness.
    bool isFirst = false;

    void Add(CodeType code) {
      if (codes.insert(code).second) members.push_back({std::move(code), 0});
    }
  };

  template <class Attempt>
  void Fill(const Generation& next, const Attempt& attempt) const {
    if constexpr (detail::kCompiles<detail::MaxPopulationCall, Environment>) {
      if (environment_.MaxPopulation() < popSize_)
        detail::Fail("A population of ", popSize_.Value(), " needs that many distinct codes, but ",
                     "there are only ", environment_.MaxPopulation());
    }
    for (std::size_t attempts = 0; next.members.size() < popSize_; ++attempts) {
      if (attempts > 10 * kPatience * popSize_)
        detail::Fail("The environment gave only ", next.members.size(), " distinct codes for a ",
                     "population of ", popSize_.Value());
      if (attempts % 1024 == 0) Checkpoint();
      attempt(attempts);
    }
  }

  Generation Offspring() {
    Generation next;
    const auto elites = static_cast<std::size_t>(popSize_ * elitism_ + 1e-9);
    for (std::size_t i = 0; i < std::min(elites, population_.size()); ++i)
      next.Add(population_[i].code);
    std::vector<double> shares;
    if (selection_ == "Roulette") shares = RouletteShares();
    Fill(next, [&](std::size_t attempt) {
      CodeType a = population_[Select(shares)].code;
      CodeType b = population_[Select(shares)].code;
      if (random_.Chance(crossRate_)) environment_.Crossover(a, b);
      if (random_.Chance(muteRate_)) environment_.Mutate(a);
      if (random_.Chance(muteRate_)) environment_.Mutate(b);
      next.Add(std::move(a));
      next.Add(std::move(b));
      if (attempt >= kPatience * popSize_) next.Add(environment_.Breed());
    });
    return next;
  }

  /// Makes `next` the generation that awaits `Tell`, with each fitness that is known filled in.
  void Propose(Generation next, const std::vector<Individual>& parents) {
    const auto byCode = [](const CodeType* a, const CodeType* b) { return *a < *b; };
    std::map<const CodeType*, double, decltype(byCode)> inherited(byCode);
    for (const Individual& parent : parents) inherited.emplace(&parent.code, parent.fitness);
    for (std::size_t i = 0; i < next.members.size(); ++i) {
      Individual& member = next.members[i];
      if (const auto parent = inherited.find(&member.code); parent != inherited.end()) {
        member.fitness = parent->second;
      } else if (const auto known = known_.find(member.code); known != known_.end()) {
        member.fitness = known->second;
      } else {
        next.unknown.push_back(i);
      }
    }
    asked_ = std::move(next);
  }

  std::vector<CodeType> AskedCodes() const {
    std::vector<CodeType> codes;
    if (asked_)
      for (const std::size_t i : asked_->unknown) codes.push_back(asked_->members[i].code);
    return codes;
  }

  std::vector<RealType> Evaluate(const std::vector<CodeType>& codes) {
    std::vector<RealType> fitnesses(codes.size());
    const auto evaluate = [&](std::size_t i) { fitnesses[i] = environment_.Fitness(codes[i]); };
    // The serial twin never shares its environment, whatever threads its caller allows.
    const auto scope = detail::ClassThreads<NThreads>();
    detail::ParallelChunks(codes.size(), NThreads == 1 ? codes.size() + 1 : 1,
                           [&](std::size_t first, std::size_t last) {
                             for (; first < last; ++first) Checkpoint(), evaluate(first);
                           });
    return fitnesses;
  }

  void RequireUsable(double fitness) const {
    if (!std::isfinite(fitness)) detail::Fail("A fitness must be finite, not ", fitness);
    if (fitness < 0 && selection_ == "Roulette")
      detail::Fail("Roulette selection needs a fitness of at least 0, not ", fitness,
                   "; tournament selection takes any");
  }

  void Adopt(Generation next) {
    population_ = std::move(next.members);
    std::sort(population_.begin(), population_.end(),
              [](const Individual& a, const Individual& b) { return a.Beats(b); });
    if (population_.size() > popSize_)
      population_.erase(population_.begin() + popSize_.Value(), population_.end());
    if (!best_ || !best_->Beats(population_[0])) best_ = population_[0];
  }

  /// Relative to the best, so that their sum cannot overflow.
  std::vector<double> RouletteShares() const {
    std::vector<double> shares;
    for (const Individual& member : population_) {
      RequireUsable(member.fitness);
      shares.push_back(member.fitness > 0 ? member.fitness / population_[0].fitness : 0);
    }
    return shares;
  }

  std::size_t Select(const std::vector<double>& shares) {
    if (!shares.empty()) return random_.Pick(shares);
    std::size_t rank = population_.size();
    for (std::size_t i = 0; i < tournamentSize_; ++i)
      rank = std::min<std::size_t>(rank, random_.Below(population_.size()));
    return rank;
  }

  void RequireInitialized() const {
    if (!best_) detail::Fail("The genetic algorithm has not been initialised");
  }

  const Individual& Ranked(std::size_t rank) const {
    RequireInitialized();
    if (rank >= population_.size())
      detail::Fail("There is no rank ", rank, " in a population of ", population_.size());
    if (!best_->Beats(population_[0])) return population_[rank];
    return rank == 0 ? *best_ : population_[rank - 1];
  }

  Environment environment_;
  NaturalParameter popSize_{"The population size", 20, 1};
  RealParameter elitism_ = detail::Fraction("The elitism", 0.1);
  RealParameter crossRate_ = detail::Fraction("The crossover rate", 0.8);
  RealParameter muteRate_ = detail::Fraction("The mutation rate", 0.3);
  StringSwitch selection_{"The selection", "Roulette", {"Roulette", "Tournament"}};
  NaturalParameter tournamentSize_{"The tournament size", 3, 1};
  NaturalParameter maxEvolutions_{"The number of generations", 100, 0};
  NaturalParameter stallEvolutions_{"The stall limit", 0, 0};
  std::optional<RealType> target_;
  StringSwitch registry_ = detail::OffOrOn("Registry");
  Random random_{1};
  std::map<CodeType, RealType> known_;
  std::vector<Individual> population_;
  std::optional<Individual> best_;
  std::optional<Generation> asked_;
};

/// `PGeneticAlgorithm` on one thread.
template <class Environment>
using GeneticAlgorithm = PGeneticAlgorithm<Environment, 1>;

}  // namespace spare
