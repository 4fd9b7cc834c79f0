#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "spare/core/types.hpp"
#include "spare/engine/io/ucr_arrays.hpp"

namespace spare {

struct UcrSet {
  std::vector<std::vector<RealType>> samples;
  std::vector<std::string> labels;
};

/// Reads a file of the UCR time series archive: in each row a class and then a series, separated by
/// tabs, commas or blanks. NaN at the end of a series is padding and is stripped; elsewhere it
/// stays.
/// @throws SpareLogicError with the file, the line and the cause.
inline UcrSet ReadUcr(const std::filesystem::path& path) {
  detail::UcrArrays arrays = detail::ParseUcr(detail::LoadText(path));
  UcrSet set{{}, std::move(arrays.classes)};
  const double* const values = arrays.values.data();
  for (std::size_t i = 0; i < set.labels.size(); ++i)
    set.samples.emplace_back(values + arrays.offsets[i], values + arrays.offsets[i + 1]);
  return set;
}

}  // namespace spare
