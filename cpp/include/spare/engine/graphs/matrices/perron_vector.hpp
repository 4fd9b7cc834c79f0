#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "spare/engine/graphs/matrices/spectrum.hpp"

namespace spare::detail {

/// The leading eigenvector of a large symmetric matrix by Lanczos iteration, where that is safe.
///
/// If no entry is negative and the entries connect all rows, the largest eigenvalue is simple and
/// its vector positive (Perron and Frobenius), so a start from all ones cannot miss it.
class PerronVector {
  using Index = Eigen::Index;

 public:
  /// Nothing if the matrix is small, is not of that kind, or has too small a gap after the largest
  /// eigenvalue to converge early.
  static std::optional<Eigen::VectorXd> Of(const Eigen::MatrixXd& matrix) {
    PerronVector search;
    if (matrix.rows() < kLeastOrder || !search.Collect(matrix)) return std::nullopt;
    return search.Iterate();
  }

 private:
  static constexpr Index kLeastOrder = 128;

  /// Lists the entries column by column as it reaches them, and tells whether the matrix suits.
  bool Collect(const Eigen::MatrixXd& matrix) {
    const auto n = static_cast<std::size_t>(matrix.rows());
    columns_.resize(n);
    std::vector<bool> reached(n);
    reached[0] = true;
    std::vector<Index> order{0};
    for (std::size_t next = 0; next < order.size(); ++next) {
      Checkpoint();
      const Index j = order[next];
      for (Index i = 0; i < matrix.rows(); ++i) {
        const double entry = matrix(i, j);
        if (entry == 0) continue;
        if (!(entry > 0 && entry < 1e100) || entry != matrix(j, i)) return false;
        columns_[static_cast<std::size_t>(j)].emplace_back(i, entry);
        if (reached[static_cast<std::size_t>(i)]) continue;
        reached[static_cast<std::size_t>(i)] = true;
        order.push_back(i);
      }
    }
    return order.size() == n;
  }

  Eigen::VectorXd Times(const Eigen::VectorXd& x) const {
    Eigen::VectorXd product(x.size());
    double* out = product.data();
    for (const auto& column : columns_) {
      double sum = 0;
      for (const auto& [i, entry] : column) sum += entry * x[i];
      *out++ = sum;
    }
    return product;
  }

  std::optional<Eigen::VectorXd> Iterate() const {
    const auto n = static_cast<Index>(columns_.size());
    const Index most = std::max<Index>(n / 4, 64);
    std::vector<Eigen::VectorXd> basis{Eigen::VectorXd::Ones(n).normalized()};
    Eigen::MatrixXd reduced = Eigen::MatrixXd::Zero(most + 1, most + 1);
    for (Index m = 1, check = 16; m <= most; ++m) {
      Checkpoint();
      Eigen::VectorXd next = Times(basis.back());
      const double alpha = reduced(m - 1, m - 1) = basis.back().dot(next);
      next -= alpha * basis.back();
      if (m > 1) next -= reduced(m - 1, m - 2) * basis[basis.size() - 2];
      for (const Eigen::VectorXd& earlier : basis) next -= earlier.dot(next) * earlier;
      const double beta = reduced(m, m - 1) = reduced(m - 1, m) = next.norm();
      const bool exhausted = beta <= 1e-8 * reduced(0, 0);
      if (m == check || m == most || exhausted) {
        check += check / 3;
        const Spectrum ritz(reduced.topLeftCorner(m, m));
        const Eigen::VectorXd weights = ritz.Vectors(1);
        const double gap = m > 1 ? ritz.Value(0) - ritz.Value(1) : ritz.Value(0);
        // The residual over the gap bounds the error of the vector.
        if (gap > 1e-4 * ritz.Value(0) && beta * std::abs(weights[m - 1]) <= 1e-13 * gap) {
          Eigen::VectorXd vector = Eigen::VectorXd::Zero(n);
          for (Index k = 0; k < m; ++k) vector += weights[k] * basis[static_cast<std::size_t>(k)];
          return vector;
        }
      }
      if (exhausted) break;
      basis.emplace_back(next / beta);
    }
    return std::nullopt;
  }

  std::vector<std::vector<std::pair<Index, double>>> columns_;
};

}  // namespace spare::detail
