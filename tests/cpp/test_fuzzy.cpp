#include <Eigen/Core>
#include <cmath>
#include <list>
#include <sstream>
#include <string>
#include <vector>

#include "check.hpp"
#include "spare/core/random.hpp"
#include "spare/evaluator/gaussian.hpp"
#include "spare/evaluator/multi_gaussian.hpp"
#include "spare/evaluator/piecewise_linear.hpp"
#include "spare/multi_evaluator/fuzzy_antecedent.hpp"
#include "spare/multi_evaluator/fuzzy_consequent.hpp"
#include "spare/multi_evaluator/fuzzy_system.hpp"
#include "spare/multi_evaluator/multi_gaussian_antecedent.hpp"
#include "spare/supervised/mm_net.hpp"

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

template <class T>
T Restored(const T& original) {
  std::stringstream stream;
  original.Save(stream);
  T restored;
  restored.Load(stream);
  std::istringstream cut(stream.str().substr(0, stream.str().size() - 1));
  CHECK_THROWS(restored.Load(cut));
  return restored;
}

/// The same from a system that was saved and restored, one sample at a time and in blocks.
template <class System>
void CheckSystem(const System& original, const Vector& x, double expected) {
  System system;
  system.AntecedentAgent() = Restored(original.AntecedentAgent());
  system.RulesAgent() = Restored(original.RulesAgent());
  system.ConsequentAgent() = Restored(original.ConsequentAgent());
  Vector y(1);
  system.Eval(x, y);
  CHECK_CLOSE(y[0], expected, 1e-10);
  Vector inputs;
  for (int i = 0; i < 2101; ++i) inputs.insert(inputs.end(), {i % 53 / 5.5, i % 7 / 0.7});
  Vector outputs(inputs.size() / 2);
  const ThreadScope threads(2);
  system.EvalRows(inputs.data(), outputs.size(), outputs.data());
  for (std::size_t i = 0; i < outputs.size(); i += 7) {
    original.Eval({inputs[2 * i], inputs[2 * i + 1]}, y);
    CHECK_CLOSE(outputs[i], y[0]);
  }
}

TEST(TheManualsExampleRuns) {
  spare::FuzzySystem<spare::FuzzyAntecedent<spare::Gaussian>, spare::HyperplaneConsequent> system;
  system.AntecedentAgent().StructureSetup({2, 1, 2, 0, 1});  // one input with two terms
  system.AntecedentAgent().Membership(1).ParamSetup(3, 1);
  system.RulesAgent().StructureSetup(2, 2, 2);
  system.RulesAgent().RuleSetup(0, 1, {0, 1, 0, 0, 1, 0});  // μ0 implies β0
  system.RulesAgent().RuleSetup(1, 1, {0, 1, 1, 0, 1, 1});  // μ1 implies β1
  system.ConsequentAgent().StructureSetup({1, 2, 1, 2, 0, 1});
  system.ConsequentAgent().HyperplaneSetup(1, {2, 1});  // 2x + 1; the other stays 0
  std::vector<double> y(1);
  system.Eval({1.5}, y);  // 2
  CHECK_CLOSE(y[0], 2);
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
  f.StdDev() = 4.0 / 3;
  CHECK(Restored(f).Eval(7) == f.Eval(7));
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
  CHECK(Restored(f).Params() == packed);
  CHECK(std::isnan(f.Eval({kNan, 0})));
  f.ParamSetup({0, 0}, {{1, 1}, {1, 1}});
  CHECK(f.Eval({3, -3}) == 1);
}

