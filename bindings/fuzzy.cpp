#include "module.hpp"
#include "spare/evaluator/gaussian.hpp"
#include "spare/evaluator/multi_gaussian.hpp"
#include "spare/evaluator/piecewise_linear.hpp"

namespace spare::bindings {
namespace {

template <class Evaluator>
py::array_t<double> EvalRows(const Evaluator& evaluator, std::size_t width, const Array<double>& x,
                             const Job& job) {
  const std::size_t count = static_cast<std::size_t>(x.size()) / width;
  py::array_t<double> result(static_cast<py::ssize_t>(count));
  double* const out = result.mutable_data();
  job.Run([&] {
    detail::MapRows(x.data(), width, count, out, 1, 0,
                    [&](const double* block, std::size_t size, double* values, double*) {
                      evaluator.EvalBlock(block, size, values);
                    });
  });
  return result;
}

const Family kFamily([](py::module_& module) {
  const auto evalEach = [](const auto& f, const Array<double>& x, const Job& job) {
    return EvalRows(f, 1, x, job);
  };
  py::class_<PiecewiseLinear>(module, "PiecewiseLinear")
      .def(py::init([](const Array<double>& nodes) {
        PiecewiseLinear function;
        function.NodeSetup(ToSpan(nodes));
        return function;
      }))
      .def("eval", [=](const PiecewiseLinear& f, const Array<double>& x, const Job& job) {
        return evalEach(f, x, job);
      });
  py::class_<Gaussian>(module, "Gaussian")
      .def(py::init([](double mean, double stdDev) {
        Gaussian function;
        function.ParamSetup(mean, stdDev);
        return function;
      }))
      .def("eval", [=](const Gaussian& f, const Array<double>& x, const Job& job) {
        return evalEach(f, x, job);
      });
  py::class_<MultiGaussian>(module, "MultiGaussian")
      .def(py::init([](const Array<double>& mean, const std::vector<std::vector<double>>& invCov) {
        MultiGaussian function;
        function.InputSizeSetup(static_cast<std::size_t>(mean.size()));
        function.ParamSetup(ToSpan(mean), invCov);
        return function;
      }))
      .def("eval", [](const MultiGaussian& f, const Array<double>& x, const Job& job) {
        return EvalRows(f, f.InputSize(), x, job);
      });
});

}  // namespace
}  // namespace spare::bindings
