#pragma once

#include <Eigen/Core>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "spare/core/errors.hpp"
#include "spare/core/monitor.hpp"
#include "spare/core/random.hpp"
#include "spare/engine/simd/pack.hpp"

namespace spare::detail {

/// Makes a column a unit vector orthogonal to the orthonormal columns from `first` up to it.
inline void Orthonormalize(Eigen::MatrixXd& vectors, Eigen::Index first, Eigen::Index column) {
  Checkpoint();
  auto vector = vectors.col(column);
  for (Eigen::Index j = first; j < column; ++j)
    vector -= vectors.col(j).dot(vector) * vectors.col(j);
  vector /= vector.cwiseAbs().maxCoeff();
  vector.normalize();
}

/// The eigenvalues of a symmetric matrix, and the eigenvectors of the largest few.
///
/// Eigen's solver finds all the eigenvectors. From order 60 on, a few are found two to five times
/// as fast by inverse iteration on the tridiagonal form, and one is found a little faster even
/// below that. Large matrices always go that way, since Eigen's solver cannot be cancelled.
class Spectrum {
  using Index = Eigen::Index;

 public:
  /// The matrix must have at least one row. About `wanted` vectors will be asked for.
  explicit Spectrum(const Eigen::MatrixXd& matrix, Index wanted = 1)
      : n_(matrix.rows()), reflectors_(n_ + kPadding, n_), diagonal_(n_), beside_(n_), tau_(n_) {
    const double largest = matrix.cwiseAbs().maxCoeff();
    scale_ = largest > 0 ? largest : 1;
    if (!matrix.allFinite()) Fail("Eigenvectors: the matrix has an entry that is not finite");
    reflectors_.topRows(n_) = matrix / scale_;
    reflectors_.bottomRows(kPadding).setZero();
    for (Index j = 0; j < n_; ++j)
      for (Index i = j + 1; i < n_; ++i)
        if (std::abs(reflectors_(i, j) - reflectors_(j, i)) > 1e-12)
          Fail(
              "Eigenvectors needs a symmetric matrix, or a transition matrix of an undirected "
              "graph");
    Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
    const bool whole = wanted > 1 && (n_ < kLeastOrder || (6 * wanted > n_ && n_ <= kQuickOrder));
    if (whole) {
      solver.compute(reflectors_.topRows(n_));
    } else {
      Tridiagonalize();
      solver.computeFromTridiagonal(diagonal_, beside_.head(n_ - 1), Eigen::EigenvaluesOnly);
    }
    if (solver.info() != Eigen::Success)
      throw SpareRuntimeError("Eigenvectors: the eigenvalues did not converge");
    values_ = solver.eigenvalues().reverse();
    if (whole) all_ = solver.eigenvectors().rowwise().reverse();
    norm_ = std::max({1.0, values_[0], -values_[n_ - 1]});
  }

  /// The largest is number 0.
  double Value(Index k) const { return values_[k] * scale_; }

  /// How often the largest eigenvalue occurs.
  Index LeadingMultiplicity() const {
    return (values_.array() >= values_[0] - 1e-9 * norm_).count();
  }

  /// Orthonormal eigenvectors of the `count` largest eigenvalues.
  Eigen::MatrixXd Vectors(Index count) const { return Vectors(0, count); }

  /// The same for `count` eigenvalues from number `first` on.
  Eigen::MatrixXd Vectors(Index first, Index count) const {
    if (all_.size() > 0) return all_.middleCols(first, count);
    const auto values = values_.tail(n_ - first);
    Eigen::MatrixXd vectors(n_, count);
    Random random;
    Index close = 0;
    for (Index k = 0; k < count; ++k) {
      // Vectors of eigenvalues that are farther apart come out orthogonal by themselves.
      while (values[close] - values[k] > 1e-2 * norm_) ++close;
      // A shift just off a repeated eigenvalue amplifies all its vectors about equally.
      const double shift = values[k] + 1e-13 * norm_;
      for (Index i = 0; i < n_; ++i) vectors(i, k) = random.Uniform() - 0.5;
      for (int pass = 0; pass < 3; ++pass) {
        SolveShifted(shift, vectors.col(k).data());
        Orthonormalize(vectors, close, k);
      }
      Orthonormalize(vectors, close, k);
    }
    for (Index i = n_ - 2; i >= 0; --i) {
      Checkpoint();
      const auto reflector = reflectors_.col(i).segment(i + 1, n_ - i - 1);
      for (Index k = 0; k < count; ++k) {
        auto tail = vectors.col(k).tail(n_ - i - 1);
        tail -= tau_[i] * reflector.dot(tail) * reflector;
      }
    }
    return vectors;
  }

