#pragma once

// The checks and conversions at the start of `Learn` and `Process`.

#include <cmath>
#include <cstddef>
#include <map>
#include <vector>

#include "spare/core/matrix.hpp"
#include "spare/engine/batch/range.hpp"

namespace spare::detail {

/// Finite vectors of one length as the rows of a table: of `length`, or else of the first's.
template <class It>
Table<double> FiniteRows(const char* who, It first, It last, std::size_t length = 0) {
  Table<double> table(0, length);
  for (; first != last; ++first, ++table.rows) {
    const auto& sample = *first;
    const auto values = AsRange(sample);
    if (table.rows == 0 && length == 0) table.columns = values.size();
    if (values.empty()) Fail(who, ": sample ", table.rows, " has no features");
    if (values.size() != table.columns)
      Fail(who, ": sample ", table.rows, " has length ", values.size(), ", not ", table.columns);
    for (const auto value : values) {
      table.values.push_back(static_cast<double>(value));
      if (!std::isfinite(table.values.back())) Fail(who, ": sample ", table.rows, " has ", value);
    }
  }
  return table;
}

enum class ClassOrder : bool { kAscending, kByAppearance };

/// The distinct labels, and each sample's position among them.
template <class Label>
struct NumberedClasses {
  std::vector<Label> labels;
  std::vector<std::size_t> numbers;

  template <class It>
  NumberedClasses(It label, std::size_t count, ClassOrder order) {
    static_assert(RequireClassLabel<Label>());
    std::map<Label, std::size_t> known;
    std::vector<const std::size_t*> places;
    for (std::size_t i = 0; i < count; ++i, ++label) {
      if constexpr (std::is_floating_point_v<Label>)
        if (std::isnan(*label)) Fail("The label of sample ", i, " is NaN");
      const auto [entry, isNew] = known.try_emplace(*label, known.size());
      if (isNew && order == ClassOrder::kByAppearance) labels.push_back(entry->first);
      places.push_back(&entry->second);
    }
    for (auto& [value, number] : known) {
      if (order == ClassOrder::kByAppearance) break;
      number = labels.size();
      labels.push_back(value);
    }
    for (const std::size_t* place : places) numbers.push_back(*place);
  }
};

}  // namespace spare::detail
