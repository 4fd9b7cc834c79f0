#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "spare/engine/fuzzy/layout.hpp"
#include "spare/engine/fuzzy/stage.hpp"

namespace spare {

/// From memberships to the activation of each output term. Models MultiEvaluator.
///
/// A rule's strength is its weight times the minimum, or the product, of its hedged memberships.
/// An activation is the largest strength among the rules that name it, or 0.
class FuzzyRuleBlock : public detail::Stage<FuzzyRuleBlock> {
 public:
  static constexpr const char* kName = "FuzzyRuleBlock";

  enum ConnectorTag : unsigned char { cnMin, cnProduct };
  /// u, 1 - u, u² and √u.
  enum HedgeTag : unsigned char { hgNone, hgNot, hgStrictly, hgLoosely };

  FuzzyRuleBlock() = default;

  /// Discards the rules, each of which then needs a `RuleSetup` before `Eval`.
  void StructureSetup(std::size_t inputSize, std::size_t outputSize, std::size_t ruleCount) {
    *this = FuzzyRuleBlock(detail::ToReals(std::vector{inputSize, outputSize, ruleCount}));
  }

  /// Takes `connector, a`, then a pairs `membership, hedge`, then `c`, then c activations.
  template <class Sequence = std::vector<double>>
  void RuleSetup(std::size_t index, double weight, const Sequence& sequence) {
    detail::CheckedIndex(kName, "rule", index, rules_.size());
    if (!(weight >= 0 && weight <= 1))
      detail::Fail(kName, ": a weight must be from 0 to 1, not ", weight);
    Rule rule{weight, cnMin, {}, {}, detail::ToReals(sequence)};
    detail::SetupReader reader(kName, rule.sequence);
    rule.connector = static_cast<ConnectorTag>(reader.Index("the connector", 2));
    for (std::size_t left = reader.Count("the number of conditions"); left > 0; --left) {
      const std::size_t membership = reader.Index("a membership's index", inputSize_);
      rule.conditions.push_back({membership, static_cast<HedgeTag>(reader.Index("a hedge", 4))});
    }
    for (std::size_t left = reader.Count("the number of targets"); left > 0; --left)
      rule.targets.push_back(reader.Index("an activation's index", outputSize_));
    reader.RequireEnd();
    rules_[index] = std::move(rule);
  }

  std::size_t InputSize() const { return inputSize_; }
  std::size_t OutputSize() const { return outputSize_; }

  /// A sample with NaN among its memberships has NaN for every activation.
  /// @throws SpareLogicError if a membership is outside [0, 1] by more than 1e-12.
  void EvalBlock(const double* memberships, std::size_t count, double* activations) const {
    for (std::size_t r = 0; r < rules_.size(); ++r)
      if (rules_[r].targets.empty()) detail::Fail(kName, ": rule ", r, " has not been set up");
    bool valid = true;
    detail::ForEachPack(count, [&](auto lanes, std::size_t first) SPARE_KERNEL {
      using Reals = detail::Reals<lanes.value>;
      auto start = Reals::All(0);
      auto farthest = Reals::All(0);
      for (std::size_t i = 0; i < inputSize_; ++i) {
        const auto membership = Reals::Load(memberships + i * count + first);
        start = MulAdd(membership, Reals::All(0), start);
        farthest = Max(Abs(membership - 0.5), farthest);
      }
      valid = valid && NotAbove(farthest, Reals::All(0.5 + 1e-12)) == (1U << lanes.value) - 1;
      for (std::size_t j = 0; j < outputSize_; ++j) start.Store(activations + j * count + first);
      for (const Rule& rule : rules_) {
        const auto strength = Strength<lanes.value>(rule, memberships + first, count);
        for (const std::size_t target : rule.targets) {
          double* const at = activations + target * count + first;
          Max(strength, Reals::Load(at)).Store(at);  // keeps a NaN that is there
        }
      }
    });
    if (!valid) detail::Fail(kName, ": memberships must be from 0 to 1");
  }

  void Save(std::ostream& out) const {
    detail::RequireStructure(kName, inputSize_);
    detail::WriteReals(out, detail::ToReals(std::vector{inputSize_, outputSize_, rules_.size()}));
    for (const Rule& rule : rules_) {
      detail::WriteReals(out, {rule.weight});
      detail::WriteReals(out, rule.sequence);
    }
  }
  void Load(std::istream& in) {
    FuzzyRuleBlock loaded(detail::ReadReals(in, 3));
    for (std::size_t r = 0; r < loaded.rules_.size(); ++r) {
      const double weight = detail::ReadReals(in, 1)[0];
      if (const auto rule = detail::ReadReals(in); !rule.empty()) loaded.RuleSetup(r, weight, rule);
    }
    *this = std::move(loaded);
  }

 private:
  struct Condition {
    std::size_t membership;
    HedgeTag hedge;
  };
  struct Rule {
    double weight = 0;
    ConnectorTag connector = cnMin;
    std::vector<Condition> conditions;
    std::vector<std::size_t> targets;
    std::vector<double> sequence;
  };

  explicit FuzzyRuleBlock(const std::vector<double>& sizes)
      : inputSize_(detail::CheckedCount(kName, "the input size", sizes[0])),
        outputSize_(detail::CheckedCount(kName, "the output size", sizes[1])),
        rules_(detail::CheckedCount(kName, "the number of rules", sizes[2])) {}

  template <std::size_t W>
  SPARE_INLINE static detail::Reals<W> Strength(const Rule& rule, const double* memberships,
                                                std::size_t stride) {
    using Reals = detail::Reals<W>;
    const auto one = Reals::All(1);
    auto strength = one;
    for (const Condition& condition : rule.conditions) {
      auto u =
          Min(Max(Reals::Load(memberships + condition.membership * stride), Reals::All(0)), one);
      if (condition.hedge == hgNot) u = one - u;
      if (condition.hedge == hgStrictly) u = u * u;
      if (condition.hedge == hgLoosely) u = Sqrt(u);
      strength = rule.connector == cnMin ? Min(strength, u) : strength * u;
    }
    return strength * rule.weight;
  }

  std::size_t inputSize_ = 0, outputSize_ = 0;
  std::vector<Rule> rules_;
};

}  // namespace spare
