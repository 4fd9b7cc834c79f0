#pragma once

// The sum of the random walk kernel, and the decay at which it diverges.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "spare/engine/batch/batch_kernel.hpp"
#include "spare/engine/graphs/kernels/product_walks.hpp"

namespace spare::detail {

/// A bound from above on the spectral radius of a matrix W without negative entries. It is tight,
/// unless it has already fallen below `enough`.
///
/// For any positive x the largest (Wx)ᵢ/xᵢ is such a bound (Collatz and Wielandt), and powers of
/// W + cI make it fall. It may stand still until it has spread over the graph, in `order` steps.
template <class Matrix>
double RadiusBound(Matrix& matrix, std::size_t size, std::size_t order, double enough) {
  constexpr std::size_t kMostSteps = 5000;
  std::vector<double> x(size, 1), y;
  double bound = kInfinity;
  Pacer pacer;
  for (std::size_t step = 0; step < kMostSteps; ++step) {
    matrix.Multiply(x, y);
    double ratio = 0;
    for (std::size_t i = 0; i < size; ++i) ratio = std::max(ratio, y[i] / x[i]);
    const bool settled = step > order && ratio > bound * (1 - 1e-9);
    bound = std::min(bound, ratio);
    if (bound < enough || bound == 0 || settled) break;
    for (std::size_t i = 0; i < size; ++i)
      x[i] = std::max(0.25 * x[i] + 0.75 * y[i] / ratio, 1e-150);
    pacer.Worked(8 * size);
  }
  return bound;
}

/// The largest spectral radius of a graph's product with itself, or a bound below `enough`. By
/// Cauchy and Schwarz no product of two of the graphs has a larger one. Without `labelled` it is
/// the square of the graph's own radius, which labels can only lower.
inline double WalkGrowth(const KeyedGraphs& graphs, bool labelled, double sigma, double enough) {
  std::vector<std::pair<double, std::size_t>> bounds(graphs.size);
  ParallelChunks(graphs.size, SamplesPerTask(graphs.size), [&](std::size_t first, std::size_t end) {
    double known = std::sqrt(enough);
    for (std::size_t g = first; g < end; ++g) {
      NamingSample(g, [&] {
        const WalkGraph graph(graphs.at(g));
        const double radius = RadiusBound(graph, graph.vertices.count, graph.vertices.count, known);
        bounds[g] = {radius * radius, g};
        if (!labelled) known = std::max(known, radius);
      });
    }
  });
  std::sort(bounds.begin(), bounds.end(), std::greater<>());
  double growth = 0;
  ProductWalks product;
  for (const auto& [bound, g] : bounds) {
    if (bound <= growth) break;
    if (!labelled || bound < enough) return bound;
    const WalkGraph graph(graphs.at(g));
    if (graph.Unlabelled()) return bound;
    product.Reset(graph, graph, sigma);
    const double radius = RadiusBound(product, product.Roots().size(), graph.vertices.count,
                                      std::max(growth, enough));
    growth = std::max(growth, std::min(bound, radius));
  }
  return growth;
}

/// Σ over lengths l of μₗ times the weight of the product's walks of that length, where μₗ is
/// decayˡ, or decayˡ/l! if the series is exponential.
struct WalkRule {
  struct Item {
    WalkGraph graph;
    /// Of an unlabelled graph: per length l, √μₗ times its own walks.
    std::vector<double> walks;
  };
  struct Workspace {
    ProductWalks product;
    std::vector<double> x, y, direction;
  };

  double decay;
  bool exponential;
  std::optional<std::size_t> steps;
  double sigma;

  bool CanDiverge() const { return !exponential && !steps; }

