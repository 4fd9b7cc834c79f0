#pragma once

// What the stages of a fuzzy system share.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>
#include <vector>

#include "spare/engine/fuzzy/blocks.hpp"

namespace spare::detail {

/// A stage has size 0 until its structure is set up.
inline void RequireStructure(const char* who, std::size_t size) {
  if (size == 0) Fail(who, ": call StructureSetup first");
}

inline void RequireLength(const char* who, const char* what, std::size_t size, std::size_t wanted) {
  RequireStructure(who, wanted);
  if (size != wanted) Fail(who, ": ", what, " has ", size, " values, not ", wanted);
}

template <class Input>
std::vector<double> InputOf(const char* who, const Input& input, std::size_t wanted) {
  std::vector<double> values = ToReals(input);
  RequireLength(who, "the input", values.size(), wanted);
  return values;
}

/// Copies values into a container, or between a pair of iterators, of their length.
template <class Output>
void WriteOutput(const char* who, const std::vector<double>& values, Output& output) {
  RequireLength(who, "the output", AsRange(output).size(), values.size());
  if constexpr (kIsInstance<std::pair, std::remove_const_t<Output>>) {
    std::copy(values.begin(), values.end(), output.first);
  } else {
    std::copy(values.begin(), values.end(), std::begin(output));
  }
}

/// Gives `Eval` and `EvalRows` to a class with `InputSize`, `OutputSize` and `EvalBlock`.
template <class Derived>
class Stage {
 public:
  /// Takes containers or pairs of iterators; the caller sizes the output.
  template <class Input = std::vector<double>, class Output>
  void Eval(const Input& input, Output&& output) const {
    WriteOutput(Derived::kName, Values(input), output);
  }

  /// Evaluates `count` row-major inputs, on the threads of the caller's `ThreadScope`.
  void EvalRows(const double* inputs, std::size_t count, double* outputs) const {
    RequireStructure(Derived::kName, Self().InputSize());
    MapRows(inputs, Self().InputSize(), count, outputs, Self().OutputSize(), 0,
            [this](const double* in, std::size_t size, double* out, double*) {
              Self().EvalBlock(in, size, out);
            });
  }

 protected:
  template <class Input>
  std::vector<double> Values(const Input& input) const {
    const auto in = InputOf(Derived::kName, input, Self().InputSize());
    std::vector<double> out(Self().OutputSize());
    Self().EvalBlock(in.data(), 1, out.data());
    return out;
  }

 private:
  Stage() = default;
  friend Derived;

  const Derived& Self() const { return static_cast<const Derived&>(*this); }
};

/// Which outputs of a consequent have a value.
inline std::vector<bool> TriggerFlags(const std::vector<double>& outputs) {
  std::vector<bool> flags;
  for (const double value : outputs) flags.push_back(!std::isnan(value));
  return flags;
}

}  // namespace spare::detail
