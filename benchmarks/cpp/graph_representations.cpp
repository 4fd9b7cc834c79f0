// The Weisfeiler-Lehman kernel, matrices and seriation through the C++ templates.
//
// Words: CLASS

#include <Eigen/Core>
#include <cstddef>
#include <vector>

#include "job.hpp"
#include "spare/core/matrix.hpp"
#include "spare/graph/matrix/heat_matrix.hpp"
#include "spare/graph/matrix/laplacian.hpp"
#include "spare/graph/matrix/transition.hpp"
#include "spare/graph/seriation/eigen_seriation.hpp"
#include "spare/graph/similarity/weisfeiler_lehman.hpp"

namespace {

using namespace spare;
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

void Run(bench::Job& job) {
  const auto graphs = job.Graphs();
  const auto matrices = [&](auto representation) {
    return [&, representation] {
      job.Report([&] {
        std::vector<Matrix> all(graphs.size());
        for (std::size_t i = 0; i < all.size(); ++i) representation.getMatrix(graphs[i], all[i]);
        return all;
      });
    };
  };
  const auto walks = [&] {
    std::vector<std::vector<std::size_t>> all(graphs.size());
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = EigenSeriation<>().Walk(graphs[i]);
    return all;
  };
  const auto gram = [&] { return Gram(WeisfeilerLehman<>(), graphs, 1).values; };
  job.Choose(0, {
                    {"WeisfeilerLehman", [&] { job.Report(gram); }},
                    {"EigenSeriation", [&] { job.Report(walks); }},
                    {"Adjacency", matrices(Adjacency())},
                    {"Laplacian", matrices(Laplacian())},
                    {"NormalizedLaplacian", matrices(NormalizedLaplacian())},
                    {"Transition", matrices(Transition())},
                    {"SymTransition", matrices(SymTransition())},
                    {"WTransition", matrices(WTransition())},
                    {"InducedTransition", matrices(InducedTransition())},
                    {"HeatMatrix", matrices(HeatMatrix())},
                    {"Eigenvectors", matrices(Eigenvectors<>())},
                });
}

}  // namespace

int main(int count, char** words) { return bench::Main(count, words, Run); }
