// Made centres, weighted k-means and k-medoids, against their definitions.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "check.hpp"
#include "small_models.hpp"
#include "spare/clustering/bsas.hpp"
#include "spare/clustering/kmeans.hpp"
#include "spare/clustering/kmedoids.hpp"
#include "spare/representative/center.hpp"
#include "spare/unsupervised/ucbc.hpp"

namespace {

using namespace spare;
using namespace small_models;
using Labels = std::vector<std::size_t>;

/// The weighted mean of numbers, which is none of them.
class MeanRule {
 public:
  SPARE_ACCESSOR(DissAgent, agent_)
  static double CostPower() { return 2; }

  static double Improve(const SampleList<double>& members, Span<const double> weights,
                        double /*start*/) {
    double sum = 0, total = 0;
    for (std::size_t i = 0; i < members.size(); ++i)
      sum += weights[i] * members[i], total += weights[i];
    return sum / total;
  }

 private:
  Gap agent_;
};
using Average = Center<double, MeanRule>;

TEST(ACenterIsAMadeSample) {
  Average average;
  CHECK_THROWS(average.Diss(1.0));
  const Vector numbers{1, 2, 6};
  average.Learn(numbers.begin(), numbers.end());
  CHECK(average.getRepresentativeSample() == 3 && average.Diss(1.0) == 2);
  average.Update(8, 2);
  CHECK(average.getRepresentativeSample() == 5 && average.GetCount() == 4);

  const Vector points{0, 10, 1, 14, 100}, weights{3, 1, 1, 1, 0};
  Labels labels(points.size());
  Kmeans<Average, FirstK> kmeans;
  kmeans.Process(points.begin(), points.end(), weights.begin(), labels.begin());
  CHECK(labels == Labels{0, 1, 0, 1, 1} && kmeans.GetMedoids() == Labels{0, 1});
  CHECK(kmeans.GetRepresentatives()[0].getRepresentativeSample() == 0.25);
  CHECK(kmeans.GetRepresentatives()[1].getRepresentativeSample() == 12);
  CHECK_CLOSE(kmeans.GetCost(), 8.75);

  Bsas<Average> bsas;
  bsas.Theta() = 5;
  bsas.Process(points.begin(), points.end(), labels.begin());
  CHECK(labels == Labels{0, 1, 0, 1, 2});
  CHECK(bsas.GetRepresentatives()[1].getRepresentativeSample() == 12);
}

double CostOf(const Labels& medoids, const Vector& points, const Vector& weights) {
  double cost = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    double least = kInfinity;
    for (const std::size_t m : medoids)
      least = std::min(least, Uphill{}.Diss(points[m], points[i]));
    cost += weights[i] * least;
  }
  return cost;
}

TEST(NoSwapImprovesKmedoids) {
  Random random(2);
  for (const std::size_t k : Labels{1, 2, 5}) {
    Vector points(67 + k), weights;
    for (double& point : points) {
      point = static_cast<double>(random.Below(90));
      weights.push_back(static_cast<double>(random.Below(4)));
    }
    Kmedoids<double, Uphill> kmedoids;
    kmedoids.K() = k;
    Labels labels(points.size());
    kmedoids.Process(points.begin(), points.end(), weights.begin(), labels.begin());
    const Labels medoids = kmedoids.GetMedoids();
    CHECK(medoids.size() == k && kmedoids.HasConverged());
    CHECK(kmedoids.GetCost() == CostOf(medoids, points, weights));
    for (std::size_t slot = 0; slot < k; ++slot) {
      CHECK(labels[medoids[slot]] == slot && weights[medoids[slot]] > 0);
      Labels swapped = medoids;
      for (swapped[slot] = 0; swapped[slot] < points.size(); ++swapped[slot])
        CHECK(weights[swapped[slot]] == 0 ||
              CostOf(swapped, points, weights) >= kmedoids.GetCost());
    }
  }
}

TEST(KmedoidsOnSubsetsFindsASmallDistantGroupOnAnyThreads) {
  Vector points = Groups(900);
  points[450] = 5000;
  Ucbc<Kmedoids<double, Uphill>> learner;
  auto& kmedoids = learner.ClustAgent();
  kmedoids.K() = 4;
  kmedoids.MaxSamples() = 40;
  learner.Learn(points.begin(), points.end());
  const Labels serial = kmedoids.GetMedoids();
  std::size_t label = 0;
  learner.Process(4000.0, label);
  CHECK(serial[label] == 450);
  CHECK(kmedoids.GetCost() <= CostOf({0, 1, 2, 450}, points, Vector(900, 1)));

  const Table<double> matrix = Pairwise(Gap{}, Groups(400));
  const Labels whole = kmedoids.OnMatrix(matrix.values.data(), 400).medoids;
  const ThreadScope scope(3);
  learner.Learn(points.begin(), points.end());
  CHECK(kmedoids.GetMedoids() == serial);
  CHECK(kmedoids.OnMatrix(matrix.values.data(), 400).medoids == whole);
}

TEST(KmedoidsRefusesBadInput) {
  FasterPam pam;
  const Vector equal(4, 0), negative{0, -1, 1, 0}, weights{1, 0};
  CHECK(pam.OnMatrix(equal.data(), 2).medoids.size() == 1);
  CHECK_THROWS(pam.OnMatrix(negative.data(), 2));
  CHECK_THROWS(pam.OnMatrix(equal.data(), 2, weights));
  CHECK_THROWS(pam.OnMatrix(equal.data(), 1));
}

}  // namespace
