#pragma once

// What `Save` writes and `Load` reads: lines of numbers, each led by its length, with every digit
// that a double needs and in no locale's manner.

#include <cmath>
#include <cstddef>
#include <istream>
#include <locale>
#include <ostream>
#include <sstream>
#include <string>
#include <vector>

#include "spare/core/errors.hpp"

namespace spare::detail {

inline void WriteReals(std::ostream& out, const std::vector<double>& values) {
  std::ostringstream line;
  line.imbue(std::locale::classic());
  line.precision(17);
  line << values.size();
  for (const double value : values) line << ' ' << value;
  if (!(out << line.str() << '\n')) throw SpareRuntimeError("The model could not be written");
}

[[noreturn]] inline void FailOnDamage() { Fail("The saved model is damaged or cut short"); }

inline std::vector<double> ReadReals(std::istream& in) {
  std::string text;
  if (!std::getline(in, text) || in.eof()) FailOnDamage();
  std::istringstream line(text);
  line.imbue(std::locale::classic());
  std::size_t count = 0;
  if (!(line >> count) || count > text.size()) FailOnDamage();
  std::vector<double> values(count);
  for (double& value : values)
    if (!(line >> value)) FailOnDamage();
  return values;
}

inline std::vector<double> ReadReals(std::istream& in, std::size_t count) {
  std::vector<double> values = ReadReals(in);
  if (values.size() != count) FailOnDamage();
  return values;
}

/// A number that must be whole, and from `least` to `most`.
inline std::size_t WholeNumber(const char* who, const char* what, double value, std::size_t least,
                               std::size_t most) {
  if (!(value >= static_cast<double>(least) && value <= static_cast<double>(most)) ||
      value != std::floor(value))
    Fail(who, ": ", what, " must be a whole number from ", least, " to ", most, ", not ", value);
  return static_cast<std::size_t>(value);
}

}  // namespace spare::detail
