"""The classes of format 1, as it was released. These tables are frozen."""

_PARAMETERS = {
    "Adjacency Cosine Delta Differences FillGaps FirstK Hamming KmeansPlusPlus Laplacian "
    "ModuleDistance NormalizedLaplacian RandomK Rlse StandardizeChannels SymTransition "
    "Transition ZNormalize": (""),
    "Attributes": ("parts weights missing"),
    "AutoApprox AutoClass": ("budget scoring cv refit_on_validation random_state n_jobs"),
    "AvgKernel MinKernel ProductKernel": ("vertex edge target"),
    "BMF": ("vertex edge vertex_sub vertex_ins vertex_del edge_sub edge_ins edge_del normalize"),
    "BipartiteGED": (
        "vertex edge vertex_sub vertex_ins vertex_del edge_sub edge_ins edge_del normalize refine"
    ),
    "Bsas MTBsas": ("theta representative max_clusters scheme n_jobs"),
    "BsasPartitions": ("lower upper step representative max_clusters scheme n_jobs"),
    "CBMF": ("element substitution insertion deletion insertion_cost deletion_cost"),
    "Centroid ProbabilisticDiss": ("measure"),
    "Choice": ("values"),
    "Complement": ("kernel max_value"),
    "Constant": ("value"),
    "Dbcrimes2Init": ("measure radius stop sigma"),
    "DbcrimesInit": ("measure radius stop sigma psi"),
    "DiscreteCode": ("fitness length low high uniform_rate two_point_rate"),
    "DissimilarityMatrix": ("matrix ids"),
    "DissimilarityRepr": ("measure prototypes n_prototypes scale random_state n_jobs"),
    "Dtw": ("element window normalize max_diss"),
    "Edit": ("kind source target cost"),
    "EditPath": ("cost lower_bound exact mapping operations"),
    "EditScript": ("cost operations"),
    "EigenSeriation": ("representation attributes output n_jobs"),
    "Eigenvectors": ("representation k"),
    "Euclidean SquaredEuclidean": ("weights"),
    "ExponentialKernel LaplacianKernel RBFKernel RationalQuadraticKernel": ("measure sigma"),
    "Function": ("function symmetric"),
    "FuzzyAntecedent MultiGaussianAntecedent": ("terms"),
    "FuzzyConsequent": ("terms grids"),
    "FuzzyHyperbox": ("gamma membership"),
    "FuzzyMinSod PFuzzyMinSod": ("measure cache_size power seed membership"),
    "FuzzyRuleBlock": ("n_inputs n_outputs rules"),
    "GTSKernel": ("measure degree"),
    "Gaussian": ("mean std"),
    "GeneticAlgorithm PGeneticAlgorithm": (
        "environment pop_size elitism cross_rate mute_rate selection tournament_size "
        "max_evolutions stall_evolutions target registry random_state n_jobs"
    ),
    "GeneticSearch": (
        "estimator space scoring cv max_evaluations pop_size stall refit_on_validation "
        "random_state checkpoint client"
    ),
    "GraphCoverage": ("vertex edge vertex_weight product"),
    "HGED TWEC": ("vertex edge alpha beta gamma"),
    "HeatMatrix": ("t"),
    "HyperbolicTangentKernel": ("alpha beta"),
    "HyperplaneConsequent": ("hyperplanes"),
    "InducedTransition": ("attributes"),
    "Integer": ("low high log"),
    "Kmeans": ("k representative init n_init max_iter tol patience random_state n_jobs"),
    "KnnApprox": ("measure k weights n_jobs"),
    "KnnClass MTKnnClass": ("measure k n_jobs"),
    "Levenshtein": ("normalize insertion deletion substitution substitutions"),
    "MCTensorProduct": ("kernel n_jobs"),
    "MMNet": ("algorithm penalty gamma membership pruning normalize n_jobs"),
    "Mahalanobis": ("regularization"),
    "Mamdani": ("inputs outputs rules connector ranges resolution"),
    "MinSod": ("measure cache_size power seed"),
    "Minkowski": ("p weights"),
    "MultiGaussian": ("mean inverse_covariance"),
    "PGED": (
        "vertex edge vertex_sub vertex_ins vertex_del edge_sub edge_ins edge_del normalize "
        "work_limit"
    ),
    "PiecewiseLinear": ("nodes"),
    "PolynomialKernel": ("degree offset"),
    "Real": ("low high log zero"),
    "RealCode": ("fitness bounds"),
    "Rlrpa": ("theta representative alpha beta sigma epsilon max_receptors n_jobs"),
    "SamplingSeeding": ("measure alpha cache_size"),
    "Scbc Ucbc": ("clustering random_state"),
    "Sugeno": ("inputs outputs rules connector"),
    "SvmApprox": ("kernel C epsilon nu tol n_jobs"),
    "SvmClass": ("kernel C nu class_weight tol n_jobs"),
    "SymTensorProduct TensorProduct": ("kernel"),
    "WTransition": ("weight"),
    "Warping": ("cost path"),
    "WeisfeilerLehman": ("iterations vertex edge normalize"),
    "sBMF": (
        "vertex edge vertex_sub vertex_ins vertex_del edge_sub edge_ins edge_del normalize "
        "n_shuffles random_state"
    ),
    "Graph GraphSet Labels SequenceSet": "",
    "Reference": "measure samples role n_jobs",
}

