#pragma once

// The checks of the C++ tests. `TEST(Name) { ... }` defines a test; main.cpp runs them all.

#include <algorithm>
#include <cmath>
#include <exception>
#include <string>
#include <utility>
#include <vector>

#include "spare/core/errors.hpp"

namespace check {

struct Test {
  Test(const char* testName, void (*testBody)()) : name(testName), body(testBody) {
    All().push_back(this);
  }
  static std::vector<const Test*>& All() {
    static std::vector<const Test*> all;
    return all;
  }

  const char* name;
  void (*body)();
};

/// Not a `std::exception`, so that a check for an exception cannot mistake it for one.
struct Failure {
  std::string message;
};

inline void That(bool holds, int line, const char* what) {
  if (!holds) throw Failure{spare::detail::Message("line ", line, ": ", what)};
}

/// To within `tolerance`: relative, or absolute below 1.
inline void Close(int line, double actual, double expected, double tolerance = 1e-12) {
  const double allowed = tolerance * std::max(1.0, std::abs(expected));
  if (actual == expected || (std::isfinite(expected) && std::abs(actual - expected) <= allowed))
    return;
  throw Failure{spare::detail::Message("line ", line, ": ", actual, " is not ", expected,
                                       " (off by ", actual - expected, ")")};
}

template <class Error, class Body>
bool Throws(const Body& body) {
  try {
    body();
  } catch (const Error&) {
    return true;
  }
  return false;
}

}  // namespace check

#define TEST(Name)                                   \
  static void Name();                                \
  static const check::Test kTest##Name(#Name, Name); \
  static void Name()
#define CHECK(...) check::That(static_cast<bool>(__VA_ARGS__), __LINE__, #__VA_ARGS__)
#define CHECK_CLOSE(...) check::Close(__LINE__, __VA_ARGS__)
#define CHECK_THROWS_AS(Error, ...) \
  check::That(check::Throws<Error>([&] { __VA_ARGS__; }), __LINE__, "no error from " #__VA_ARGS__)
#define CHECK_THROWS(...) CHECK_THROWS_AS(spare::SpareLogicError, __VA_ARGS__)
