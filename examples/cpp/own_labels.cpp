// Graph coverage on label types and a kernel of your own.

#include <iostream>
#include <string>
#include <vector>

#include "spare/dissimilarity/attributes.hpp"
#include "spare/dissimilarity/delta.hpp"
#include "spare/dissimilarity/euclidean.hpp"
#include "spare/graph/similarity/graph_coverage.hpp"
#include "spare/similarity/distance_kernels.hpp"
#include "spare/supervised/knn_class.hpp"

namespace {

using namespace spare;

struct Atom {
  std::string symbol;
  double charge = 0;
};
enum class Bond : char { kSingle, kDouble };
using Molecule = Graph<Atom, Bond>;

/// All that a kernel needs is a thread-safe, const `Sim`.
struct BondKernel {
  double Sim(Bond a, Bond b) const { return a == b ? 1 : 0.2; }
};

/// A chain of carbons that ends in one oxygen.
Molecule Chain(int carbons, Bond last) {
  Molecule molecule;
  molecule.AddVertex({"O", -0.4});
  for (int i = 1; i <= carbons; ++i) {
    const auto carbon = molecule.AddVertex({"C", i == 1 ? 0.2 : 0});
    molecule.AddEdge(carbon - 1, carbon, i == 1 ? last : Bond::kSingle);
  }
  return molecule;
}

}  // namespace

int main() {
  using AtomKernel = RBFKernel<Attributes<Atom>>;
  using Coverage = GraphCoverage<TensorProduct<ProductKernel<AtomKernel, AtomKernel, BondKernel>>>;
  AtomKernel atoms(0.4);
  atoms.DissAgent().Add(&Atom::symbol, Delta{}).Add(&Atom::charge, Euclidean{}, 0.5);

  KnnClass<Molecule, Coverage, std::string> knn;
  knn.K() = 1;
  auto& kernel = knn.DissAgent().ProductAgent().KernelAgent();
  kernel.Kernel1Agent() = kernel.Kernel2Agent() = atoms;
  for (const int carbons : {1, 2, 3}) {
    knn.Learn(Chain(carbons, Bond::kSingle), "alcohol");
    knn.Learn(Chain(carbons, Bond::kDouble), "aldehyde");
  }

  std::string kind;
  knn.Process(Chain(4, Bond::kDouble), kind);
  std::cout << "Butanal is an " << kind << '\n';
  return kind == "aldehyde" ? 0 : 1;
}
