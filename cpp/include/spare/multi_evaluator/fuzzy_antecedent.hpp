#pragma once

#include <cstddef>
#include <vector>

#include "spare/engine/fuzzy/layout.hpp"
#include "spare/engine/fuzzy/stage.hpp"

namespace spare {

/// From a value per variable to the membership in each of its terms. Models MultiEvaluator.
template <class Evaluator>
class FuzzyAntecedent : public detail::Stage<FuzzyAntecedent<Evaluator>> {
 public:
  static constexpr const char* kName = "FuzzyAntecedent";

  /// Takes `poolSize, variableCount`, then per variable `termCount, index, index, ...`, and
  /// resets the pool of functions.
  template <class Sequence = std::vector<double>>
  void StructureSetup(const Sequence& layout) {
    pool_ = {kName, detail::ToReals(layout)};
  }

  Evaluator& Membership(std::size_t i) { return pool_.functions[InPool(i)]; }
  const Evaluator& Membership(std::size_t i) const { return pool_.functions[InPool(i)]; }

  std::size_t InputSize() const { return pool_.layout.Variables(); }
  std::size_t OutputSize() const { return pool_.layout.Terms(); }

  void EvalBlock(const double* x, std::size_t count, double* memberships) const {
    for (std::size_t v = 0; v < InputSize(); ++v) {
      for (const std::size_t function : pool_.layout.TermsOf(v)) {
        detail::EvalEach(pool_.functions[function], x + v * count, count, memberships);
        memberships += count;
      }
    }
  }

  void Save(std::ostream& out) const {
    detail::RequireStructure(kName, InputSize());
    pool_.Save(out);
  }
  void Load(std::istream& in) { pool_ = detail::TermPool<Evaluator>::Load(kName, in); }

 private:
  std::size_t InPool(std::size_t i) const {
    return detail::CheckedIndex(kName, "function", i, pool_.functions.size());
  }

  detail::TermPool<Evaluator> pool_;
};

}  // namespace spare
