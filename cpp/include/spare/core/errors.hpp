#pragma once

#include <cstddef>
#include <sstream>
#include <stdexcept>
#include <string>

namespace spare {

/// Bad input, a bad parameter, or calls in the wrong order.
class SpareLogicError : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

/// A valid request that could not be completed, such as one that ran into a work limit.
class SpareRuntimeError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace detail {

template <class... Parts>
std::string Message(const Parts&... parts) {
  std::ostringstream text;
  text.precision(10);
  (text << ... << parts);
  return text.str();
}

template <class... Parts>
[[noreturn]] void Fail(const Parts&... parts) {
  throw SpareLogicError(Message(parts...));
}

inline void RequireSameLength(const char* who, std::size_t a, std::size_t b) {
  if (a != b) Fail(who, ": the lengths differ (", a, " and ", b, ")");
}

}  // namespace detail
}  // namespace spare
