// Measures that are built on other measures, or on a Python callable.

#include <cmath>
#include <string>
#include <tuple>

#include "module.hpp"
#include "spare/dissimilarity/attributes.hpp"
#include "spare/dissimilarity/constant.hpp"
#include "spare/similarity/distance_kernels.hpp"

namespace spare::bindings {
namespace {

using Parts = Attributes<SampleRef>;

class PythonMeasure {
 public:
  PythonMeasure(py::object function, bool isDissimilarity, bool symmetric)
      : function_(std::move(function)), isDissimilarity_(isDissimilarity), symmetric_(symmetric) {}

  double Diss(PyObject* a, PyObject* b) const {
    const py::gil_scoped_acquire acquired;
    return Call(a, b);
  }
  bool Symmetric() const { return symmetric_; }

  /// The plain loop, with the interpreter lock taken once per block.
  Prepared PrepareDiss(const SampleList<PyObject*>& objects) const {
    const auto call = [*this](PyObject* a, PyObject* b) { return Call(a, b); };
    return std::make_shared<LockedSet>(detail::PrepareLoop(objects, call, symmetric_));
  }

 private:
  class LockedSet final : public PreparedSet {
   public:
    explicit LockedSet(Prepared inner)
        : PreparedSet(inner->Symmetric(), inner->Work()), inner_(std::move(inner)) {}

    Filler Against(const PreparedSet& columns) const override {
      return [fill = inner_->Against(*SameKind(*this, columns).inner_)](const Block& block) {
        const py::gil_scoped_acquire acquired;
        fill(block);
      };
    }

   private:
    Prepared inner_;
  };

  double Call(PyObject* a, PyObject* b) const {
    const double value = function_(py::handle(a), py::handle(b));
    if (std::isnan(value) || (isDissimilarity_ && value < 0))
      detail::Fail("The measure gave ", std::isnan(value) ? "NaN" : "a negative dissimilarity",
                   " for ", Shown(a), " and ", Shown(b));
    return value;
  }

  static std::string Shown(PyObject* sample) {
    return py::module_::import("reprlib").attr("repr")(py::handle(sample)).cast<std::string>();
  }

  Callable function_;
  bool isDissimilarity_, symmetric_;
};

Parts MakeAttributes(const std::vector<std::pair<Measure, double>>& parts, double missing) {
  Parts attributes;
  attributes.Missing() = missing;
  for (std::size_t p = 0; p < parts.size(); ++p) {
    const auto get = [p](const SampleRef& label) {
      return As<Records>(*label.set).Value(p, label.index);
    };
    attributes.Add(get, parts[p].first, parts[p].second);
  }
  return attributes;
}

template <template <class> class Kernel, class Inner>
Measure KernelOn(const Inner& inner, double parameter) {
  Kernel<Inner> kernel(parameter);
  kernel.DissAgent() = inner;
  return Measure::OfSim(kernel);
}

/// `Attributes` stays typed, because a kernel treats its missing values in its own way.
template <template <class> class Kernel>
void BindKernel(py::module_& module, const char* name) {
  module.def(name, &KernelOn<Kernel, Measure>);
  module.def(name, &KernelOn<Kernel, Parts>);
}

const Family kNestedMeasuresFamily([](py::module_& module) {
  module.def("python_measure", [](py::object function, bool isDissimilarity, bool symmetric) {
    return Measure::OfDiss(PythonMeasure(std::move(function), isDissimilarity, symmetric),
                           ViewAs<Objects>{});
  });
  module.def("constant", [](double value) {
    Constant constant;
    constant.Value() = value;
    return Measure::OfDiss(constant);
  });
  py::class_<Parts>(module, "Attributes")
      .def(py::init(&MakeAttributes))
      .def("erased", [](const Parts& attributes) { return Measure::OfDiss(attributes); });
  BindKernel<RBFKernel>(module, "rbf_kernel");
  BindKernel<ExponentialKernel>(module, "exponential_kernel");
  BindKernel<LaplacianKernel>(module, "laplacian_kernel");
  BindKernel<RationalQuadraticKernel>(module, "rational_quadratic_kernel");
  BindKernel<GTSKernel>(module, "gts_kernel");
});

}  // namespace
}  // namespace spare::bindings
