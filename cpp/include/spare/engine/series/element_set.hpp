#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "spare/core/prepared.hpp"

namespace spare::detail {

/// The elements of two sequences, between which the element measure fills blocks.
struct ElementPair {
  const Comparison& elements;
  Indices first, second;

  /// @throws SpareLogicError on NaN.
  void Fill(Indices rows, Indices columns, double* out) const {
    elements.Fill({rows, columns, out});
    for (const double value : Span<double>(out, rows.size() * columns.size()))
      if (std::isnan(value)) Fail("The measure on elements gave NaN");
  }
};

/// The elements of all the sequences in a row. Appends the end of each sequence to `starts`.
template <class T>
SampleList<ElementOf<T>> Flatten(const SampleList<T>& samples, std::vector<std::size_t>& starts) {
  return samples.template Derive<ElementOf<T>>([&](const auto& add) {
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const auto sequence = AsRange(samples[i]);
      for (auto it = sequence.begin(); it != sequence.end(); ++it) add(*it);
      starts.push_back(starts.back() + sequence.size());
    }
  });
}

/// The batch form of a measure on sequences of any elements: these are prepared once, and
/// `measure(pair, cutoff)` gives each value.
class ElementSet final : public PreparedSet {
 public:
  using PairMeasure = std::function<double(const ElementPair&, double)>;

  template <class Agent, class T>
  ElementSet(const Agent& agent, const SampleList<T>& samples, bool symmetric, PairMeasure measure)
      : PreparedSet(symmetric), measure_(std::move(measure)) {
    const auto elements = Flatten(samples, starts_);
    elements_ = PrepareDiss(agent, elements);
    positions_ = AllIndices(elements.size());
    std::vector<float> work(samples.size(), 10);
    for (std::size_t i = 0; i < samples.size(); ++i)
      for (const std::size_t element : At(i)) work[i] += elements_->Work()[element];
    SetWork(std::move(work));
  }

  Indices At(std::size_t i) const {
    return {positions_.data() + starts_[i], starts_[i + 1] - starts_[i]};
  }

  Filler Against(const PreparedSet& columns) const override {
    const ElementSet& other = SameKind(*this, columns);
    return [this, &other, elements = Comparison(elements_, other.elements_)](const Block& block) {
      for (std::size_t r = 0; r < block.rows.size(); ++r) {
        for (std::size_t c = 0; c < block.columns.size(); ++c)
          block.Row(r)[c] =
              measure_({elements, At(block.rows[r]), other.At(block.columns[c])}, block.Cutoff(r));
        Checkpoint();
      }
    };
  }

 private:
  PairMeasure measure_;
  Prepared elements_;
  std::vector<std::size_t> starts_{0}, positions_;
};

/// Calls `use(pair)` for the elements of two ranges.
template <class Agent, class A, class B, class Use>
auto WithElementPair(const Agent& agent, const A& first, const B& second, const Use& use) {
  const auto a = ListOf(first);
  const auto b = ListOf(second);
  const auto rows = AllIndices(a.size());
  const auto columns = AllIndices(b.size());
  if constexpr (std::is_same_v<ElementOf<A>, ElementOf<B>>) {
    return use(ElementPair{{PrepareDiss(agent, a), PrepareDiss(agent, b)}, rows, columns});
  } else {
    const auto pair = [&](std::size_t i, std::size_t j) { return agent.Diss(a[i], b[j]); };
    return use(ElementPair{
        {PrepareLoop(ListOf(rows), pair, false), PrepareLoop(ListOf(columns), pair, false)},
        rows,
        columns});
  }
}

}  // namespace spare::detail
