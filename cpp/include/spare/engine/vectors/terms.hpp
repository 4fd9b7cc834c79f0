#pragma once

// The sums over coordinates that measures on vectors are made of, for one pair or a lane each.

#include <cmath>
#include <cstddef>
#include <type_traits>
#include <vector>

#include "spare/core/errors.hpp"
#include "spare/engine/batch/range.hpp"
#include "spare/engine/simd/pack.hpp"

namespace spare::detail {

enum class Terms : unsigned char { kSquares, kAbsolutes, kLargest, kProducts, kMismatches };

/// How a measure on vectors reduces the coordinates, in a form that batch kernels can run.
struct VectorFormula {
  Terms terms;
  bool root = false;                 ///< Take the square root of the sum.
  std::vector<double> weights = {};  ///< One per coordinate, or none.

  void RequireDimension(std::size_t dimension) const {
    if (!weights.empty() && weights.size() != dimension)
      Fail("There are ", weights.size(), " weights for vectors of length ", dimension);
  }
};

/// A measure offers its formula, or none, as a pointer or an optional.
template <class D>
using FormulaCall = decltype(Some<D>().Formula());

template <Terms Kind, bool Weighted>
struct Term {
  /// The total with one more coordinate. `weights` is read only if `Weighted`.
  template <bool Fused = false, class P>
  SPARE_INLINE static P Add(const P& total, const P& a, const P& b, const double* weights,
                            std::size_t coordinate) {
    if constexpr (Kind == Terms::kProducts) {
      return MulAdd<Fused>(a, b, total);
    } else if constexpr (Kind == Terms::kMismatches) {
      // Scaling twice lifts even the least difference past 1.
      return total + Min(Abs(a - b) * 0x1p600 * 0x1p600, P::All(1));
    } else if constexpr (Kind == Terms::kSquares) {
      const auto difference = a - b;
      return MulAdd<Fused>(Weigh(difference, weights, coordinate), difference, total);
    } else if constexpr (Kind == Terms::kAbsolutes && Weighted) {
      return MulAdd<Fused>(Abs(a - b), P::All(weights[coordinate]), total);
    } else if constexpr (Kind == Terms::kAbsolutes) {
      return total + Abs(a - b);
    } else {
      const P gap = Weigh(Abs(a - b), weights, coordinate);
      // Batches hold no NaN, but one pair is not checked, and `Max` would drop it.
      if constexpr (P::kLanes == 1)
        return {std::isnan(total.raw) ? total.raw : Max(total, gap).raw};
      return Max(total, gap);
    }
  }

 private:
  template <class P>
  SPARE_INLINE static P Weigh(const P& value, [[maybe_unused]] const double* weights,
                              [[maybe_unused]] std::size_t coordinate) {
    if constexpr (Weighted) {
      return value * weights[coordinate];
    } else {
      return {value.raw};
    }
  }
};

/// A term with its weights, as a panel's loop takes it.
template <class Term>
struct TermAdder {
  const double* weights;

  template <class P>
  SPARE_INLINE P operator()(const P& total, const P& a, const P& b, std::size_t coordinate) const {
    return Term::Add(total, a, b, weights, coordinate);
  }
};

/// Calls `use(Term<...>{})` with the term of a formula that measures differences.
template <class Use>
auto WithDifferenceTerm(const VectorFormula& formula, const Use& use) {
  const bool weighted = !formula.weights.empty();
  if (formula.terms == Terms::kSquares)
    return weighted ? use(Term<Terms::kSquares, true>{}) : use(Term<Terms::kSquares, false>{});
  if (formula.terms == Terms::kAbsolutes)
    return weighted ? use(Term<Terms::kAbsolutes, true>{}) : use(Term<Terms::kAbsolutes, false>{});
  return weighted ? use(Term<Terms::kLargest, true>{}) : use(Term<Terms::kLargest, false>{});
}

template <class Use>
auto WithTerm(const VectorFormula& formula, const Use& use) {
  if (formula.terms == Terms::kProducts) return use(Term<Terms::kProducts, false>{});
  if (formula.terms == Terms::kMismatches) return use(Term<Terms::kMismatches, false>{});
  return WithDifferenceTerm(formula, use);
}

/// A vector argument is a numeric range, or one number.
template <class T>
inline constexpr bool kIsVector = std::is_arithmetic_v<T> || kIsNumericRange<T>;
template <class... T>
using IfVectors = std::enable_if_t<(kIsVector<T> && ...)>;

template <class T>
auto AsVector(const T& vector) {
  if constexpr (std::is_arithmetic_v<T>) {
    return Range<const T*>{&vector, &vector + 1};
  } else {
    return AsRange(vector);
  }
}

template <class A, class B>
double Evaluate(const VectorFormula& formula, const A& first, const B& second) {
  const auto a = AsVector(first);
  const auto b = AsVector(second);
  RequireSameLength("Vectors", a.size(), b.size());
  formula.RequireDimension(a.size());
  const double sum = WithTerm(formula, [&](auto term) {
    Reals<1> total{0};
    auto other = b.begin();
    std::size_t coordinate = 0;
    for (const auto& value : a)
      total =
          term.Add(total, Reals<1>{static_cast<double>(value)},
                   Reals<1>{static_cast<double>(*other++)}, formula.weights.data(), coordinate++);
    return total.raw;
  });
  return formula.root ? std::sqrt(sum) : sum;
}

/// Weights as `WeightSetup` takes them.
template <class R>
std::vector<double> CheckedWeights(const R& weights) {
  std::vector<double> checked = ToReals(weights);
  for (const double weight : checked)
    if (!(weight >= 0 && weight < kInfinity))
      Fail("A weight must be a finite number of at least 0, not ", weight);
  return checked;
}

}  // namespace spare::detail
