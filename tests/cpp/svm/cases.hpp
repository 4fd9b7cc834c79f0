#pragma once

// Checks that hold for both engines. The expected values are scikit-learn's, from SVC, NuSVC, SVR
// and NuSVR with gamma=0.5, C=5, nu=0.4 and tol=1e-9, and with the sign that favours the first
// class.

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include "../check.hpp"
#include "spare/core/parallel.hpp"

namespace cases {

using Vector = std::vector<double>;

struct Data {
  std::vector<Vector> points, queries;
  Vector targets;
  std::vector<std::string> twoClasses, threeClasses;

  Data() {
    for (int i = 0; i < 33; ++i) {
      const Vector x{std::sin(1.7 * i), std::cos(0.9 * i)};
      (i < 30 ? points : queries).push_back(x);
      targets.push_back(x[0] * x[1] + x[0] + 0.2 * std::sin(5 * i));
      twoClasses.emplace_back(targets.back() > 0 ? "above" : "below");
      threeClasses.emplace_back(1, "z y"[i * i % 7 % 3]);
    }
  }
};

template <class Svm, class Labels>
void Expect(Svm& svm, const Labels& labels, std::size_t supportCount, const Vector& expected) {
  const Data data;
  svm.C() = 5;
  svm.Eps() = 1e-9;
  svm.Learn(data.points.begin(), data.points.end(), labels.begin());
  CHECK(svm.GetSvNumber() == supportCount);
  const auto values = svm.DecisionValues(data.queries.begin(), data.queries.end()).values;
  for (std::size_t i = 0; i < expected.size(); ++i) CHECK_CLOSE(values[i], expected[i], 2e-5);
}

/// `svm` has the kernel exp(-‖u - v‖² / 2).
template <class Svm>
void CheckClassifier(Svm svm) {
  const Data data;
  std::string label;
  CHECK_THROWS(svm.Process(data.queries[0], label));
  CHECK_THROWS(svm.GetSvNumber());
  CHECK_THROWS(svm.Learn(data.points.end(), data.points.end(), data.twoClasses.begin()));
  Expect(svm, data.twoClasses, 13, {-1.717448, -1.26543, 1.091108});
  const Svm copy = svm;
  {
    const spare::ThreadScope threads(3);
    Expect(svm, data.threeClasses, 14, {-2.159683, -0.551135, 0.952597});
  }
  std::vector<std::string> labels(3);
  svm.Process(data.queries.begin(), data.queries.end(), labels.begin());
  CHECK(labels == std::vector<std::string>{" ", "y", "y"});
  copy.Process(data.queries[0], label);
  CHECK(label == "above");

  svm.SvmType() = "nu-SVC";
  svm.Nu() = 0.4;
  Expect(svm, data.twoClasses, 14, {-1.599061, -1.236585, 1.064768});
  svm.Nu() = 0.99;
  CHECK_THROWS(svm.Learn(data.points.begin(), data.points.end(), data.threeClasses.begin()));
  CHECK(svm.Classes().size() == 2 && svm.GetSvNumber() == 14);
  CHECK_THROWS(svm.SvmType() = "one-class");
  CHECK_THROWS(svm.C() = 0);

  svm.Learn(data.points.begin(), data.points.begin() + 1, data.threeClasses.begin());
  svm.Process(data.queries[0], label);
  CHECK(label == "z" && svm.GetSvNumber() == 0);
}

/// `svm` has the kernel u·v.
template <class Svm>
void CheckTwoPoints(Svm svm) {
  const std::vector<Vector> points{{0}, {2}};
  const std::vector<std::string> labels{"a", "b"};
  svm.C() = 1;
  svm.Learn(points.begin(), points.end(), labels.begin());
  const auto& f = svm.DecisionFunctions().at(0);
  CHECK(f.coefficients == Vector{0.5, -0.5} && f.bias == 1);
  std::string label;
  svm.Process(Vector{1}, label);
  CHECK(label == "b");
  CHECK_THROWS(svm.Process(Vector{1, 2}, label));
  CHECK_THROWS(svm.Process(Vector{std::nan("")}, label));
}

template <class Svm>
void CheckRegressor(Svm svm) {
  Data data;
  Expect(svm, data.targets, 22, {0.494573, 0.198557, -0.069747});
  data.targets[3] = std::nan("");
  CHECK_THROWS(svm.Learn(data.points.begin(), data.points.end(), data.targets.begin()));
  double value = 0;
  svm.Process(data.queries[0], value);
  CHECK_CLOSE(value, 0.494573, 2e-5);
  const Vector constant(data.points.size(), 7);
  Expect(svm, constant, 0, {7, 7, 7});
}

}  // namespace cases
