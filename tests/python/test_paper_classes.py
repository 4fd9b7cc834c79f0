"""Every class of the SPARE paper's Tables 1 to 3 exists, and is tested in both languages."""

import re
from pathlib import Path

import pytest

import spare

TABLES = """
    Hamming Euclidean Minkowski Dtw Levenshtein CBMF Constant Delta DissimilarityMatrix
    ModuleDistance Cosine ExponentialKernel GTSKernel HyperbolicTangentKernel LaplacianKernel
    PolynomialKernel RationalQuadraticKernel RBFKernel PiecewiseLinear Gaussian MultiGaussian
    FuzzyAntecedent MultiGaussianAntecedent FuzzyConsequent HyperplaneConsequent FuzzyRuleBlock
    Centroid Mahalanobis MinSod FuzzyMinSod PFuzzyMinSod Rlse FuzzyHyperbox

    GeneticAlgorithm PGeneticAlgorithm DiscreteCode DissimilarityRepr Kmeans Bsas MTBsas KnnApprox
    KnnClass MTKnnClass SvmApprox SvmClass Scbc MMNet DlibSvmClass DlibSvmApprox Rlrpa Ucbc

    PGED BMF sBMF TWEC HGED GraphCoverage Adjacency Eigenvectors InducedTransition Laplacian
    NormalizedLaplacian SymTransition Transition WTransition HeatMatrix TensorProduct
    SymTensorProduct MCTensorProduct EigenSeriation
"""
TESTS = Path(__file__).parents[1]


def names_in(paths):
    return {word for path in paths for word in re.findall(r"\w+", path.read_text("utf-8"))}


IN_CPP = names_in(TESTS.glob("cpp/**/*.cpp"))
IN_PYTHON = names_in(set(TESTS.glob("python/test_*.py")) - {Path(__file__)})


@pytest.mark.parametrize("name", TABLES.split())
def test_the_class_is_tested(name):
    assert name in IN_CPP
    if not name.startswith("Dlib"):
        assert isinstance(getattr(spare, name), type)
        assert name in IN_PYTHON
