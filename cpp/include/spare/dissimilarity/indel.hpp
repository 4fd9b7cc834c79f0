#pragma once

#include "spare/engine/strings/bit_parallel.hpp"

namespace spare {

/// The fewest insertions and deletions that turn one range into another: both lengths, less twice
/// that of the longest common subsequence. `Normalize() = "On"` divides by the sum of the lengths.
class Indel
    : public detail::BitParallelDistance<detail::IndelColumn, detail::Divisor::kBothLengths> {};

}  // namespace spare
