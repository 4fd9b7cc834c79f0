#pragma once

#include <cstddef>
#include <type_traits>
#include <vector>

#include "spare/core/parameters.hpp"
#include "spare/multi_evaluator/fuzzy_rule_block.hpp"
#include "spare/multi_evaluator/hyperplane_consequent.hpp"

namespace spare {

/// An antecedent, a rule block and a consequent in a row. Safe from any number of threads; an
/// output that no rule triggers is NaN. Models MultiEvaluator.
template <class Antecedent, class Consequent>
class FuzzySystem {
 public:
  SPARE_ACCESSOR(AntecedentAgent, antecedent_)
  SPARE_ACCESSOR(RulesAgent, rules_)
  SPARE_ACCESSOR(ConsequentAgent, consequent_)

  std::size_t InputSize() const { return antecedent_.InputSize(); }
  std::size_t OutputSize() const { return consequent_.OutputSize(); }

  /// Takes containers or pairs of iterators; the caller sizes the output.
  template <class Input = std::vector<double>, class Output>
  void Eval(const Input& input, Output&& output) const {
    std::vector<double> values(OutputSize());
    EvalRows(detail::InputOf(kName, input, InputSize()).data(), 1, values.data());
    detail::WriteOutput(kName, values, output);
  }

  /// Evaluates `count` row-major inputs, on the threads of the caller's `ThreadScope`.
  void EvalRows(const double* inputs, std::size_t count, double* outputs) const {
    constexpr bool kSugeno = std::is_same_v<Consequent, HyperplaneConsequent>;
    const std::size_t terms = antecedent_.OutputSize();
    detail::RequireLength(kName, "the antecedent's output", terms, rules_.InputSize());
    detail::RequireLength(kName, "the rules' output", rules_.OutputSize(), consequent_.InputSize());
    if constexpr (kSugeno)
      detail::RequireLength(kName, "the hyperplanes' input", consequent_.Dimension(), InputSize());
    const auto evalBlock = [&](const double* x, std::size_t size, double* y, double* memberships) {
      double* const activations = memberships + terms * size;
      antecedent_.EvalBlock(x, size, memberships);
      rules_.EvalBlock(memberships, size, activations);
      if constexpr (kSugeno) {
        consequent_.EvalBlock(x, activations, size, y);
      } else {
        consequent_.EvalBlock(activations, size, y);
      }
    };
    detail::MapRows(inputs, InputSize(), count, outputs, OutputSize(), terms + rules_.OutputSize(),
                    evalBlock);
  }

 private:
  static constexpr const char* kName = "FuzzySystem";

  Antecedent antecedent_;
  FuzzyRuleBlock rules_;
  Consequent consequent_;
};

}  // namespace spare
