#pragma once

// The members that all elastic measures share. A measure adds its parameters, and `Engine()`.

#include <cstddef>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "spare/core/parameters.hpp"
#include "spare/engine/series/elastic_set.hpp"
#include "spare/engine/series/subsequence_search.hpp"

namespace spare::detail {

inline VectorFormula SquaredSteps() { return {Terms::kSquares, false}; }
inline VectorFormula EuclideanSteps() { return {Terms::kSquares, true}; }

/// The window, and how channels are warped.
class ElasticOptions {
 public:
  /// The half-width of the band around the diagonal, which grows on one side by the difference in
  /// length. 0 is the narrowest; unset, the default, there is no band.
  SPARE_ACCESSOR(W, steps_)
  /// The half-width as a share of the shorter length, rounded down; 1, the default, is no band.
  SPARE_ACCESSOR(WindowShare, share_)
  /// Itakura's parallelogram: how many times faster, counted from either end, one sequence may have
  /// advanced than the other. Infinity, the default, is no limit.
  SPARE_ACCESSOR(MaxSlope, slope_)
  /// Warps each channel alone, and sums the values.
  SPARE_ACCESSOR(Independent, independent_)

  Window GetWindow() const { return {steps_.Value(), share_, slope_}; }

 protected:
  template <class... Own>
  auto ParametersWith(const Own&... own) const {
    return std::tie(steps_, share_, slope_, independent_, own...);
  }

  template <class Rule>
  Elastic MakeEngine(const char* name, const Rule& rule, VectorFormula formula) const {
    return {name, std::make_shared<ErasedRule<Rule>>(rule), std::move(formula), GetWindow(),
            independent_};
  }

 private:
  OptionalNatural steps_{"The window"};
  RealParameter share_ = Fraction("The window's share of the length", 1);
  RealParameter slope_{"The greatest slope", kInfinity, 1, kInfinity};
  bool independent_ = false;
};

/// The calls of an elastic measure. `Derived` has `Engine()`; unless `Agent` is void, it also has a
/// `DissAgent()` that compares elements.
template <class Derived, class Agent>
class ElasticCalls {
 public:
  template <class A, class B, class = ElementOf<A>, class = ElementOf<B>>
  RealType Diss(const A& first, const B& second) const {
    Elastic elastic = Self().Engine();
    if constexpr (kNumeric<A> && kNumeric<B>) {
      if (TakesSeries(elastic))
        return Comparison(PrepareSeries(elastic, PackedSeries::Of(first)),
                          PrepareSeries(elastic, PackedSeries::Of(second)))
            .At(0, 0);
    }
    const auto [a, b] = ElementSets(elastic, first, second);
    return Comparison(Wrapped(elastic, a), Wrapped(elastic, b)).At(0, 0);
  }

  /// A cheapest path. Takes two bits per cell of the window.
  template <class A, class B>
  WarpingPath Align(const A& first, const B& second) const {
    std::vector<WarpingPath> paths = AlignChannels(first, second);
    if (paths.size() > 1) Fail("Independent channels have a path each: call AlignChannels");
    return std::move(paths[0]);
  }

  /// A cheapest path for each channel if they are independent, and otherwise one for all.
  template <class A, class B>
  std::vector<WarpingPath> AlignChannels(const A& first, const B& second) const {
    Elastic elastic = Self().Engine();
    const std::size_t only = 0;
    if constexpr (kNumeric<A> && kNumeric<B>) {
      if (TakesSeries(elastic))
        return AlignableSeries(elastic, PackedSeries::Of(first))
            ->Align(0, *AlignableSeries(elastic, PackedSeries::Of(second)), {&only, 1});
    }
    const auto [a, b] = ElementSets(elastic, first, second);
    return a->Align(0, *b, {&only, 1});
  }

  /// The k windows of a signal that are nearest to the query and as long as it, nearest first; each
  /// `index` is a start. A window that overlaps a nearer match is passed over, so there may be
  /// fewer. 0 threads means every usable core.
  template <class A, class B>
  std::vector<Neighbour> Find(const A& query, const B& signal, std::size_t k = 1,
                              bool zNormalize = true, std::size_t threads = 0) const {
    const ThreadScope scope(threads);
    return FindSubsequences(
        {PackedSeries::Of(query)[0], PackedSeries::Of(signal)[0], k, zNormalize}, SeriesEngine());
  }

  bool Symmetric() const {
    if constexpr (std::is_void_v<Agent>) {
      return true;
    } else {
      return IsSymmetric(Self().DissAgent());
    }
  }

