#include <Eigen/Core>
#include <cmath>
#include <list>
#include <random>
#include <vector>

#include "check.hpp"
#include "spare/evaluator/gaussian.hpp"
#include "spare/evaluator/multi_gaussian.hpp"
#include "spare/evaluator/piecewise_linear.hpp"

using namespace spare;
using Vector = std::vector<double>;

namespace {

const double kNan = std::nan("");

template <class Evaluator>
void CheckBlockEqualsSingles(const Evaluator& function) {
  Vector x{-0.0, kInfinity, -kInfinity, kNan};
  for (int i = -200; i <= 200; ++i) x.push_back(i / 4.0);
  Vector y(x.size());
  function.EvalBlock(x.data(), x.size(), y.data());
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double expected = function.Eval(x[i]);
    CHECK(std::isnan(x[i]) ? std::isnan(y[i]) && std::isnan(expected)
                           : std::abs(y[i] - expected) <= 1e-12 * std::abs(expected));
  }
}

}  // namespace

TEST(PiecewiseLinearInterpolatesAndJumps) {
  PiecewiseLinear f;
  CHECK(f.Eval(3) == 0);
  const std::list<double> nodes{0, 0, 2, 1, 2, 0.5, 4, 0};
  f.NodeSetup(std::make_pair(nodes.begin(), nodes.end()));
  const Vector x{-1, 1, 1.5, 2, 3, 9};
  const Vector y{0, 0.5, 0.75, 0.5, 0.25, 0};
  for (std::size_t i = 0; i < x.size(); ++i) CHECK(f.Eval(x[i]) == y[i]);
  CheckBlockEqualsSingles(f);
  for (const Vector& bad : {Vector{}, Vector{1, 2, 3}, Vector{1, 0, 0, 1}, Vector{0, kNan}})
    CHECK_THROWS(f.NodeSetup(bad));
  CHECK(f.Nodes() == Vector(nodes.begin(), nodes.end()));
  f.NodeSetup({0, -1, 0, 3, 1, 2, 1, 7});
  CheckBlockEqualsSingles(f);
}

TEST(GaussianIsABell) {
  Gaussian f;
  CHECK_CLOSE(f.Eval(1), std::exp(-0.5));
  f.ParamSetup(3, 2);
  CHECK_THROWS(f.ParamSetup(9, 0));
  CHECK_THROWS(f.Mean() = kNan);
  CHECK_CLOSE(f.Eval(7), std::exp(-2));
  f.StdDev() = 4;
  CHECK_CLOSE(f.Eval(7), std::exp(-0.5));
  f.StdDev() = 1.5;
  CheckBlockEqualsSingles(f);
}

TEST(MultiGaussianTakesEveryFormOfItsParameters) {
  MultiGaussian f;
  CHECK_THROWS(f.Eval({1, 2}));
  f.InputSizeSetup(2);
  CHECK_THROWS(f.Eval({1, 2}));
  f.ParamSetup({2, 1, 2, 0.5, 1});
  CHECK_CLOSE(f.Eval({1, 0.5}), std::exp(-2.75 / 2));
  const Vector packed = f.Params();
  f.ParamSetup(Eigen::Vector2d(2, 1), Eigen::Matrix2d{{2, 0.5}, {0.5, 1}});
  CHECK(f.Params() == packed);
  CHECK_THROWS(f.ParamSetup({0, 0}, {{1, 2}, {2, 1}}));
  CHECK_THROWS(f.ParamSetup({0, 0}, {{1e12, 0}, {0, -1}}));
  CHECK_THROWS(f.ParamSetup({0, 0}, {{1, 0.5}, {0, 1}}));
  CHECK_THROWS(f.ParamSetup({0, 0}, {{1, 0}, {0}}));
  CHECK_THROWS(f.Eval({1, 2, 3}));
  CHECK(f.Params() == packed);
  CHECK(std::isnan(f.Eval({kNan, 0})));
  f.ParamSetup({0, 0}, {{1, 1}, {1, 1}});
  CHECK(f.Eval({3, -3}) == 1);
}
