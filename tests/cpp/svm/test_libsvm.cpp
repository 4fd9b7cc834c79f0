#include <sstream>
#include <string>

#include "cases.hpp"
#include "spare/supervised/libsvm.hpp"

using namespace spare;
using namespace cases;

TEST(ClassifierAgreesWithScikitLearn) { CheckClassifier(SvmClass<std::string>()); }

TEST(EveryKernelAgreesWithScikitLearn) {
  const Data data;
  SvmClass<std::string> svm;
  svm.KernelType() = "Linear";
  CheckTwoPoints(svm);
  Expect(svm, data.twoClasses, 13, {-1.582866, -2.171023, 0.80327});
  svm.Coef0() = 0.3;
  svm.Shrinking() = "Off";
  svm.KernelType() = "Polynomial";
  Expect(svm, data.twoClasses, 15, {-0.74657, -1.510573, 0.923795});
  svm.KernelType() = "Sigmoid";
  Expect(svm, data.twoClasses, 13, {-2.675686, -3.71082, 3.586364});
}

TEST(RegressorAgreesWithScikitLearn) {
  SvmApprox svm;
  CheckRegressor(svm);
  svm.SvmType() = "nu-SVR";
  svm.Nu() = 0.4;
  Expect(svm, Data().targets, 17, {0.489685, 0.135871, -0.089318});
}

TEST(AMatrixThatDoesNotFitTheCacheGivesTheSameModel) {
  SvmClass<std::string> svm;
  SvmApprox approx;
  svm.CacheSize() = approx.CacheSize() = 1e-3;
  CheckClassifier(svm);
  CheckRegressor(approx);

  // Enough samples for several strips of the matrix, with zeros for libsvm's sparse rows.
  std::vector<Vector> points;
  Vector targets;
  for (int i = 0; i < 600; ++i) {
    points.push_back({std::sin(1.7 * i), i % 3 * std::cos(0.9 * i)});
    targets.push_back(points.back()[0] * points.back()[1]);
  }
  const auto values = [&](double megabytes) {
    approx.CacheSize() = megabytes;
    approx.Eps() = 1e-6;
    approx.Learn(points.begin(), points.end(), targets.begin());
    return approx.DecisionValues(points.begin(), points.end()).values;
  };
  const Vector byLibsvm = values(4), whole = values(100);
  for (std::size_t i = 0; i < points.size(); ++i) CHECK_CLOSE(whole[i], byLibsvm[i], 1e-4);
  const ThreadScope threads(3);
  CHECK(values(100) == whole);
}

TEST(LargeValuesKeepTheirDifferencesWhenTheMatrixDoesNotFitTheCache) {
  // Timestamps, and the same with every third far from the rest, which centring would not cure.
  for (const double other : {1.7e9, -4e12}) {
    std::vector<Vector> points;
    std::vector<int> classes, predicted(240);
    for (int i = 0; i < 240; ++i) {
      points.push_back({(i % 3 == 0 ? other : 1.7e9) + i % 40, 0.5});
      classes.push_back(i % 40 / 5 % 2);
    }
    SvmClass<int> svm;
    svm.CacheSize() = 0.5;
    svm.Learn(points.begin(), points.end(), classes.begin());
    svm.Process(points.begin(), points.end(), predicted.begin());
    CHECK(predicted == classes);
  }
}

TEST(SavingKeepsTheModelAndTheParameters) {
  const Data data;
  SvmClass<std::string> svm, restored;
  SvmApprox approx, restoredApprox;
  svm.Learn(data.points.begin(), data.points.end(), data.threeClasses.begin());
  approx.Learn(data.points.begin(), data.points.end(), data.targets.begin());
  svm.Gamma() = 1.0 / 3;
  svm.KernelType() = "Linear";
  std::stringstream stream;
  svm.Save(stream);
  const std::string saved = stream.str();
  approx.Save(stream);
  restored.Load(stream);
  restoredApprox.Load(stream);
  std::istringstream cut(saved.substr(0, saved.size() - 3));
  CHECK_THROWS(restored.Load(cut));
  const auto values = [&](const auto& model) {
    return model.DecisionValues(data.queries.begin(), data.queries.end()).values;
  };
  CHECK(values(restored) == values(svm) && values(restoredApprox) == values(approx));
  CHECK(restored.Classes() == svm.Classes() && restored.SupportIndices() == svm.SupportIndices());
  CHECK(restored.Gamma() == 1.0 / 3 && restored.KernelType().Value() == "Linear");
}

TEST(TheIterationLimitIsReported) {
  const std::vector<Vector> points{{0}, {1}, {2}};
  const std::vector<int> labels{0, 1, 0};
  SvmClass<int> svm;
  svm.KernelType() = "Linear";
  svm.C() = 1e12;
  CHECK_THROWS_AS(SpareRuntimeError, svm.Learn(points.begin(), points.end(), labels.begin()));
}