TEST(AMamdaniSystemByHand) {
  FuzzySystem<FuzzyAntecedent<PiecewiseLinear>, FuzzyConsequent<PiecewiseLinear>> system;
  auto& antecedent = system.AntecedentAgent();
  auto& rules = system.RulesAgent();
  auto& consequent = system.ConsequentAgent();
  Vector mu(4), beta(2), y(1);
  CHECK_THROWS(antecedent.Eval({2, 6}, mu));
  antecedent.StructureSetup(std::vector<int>{2, 2, 2, 0, 1, 2, 0, 1});
  consequent.StructureSetup({2, 1, 2, 0, 1});
  antecedent.Membership(0).NodeSetup({0, 1, 10, 0});
  antecedent.Membership(1).NodeSetup({0, 0, 10, 1});
  for (std::size_t i = 0; i < 2; ++i) consequent.Membership(i) = antecedent.Membership(i);
  antecedent.Eval({2, 6}, std::make_pair(mu.begin(), mu.end()));
  for (std::size_t i = 0; i < 4; ++i) CHECK_CLOSE(mu[i], Vector{0.8, 0.2, 0.4, 0.6}[i]);

  rules.StructureSetup(4, 2, 3);
  rules.RuleSetup(0, 1, {FuzzyRuleBlock::cnMin, 2, 0, 0, 2, 0, 1, 0});
  rules.RuleSetup(1, 0.5, {FuzzyRuleBlock::cnProduct, 2, 1, FuzzyRuleBlock::hgNot, 3, 0, 1, 1});
  CHECK_THROWS(rules.Eval(mu, beta));
  rules.RuleSetup(2, 1, {0, 1, 3, FuzzyRuleBlock::hgStrictly, 1, 1});
  rules.Eval(mu, beta);
  CHECK_CLOSE(beta[0], 0.4);
  CHECK_CLOSE(beta[1], 0.36);

  CHECK_THROWS(consequent.Eval(beta, y));
  consequent.SamplingSetup(0, 0, 10, 5);
  CHECK(!consequent.GetTriggerStatus().at(0));
  consequent.Eval(beta, y);
  CHECK_CLOSE(y[0], 4.84375);
  std::vector<bool> triggered;
  consequent.Eval({0, 0}, y, triggered);
  CHECK(std::isnan(y[0]) && !triggered.at(0) && consequent.GetTriggerStatus()[0]);
  CheckSystem(system, {2, 6}, 4.84375);
}

