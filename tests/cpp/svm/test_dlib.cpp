#include <list>
#include <string>

#include "cases.hpp"
#include "spare/dissimilarity/euclidean.hpp"
#include "spare/graph/similarity/weisfeiler_lehman.hpp"
#include "spare/similarity/distance_kernels.hpp"
#include "spare/supervised/dlib_svm.hpp"

using namespace spare;
using namespace cases;

namespace {

struct Dot {
  static double Sim(const Vector& a, const Vector& b) {
    detail::RequireSameLength("Dot", a.size(), b.size());
    return a[0] * b[0];
  }
};

/// Words of similar length are alike. It is far from positive semidefinite.
struct Window {
  std::size_t reach = 0;

  double Sim(const std::string& a, const std::string& b) const {
    return a.size() <= b.size() + reach && b.size() <= a.size() + reach ? 1 : 0;
  }
};

using Molecule = spare::Graph<std::string, int>;

std::string Classify(const std::vector<Molecule>& graphs, const std::vector<std::string>& labels,
                     const Molecule& query) {
  const spare::ThreadScope threads(0);  // every core
  spare::DlibSvmClass<Molecule, spare::WeisfeilerLehman<>> svm;
  svm.KernelFunction().Iterations() = 2;
  svm.C() = 10;
  svm.Learn(graphs.begin(), graphs.end(), labels.begin());
  std::string label;
  svm.Process(query, label);
  return label;
}

TEST(TheManualsExampleRuns) {
  std::vector<Molecule> graphs(2);
  graphs[0].AddVertex("C");
  graphs[1].AddVertex("O");
  CHECK(Classify(graphs, {"carbon", "oxygen"}, graphs[1]) == "oxygen");
}

}  // namespace

TEST(BothLearnersAgreeWithScikitLearnWithAnyCache) {
  for (const double megabytes : {100.0, 1e-6}) {
    DlibSvmClass<Vector, RBFKernel<Euclidean>> classifier;
    DlibSvmApprox<Vector, RBFKernel<Euclidean>> regressor;
    classifier.KernelFunction().Sigma() = regressor.KernelFunction().Sigma() = 1;
    classifier.CacheSize() = regressor.CacheSize() = megabytes;
    CheckClassifier(classifier);
    CheckRegressor(regressor);
  }
}

TEST(TwoPointsByHand) { CheckTwoPoints(DlibSvmClass<Vector, Dot>()); }

TEST(AnIndefiniteKernelOnStringsEndsAndIsCopied) {
  DlibSvmClass<std::string, Window, int> svm;
  svm.KernelFunction().reach = 2;
  {
    std::list<std::string> words;
    std::list<int> labels;
    for (std::size_t length = 0; length < 20; ++length) {
      words.emplace_back(length, 'x');
      labels.push_back(length < 10 ? 4 : -4);
    }
    svm.Learn(words.begin(), words.end(), labels.begin());
  }
  svm.KernelFunction().reach = 100;
  int label = 0;
  svm.Process(std::string(3, 'y'), label);
  CHECK(label == 4);
  svm.Process(std::string(16, 'y'), label);
  CHECK(label == -4);
}
