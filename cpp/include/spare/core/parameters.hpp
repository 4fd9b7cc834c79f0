#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "spare/core/errors.hpp"
#include "spare/core/types.hpp"

namespace spare {

/// A number confined to a closed interval. A bad assignment throws and keeps the old value.
template <class T>
class BoundedParameter {
 public:
  BoundedParameter(T min, T max) : BoundedParameter("The parameter", min, min, max) {}
  BoundedParameter(const char* name, T initial, T min, T max = std::numeric_limits<T>::max())
      : name_(name), value_(initial), min_(min), max_(max) {
    if (!(min <= max)) detail::Fail(name, ": the interval [", min, ", ", max, "] is empty");
    *this = initial;
  }
  BoundedParameter(const BoundedParameter&) = default;
  ~BoundedParameter() = default;

  /// Takes the other's value and keeps this interval.
  BoundedParameter& operator=(const BoundedParameter& other) {
    if (this != &other) *this = other.value_;
    return *this;
  }
  template <class U>
  BoundedParameter& operator=(const BoundedParameter<U>& other) {
    *this = other.Value();
    return *this;
  }
  template <class U, class = std::enable_if_t<std::is_arithmetic_v<U> || std::is_enum_v<U>>>
  BoundedParameter& operator=(U value) {
    const auto wide = static_cast<long double>(value);
    const bool whole = std::is_floating_point_v<T> || wide == std::floor(wide);
    if (!(wide >= min_ && wide <= max_ && whole)) Reject(wide);
    value_ = static_cast<T>(value);
    return *this;
  }

  operator T() const { return value_; }
  T Value() const { return value_; }
  T MinValue() const { return min_; }
  T MaxValue() const { return max_; }

 private:
  [[noreturn]] void Reject(long double value) const {
    const char* kind = std::is_floating_point_v<T> ? "a finite number" : "a whole number";
    if (max_ != std::numeric_limits<T>::max())
      detail::Fail(name_, " must be ", kind, " from ", min_, " to ", max_, ", not ", value);
    if (std::is_floating_point_v<T> && min_ == std::numeric_limits<T>::min())
      detail::Fail(name_, " must be ", kind, " above 0, not ", value);
    if (std::is_signed_v<T> && min_ == std::numeric_limits<T>::lowest())
      detail::Fail(name_, " must be ", kind, ", not ", value);
    detail::Fail(name_, " must be ", kind, " of at least ", min_, ", not ", value);
  }

  const char* name_;
  T value_, min_, max_;
};

using RealParameter = BoundedParameter<RealType>;
using NaturalParameter = BoundedParameter<NaturalType>;

/// One of a fixed set of values, initially the smallest. Any other value throws.
template <class T>
class SwitchParameter {
 public:
  template <class It>
  SwitchParameter(It first, It last) : values_(first, last) {
    if (values_.empty()) detail::Fail("A switch needs at least one allowed value");
    std::sort(values_.begin(), values_.end());
    values_.erase(std::unique(values_.begin(), values_.end()), values_.end());
    value_ = values_.front();
  }
  SwitchParameter(const char* name, const T& initial, std::initializer_list<T> values)
      : SwitchParameter(values.begin(), values.end()) {
    name_ = name;
    *this = initial;
  }

  SwitchParameter& operator=(const T& value) {
    if (!std::binary_search(values_.begin(), values_.end(), value)) {
      std::string allowed;
      for (const T& option : values_) allowed += detail::Message(" '", option, "'");
      detail::Fail(name_, " must be one of", allowed, ", not '", value, "'");
    }
    value_ = value;
    return *this;
  }

  operator const T&() const { return value_; }
  const T& Value() const { return value_; }
  const std::vector<T>& SwitchValues() const { return values_; }

  friend bool operator==(const SwitchParameter& a, const T& b) { return a.value_ == b; }
  friend bool operator!=(const SwitchParameter& a, const T& b) { return !(a == b); }

 private:
  const char* name_ = "The switch";
  std::vector<T> values_;
  T value_{};
};

using StringSwitch = SwitchParameter<std::string>;

/// A whole number that may be unset: assign a number, or `std::nullopt`.
class OptionalNatural {
 public:
  explicit OptionalNatural(const char* name) : value_(name, 0, 0) {}

  template <class U, class = std::enable_if_t<std::is_arithmetic_v<U>>>
  OptionalNatural& operator=(U value) {
    value_ = value;
    set_ = true;
    return *this;
  }
  OptionalNatural& operator=(std::nullopt_t /*unset*/) {
    set_ = false;
    return *this;
  }

  std::optional<std::size_t> Value() const {
    return set_ ? std::optional<std::size_t>(value_.Value()) : std::nullopt;
  }
  auto Parameters() const { return std::tie(value_, set_); }

 private:
  NaturalParameter value_;
  bool set_ = false;
};

namespace detail {

inline RealParameter Positive(const char* name, double initial) {
  return {name, initial, std::numeric_limits<double>::min()};
}
inline RealParameter NonNegative(const char* name, double initial) { return {name, initial, 0}; }
inline RealParameter Fraction(const char* name, double initial) { return {name, initial, 0, 1}; }
inline RealParameter Finite(const char* name, double initial) {
  return {name, initial, std::numeric_limits<double>::lowest()};
}
inline StringSwitch OffOrOn(const char* name) { return {name, "Off", {"Off", "On"}}; }
inline bool IsOn(const StringSwitch& setting) { return setting.Value() == std::string_view("On"); }

}  // namespace detail
}  // namespace spare

/// Declares `Name()`, which returns an assignable reference to `member`, and its const twin.
#define SPARE_ACCESSOR(Name, member) \
  auto& Name() { return member; }    \
  const auto& Name() const { return member; }
