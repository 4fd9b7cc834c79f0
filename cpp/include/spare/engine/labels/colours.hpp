#pragma once

// Hashes of labels, which unlike their codes are the same in every data set.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

#include "spare/core/concepts.hpp"
#include "spare/core/random.hpp"
#include "spare/engine/batch/range.hpp"

namespace spare {

class Constant;

namespace detail {

using Colour = std::uint64_t;

/// Bits that rise with the number. They are the same for 0 and -0, and for every NaN.
inline Colour ColourOfNumber(double number) {
  if (std::isnan(number)) return 0;
  number += 0.0;
  Colour bits = 0;
  std::memcpy(&bits, &number, sizeof bits);
  return number < 0 ? ~bits : bits | Colour{1} << 63U;
}

inline Colour Mix(Colour first, Colour second) { return Scramble(first) + second; }

/// Whether `ColourOf` takes the type: numbers, ranges and tuples of such, or what has `std::hash`.
template <class T>
constexpr bool HasColour();

template <class T, std::size_t... I>
constexpr bool AllHaveColour(std::index_sequence<I...> /*elements*/) {
  return (HasColour<std::decay_t<std::tuple_element_t<I, T>>>() && ...);
}

template <class T>
constexpr bool HasColour() {
  if constexpr (std::is_empty_v<T> || std::is_default_constructible_v<std::hash<T>>) {
    return true;
  } else if constexpr (kCompiles<BeginCall, T>) {
    if constexpr (std::is_same_v<ElementOf<T>, T>)
      return false;
    else
      return HasColour<ElementOf<T>>();
  } else if constexpr (kIsInstance<std::tuple, T> || kIsInstance<std::pair, T>) {
    return AllHaveColour<T>(std::make_index_sequence<std::tuple_size_v<T>>());
  } else {
    return false;
  }
}

template <class T>
constexpr bool IsRangeOfColours() {
  if constexpr (kCompiles<BeginCall, T>) {
    return !std::is_same_v<ElementOf<T>, T> && HasColour<ElementOf<T>>();
  } else {
    return false;
  }
}

/// A hash of a label. Unless it comes from `std::hash`, it is the same on every platform.
template <class T>
Colour ColourOf([[maybe_unused]] const T& label) {
  Colour colour = 0;
  if constexpr (std::is_same_v<T, char>) {
    colour = ColourOfNumber(static_cast<unsigned char>(label));
  } else if constexpr (std::is_integral_v<T>) {
    colour = ColourOfNumber(static_cast<double>(label));
    if (std::abs(static_cast<double>(label)) >= 0x1p53) colour = Mix(colour, label);
  } else if constexpr (std::is_floating_point_v<T>) {
    colour = ColourOfNumber(static_cast<double>(label));
  } else if constexpr (std::is_enum_v<T>) {
    colour = ColourOf(static_cast<std::underlying_type_t<T>>(label));
  } else if constexpr (IsRangeOfColours<T>()) {
    for (const ElementOf<T>& element : label) colour = Mix(colour, ColourOf(element));
  } else if constexpr (std::is_default_constructible_v<std::hash<T>>) {
    colour = std::hash<T>{}(label);
  } else if constexpr (kIsInstance<std::tuple, T> || kIsInstance<std::pair, T>) {
    std::apply([&](const auto&... part) { ((colour = Mix(colour, ColourOf(part))), ...); }, label);
  }
  return colour;
}

template <class M, class T>
using OwnColourCall = decltype(Some<M>().LabelColour(Some<T>()));

/// A hash of the part of a label that a measure looks at, as far as that is known.
template <class M, class T>
std::optional<Colour> ColourUnder([[maybe_unused]] const M& measure,
                                  [[maybe_unused]] const T& label) {
  if constexpr (std::is_same_v<M, Constant>) {
    return 0;
  } else if constexpr (kCompiles<OwnColourCall, M, T>) {
    return measure.LabelColour(label);
  } else if constexpr (HasColour<T>()) {
    return ColourOf(label);
  } else {
    return std::nullopt;
  }
}

}  // namespace detail
}  // namespace spare
