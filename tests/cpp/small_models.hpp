#pragma once

// Models and data that the tests of representatives and of learners share.

#include <cmath>
#include <cstddef>
#include <vector>

#include "spare/core/random.hpp"
#include "spare/dissimilarity/euclidean.hpp"
#include "spare/representative/centroid.hpp"
#include "spare/representative/min_sod.hpp"

namespace small_models {

using Vector = std::vector<double>;
using Mean = spare::Centroid<spare::Euclidean>;

struct Gap {
  double Diss(double a, double b) const { return std::abs(a - b); }
  static bool Symmetric() { return true; }
};
struct Uphill {
  double Diss(double a, double b) const { return b > a ? 2 * (b - a) : a - b; }
};
using Medoid = spare::MinSod<double, Gap>;

/// Three groups of numbers, in turn around 0, 10 and 20.
inline Vector Groups(std::size_t count) {
  spare::Random random(4);
  Vector points;
  while (points.size() < count)
    points.push_back(static_cast<double>(points.size() % 3 * 10) + random.Uniform());
  return points;
}

inline std::vector<Vector> Cloud(std::size_t count, std::size_t dimension, double scale = 1,
                                 double offset = 0) {
  spare::Random random(count + dimension);
  std::vector<Vector> points(count, Vector(dimension));
  for (Vector& point : points)
    for (double& value : point) value = offset + scale * random.Normal();
  return points;
}

}  // namespace small_models