  Item Prepare(const KeyedGraph& keyed) const {
    Item item{WalkGraph(keyed), {}};
    if (!item.graph.Unlabelled()) return item;
    // A term that is negligible here may meet a huge one of another graph, unless all terms fall.
    const double negligible = CanDiverge() ? 1e-17 : 1e-280;
    std::vector<double> x(keyed.Order(), 1), y;
    for (std::size_t length = 0;; ++length) {
      item.walks.push_back(std::accumulate(x.begin(), x.end(), 0.0));
      RequireInRange(item.walks.back() * item.walks.back(), length);
      if (length == steps || item.walks.back() < negligible) return item;
      item.graph.Multiply(x, y);
      const double factor = std::sqrt(Ratio(length + 1));
      for (std::size_t i = 0; i < x.size(); ++i) x[i] = factor * y[i];
      Checkpoint();
    }
  }

  static float Work(const Item& item) {
    return 10 + (item.walks.empty() ? 3 * static_cast<float>(item.graph.arcs.size()) : 0);
  }

  double Compare(const Item& a, const Item& b, Workspace& space) const {
    // Walks in a product of unlabelled graphs are all the pairs of walks.
    if (!a.walks.empty() && !b.walks.empty() && a.graph.runs[0].key == b.graph.runs[0].key)
      return Dot(a.walks, b.walks);
    space.product.Reset(a.graph, b.graph, sigma);
    const bool symmetric = !a.graph.directed && !b.graph.directed;
    return CanDiverge() && symmetric ? ByConjugateGradients(space) : TermByTerm(space);
  }

 private:
  /// μₗ / μₗ₋₁
  double Ratio(std::size_t length) const {
    return exponential ? decay / static_cast<double>(length) : decay;
  }

  static void RequireInRange(double sum, std::size_t length) {
    constexpr double kLargestSum = 1e280;
    constexpr std::size_t kMostTerms = 1000000;
    if (!(sum <= kLargestSum))
      Fail("RandomWalkKernel: the sum passes the limit of ", kLargestSum, " at walks of length ",
           length, "; lower the decay or the steps");
    if (length > kMostTerms)
      Fail("RandomWalkKernel: the sum needs more than ", kMostTerms, " terms; lower the decay");
  }

  /// Over the elements that both have. Four partial sums hide the latency of addition.
  static double Dot(const std::vector<double>& a, const std::vector<double>& b) {
    const std::size_t size = std::min(a.size(), b.size());
    double sums[4] = {};
    std::size_t i = 0;
    for (; i + 4 <= size; i += 4)
      for (std::size_t k = 0; k < 4; ++k) sums[k] += a[i + k] * b[i + k];
    for (; i < size; ++i) sums[0] += a[i] * b[i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }

  double TermByTerm(Workspace& space) const {
    const std::vector<double>& roots = space.product.Roots();
    space.x = roots;
    double sum = 0;
    for (std::size_t length = 0;; ++length) {
      const double term = Dot(roots, space.x);
      RequireInRange(sum += term, length);
      // A longer walk is one of this length and then another, so the rest is at most this share.
      if (length == steps || (length > 0 && term <= 1e-15 * std::min(sum, 1.0))) return sum;
      space.product.Multiply(space.x, space.y);
      const double factor = Ratio(length + 1);
      for (std::size_t i = 0; i < roots.size(); ++i) space.x[i] = factor * space.y[i];
    }
  }

  /// sᵀ(I - decay·W)⁻¹s. Each step of the method adds to this form, and so needs no solution.
  double ByConjugateGradients(Workspace& space) const {
    std::vector<double>& residual = space.x = space.product.Roots();
    std::vector<double>& direction = space.direction = residual;
    std::vector<double>& image = space.y;
    double sum = 0;
    double square = Dot(residual, residual);
    for (std::size_t step = 0; square > 1e-15 * sum; ++step) {
      space.product.Multiply(direction, image);
      for (std::size_t i = 0; i < image.size(); ++i) image[i] = direction[i] - decay * image[i];
      const double length = square / Dot(direction, image);
      RequireInRange(sum += length * square, step);
      for (std::size_t i = 0; i < image.size(); ++i) residual[i] -= length * image[i];
      const double before = std::exchange(square, Dot(residual, residual));
      const double kept = square / before;
      for (std::size_t i = 0; i < image.size(); ++i)
        direction[i] = residual[i] + kept * direction[i];
    }
    return sum;
  }
};

}  // namespace spare::detail
