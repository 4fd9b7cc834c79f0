"""Every class of the SPARE paper's Tables 1 to 3 exists, and a test in each language runs it."""

import re
from pathlib import Path

import pytest
from write_saved_models import example, outputs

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


def code_of(path):
    """Return a C++ file without its comments, text, includes, and aliases that nothing uses."""
    code = re.sub(r'//.*|"(?:\\.|[^"\\\n])*"|#include.*|TEST\(\w+\)', "", path.read_text("utf-8"))
    for declaration, alias in re.findall(r"(using (\w+) =[^;]*;)", code):
        if len(re.findall(rf"\b{alias}\b", code)) == 1:
            code = code.replace(declaration, "")
    return re.sub(r"using [\w:]+;|static_assert\([^;]*;", "", code)


# The compiler's warnings about unused variables and functions make sure that this code runs.
IN_CPP = {word for path in TESTS.glob("cpp/**/*.cpp") for word in re.findall(r"\w+", code_of(path))}


@pytest.mark.parametrize("name", TABLES.split())
def test_a_cpp_test_uses_the_class(name):
    assert name in IN_CPP


@pytest.mark.parametrize("name", [n for n in TABLES.split() if not n.startswith("Dlib")])
def test_the_python_class_runs(name):
    if "Genetic" in name or name == "DiscreteCode":  # they hold a function: test_search runs them
        assert name in spare.__all__
    else:
        assert outputs(*example(name))
