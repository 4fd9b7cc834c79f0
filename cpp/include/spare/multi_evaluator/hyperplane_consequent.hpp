#pragma once

#include <cmath>
#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

#include "spare/engine/fuzzy/layout.hpp"
#include "spare/engine/fuzzy/stage.hpp"

namespace spare {

/// Sugeno's output stage: each term is an affine function h of the system's input x, and a
/// variable's value is Σ βⱼ·hⱼ(x) / Σ βⱼ over its terms' activations β. Unless that sum is above 0,
/// the variable is not triggered and the value is NaN. Models MultiEvaluator.
class HyperplaneConsequent {
 public:
  static constexpr const char* kName = "HyperplaneConsequent";
  using TriggerStatusVector = std::vector<bool>;

  /// Takes the dimension of x, then a layout as `FuzzyAntecedent` does. Every h is then 0.
  template <class Sequence = std::vector<double>>
  void StructureSetup(const Sequence& sequence) {
    detail::SetupReader reader(kName, detail::ToReals(sequence));
    HyperplaneConsequent made;
    made.dimension_ = reader.Count("the dimension");
    made.layout_ = detail::Layout(reader);
    made.planes_.resize(made.layout_.PoolSize() * (made.dimension_ + 1));
    made.triggered_.resize(made.OutputSize());
    *this = std::move(made);
  }

  /// Takes a coefficient per coordinate of x, then the constant.
  template <class Sequence = std::vector<double>>
  void HyperplaneSetup(std::size_t i, const Sequence& sequence) {
    detail::CheckedIndex(kName, "hyperplane", i, layout_.PoolSize());
    const auto plane = detail::FiniteReals(kName, sequence);
    detail::RequireLength(kName, "a hyperplane", plane.size(), dimension_ + 1);
    std::copy(plane.begin(), plane.end(), &planes_[i * plane.size()]);
    x_.clear();
  }

  std::size_t Dimension() const { return dimension_; }
  /// The number of activations.
  std::size_t InputSize() const { return layout_.Terms(); }
  std::size_t OutputSize() const { return layout_.Variables(); }

  /// Fixes the x for the forms of `Eval` that take none.
  template <class Input = std::vector<double>>
  void HyperplaneEval(const Input& x) {
    x_ = detail::InputOf(kName, x, dimension_);
  }

  /// Also stores the flags of `GetTriggerStatus`, so it is not safe from several threads.
  template <class Input = std::vector<double>, class Output>
  void Eval(const Input& activations, Output&& output) const {
    Eval(activations, output, triggered_);
  }
  template <class Input = std::vector<double>, class Output>
  void Eval(const Input& activations, Output&& output, TriggerStatusVector& triggered) const {
    if (x_.empty()) detail::Fail(kName, ": call HyperplaneEval after the setup and before Eval");
    triggered = Eval(x_, activations, output);
  }
  const TriggerStatusVector& GetTriggerStatus() const { return triggered_; }

  /// Uses and changes no stored state, and returns the flags.
  template <class X = std::vector<double>, class Input = std::vector<double>, class Output,
            class = std::enable_if_t<!std::is_same_v<Output, TriggerStatusVector&>>>
  TriggerStatusVector Eval(const X& x, const Input& activations, Output&& output) const {
    std::vector<double> values(OutputSize());
    EvalBlock(detail::InputOf(kName, x, dimension_).data(),
              detail::InputOf(kName, activations, InputSize()).data(), 1, values.data());
    detail::WriteOutput(kName, values, output);
    return detail::TriggerFlags(values);
  }

  void EvalBlock(const double* x, const double* activations, std::size_t count, double* out) const {
    detail::ForEachPack(count, [&](auto lanes, std::size_t first) SPARE_KERNEL {
      using Reals = detail::Reals<lanes.value>;
      const double* activation = activations + first;
      for (std::size_t v = 0; v < OutputSize(); ++v) {
        auto total = Reals::All(0);
        auto sum = Reals::All(0);
        for (const std::size_t term : layout_.TermsOf(v)) {
          const double* const plane = &planes_[term * (dimension_ + 1)];
          auto height = Reals::All(plane[dimension_]);
          for (std::size_t k = 0; k < dimension_; ++k)
            height = MulAdd(Reals::Load(x + k * count + first), Reals::All(plane[k]), height);
          sum = MulAdd(Reals::Load(activation), height, sum);
          total = total + Reals::Load(activation);
          activation += count;
        }
        double* const at = out + v * count + first;
        (sum / total).Store(at);
        for (auto idle = NotAbove(total, Reals::All(0)); idle != 0; idle &= idle - 1)
          at[detail::LowestBit(idle)] = std::nan("");
      }
    });
  }

  void Save(std::ostream& out) const {
    detail::RequireStructure(kName, InputSize());
    std::vector<double> structure = layout_.Sequence();
    structure.insert(structure.begin(), static_cast<double>(dimension_));
    detail::WriteReals(out, structure);
    detail::WriteReals(out, planes_);
  }
  void Load(std::istream& in) {
    HyperplaneConsequent loaded;
    loaded.StructureSetup(detail::ReadReals(in));
    loaded.planes_ = detail::ReadReals(in, loaded.planes_.size());
    *this = std::move(loaded);
  }

 private:
  std::size_t dimension_ = 0;
  detail::Layout layout_;
  std::vector<double> planes_, x_;
  mutable TriggerStatusVector triggered_;
};

}  // namespace spare
