#pragma once

// dlib's two SMO solvers, on a `Hessian`. Its trainers are not used, because they call the kernel
// pair by pair and keep its values in single precision.

#include <dlib/optimization/optimization_solve_qp2_using_smo.h>
#include <dlib/optimization/optimization_solve_qp3_using_smo.h>

#include <algorithm>
#include <cstddef>
#include <vector>

#include "spare/engine/supervised/svm/hessian.hpp"

namespace spare::detail {

/// A `Hessian` in the form of which dlib makes a matrix expression.
struct HessianOp : dlib::does_not_alias {
  using type = double;
  using const_ret_type = double;
  using mem_manager_type = dlib::default_memory_manager;
  using layout_type = dlib::row_major_layout;
  static constexpr long cost = 1, NR = 0, NC = 0;

  Hessian* hessian;

  long nr() const { return static_cast<long>(hessian->Size()); }
  long nc() const { return nr(); }
  double apply(long i, long j) const {
    return hessian->At(static_cast<std::size_t>(i), static_cast<std::size_t>(j));
  }
};

using DlibHessian = dlib::matrix_op<HessianOp>;
using DlibColumn = dlib::matrix_op<dlib::op_pointer_to_col_vect<double>>;

/// The solvers find this in place of dlib's own, which would fetch entry after entry.
inline DlibColumn colm(const dlib::matrix_exp<DlibHessian>& matrix, long j) {
  return dlib::mat(matrix.ref().op.hessian->Column(static_cast<std::size_t>(j)), matrix.nr());
}

}  // namespace spare::detail

template <>
struct dlib::colm_exp<spare::detail::DlibHessian> {
  using type = spare::detail::DlibColumn;
};

namespace spare::detail {

class DlibSolver {
 public:
  DlibSolver(const TrainingKernel& kernel, const SvmProblem& problem, double bytes)
      : problem_(problem), hessian_(kernel, problem, bytes) {}

  DecisionFunction Solve() {
    const std::vector<double>& y = hessian_.Signs();
    const auto size = static_cast<long>(y.size());
    const std::size_t count = problem_.samples.size();
    const DlibHessian q(HessianOp{{}, &hessian_});
    double bias = 0;
    double scale = 1;
    if (problem_.byNu) {
      dlib::solve_qp2_using_smo<Vector> solver;
      try {
        solver(q, dlib::mat(y.data(), size), problem_.nu, alpha_, problem_.eps);
      } catch (const dlib::invalid_nu_error& error) {
        Fail("dlib: ", error.what());
      }
      const double positive = Level(solver.get_gradient(), 1, 1);
      const double negative = Level(solver.get_gradient(), 1, -1);
      scale = 2 / (positive - negative);
      bias = -(positive + negative) / 2;
    } else {
      std::vector<double> linear(y.size(), -1);
      for (std::size_t i = 0; i < y.size() && problem_.regression; ++i)
        linear[i] = problem_.p - y[i] * problem_.targets[i % count];
      dlib::solve_qp3_using_smo<Vector> solver;
      solver(q, dlib::mat(linear.data(), size), dlib::mat(y.data(), size), 0, problem_.c,
             problem_.c, alpha_, problem_.eps);
      bias = -Level(solver.get_gradient(), problem_.c, 0);
    }
    DecisionFunction f{{}, {}, bias * scale};
    for (std::size_t sample = 0; sample < count; ++sample) {
      double coefficient = 0;
      for (std::size_t i = sample; i < y.size(); i += count)
        coefficient += y[i] * alpha_(static_cast<long>(i));
      if (coefficient == 0) continue;
      f.samples.push_back(problem_.samples[sample]);
      f.coefficients.push_back(coefficient * scale);
    }
    return f;
  }

 private:
  using Vector = dlib::matrix<double, 0, 1>;

  /// The value that y·gradient has for free variables, among those with one y, or all if `side`
  /// is 0. Without a free one, the middle of the interval that the others leave for it.
  double Level(const Vector& gradient, double bound, double side) const {
    double sum = 0, free = 0, lowest = -kInfinity, highest = kInfinity;
    for (long i = 0; i < alpha_.size(); ++i) {
      const double y = hessian_.Signs()[static_cast<std::size_t>(i)];
      if (y == -side) continue;
      const double value = y * gradient(i);
      if (alpha_(i) > 0 && alpha_(i) < bound) {
        sum += value;
        ++free;
      } else if ((alpha_(i) > 0) == (y > 0)) {
        lowest = std::max(lowest, value);
      } else {
        highest = std::min(highest, value);
      }
    }
    return free > 0 ? sum / free : (lowest + highest) / 2;
  }

  const SvmProblem& problem_;
  Hessian hessian_;
  Vector alpha_;
};

}  // namespace spare::detail
