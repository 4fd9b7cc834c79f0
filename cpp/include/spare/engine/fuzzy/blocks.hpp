#pragma once

// Evaluators work on blocks of samples. A block of `count` samples holds the `count` values of
// variable 0, then those of variable 1, and so on, so that a vector holds one variable of several
// samples. One sample is a block of one.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "spare/core/errors.hpp"
#include "spare/core/parallel.hpp"
#include "spare/engine/batch/range.hpp"
#include "spare/engine/simd/pack.hpp"
#include "spare/engine/text_serialisation.hpp"

namespace spare::detail {

template <class R>
std::vector<double> FiniteReals(const char* who, const R& numbers) {
  std::vector<double> values = ToReals(numbers);
  for (const double value : values)
    if (!std::isfinite(value)) Fail(who, ": every value must be finite, not ", value);
  return values;
}

/// Calls `body(lanes, first)` for each whole vector of `count` samples, and with one lane for the
/// rest. Write the body as a kernel for `Dispatch`.
template <class Body>
void ForEachPack(std::size_t count, const Body& body) {
  Dispatch([&](auto lanes) SPARE_KERNEL {
    std::size_t first = 0;
    for (; first + lanes.value <= count; first += lanes.value) body(lanes, first);
    for (; first < count; ++first) body(Lanes<1>{}, first);
  });
}

template <class Evaluator>
using EvalBlockCall = decltype(Some<Evaluator>().EvalBlock(nullptr, 0, nullptr));

/// Evaluates `count` reals, with the evaluator's own `EvalBlock` if it has one.
template <class Evaluator>
void EvalEach(const Evaluator& evaluator, const double* x, std::size_t count, double* out) {
  if constexpr (kCompiles<EvalBlockCall, Evaluator>) {
    evaluator.EvalBlock(x, count, out);
  } else {
    for (std::size_t i = 0; i < count; ++i) out[i] = std::isnan(x[i]) ? x[i] : evaluator.Eval(x[i]);
  }
}

inline void Transpose(const double* from, std::size_t rows, std::size_t columns, double* to) {
  if (rows < columns) {
    for (std::size_t i = 0; i < rows; ++i)
      for (std::size_t j = 0; j < columns; ++j) to[j * rows + i] = from[i * columns + j];
  } else {
    for (std::size_t j = 0; j < columns; ++j)
      for (std::size_t i = 0; i < rows; ++i) to[j * rows + i] = from[i * columns + j];
  }
}

/// Maps `count` rows of `inWidth` values to rows of `outWidth`, on the threads of the scope.
/// `evalBlock(in, count, out, scratch)` gets room for `scratchWidth` values per sample.
template <class EvalBlock>
void MapRows(const double* in, std::size_t inWidth, std::size_t count, double* out,
             std::size_t outWidth, std::size_t scratchWidth, const EvalBlock& evalBlock) {
  constexpr std::size_t kBlock = 128;  // keeps the values between the stages in the cache
  constexpr std::size_t kTask = 16 * kBlock;
  const Progress progress(count);
  ParallelChunks(count, kTask, [&](std::size_t first, std::size_t last) {
    const std::size_t room = std::min(kBlock, last - first);
    Scratch<double> memory;
    double* const inBlock = memory.Reserve((inWidth + outWidth + scratchWidth) * room);
    double* const outBlock = inBlock + inWidth * room;
    for (std::size_t row = first; row < last; row += room) {
      const std::size_t size = std::min(room, last - row);
      Transpose(in + row * inWidth, size, inWidth, inBlock);
      evalBlock(inBlock, size, outBlock, outBlock + outWidth * room);
      Transpose(outBlock, outWidth, size, out + row * outWidth);
      Checkpoint();
    }
    progress.Advance(last - first);
  });
}

}  // namespace spare::detail
