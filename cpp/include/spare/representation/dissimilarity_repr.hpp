#pragma once

#include <cstddef>
#include <type_traits>

#include "spare/core/matrix.hpp"

namespace spare {

/// Embeds a sample as its dissimilarities to some prototypes (Pękalska and Duin, 2005), on the
/// scope's threads. Models Representation.
template <class Dissimilarity>
class DissimilarityRepr {
 public:
  SPARE_ACCESSOR(DissAgent, agent_)

  /// Writes `out(i, j)` of a `Table` or an Eigen matrix that has the right size.
  template <class X, class R, class Matrix>
  void getMatrix(const X& samples, const R& prototypes, Matrix& out) const {
    const Table<double> table = Embed(ListOf(samples), prototypes);
    if constexpr (std::is_same_v<Matrix, Table<double>>) {
      RequireShape(table, out.rows, out.columns);
      out = table;
    } else {
      RequireShape(table, static_cast<std::size_t>(out.rows()),
                   static_cast<std::size_t>(out.cols()));
      const double* value = table.values.data();
      for (decltype(out.rows()) i = 0; i < out.rows(); ++i)
        for (decltype(out.cols()) j = 0; j < out.cols(); ++j) out(i, j) = *value++;
    }
  }

  /// Makes `out` a container of one container per sample.
  template <class X, class R, class Rows>
  void getVectors(const X& samples, const R& prototypes, Rows& out) const {
    const Table<double> table = Embed(ListOf(samples), prototypes);
    out.resize(table.rows);
    std::size_t i = 0;
    for (auto& row : out) row.assign(table.Row(i).begin(), table.Row(i).end()), ++i;
  }

  template <class Sample, class R, class Row>
  void getVector(const Sample& sample, const R& prototypes, Row& out) const {
    const Table<double> table = Embed(SampleList<Sample>::Borrow(sample), prototypes);
    out.assign(table.values.begin(), table.values.end());
  }

 private:
  template <class T, class R>
  Table<double> Embed(const SampleList<T>& samples, const R& prototypes) const {
    return MatrixOf({PrepareDiss(agent_, samples), PrepareDiss(agent_, ListOf(prototypes))});
  }

  static void RequireShape(const Table<double>& table, std::size_t rows, std::size_t columns) {
    if (rows != table.rows || columns != table.columns)
      detail::Fail("The matrix must be ", table.rows, " by ", table.columns, ", not ", rows, " by ",
                   columns);
  }

  Dissimilarity agent_;
};

}  // namespace spare
