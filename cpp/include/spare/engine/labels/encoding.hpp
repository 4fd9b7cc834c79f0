#pragma once

// The form in which a measure on structures sees the measure on their labels. Whatever the label
// type, it comes down to real coordinates, which vector instructions handle, and to a code per
// label, with the rest of the measure evaluated once per pair of distinct codes.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "spare/core/concepts.hpp"
#include "spare/core/prepared.hpp"
#include "spare/core/random.hpp"
#include "spare/core/sample_list.hpp"

namespace spare {

/// Specialise this as `std::true_type` for a label type with `==` and `std::hash` whose values
/// repeat. A measure is then evaluated once per pair of distinct values.
template <class T>
struct IsDiscreteLabel : std::bool_constant<std::is_arithmetic_v<T> || std::is_enum_v<T>> {};
template <class Char>
struct IsDiscreteLabel<std::basic_string<Char>> : std::true_type {};
template <class T>
struct IsDiscreteLabel<std::vector<T>> : IsDiscreteLabel<T> {};
template <class T, std::size_t N>
struct IsDiscreteLabel<std::array<T, N>> : IsDiscreteLabel<T> {};

namespace detail {

using Code = std::uint32_t;

/// Numbers the distinct values of a list, in order of first appearance.
struct Coding {
  std::vector<Code> codes;             ///< One per value.
  std::vector<std::size_t> exemplars;  ///< Per code, the position of its first value.
};

template <class T>
std::uint64_t HashOf(const T& value) {
  if constexpr (std::is_default_constructible_v<std::hash<T>>) {
    return Scramble(std::hash<T>{}(value));
  } else {
    std::uint64_t hash = 1;
    for (const auto& element : value) hash = Scramble(hash + HashOf(element)) + 1;
    return hash;
  }
}

/// `values` has `size()` and `operator[]`.
template <class Values>
Coding CodeByValue(const Values& values) {
  constexpr Code kFree = ~Code{0};
  if (values.size() >= kFree) Fail("A data set can hold at most ", kFree - 1, " labels");
  Coding coding;
  coding.codes.reserve(values.size());
  std::vector<Code> slots(16, kFree);
  const auto slotOf = [&](std::size_t i) -> Code& {
    std::size_t slot = HashOf(values[i]) & (slots.size() - 1);
    while (slots[slot] != kFree && !(values[coding.exemplars[slots[slot]]] == values[i]))
      slot = (slot + 1) & (slots.size() - 1);
    return slots[slot];
  };
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (4 * coding.exemplars.size() > slots.size()) {
      slots.assign(4 * slots.size(), kFree);
      for (const std::size_t known : coding.exemplars) slotOf(known) = coding.codes[known];
    }
    Code& code = slotOf(i);
    if (code == kFree) {
      code = static_cast<Code>(coding.exemplars.size());
      coding.exemplars.push_back(i);
    }
    coding.codes.push_back(code);
  }
  return coding;
}

/// Equal codes where both lists have equal codes.
inline Coding CodeJointly(const std::vector<Code>& a, const std::vector<Code>& b) {
  std::vector<std::uint64_t> pairs(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) pairs[i] = std::uint64_t{a[i]} << 32U | b[i];
  return CodeByValue(pairs);
}

/// One code for all of `count` values.
inline Coding CodeAlike(std::size_t count) {
  return {std::vector<Code>(count), std::vector<std::size_t>(count > 0 ? 1 : 0)};
}

/// A list of labels under a measure. With q = Σ weights·(difference of reals)² and r the value of
/// `rest` between the two codes, a dissimilarity is sqrt(q + r²), and a similarity exp(-q)·r.
struct SplitLabels {
  std::vector<double> weights;
  std::vector<double> reals;  ///< `Dimension()` per label.
  std::vector<Code> codes;
  Prepared rest;  ///< One sample per code.

  std::size_t Dimension() const { return weights.size(); }
  std::size_t Size() const { return codes.size(); }
  const double* RealsOf(std::size_t label) const { return reals.data() + label * Dimension(); }

  SplitLabels Select(Indices labels) const {
    SplitLabels chosen{weights, std::vector<double>(labels.size() * Dimension()), {}, rest};
    chosen.codes.reserve(labels.size());
    double* out = chosen.reals.data();
    for (const std::size_t label : labels) {
      for (std::size_t d = 0; d < Dimension(); ++d) *out++ = RealsOf(label)[d];
      chosen.codes.push_back(codes[label]);
    }
    return chosen;
  }
};

/// The rest of a measure that the reals describe in full, or that is constant.
inline SplitLabels SplitConstant(std::size_t count, double value) {
  Coding coding = CodeAlike(count);
  const auto one = SampleList<std::size_t>::Copy(coding.exemplars.begin(), coding.exemplars.end());
  const auto constant = [value](std::size_t, std::size_t) { return value; };
  return {{}, {}, std::move(coding.codes), PrepareLoop(one, constant, true)};
}

/// The split that any measure has: no reals, and `prepare` on the distinct labels.
template <class T, class Prepare>
SplitLabels SplitByValue(const SampleList<T>& labels, const Prepare& prepare) {
  Coding coding;
  if constexpr (IsDiscreteLabel<T>::value) {
    coding = CodeByValue(labels);
  } else {
    coding.exemplars = AllIndices(labels.size());
    coding.codes.assign(coding.exemplars.begin(), coding.exemplars.end());
  }
  return {{}, {}, std::move(coding.codes), prepare(labels.Select(coding.exemplars))};
}

template <class M, class T>
using SplitDissCall = decltype(Some<M>().SplitDiss(Some<SampleList<T>>()));
template <class M, class T>
using SplitSimCall = decltype(Some<M>().SplitSim(Some<SampleList<T>>()));

template <class M, class T>
SplitLabels SplitDiss(const M& measure, const SampleList<T>& labels) {
  if constexpr (kCompiles<SplitDissCall, M, T>) {
    return measure.SplitDiss(labels);
  } else {
    return SplitByValue(labels, [&](const auto& some) { return PrepareDiss(measure, some); });
  }
}

template <class M, class T>
SplitLabels SplitSim(const M& kernel, const SampleList<T>& labels) {
  if constexpr (kCompiles<SplitSimCall, M, T>) {
    return kernel.SplitSim(labels);
  } else {
    return SplitByValue(labels, [&](const auto& some) { return PrepareSim(kernel, some); });
  }
}

}  // namespace detail
}  // namespace spare
