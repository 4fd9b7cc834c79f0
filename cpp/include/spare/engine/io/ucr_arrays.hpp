#pragma once

// A UCR file as flat arrays, from which C++ and Python each build their series.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "spare/engine/io/text.hpp"

namespace spare::detail {

struct UcrArrays {
  std::vector<double> values;
  std::vector<std::size_t> offsets{0};  ///< Where each series starts, and the last one ends.
  std::vector<std::string> classes;
  std::vector<std::size_t> lines;
};

/// With the `separator` 0, the first row sets it.
inline UcrArrays ParseUcr(const TextFile& file, char separator = 0) {
  UcrArrays set;
  std::vector<std::size_t> cells;  // per row, padding included
  ForEachRow(file.text, [&](std::size_t line, std::string_view row) {
    if (separator == 0) separator = SeparatorOf(row);
    const std::string_view name = NextCell(row, separator);
    if (row.empty()) file.FailAt(line, "expected a class and then a series");
    if (name.empty()) file.FailAt(line, "the class is missing");
    if (double number = 0; ParseReal(name, number) && number > std::floor(number))
      file.FailAt(line, Quoted(name), " is no class; each row starts with its class");
    const std::size_t start = set.values.size();
    while (!row.empty()) set.values.push_back(RealIn(NextCell(row, separator), file, line));
    cells.push_back(set.values.size() - start);
    while (set.values.size() > start && std::isnan(set.values.back())) set.values.pop_back();
    if (set.values.size() == start) file.FailAt(line, "the series has no values");
    set.offsets.push_back(set.values.size());
    set.classes.emplace_back(name);
    set.lines.push_back(line);
  });
  if (cells.empty()) Fail(file.name, ": holds no rows");
  const auto likeFirst = static_cast<std::size_t>(std::count(cells.begin(), cells.end(), cells[0]));
  if (cells.size() > 2 && likeFirst + 1 == cells.size() && cells.back() < cells[0])
    file.FailAt(set.lines.back(), cells.back(), " values, but all other series have ", cells[0],
                "; if the file is not cut short, pad the series with NaN");
  return set;
}

}  // namespace spare::detail
