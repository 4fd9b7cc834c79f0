#pragma once

// The centroid of the largest of some clipped polylines, in closed form.
//
// Between two neighbouring nodes or crossings the polylines are straight and ordered, f₁ ≥ f₂ ≥ ...
// With Aⱼ the largest activation among the first j, and A₀ = 0,
//
//   maxⱼ min(fⱼ, aⱼ) = Σⱼ min(fⱼ, Aⱼ) - min(fⱼ, Aⱼ₋₁),
//
// so only single clipped lines need integrating, and that takes no branch on a sample.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "spare/engine/fuzzy/blocks.hpp"

namespace spare::detail {

class ExactCentroid {
 public:
  /// Each polyline is x0, y0, x1, y1, ..., and constant beyond its ends.
  ExactCentroid(const std::vector<std::vector<double>>& polylines, double low, double high)
      : terms_(polylines.size()), range_(high - low) {
    std::vector<double> nodes{low, high};
    for (const auto& polyline : polylines)
      for (std::size_t i = 0; i < polyline.size(); i += 2)
        if (low < polyline[i] && polyline[i] < high) nodes.push_back(polyline[i]);
    SortDistinct(nodes);
    std::vector<std::size_t> cursors(terms_);
    std::vector<Line> lines;
    std::vector<double> cuts;
    for (std::size_t k = 1; k < nodes.size(); ++k) {
      const double left = nodes[k - 1];
      const double right = nodes[k];
      lines.clear();
      for (std::size_t term = 0; term < terms_; ++term) {
        const auto& polyline = polylines[term];
        std::size_t& next = cursors[term];
        while (next < polyline.size() && polyline[next] <= left) next += 2;
        const Line line{term, Height(polyline, next, left), Height(polyline, next, right)};
        if (line.left > 0 || line.right > 0) lines.push_back(line);
      }
      Crossings(lines, cuts);
      for (std::size_t i = 1; i < cuts.size(); ++i)
        AddInterval(lines, cuts[i - 1], cuts[i], left, right - left);
    }
  }

  /// Writes a centroid for each of `count` samples, whose activations come term after term. It is
  /// NaN where the area is 0, or an activation is NaN.
  void EvalBlock(const double* activations, std::size_t count, double* out) const {
    ForEachPack(count, [&](auto lanes, std::size_t first) SPARE_KERNEL {
      using Values = Reals<lanes.value>;
      const auto zero = Values::All(0);
      auto area = zero;
      auto moment = zero;
      auto level = zero;
      for (std::size_t j = 0; j < terms_; ++j)  // passes on NaN, and leaves all else as it is
        area = area + Min(zero, Abs(Values::Load(activations + j * count + first)));
      for (const Segment& segment : segments_) {
        // Adds the segment clipped at `level`: a rectangle, less a triangle at its low end.
        const auto add = [&](double weight) SPARE_KERNEL {
          const auto height = Min(level, Values::All(segment.high));
          const auto drop = Max(zero, height - segment.low);
          const auto base = drop * segment.inverseRise;
          const auto rectangle = height * weight;
          const auto triangle = drop * base * (weight / 2);
          area = area + (rectangle - triangle);
          moment = moment + (rectangle * (segment.start + segment.run / 2) -
                             triangle * (base * (segment.run / 3) + segment.start));
        };
        if (segment.highest) {
          level = zero;
        } else {
          add(-segment.width);
        }
        level = Max(level, Values::Load(activations + segment.term * count + first));
        add(segment.width);
      }
      (moment / area).Store(out + first);
    });
  }

 private:
  /// A term's heights at two neighbouring nodes.
  struct Line {
    std::size_t term;
    double left, right;

    double At(double share) const { return left * (1 - share) + right * share; }
  };

  /// A term on an interval, from height `low` at x = `start` to `high` at x = `start + run`.
  struct Segment {
    std::size_t term;
    bool highest;  ///< It begins an interval; the others follow in falling order.
    double low, high, inverseRise, start, run;
    double width;  ///< As a share of the range, so that moments cannot overflow.
  };

  static void SortDistinct(std::vector<double>& values) {
    std::sort(values.begin(), values.end());
    values.erase(std::unique(values.begin(), values.end()), values.end());
  }

  /// The height at x of the piece that ends at the node `polyline[next]`.
  static double Height(const std::vector<double>& polyline, std::size_t next, double x) {
    if (next == 0) return polyline[1];
    if (next == polyline.size()) return polyline.back();
    const double share = (x - polyline[next - 2]) / (polyline[next] - polyline[next - 2]);
    return Line{0, polyline[next - 1], polyline[next + 1]}.At(share);
  }

  /// Lists 0, 1, and the shares of the way at which lines cross each other or the axis.
  static void Crossings(const std::vector<Line>& lines, std::vector<double>& cuts) {
    cuts.assign({0, 1});
    const auto add = [&](double left, double right) {
      if ((left < 0) != (right < 0)) cuts.push_back(left / (left - right));
    };
    for (std::size_t i = 0; i < lines.size(); ++i) {
      add(lines[i].left, lines[i].right);
      for (std::size_t j = 0; j < i; ++j)
        add(lines[i].left - lines[j].left, lines[i].right - lines[j].right);
    }
    SortDistinct(cuts);
  }

  /// Adds the lines between two shares of the way from x = `left` to `left + length`.
  void AddInterval(std::vector<Line>& lines, double from, double to, double left, double length) {
    const double middle = (from + to) / 2;
    const double run = (to - from) * length;
    std::sort(lines.begin(), lines.end(),
              [&](const Line& a, const Line& b) { return a.At(middle) > b.At(middle); });
    for (std::size_t i = 0; i < lines.size() && lines[i].At(middle) > 0; ++i) {
      const double first = std::max(0.0, lines[i].At(from));
      const double last = std::max(0.0, lines[i].At(to));
      const bool rises = first < last;
      const double inverse = 1 / std::abs(last - first);
      segments_.push_back({lines[i].term, i == 0, std::min(first, last), std::max(first, last),
                           std::isfinite(inverse) ? inverse : 0,
                           left + (rises ? from : to) * length, rises ? run : -run, run / range_});
    }
  }

  std::size_t terms_;
  double range_;
  std::vector<Segment> segments_;
};

}  // namespace spare::detail
