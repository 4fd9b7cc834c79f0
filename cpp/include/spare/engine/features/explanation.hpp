#pragma once

// Features as a matrix, and the part that each vertex has in a kernel expansion.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "spare/engine/features/feature_set.hpp"

namespace spare {

/// Feature vectors in compressed sparse rows.
struct SparseFeatures {
  std::vector<std::size_t> starts{0};   ///< Per sample its first entry, and then the end.
  std::vector<std::uint32_t> columns;   ///< Per entry; not sorted within a row.
  std::vector<double> values;           ///< Per entry.
  std::vector<std::uint64_t> features;  ///< Per column, the `Occurrence::feature` that it counts.
};

/// A sum of kernel values, split among the vertices of a graph.
struct Attribution {
  std::vector<double> vertices;
  double rest = 0;  ///< The part of no vertex, which only a graph without features has.
};

namespace detail {

/// Whether explicit features need the unary form for their dot product to be the kernel.
inline bool IsUnary(const FeatureSource& source) {
  return source.overlap == Overlap::kIntersection &&
         source.normalization != Normalization::kTanimoto;
}

/// The columns are the features of `reference`, or else of `source`, in order of first appearance.
inline SparseFeatures ExplicitFeatures(const FeatureSource& source,
                                       const FeatureSource* reference) {
  const auto samples = CountAll(source, IsUnary(source), false);
  HashNumbers columns;
  columns.Reset(0);
  Pacer pacer;
  const auto number = [&](const std::vector<FeatureVector>& some) {
    for (const FeatureVector& sample : some) {
      for (const Feature& feature : sample) columns.Add(feature.key);
      pacer.Worked(sample.size());
    }
  };
  reference != nullptr ? number(CountAll(*reference, IsUnary(source), false)) : number(samples);
  SparseFeatures matrix;
  matrix.features = columns.Hashes();
  for (const FeatureVector& sample : samples) {
    double square = 0;
    for (const Feature& feature : sample) square += feature.value * feature.value;
    const double length = source.normalization == Normalization::kCosine ? std::sqrt(square) : 1;
    for (const Feature& feature : sample) {
      const std::uint32_t column = columns.Find(feature.key);
      if (column == HashNumbers::kAbsent) continue;
      matrix.columns.push_back(column);
      matrix.values.push_back(feature.value / length);
    }
    matrix.starts.push_back(matrix.values.size());
    pacer.Worked(sample.size());
  }
  return matrix;
}

/// Shows an observer each occurrence of a feature in the source's first sample.
inline void Observe(const FeatureSource& source, bool unary,
                    const FeatureCounts::Observer& observer) {
  FeatureCounts counts(unary, observer);
  source.count(0, counts);
}

/// Per feature of `sample`, its terms in Σ coefficients[i]·k(sample, others[i]).
inline std::vector<double> FeatureShares(const FeatureVector& sample, const HashNumbers& numbers,
                                         const FeatureSource& others,
                                         Span<const double> coefficients) {
  const auto term = [dot = others.overlap == Overlap::kDot](double a, double b) {
    return dot ? a * b : std::min(a, b);
  };
  double own = 0;
  for (const Feature& feature : sample) own += term(feature.value, feature.value);
  std::vector<double> shares(sample.size());
  std::vector<std::pair<std::uint32_t, double>> terms;
  const double* coefficient = coefficients.data();
  for (const FeatureVector& other : CountAll(others, false, false)) {
    double theirs = 0;
    double both = 0;
    terms.clear();
    for (const Feature& feature : other) {
      theirs += term(feature.value, feature.value);
      const std::uint32_t at = numbers.Find(feature.key);
      if (at == HashNumbers::kAbsent) continue;
      both += terms.emplace_back(at, term(feature.value, sample[at].value)).second;
    }
    double factor = *coefficient++;
    if (others.normalization == Normalization::kCosine) factor /= std::sqrt(own * theirs);
    if (others.normalization == Normalization::kTanimoto) factor /= own + theirs - both;
    for (const auto& [at, value] : terms) shares[at] += factor * value;
  }
  return shares;
}

/// Splits Σ coefficients[i]·k(graph, others[i]) by feature, a feature's part among its
/// occurrences, and an occurrence's part evenly among its vertices.
inline Attribution Attribute(const FeatureSource& graph, std::size_t order,
                             const FeatureSource& others, Span<const double> coefficients) {
  RequireSameLength("The graphs and their coefficients", others.size, coefficients.size());
  FeatureCounts counts;
  const FeatureVector features = graph.Of(0, counts);
  HashNumbers numbers;
  numbers.Reset(features.size());
  for (const Feature& feature : features) numbers.Add(feature.key);
  const std::vector<double> shares = FeatureShares(features, numbers, others, coefficients);
  std::vector<double> amounts(features.size());
  Observe(graph, false,
          [&](const Occurrence& at) { amounts[numbers.Find(at.feature)] += at.amount; });
  Attribution parts{std::vector<double>(order)};
  Observe(graph, false, [&](const Occurrence& at) {
    const std::uint32_t feature = numbers.Find(at.feature);
    const double share = shares[feature] * at.amount / amounts[feature];
    for (const std::uint32_t vertex : at.vertices)
      parts.vertices[vertex] += share / static_cast<double>(at.vertices.size());
  });
  for (std::size_t f = 0; f < features.size(); ++f)
    if (amounts[f] == 0) parts.rest += shares[f];
  return parts;
}

}  // namespace detail
}  // namespace spare
