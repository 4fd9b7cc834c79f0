#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "spare/engine/fuzzy/layout.hpp"
#include "spare/engine/fuzzy/stage.hpp"
#include "spare/evaluator/multi_gaussian.hpp"

namespace spare {

/// From a vector to its membership in each of several `MultiGaussian`s. Models MultiEvaluator.
class MultiGaussianAntecedent : public detail::Stage<MultiGaussianAntecedent> {
 public:
  static constexpr const char* kName = "MultiGaussianAntecedent";

  /// Every term then needs its parameters before `Eval`.
  void StructureSetup(std::size_t inputSize, std::size_t termCount) {
    MultiGaussian unset;
    unset.InputSizeSetup(
        detail::CheckedCount(kName, "the input size", static_cast<double>(inputSize)));
    terms_.assign(
        detail::CheckedCount(kName, "the number of terms", static_cast<double>(termCount)), unset);
  }

  /// As `MultiGaussian::ParamSetup`.
  template <class Vector = std::vector<double>, class Matrix = std::vector<std::vector<double>>>
  void MembershipParamSetup(std::size_t term, const Vector& mean, const Matrix& invCov) {
    Term(term).ParamSetup(mean, invCov);
  }
  template <class Sequence = std::vector<double>>
  void MembershipParamSetup(std::size_t term, const Sequence& sequence) {
    Term(term).ParamSetup(sequence);
  }

  std::size_t InputSize() const { return terms_.empty() ? 0 : terms_[0].InputSize(); }
  std::size_t OutputSize() const { return terms_.size(); }

  void EvalBlock(const double* x, std::size_t count, double* memberships) const {
    detail::Pacer pacer;
    for (std::size_t i = 0; i < terms_.size(); ++i) {
      terms_[i].EvalBlock(x, count, memberships + i * count);
      pacer.Worked(count * InputSize() * InputSize());
    }
  }

  void Save(std::ostream& out) const {
    detail::RequireStructure(kName, InputSize());
    detail::WriteReals(out, {static_cast<double>(InputSize()), static_cast<double>(OutputSize())});
    for (const MultiGaussian& term : terms_) detail::WriteReals(out, term.Params());
  }
  void Load(std::istream& in) {
    detail::SetupReader sizes(kName, detail::ReadReals(in, 2));
    const std::size_t inputSize = sizes.Count("the input size");
    MultiGaussianAntecedent loaded;
    loaded.StructureSetup(inputSize, sizes.Count("the number of terms"));
    for (MultiGaussian& term : loaded.terms_)
      if (const auto values = detail::ReadReals(in); !values.empty()) term.ParamSetup(values);
    *this = std::move(loaded);
  }

 private:
  MultiGaussian& Term(std::size_t i) {
    return terms_[detail::CheckedIndex(kName, "term", i, terms_.size())];
  }

  std::vector<MultiGaussian> terms_;
};

}  // namespace spare
