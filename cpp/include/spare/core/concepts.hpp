#pragma once

#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "spare/core/parameters.hpp"

namespace spare {
namespace detail {

template <class Void, template <class...> class Expression, class... Args>
struct Detector : std::false_type {};
template <template <class...> class Expression, class... Args>
struct Detector<std::void_t<Expression<Args...>>, Expression, Args...> : std::true_type {};

/// Whether `Expression<Args...>` compiles.
template <template <class...> class Expression, class... Args>
inline constexpr bool kCompiles = Detector<void, Expression, Args...>::value;

template <template <class...> class Template, class T>
inline constexpr bool kIsInstance = false;
template <template <class...> class Template, class... Args>
inline constexpr bool kIsInstance<Template, Template<Args...>> = true;

/// A const lvalue for unevaluated expressions.
template <class T>
const T& Some();

template <class M, class T>
using DissCall = decltype(static_cast<double>(Some<M>().Diss(Some<T>(), Some<T>())));
template <class M, class T>
using SimCall = decltype(static_cast<double>(Some<M>().Sim(Some<T>(), Some<T>())));
template <class M>
using SymmetricCall = decltype(Some<M>().Symmetric());
template <class M>
using ParametersCall = decltype(Some<M>().Parameters());
template <class T>
using LessCall = decltype(Some<T>() < Some<T>());

}  // namespace detail

template <class M, class T>
inline constexpr bool kIsDissimilarity = detail::kCompiles<detail::DissCall, M, T>;
template <class M, class T>
inline constexpr bool kIsSimilarity = detail::kCompiles<detail::SimCall, M, T>;

template <class M, class T>
constexpr bool RequireDissimilarity() {
  static_assert(kIsDissimilarity<M, T>,
                "Not a Dissimilarity for this sample type: the measure needs "
                "`double Diss(const Sample&, const Sample&) const`.");
  return true;
}

template <class M, class T>
constexpr bool RequireSimilarity() {
  static_assert(kIsSimilarity<M, T>,
                "Not a Similarity for this sample type: the kernel needs "
                "`double Sim(const Sample&, const Sample&) const`.");
  return true;
}

template <class Label>
constexpr bool RequireClassLabel() {
  static_assert(detail::kCompiles<detail::LessCall, Label>,
                "Not a class label: the type must be ordered by `operator<`.");
  return true;
}

/// A measure opts in with `bool Symmetric() const`, which halves the work on one data set.
template <class M>
bool IsSymmetric([[maybe_unused]] const M& measure) {
  if constexpr (detail::kCompiles<detail::SymmetricCall, M>) {
    return measure.Symmetric();
  } else {
    return false;
  }
}

namespace detail {

/// Whether two components are known to compute the same. A component with state opts in with
/// `Parameters()`, a tuple of all that its results depend on.
template <class A, class B>
bool SameParameters([[maybe_unused]] const A& a, [[maybe_unused]] const B& b) {
  if constexpr (std::is_same_v<A, B> && kCompiles<ParametersCall, A>) {
    return SameParameters(a.Parameters(), b.Parameters());
  } else if constexpr (std::is_same_v<A, B> && kIsInstance<std::tuple, A>) {
    return std::apply(
        [&](const auto&... left) {
          return std::apply(
              [&](const auto&... right) { return (SameParameters(left, right) && ...); }, b);
        },
        a);
  } else if constexpr (std::is_same_v<A, B> && kIsInstance<std::vector, A>) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](const auto& x, const auto& y) { return SameParameters(x, y); });
  } else if constexpr (kIsInstance<BoundedParameter, A> || kIsInstance<SwitchParameter, A>) {
    return a.Value() == b.Value();
  } else if constexpr (std::is_scalar_v<A>) {
    return a == b;
  } else {
    return std::is_same_v<A, B> && std::is_empty_v<A>;
  }
}

}  // namespace detail
}  // namespace spare