 private:
  static constexpr Index kLeastOrder = 60;
  /// Eigen solves this in about a tenth of a second.
  static constexpr Index kQuickOrder = 600;
  /// Zeros after each column, so that whole vectors can run past its end.
  static constexpr Index kPadding = kMostLanes;

  /// Householder's reduction, on the lower triangle. Step i replaces the rest of the matrix by
  /// A - v pᵀ - p vᵀ; that update waits for the next step, which has to read the matrix anyway.
  void Tridiagonalize() {
    Eigen::VectorXd v = Eigen::VectorXd::Zero(n_ + kPadding);
    Eigen::VectorXd p = v;
    Eigen::VectorXd next = v;
    for (Index i = 0; i < n_; ++i) {
      Checkpoint();
      auto column = reflectors_.col(i);
      column.tail(n_ + kPadding - i) -= (v * p[i] + p * v[i]).tail(n_ + kPadding - i);
      diagonal_[i] = column[i];
      beside_[i] = 0;
      const Index rest = n_ - i - 1;
      if (rest == 0) break;
      column.segment(i + 1, rest).makeHouseholderInPlace(tau_[i], beside_[i]);
      column[i + 1] = 1;
      next.setZero();
      UpdateAndMultiply(i + 1, v.data(), p.data(), column.data(), next.data());
      v = column;
      next *= tau_[i];
      p = next - 0.5 * tau_[i] * next.dot(v) * v;
    }
  }

  /// From row and column `first` on: A -= v pᵀ + p vᵀ, and then product += A w.
  void UpdateAndMultiply(Index first, const double* v, const double* p, const double* w,
                         double* product) {
    Dispatch([=, n = n_, matrix = reflectors_.data()](auto lanes) SPARE_KERNEL {
      using Pack = Reals<lanes.value>;
      for (Index j = first; j < n; ++j) {
        double* const column = matrix + j * (n + kPadding);
        const auto vj = Pack::All(v[j]);
        const auto pj = Pack::All(p[j]);
        const auto wj = Pack::All(w[j]);
        auto dot = Pack::All(0);
        for (Index i = j + 1; i < n; i += Index{lanes.value}) {
          const auto a = Pack::Load(column + i) - Pack::Load(v + i) * pj - Pack::Load(p + i) * vj;
          a.Store(column + i);
          MulAdd(a, wj, Pack::Load(product + i)).Store(product + i);
          dot = MulAdd(a, Pack::Load(w + i), dot);
        }
        column[j] -= 2 * v[j] * p[j];
        product[j] += column[j] * w[j] + Sum(dot);
      }
    });
  }

  /// Replaces x by (T - shift·I)⁻¹ x, by elimination with row exchanges.
  void SolveShifted(double shift, double* x) const {
    struct Row {
      double pivot, second, third;
    };
    std::vector<Row> upper(static_cast<std::size_t>(n_));
    Row row{diagonal_[0] - shift, beside_[0], 0};
    for (Index i = 0; i < n_; ++i) {
      const bool last = i + 1 == n_;
      Row below = last ? Row{} : Row{beside_[i], diagonal_[i + 1] - shift, beside_[i + 1]};
      if (std::abs(below.pivot) > std::abs(row.pivot)) {
        std::swap(row, below);
        std::swap(x[i], x[i + 1]);
      }
      if (std::abs(row.pivot) < 1e-20) row.pivot = 1e-20;
      upper[static_cast<std::size_t>(i)] = row;
      const double factor = below.pivot / row.pivot;
      if (!last) x[i + 1] -= factor * x[i];
      row = {below.second - factor * row.second, below.third - factor * row.third, 0};
    }
    double after = 0;
    double afterThat = 0;
    for (Index i = n_ - 1; i >= 0; --i) {
      const Row& solved = upper[static_cast<std::size_t>(i)];
      x[i] = (x[i] - solved.second * after - solved.third * afterThat) / solved.pivot;
      afterThat = std::exchange(after, x[i]);
    }
  }

  Index n_;
  Eigen::MatrixXd reflectors_;
  Eigen::VectorXd diagonal_, beside_, tau_;
  Eigen::VectorXd values_;  ///< Descending, of the matrix scaled to entries of at most 1.
  Eigen::MatrixXd all_;     ///< The eigenvectors, if Eigen found them.
  double scale_, norm_;
};

}  // namespace spare::detail