TEST(AnIntegratedCentroidSeesTermsOfAnyWidth) {
  FuzzyConsequent<PiecewiseLinear> consequent, loaded;
  consequent.StructureSetup({2, 1, 2, 0, 1});
  consequent.Membership(1).NodeSetup({500, 0, 750, 1, 1000, 0});
  Vector y(1);
  CHECK_THROWS(consequent.Eval({1, 0}, y));
  consequent.RangeSetup(0, -10, 1000);
  for (const double unit : {1.0, 1e-12}) {
    consequent.Membership(0).NodeSetup({0, 0, 2 * unit, 1, 8 * unit, 0});
    consequent.Eval({1, 0}, y);
    CHECK_CLOSE(y[0] / unit, 10.0 / 3);
  }
  consequent.Eval({0, 0}, y);
  CHECK(std::isnan(y[0]));

  // Terms that cross and jump, against sums over a fine grid.
  consequent.Membership(0).NodeSetup({100, 0, 100, 0.8, 900, -0.1});
  std::stringstream stream;
  consequent.Save(stream);
  loaded.Load(stream);
  consequent.SamplingSetup(0, -10, 1000, 20'001);
  const Vector activations{1, 1, 0.2, 0.9, 0.9, 0.1, 0, 0.5, 1e-200, 0, 0.3, 0.3, 0.05, 0.6, 1, 0};
  Vector exact(8), sampled(8);
  loaded.EvalRows(activations.data(), 8, exact.data());
  consequent.EvalRows(activations.data(), 8, sampled.data());
  for (std::size_t i = 0; i < 8; ++i) CHECK(std::abs(exact[i] - sampled[i]) < 0.05);
}

TEST(ASugenoSystemByHand) {
  FuzzySystem<MultiGaussianAntecedent, HyperplaneConsequent> system;
  auto& antecedent = system.AntecedentAgent();
  auto& consequent = system.ConsequentAgent();
  const Vector x{1, 0.5};
  Vector mu(2), y(1);
  antecedent.StructureSetup(2, 2);
  antecedent.MembershipParamSetup(0, {0, 0, 1, 0, 1});
  CHECK_THROWS(antecedent.Eval(x, mu));
  antecedent.MembershipParamSetup(1, {2, 1}, {{2, 0.5}, {0.5, 1}});
  antecedent.Eval(x, mu);
  CHECK_CLOSE(mu[0], 0.5352614285, 1e-10);
  CHECK_CLOSE(mu[1], 0.2528395958, 1e-10);

  consequent.StructureSetup({2, 2, 1, 2, 0, 1});
  consequent.HyperplaneSetup(0, {1, 2, 0});
  consequent.HyperplaneEval(x);
  consequent.HyperplaneSetup(1, {-1, 0, 5});
  CHECK_THROWS(consequent.Eval(mu, y));
  consequent.HyperplaneEval(x);
  consequent.Eval(mu, y);
  CHECK_CLOSE(y[0], 2.6416426016, 1e-10);
  CHECK(!consequent.Eval(x, {0, 0}, y).at(0) && std::isnan(y[0]));
  CHECK(consequent.GetTriggerStatus().at(0));

  CHECK_THROWS(system.Eval(x, y));
  system.RulesAgent().StructureSetup(2, 2, 2);
  system.RulesAgent().RuleSetup(0, 1, {0, 1, 0, 0, 1, 0});
  system.RulesAgent().RuleSetup(1, 1, {0, 1, 1, 0, 1, 1});
  CheckSystem(system, x, 2.6416426016);
}

TEST(BadSetupsThrowAndChangeNothing) {
  struct Half {
    static double Eval(double x) { return x / 2; }
  };
  FuzzyAntecedent<Half> antecedent;
  antecedent.StructureSetup({1, 1, 1, 0});
  for (const Vector& layout : std::vector<Vector>{{},
                                                  {1, 1, 2, 0},
                                                  {1, 1, 1, 1},
                                                  {1, 1, 1, 0, 0},
                                                  {2, 1, 1, 0.5},
                                                  {1, 0},
                                                  {1e30, 1, 1, 0}})
    CHECK_THROWS(antecedent.StructureSetup(layout));
  CHECK_THROWS(antecedent.Membership(1));
  Vector one(1), two(2);
  CHECK_THROWS(antecedent.Eval(one, two));
  CHECK_THROWS(antecedent.Eval(two, one));
  antecedent.Eval({0.5}, one);

  FuzzyRuleBlock rules;
  rules.StructureSetup(1, 2, 1);
  rules.RuleSetup(0, 1, {0, 1, 0, FuzzyRuleBlock::hgLoosely, 1, 1});
  for (const Vector& rule : std::vector<Vector>{{2, 1, 0, 0, 1, 0},
                                                {0, 1, 1, 0, 1, 0},
                                                {0, 1, 0, 4, 1, 0},
                                                {0, 1, 0, 0, 1, 2},
                                                {0, 1, 0, 0}})
    CHECK_THROWS(rules.RuleSetup(0, 1, rule));
  CHECK_THROWS(rules.RuleSetup(0, kNan, {0, 1, 0, 0, 1, 0}));
  CHECK_THROWS(rules.StructureSetup(1, 0, 1));
  CHECK_THROWS(rules.Eval({-1e-9}, two));
  rules.Eval(one, two);
  CHECK(two == Vector{0, 0.5});
  rules.Eval({-1e-13}, two);
  CHECK(two == Vector{0, 0});
}

TEST(AMinMaxNetworkByHand) {
  const std::vector<Vector> points{{3}, {0}, {1}, {4}, {6}, {11}, {14}, {16}};
  const std::string labels = "b    bbb";
  MMNet<char> net;
  char label = 0;
  CHECK_THROWS(net.Process(points[0], label));
  for (const bool arc : {true, false}) {
    net.IsArcTrainingAlgo() = arc;
    net.Learn(points.begin(), points.end(), labels.begin());
    const auto boxes = Restored(net).MMModel();
    CHECK(net.getNumHyperboxes() == 2 && boxes[0].label == ' ' && boxes[1].label == 'b');
    CHECK(boxes[0].min[0] == 0 && boxes[0].max[0] == (arc ? 1 : 6) / 16.0);
    CHECK(boxes[1].min[0] == 11 / 16.0 && boxes[1].max[0] == 1);
  }
  const std::vector<Vector> ragged{{1}, {1, 2}};
  CHECK_THROWS(net.Learn(ragged.begin(), ragged.end(), labels.begin()));
  CHECK_THROWS(net.Process(Vector{kNan}, label));
  ExtraInfoStruct info;
  net.Process(Vector{8.5}, label, info);
  CHECK(label == ' ' && info.Reliability == 0);
  net.Process(Vector{1000}, label);
  CHECK(label == 'b');
}

TEST(MinMaxMembershipsHaveTwoShapes) {
  const std::vector<Vector> corners{{0.2, 0.2}, {0.4, 0.6}};
  const std::vector<Vector> query{{0.5, 0.9}};
  const std::vector<std::string> labels(2, "one class");
  MMNet<> net;
  net.Normalize() = false;
  net.Gamma() = 2;
  for (const double expected : {0.6, 0.4}) {
    net.Learn(corners.begin(), corners.end(), labels.begin());
    net.SetTrapezoidalMF();
    CHECK_CLOSE(Restored(net).Scores(query.begin(), query.end())(0, 0), expected);
  }
}

TEST(WithoutAPenaltyAMinMaxNetworkLearnsNoise) {
  Random random(1);
  std::vector<Vector> points(300, Vector(5));
  std::vector<int> labels;
  for (Vector& point : points) {
    for (double& x : point) x = random.Uniform();
    labels.push_back(static_cast<int>(random.Below(3)));
  }
  MMNet<int> net;
  net.Lambda() = 0;
  for (const bool arc : {true, false}) {
    net.IsArcTrainingAlgo() = arc;
    net.Learn(points.begin(), points.end(), labels.begin());
    std::vector<int> predicted(points.size());
    net.Process(points.begin(), points.end(), predicted.begin());
    CHECK(predicted == labels && net.getNumHyperboxes() < points.size() / 2);
  }
}
