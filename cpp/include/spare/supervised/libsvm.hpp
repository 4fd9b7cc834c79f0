#pragma once

// Support vector machines on real vectors. Link with the CMake target spare::libsvm.

#include <cstddef>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "spare/engine/supervised/stored_labels.hpp"
#include "spare/engine/supervised/svm/learners.hpp"
#include "spare/engine/supervised/svm/libsvm_engine.hpp"

namespace spare {
namespace detail {

/// Adds the saving of parameters and model to a learner on libsvm.
template <class Learner>
class Storable : public Learner {
  using VectorKernel = typename Learner::VectorKernel;

 protected:
  void Write(std::ostream& out) const {
    const auto& machines = this->Machines();
    const VectorKernel& used = *machines.Kernel().template target<VectorKernel>();
    WriteLabels<std::string>(out, {this->type_, this->KernelType(), this->Shrinking()});
    WriteReals(out, {this->c_, this->nu_, this->p_, this->eps_, this->cacheSize_,
                     static_cast<double>(this->Degree()), this->Gamma(), this->Coef0()});
    WriteReals(out, {static_cast<double>(used.type), static_cast<double>(used.degree), used.gamma,
                     used.coef0});
    for (const DecisionFunction& f : machines.Functions()) {
      WriteReals(out, ToReals(f.samples));
      WriteReals(out, f.coefficients);
      WriteReals(out, {f.bias});
    }
    for (std::size_t i = 0; i < machines.Vectors().size(); ++i)
      WriteReals(out, machines.Vectors()[i]);
  }

  /// Call it on a new object, which a failure leaves half read.
  void Read(std::istream& in, std::size_t functionCount) {
    const auto whole = [](double value, std::size_t most) {
      return WholeNumber("A saved SVM", "an index", value, 0, most);
    };
    const auto words = ReadLabels<std::string>(in);
    if (words.size() != 3) FailOnDamage();
    std::tie(this->type_, this->KernelType(), this->Shrinking()) =
        std::tie(words[0], words[1], words[2]);
    const auto v = ReadReals(in, 8);
    std::tie(this->c_, this->nu_, this->p_, this->eps_, this->cacheSize_, this->Degree(),
             this->Gamma(), this->Coef0()) =
        std::tie(v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]);
    const auto k = ReadReals(in, 4);
    const VectorKernel used{static_cast<int>(whole(k[0], SIGMOID)),
                            static_cast<int>(whole(k[1], INT_MAX)), k[2], k[3]};
    std::vector<DecisionFunction> functions;
    while (functions.size() < functionCount) {
      DecisionFunction& f = functions.emplace_back();
      for (const double i : ReadReals(in)) f.samples.push_back(whole(i, INT_MAX));
      f.coefficients = ReadReals(in, f.samples.size());
      f.bias = ReadReals(in, 1)[0];
    }
    this->machines_ = {std::move(functions), used, [&](std::size_t) { return ReadReals(in); }};
  }
};

}  // namespace detail

/// C-SVC or nu-SVC by libsvm (Chang and Lin, 2011), one class against one. Parameters take effect
/// at the next `Learn`. Models Supervised.
template <class Label>
class SvmClass : public detail::Storable<detail::SvmClassifier<detail::LibsvmEngine, Label>> {
 public:
  /// Writes the parameters and the model.
  void Save(std::ostream& out) const {
    this->Machines();
    detail::WriteLabels(out, this->classes_);
    this->Write(out);
  }
  void Load(std::istream& in) {
    SvmClass loaded;
    loaded.classes_ = detail::ReadLabels<Label>(in);
    loaded.Read(in, loaded.classes_.size() * (loaded.classes_.size() - 1) / 2);
    *this = std::move(loaded);
  }
};

/// epsilon-SVR or nu-SVR by libsvm. Parameters take effect at the next `Learn`. Models Supervised.
class SvmApprox : public detail::Storable<detail::SvmRegressor<detail::LibsvmEngine>> {
 public:
  /// "epsilon-SVR" or "nu-SVR".
  SPARE_ACCESSOR(SvmType, type_)
  /// For nu-SVR: at most this share of samples outside the tube, and at least this on its edge
  /// or outside.
  SPARE_ACCESSOR(Nu, nu_)

  /// Writes the parameters and the model.
  void Save(std::ostream& out) const { Write(out); }
  void Load(std::istream& in) {
    SvmApprox loaded;
    loaded.Read(in, 1);
    *this = std::move(loaded);
  }
};

}  // namespace spare
