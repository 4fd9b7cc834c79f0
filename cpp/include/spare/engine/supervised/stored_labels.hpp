#pragma once

// Class labels in a saved model: their number, then each as quoted text on a line of its own.

#include <iomanip>
#include <limits>
#include <string>
#include <type_traits>
#include <vector>

#include "spare/engine/text_serialisation.hpp"

namespace spare::detail {

/// A label is a string or a number, or has `<<` and `>>`.
template <class Label>
void WriteLabels(std::ostream& out, const std::vector<Label>& labels) {
  WriteReals(out, {static_cast<double>(labels.size())});
  for (const Label& label : labels) {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text << std::setprecision(std::numeric_limits<long double>::max_digits10) << label;
    out << std::quoted(text.str()) << '\n';
  }
}

template <class Label>
std::vector<Label> ReadLabels(std::istream& in) {
  std::vector<Label> labels;
  for (auto left =
           WholeNumber("A saved model", "the number of classes", ReadReals(in, 1)[0], 1, 1U << 30U);
       left > 0; --left) {
    std::string quoted;
    if (!(in >> std::quoted(quoted) >> std::ws)) FailOnDamage();
    if constexpr (std::is_same_v<Label, std::string>) {
      labels.push_back(quoted);
    } else {
      std::istringstream text(quoted);
      text.imbue(std::locale::classic());
      if constexpr (std::is_arithmetic_v<Label>) text >> std::noskipws;  // a blank is a `char` too
      Label label{};
      if (!(text >> label)) FailOnDamage();
      labels.push_back(label);
    }
  }
  return labels;
}

}  // namespace spare::detail
