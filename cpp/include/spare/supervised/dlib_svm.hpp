#pragma once

// Support vector machines with any kernel on any type. Link with the CMake target spare::dlib.

#include <string>

#include "spare/engine/supervised/svm/dlib_solver.hpp"
#include "spare/engine/supervised/svm/learners.hpp"

namespace spare {
namespace detail {

template <class SampleType, class Similarity>
class DlibEngine {
  static_assert(RequireSimilarity<Similarity, SampleType>());

 public:
  /// It must be symmetric. With one that is not positive semidefinite the solver still ends, at a
  /// local optimum. `Learn` takes a copy.
  SPARE_ACCESSOR(KernelFunction, kernel_)

 protected:
  using Sample = SampleType;

  template <class It>
  static SampleList<Sample> Samples(It first, It last, const Sample* /*like*/) {
    return SampleList<Sample>::Borrow(first, last);
  }

  auto Kernel() const {
    return [kernel = kernel_](const SampleList<Sample>& samples) -> Prepared {
      return PrepareSim(kernel, samples);
    };
  }

  /// Half of the cache is for the whole Gram matrix, if that fits, and half for a solver's columns.
  auto Solver(const SampleList<Sample>& samples, double megabytes) const {
    const double half = megabytes * 0x1p19;
    return [half, kernel = TrainingKernel(Kernel()(samples), half)](const SvmProblem& problem) {
      return DlibSolver(kernel, problem, half).Solve();
    };
  }

 private:
  Similarity kernel_;
};

}  // namespace detail

/// C-SVC or nu-SVC by dlib (King, 2009), one class against one, on samples of any copyable type.
/// Parameters take effect at the next `Learn`. Models Supervised.
template <class Sample, class Similarity, class Label = std::string>
class DlibSvmClass : public detail::SvmClassifier<detail::DlibEngine<Sample, Similarity>, Label> {
 public:
  DlibSvmClass() {
    this->C() = 5;
    this->Nu() = 0.156;
  }
};

/// epsilon-SVR by dlib, on samples of any copyable type. Models Supervised.
template <class Sample, class Similarity>
using DlibSvmApprox = detail::SvmRegressor<detail::DlibEngine<Sample, Similarity>>;

}  // namespace spare
