// The support vector machines of both solvers, on vectors with a Gaussian kernel.
//
// Words: CLASS fit|predict SIGMA

#include "job.hpp"
#include "spare/dissimilarity/euclidean.hpp"
#include "spare/similarity/distance_kernels.hpp"
#include "spare/supervised/dlib_svm.hpp"
#include "spare/supervised/libsvm.hpp"

namespace {

using namespace spare;
using bench::Values;

void Run(bench::Job& job) {
  const double sigma = job.Number(2);
  const auto libsvm = [&](auto svm) { return svm.Gamma() = 0.5 / sigma / sigma, svm; };
  const auto dlib = [&](auto svm) {
    return svm.C() = 1, svm.KernelFunction().Sigma() = sigma, svm;
  };
  using Rbf = RBFKernel<Euclidean>;
  job.Choose(0, {
                    {"SvmClass", [&] { job.ReportSupervised<int>(libsvm(SvmClass<int>())); }},
                    {"SvmApprox", [&] { job.ReportSupervised<double>(libsvm(SvmApprox())); }},
                    {"DlibSvmClass",
                     [&] { job.ReportSupervised<int>(dlib(DlibSvmClass<Values, Rbf, int>())); }},
                    {"DlibSvmApprox",
                     [&] { job.ReportSupervised<double>(dlib(DlibSvmApprox<Values, Rbf>())); }},
                });
}

}  // namespace

int main(int count, char** words) { return bench::Main(count, words, Run); }
