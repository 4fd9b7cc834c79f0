#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <tuple>
#include <vector>

#include "spare/core/parallel.hpp"
#include "spare/engine/graphs/product/edge_product.hpp"
#include "spare/engine/graphs/product/star_product.hpp"

namespace spare::detail {

/// The weights between some rows and up to one vector of columns.
struct ProductStrip {
  Indices rowsAt, columnsAt;  ///< Positions in the lists that were asked for.
  const double* arcs;         ///< A whole vector for each row.
  const double* vertices;

  ProductWeight At(std::size_t row, std::size_t lane) const {
    return {arcs[row * LaneCount() + lane], vertices[row * LaneCount() + lane]};
  }
};

/// Computes the tensor product weights between lists of graphs, each pair by the kernel that
/// suits it. One object serves one thread.
class ProductBlocks {
 public:
  explicit ProductBlocks(const ProductKernels& kernels)
      : kernels_(kernels), stars_(kernels), edges_(kernels) {}

  /// Calls `take` until every pair is covered. The vertex sums of row r are computed only if
  /// `wantVertices[r]`.
  void Run(Indices rows, const std::vector<bool>& wantVertices, Indices columns,
           const std::function<void(const ProductStrip&)>& take) {
    const auto shapeAt = [&](std::size_t c) -> auto& {
      return kernels_.columns.shapes[columns[c]];
    };
    // Largest first, so that the lanes left empty are beside the smallest graphs.
    std::vector<std::size_t> sorted = AllIndices(columns.size());
    std::reverse(sorted.begin(), sorted.end());
    const auto before = [&](std::size_t a, std::size_t b) {
      return std::tie(shapeAt(a).layout, shapeAt(b).order) <
             std::tie(shapeAt(b).layout, shapeAt(a).order);
    };
    if (!std::is_sorted(sorted.begin(), sorted.end(), before))
      std::sort(sorted.begin(), sorted.end(), before);
    arcs_.Reserve(rows.size() * kMostLanes);
    vertices_.Reserve(rows.size() * kMostLanes);
    for (std::size_t first = 0, last = 0; first < sorted.size(); first = last) {
      const Layout layout = shapeAt(sorted[first]).layout;
      while (last < sorted.size() && shapeAt(sorted[last]).layout == layout) ++last;
      Rows starred, others;
      for (std::size_t r = 0; r < rows.size(); ++r) {
        const bool fits =
            layout != Layout::kEdges && kernels_.rows.shapes[rows[r]].layout == layout;
        (fits ? starred : others).Add(r, rows[r], wantVertices[r]);
      }
      for (std::size_t c = first; c < last; c += LaneCount()) {
        const Indices group = Indices(sorted).Slice(c, std::min(LaneCount(), last - c));
        std::size_t graphs[kMostLanes];
        for (std::size_t lane = 0; lane < group.size(); ++lane) graphs[lane] = columns[group[lane]];
        if (!starred.at.empty()) {
          ByStars(starred, {graphs, group.size()});
          take({starred.at, group, arcs_.data(), vertices_.data()});
        }
        if (!others.at.empty()) {
          ByEdges(others, {graphs, group.size()});
          take({others.at, group, arcs_.data(), vertices_.data()});
        }
      }
    }
  }

  /// Writes the product of row g and column g, with its vertex sum, to `weights[g]`.
  void Diagonal(Indices graphs, ProductWeight* weights) {
    const std::vector<bool> wantVertices(kMostLanes, true);
    for (std::size_t first = 0; first < graphs.size();) {
      // Lanes cost the same full or empty, and neighbours can share the laying out.
      const bool starred = kernels_.rows.shapes[graphs[first]].layout != Layout::kEdges;
      const Indices group = graphs.Slice(first, starred ? LaneCount() : 1);
      Run(group, wantVertices, group, [&](const ProductStrip& strip) {
        for (std::size_t r = 0; r < strip.rowsAt.size(); ++r)
          for (std::size_t lane = 0; lane < strip.columnsAt.size(); ++lane)
            if (strip.rowsAt[r] == strip.columnsAt[lane])
              weights[group[strip.rowsAt[r]]] = strip.At(r, lane);
      });
      first += group.size();
    }
  }

 private:
  using Layout = ProductGraphs::Layout;

  struct Rows {
    std::vector<std::size_t> at, graphs;
    std::vector<char> wantVertices;

    void Add(std::size_t position, std::size_t graph, bool vertices) {
      at.push_back(position);
      graphs.push_back(graph);
      wantVertices.push_back(static_cast<char>(vertices));
    }
  };

  void ByStars(const Rows& rows, Indices columns) {
    stars_.Lay(columns);
    const std::size_t order = kernels_.columns.shapes[columns[0]].order;
    Dispatch([&](auto lanes) SPARE_KERNEL {
      for (std::size_t r = 0; r < rows.graphs.size(); ++r) {
        const auto& row = kernels_.rows.shapes[rows.graphs[r]];
        Reals<lanes.value> arcs, vertices;
        stars_.Multiply(row, rows.wantVertices[r] != 0, arcs, vertices);
        arcs.Store(arcs_.data() + r * lanes);
        vertices.Store(vertices_.data() + r * lanes);
        pacer_.Worked(std::size_t{8} * (row.order + row.size) * order);
      }
    });
  }

  void ByEdges(const Rows& rows, Indices columns) {
    const std::size_t lanes = LaneCount();
    const std::size_t height = rows.graphs.size();
    const bool wantVertices = std::count(rows.wantVertices.begin(), rows.wantVertices.end(), 1) > 0;
    std::fill_n(arcs_.data(), height * lanes, 0.0);
    std::fill_n(vertices_.data(), height * lanes, 0.0);
    for (std::size_t lane = 0; lane < columns.size(); ++lane) {
      const auto& column = kernels_.columns.shapes[columns[lane]];
      const std::size_t chunks = EdgeProduct::Chunks(column);
      shares_.assign(chunks * height, {});
      if (chunks == 1) {
        edges_.Add(rows.graphs, column, 0, wantVertices, shares_.data());
      } else {
        // This spreads one large pair over the threads; inside a parallel loop it is serial.
        ParallelFor(chunks, [&](std::size_t chunk) {
          EdgeProduct(kernels_).Add(rows.graphs, column, chunk, wantVertices,
                                    &shares_[chunk * height]);
        });
      }
      for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
        for (std::size_t r = 0; r < height; ++r) {
          arcs_.data()[r * lanes + lane] += shares_[chunk * height + r].arcs;
          vertices_.data()[r * lanes + lane] += shares_[chunk * height + r].vertices;
        }
      }
    }
  }

  const ProductKernels& kernels_;
  StarProduct stars_;
  EdgeProduct edges_;
  Scratch<double> arcs_, vertices_;
  std::vector<ProductWeight> shares_;
  Pacer pacer_;
};

/// Rewrites graphs for one of the three-part kernels.
template <class Kernel, class G>
ProductGraphs ForProducts(const Kernel& kernel, const SampleList<G>& graphs) {
  const auto vertices = VertexLabels(graphs);
  std::optional<SplitLabels> targets;
  if (!SameParameters(kernel.Kernel1Agent(), kernel.Kernel2Agent()))
    targets = SplitSim(kernel.Kernel2Agent(), vertices);
  return {Topology(graphs), SplitSim(kernel.Kernel1Agent(), vertices), targets,
          SplitSim(kernel.Kernel3Agent(), EdgeLabels(graphs)), Kernel::kCombination};
}

}  // namespace spare::detail