PARAMETERS = {name: own.split() for names, own in _PARAMETERS.items() for name in names.split()}
"""The constructor's arguments, by class."""

PARTS = frozenset(["Categories", "Numbers", "Packed"])
"""Classes that have become plain data within the state of the object that holds them."""

_MEASURES = {
    "Attributes": "attributes",
    "AvgKernel": "avg-kernel",
    "BMF": "bmf",
    "BipartiteGED": "bipartite",
    "CBMF": "cbmf",
    "Complement": "complement",
    "Constant": "constant",
    "Cosine": "cosine",
    "Delta": "delta",
    "DissimilarityMatrix": "matrix",
    "Dtw": "dtw",
    "Euclidean": "euclidean",
    "ExponentialKernel": "exponential",
    "Function": "function",
    "GTSKernel": "gts",
    "GraphCoverage": "coverage",
    "HGED": "hged",
    "Hamming": "hamming",
    "HyperbolicTangentKernel": "tanh",
    "LaplacianKernel": "laplacian",
    "Levenshtein": "levenshtein",
    "MCTensorProduct": "mc-tensor-product",
    "MinKernel": "min-kernel",
    "Minkowski": "minkowski",
    "ModuleDistance": "module",
    "PGED": "pged",
    "PolynomialKernel": "polynomial",
    "ProductKernel": "product-kernel",
    "RBFKernel": "rbf",
    "RationalQuadraticKernel": "rational-quadratic",
    "SquaredEuclidean": "squared-euclidean",
    "SymTensorProduct": "sym-tensor-product",
    "TWEC": "twec",
    "TensorProduct": "tensor-product",
    "WeisfeilerLehman": "wl",
    "sBMF": "sbmf",
}

IDS = (
    {name: name for name in PARAMETERS}
    | {name: f"measure.{declared}" for name, declared in _MEASURES.items()}
    | {"Labels": "Records", "Reference": "Index"}
)
"""The id in format 2, by class."""

KEYS = {
    "_codes": "codes",
    "_elements": "elements",
    "_fitted": "fitted",
    "_kept": "samples",
    "_medoid": "medoid",
    "_n_features_out": "n_features_out",
    "_names": "attribute_names",
    "_offsets": "offsets",
    "_reference": "index",
    "_references": "indexes",
    "_resolved": "fitted_measure",
    "_scales": "scales",
    "_sklearn_output_config": "output_config",
    "_targets": "targets",
    "_widths": "widths",
}
"""The key in format 2, by private attribute."""

_FITTED = (
    "attributes_ best_estimator_ best_params_ best_score_ box_classes_ box_max_ box_min_ "
    "categories_ classes_ cluster_classes_ clustering_ dual_coef_ feature_names_in_ history_ "
    "inertia_ intercept_ kernel_ labels_ leaderboard_ mean_ measure_ n_features_in_ n_iter_ "
    "n_support_ offset_ partitions_ prototype_indices_ purities_ range_ representatives_ scale_ "
    "strengths_ support_ thetas_"
)

FITTED = frozenset(_FITTED.split())
"""The public attributes that `fit` set, which keep their names."""
