#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "spare/engine/strings/local_alignment.hpp"
#include "spare/engine/strings/local_traceback.hpp"

namespace spare {

struct LocalAlignment {
  /// A position in each sequence, or none in the one that has a gap there.
  using Column = std::pair<std::optional<std::size_t>, std::optional<std::size_t>>;

  RealType score = 0;  ///< Never normalised.
  std::vector<Column> columns;
};

/// The score of the best alignment of a part of one range with a part of another (Smith and
/// Waterman, 1981), with affine gaps (Gotoh, 1982). Models Similarity, though it is not positive
/// definite, and, as 1 minus the normalised score, Dissimilarity.
class SmithWaterman {
 public:
  /// The scores of equal and of different symbols, unless `SubstitutionSetup` gave one.
  SPARE_ACCESSOR(Match, scores_.match)
  SPARE_ACCESSOR(Mismatch, scores_.mismatch)
  /// A gap of length k scores `OpenGap() + (k - 1)·ExtendGap()`, with OpenGap ≤ ExtendGap ≤ 0.
  SPARE_ACCESSOR(OpenGap, scores_.openGap)
  SPARE_ACCESSOR(ExtendGap, scores_.extendGap)
  /// "On" makes `Sim` min(1, s(a,b) / sqrt(s(a,a)·s(b,b))). Ranges that score 0 with themselves
  /// then have 1 against each other, and 0 against the rest.
  SPARE_ACCESSOR(Normalize, normalize_)

  /// Scores `a` in the first range against `b` in the second, in that direction only.
  template <class Symbol, class = std::enable_if_t<detail::kIsIntegerSymbol<Symbol>>>
  void SubstitutionSetup(Symbol a, Symbol b, double score) {
    constexpr double kLargest = detail::AlignmentScores::kLargest;
    const RealParameter checked("SmithWaterman: a substitution score", score, -kLargest, kLargest);
    scores_.pairs.Set(detail::SymbolKey(a), detail::SymbolKey(b), checked);
  }

  template <class A, class B, class = detail::IfStrings<A, B>>
  RealType Sim(const A& a, const B& b) const {
    return Comparison(PrepareSim(SampleList<A>::Borrow(a)), PrepareSim(SampleList<B>::Borrow(b)))
        .At(0, 0);
  }
  template <class A, class B, class = detail::IfStrings<A, B>>
  RealType Diss(const A& a, const B& b) const {
    return Comparison(PrepareDiss(SampleList<A>::Borrow(a)), PrepareDiss(SampleList<B>::Borrow(b)))
        .At(0, 0);
  }

  /// A best alignment, which is empty if none scores above 0. Takes six bits per pair of elements.
  template <class A, class B>
  LocalAlignment Align(const A& first, const B& second) const {
    scores_.Check();
    const auto a = ListOf(first);
    const auto b = ListOf(second);
    detail::LocalPath path = detail::TraceLocal(a.size(), b.size(), scores_.openGap,
                                                scores_.extendGap, [&](std::size_t i, double* out) {
                                                  for (std::size_t j = 0; j < b.size(); ++j)
                                                    out[j] = scores_.Of(a[i], b[j]);
                                                });
    LocalAlignment alignment{path.score, {}};
    for (const detail::Step step : path.steps) {
      auto& [inFirst, inSecond] = alignment.columns.emplace_back();
      if (step != detail::Step::kSecond) inFirst = path.row++;
      if (step != detail::Step::kFirst) inSecond = path.column++;
    }
    return alignment;
  }

  bool Symmetric() const { return scores_.pairs.Symmetric(scores_.mismatch); }
  auto Parameters() const { return std::tie(scores_, normalize_); }

  template <class T, class = detail::IfStrings<T>>
  Prepared PrepareSim(const SampleList<T>& samples) const {
    return detail::IsOn(normalize_) ? PrepareRelative(samples, false) : PrepareScores(samples);
  }
  template <class T, class = detail::IfStrings<T>>
  Prepared PrepareDiss(const SampleList<T>& samples) const {
    return PrepareRelative(samples, true);
  }

 private:
  template <class T>
  Prepared PrepareScores(const SampleList<T>& samples) const {
    return detail::PrepareStrings(samples, detail::LocalAlignmentMeasure(scores_));
  }

  template <class T>
  Prepared PrepareRelative(const SampleList<T>& samples, bool distance) const {
    const detail::DiagonalScore diagonal(scores_);
    std::vector<double> own(samples.size());
    for (std::size_t i = 0; i < own.size(); ++i) own[i] = diagonal(samples[i]);
    return std::make_shared<detail::RelativeScores>(PrepareScores(samples), std::move(own),
                                                    distance);
  }

  detail::AlignmentScores scores_;
  StringSwitch normalize_ = detail::OffOrOn("SmithWaterman: Normalize");
};

}  // namespace spare
