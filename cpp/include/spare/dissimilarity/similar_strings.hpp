#pragma once

// `Within` for edit distances, without comparing all pairs.

#include <atomic>
#include <cstddef>
#include <limits>
#include <optional>
#include <vector>

#include "spare/core/neighbours.hpp"
#include "spare/engine/strings/qgram_index.hpp"

namespace spare {
namespace detail {

/// Looks up the rows of a comparison in an index of its columns. The measure itself then gives the
/// distances of the candidates.
class IndexedSearch {
 public:
  IndexedSearch(const PackedStrings& rows, const PackedStrings& columns, double radius)
      : rows_(rows),
        columns_(columns),
        radius_(radius),
        rowCodes_(rows.Join(columns).rowCodes),
        index_(columns, LengthsOf(rows), *rows.Measure().scale, radius) {}

  /// Whether, on some of the rows, the index is quicker than comparing all pairs in vector lanes.
  bool Pays() const {
    constexpr std::size_t kTried = 32, kCandidateCost = 24;  // in pairs of a full block
    std::size_t cost = 0, tried = 0;
    Lookup lookup;
    for (std::size_t row = 0; row < rows_.Size(); row += DivideUp(rows_.Size(), kTried), ++tried) {
      cost += Find(row, lookup);
      cost += kCandidateCost * lookup.candidates.size();
    }
    return cost < tried * columns_.Size();
  }

  std::vector<ClosePair> Run(const Comparison& comparison, std::size_t most) const {
    constexpr std::size_t kRowsPerTask = 256;
    std::vector<std::vector<ClosePair>> parts(DivideUp(rows_.Size(), kRowsPerTask));
    std::atomic<std::size_t> total{0};
    const Progress progress(rows_.Size());
    ParallelChunks(rows_.Size(), kRowsPerTask, [&](std::size_t first, std::size_t last) {
      std::vector<ClosePair>& part = parts[first / kRowsPerTask];
      std::vector<double> distances;
      Lookup lookup;
      Pacer pacer;
      for (std::size_t row = first; row < last; ++row) {
        pacer.Worked(Find(row, lookup));
        distances.resize(lookup.candidates.size());
        comparison.Fill({{&row, 1}, lookup.candidates, distances.data()});
        for (std::size_t i = 0; i < distances.size(); ++i)
          if (distances[i] <= radius_) part.push_back({row, lookup.candidates[i], distances[i]});
      }
      total += part.size();
      if (total > most)
        throw SpareRuntimeError(Message("More than ", most, " pairs are within ", radius_,
                                        ", which is more than fits in memory"));
      progress.Advance(last - first);
    });
    std::vector<ClosePair> pairs;
    pairs.reserve(total);
    for (const auto& part : parts) pairs.insert(pairs.end(), part.begin(), part.end());
    return pairs;
  }

 private:
  using Lookup = QgramIndex::Lookup;

  static std::vector<std::size_t> LengthsOf(const PackedStrings& strings) {
    std::vector<std::size_t> lengths(strings.Size());
    for (std::size_t i = 0; i < lengths.size(); ++i) lengths[i] = strings.TextOf(i).size();
    return lengths;
  }

  std::size_t Find(std::size_t row, Lookup& lookup) const {
    lookup.query.clear();
    for (const Code code : rows_.TextOf(row)) lookup.query.push_back(rowCodes_[code]);
    // Only the wider targets count bits in one instruction.
    return Dispatch([&](auto /*lanes*/) SPARE_KERNEL { return index_.Find(lookup); });
  }

  const PackedStrings &rows_, &columns_;
  double radius_;
  std::vector<Code> rowCodes_;
  QgramIndex index_;
};

}  // namespace detail

/// What `WithinOf` returns. If the measure counts edits (`Osa`, `DamerauLevenshtein`, `Indel`, or
/// `Levenshtein` with costs that are equal or rule out substitutions), an exact index of lengths
/// and q-grams finds the pairs wherever that is quicker than comparing them all.
inline std::vector<ClosePair> SimilarStringsOf(
    const Comparison& comparison, double radius,
    std::size_t most = std::numeric_limits<std::size_t>::max()) {
  constexpr std::size_t kLeastRows = 256;  // fewer do not repay building the index
  const auto* rows = dynamic_cast<const detail::PackedStrings*>(&comparison.Rows());
  const auto* columns = dynamic_cast<const detail::PackedStrings*>(&comparison.Columns());
  if (rows != nullptr && columns != nullptr && rows->Measure().scale && radius >= 0 &&
      rows->Size() >= kLeastRows) {
    const detail::IndexedSearch search(*rows, *columns, radius);
    if (search.Pays()) return search.Run(comparison, most);
  }
  return WithinOf(comparison, radius, most);
}

/// What `Within` returns, through `SimilarStringsOf`. 0 threads means every usable core.
template <class Measure, class X, class Y>
std::vector<ClosePair> SimilarStrings(const Measure& measure, const X& x, const Y& y, double radius,
                                      std::size_t threads = 0) {
  const ThreadScope scope(threads);
  const Prepared rows = PrepareDiss(measure, ListOf(x));
  const bool same = static_cast<const void*>(&x) == static_cast<const void*>(&y);
  return SimilarStringsOf({rows, same ? rows : PrepareDiss(measure, ListOf(y))}, radius);
}

}  // namespace spare