  template <class T>
  Prepared PrepareDiss(const SampleList<T>& samples) const {
    Elastic elastic = Self().Engine();
    if constexpr (kNumeric<T>) {
      if (TakesSeries(elastic)) return PrepareSeries(elastic, PackedSeries(samples));
    }
    return Wrapped(elastic, ElementsOf(elastic, samples));
  }

  /// `Engine()` for work that makes new series, which no other measure on elements can see.
  Elastic SeriesEngine() const {
    Elastic elastic = Self().Engine();
    if (!TakesSeries(elastic))
      Fail(elastic.name, ": this needs an unweighted Euclidean, squared or Manhattan element");
    return elastic;
  }

 private:
  using Set = std::shared_ptr<const ElasticSet>;

  static constexpr bool kHasFormula =
      kCompiles<FormulaCall, std::conditional_t<std::is_void_v<Agent>, int, Agent>>;
  template <class Sequence>
  static constexpr bool kNumeric =
      (std::is_void_v<Agent> || kHasFormula) && kIsVector<ElementOf<Sequence>>;

  const Derived& Self() const { return static_cast<const Derived&>(*this); }

  /// Whether elements are compared by a sum that the engine computes itself, which it is then told.
  bool TakesSeries([[maybe_unused]] Elastic& elastic) const {
    if constexpr (kHasFormula) {
      if (!SeriesCosts::Takes(Self().DissAgent().Formula())) return false;
      elastic.formula = *Self().DissAgent().Formula();
    }
    return std::is_void_v<Agent> || kHasFormula;
  }

  template <class T>
  Set ElementsOf([[maybe_unused]] const Elastic& elastic,
                 [[maybe_unused]] const SampleList<T>& samples) const {
    if constexpr (std::is_void_v<Agent>) {
      static_assert(kNumeric<T>,
                    "Not a series of numbers: for other elements use `Over(measure)`.");
      return nullptr;
    } else {
      std::vector<std::size_t> starts{0};
      Prepared elements = spare::PrepareDiss(Self().DissAgent(), Flatten(samples, starts));
      return std::make_shared<ElasticSet>(elastic, std::move(elements), std::move(starts));
    }
  }

  template <class A, class B>
  std::pair<Set, Set> ElementSets(const Elastic& elastic, const A& first, const B& second) const {
    if constexpr (std::is_void_v<Agent> || std::is_same_v<ElementOf<A>, ElementOf<B>>) {
      return {ElementsOf(elastic, SampleList<A>::Borrow(first)),
              ElementsOf(elastic, SampleList<B>::Borrow(second))};
    } else {
      // The elements differ in type, so their positions stand in for them.
      if (elastic.rule->term != ElementTerm::kNone || elastic.wrap)
        Fail(elastic.name, " needs elements of one type in both sequences");
      const auto a = ListOf(first);
      const auto b = ListOf(second);
      const auto pair = [this, a, b](std::size_t i, std::size_t j) {
        return Self().DissAgent().Diss(a[i], b[j]);
      };
      const auto positions = [&](std::size_t count) {
        const std::vector<std::size_t> all = AllIndices(count);
        const auto list = SampleList<std::size_t>::Copy(all.begin(), all.end());
        return std::make_shared<ElasticSet>(elastic, PrepareLoop(list, pair, false),
                                            std::vector<std::size_t>{0, count});
      };
      return {positions(a.size()), positions(b.size())};
    }
  }
};

/// An elastic measure with fixed settings, on sequences whose elements `Agent` compares; on series
/// if that is void. Models Dissimilarity.
template <class Agent = void>
class ElasticOver : public ElasticCalls<ElasticOver<Agent>, Agent> {
  using Held = std::conditional_t<std::is_void_v<Agent>, std::nullptr_t, Agent>;

 public:
  ElasticOver() = default;
  explicit ElasticOver(Elastic elastic, Held agent = {})
      : elastic_(std::move(elastic)), agent_(std::move(agent)) {}

  const Held& DissAgent() const { return agent_; }
  const Elastic& Engine() const {
    if (!elastic_.rule) Fail("No measure has been assigned: assign what `Over` returns");
    return elastic_;
  }

 private:
  Elastic elastic_{};
  Held agent_{};
};

/// The base of an elastic measure on series of real numbers.
template <class Derived>
class ElasticMeasure : public ElasticOptions, public ElasticCalls<Derived, void> {
 public:
  /// This measure, with its present settings, on sequences whose elements `agent` compares.
  template <class Agent>
  ElasticOver<Agent> Over(Agent agent) const {
    Elastic elastic = static_cast<const Derived&>(*this).Engine();
    return ElasticOver<Agent>(std::move(elastic), std::move(agent));
  }
};

}  // namespace spare::detail
