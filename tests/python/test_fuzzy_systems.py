import pickle
import types

import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn.base import clone
from support import assert_close, assert_interruptible
lazy from skfuzzy import control

import spare
from spare import (
    FuzzyAntecedent,
    FuzzyConsequent,
    FuzzyRuleBlock,
    Gaussian,
    HyperplaneConsequent,
    Mamdani,
    MultiGaussian,
    MultiGaussianAntecedent,
    PiecewiseLinear,
    Sugeno,
)

LOW, HIGH = PiecewiseLinear([0, 1, 10, 0]), PiecewiseLinear([0, 0, 10, 1])
MIDDLE = PiecewiseLinear([2, 0, 5, 1, 8, 0])
TERMS = {"low": LOW, "so so": MIDDLE, "high": HIGH}
INPUTS = {"food": TERMS, "waiting time": {"short": LOW, "long": Gaussian(8, 2)}}
RULES = [
    "if food is low or waiting time is long and food is not high then tip is low",
    "IF food IS so so THEN tip IS so so AND mood IS high WITH 0.5",
    "if food is strictly high and waiting time is loosely short then tip is high",
    "if waiting time is long then tip is low and mood is low with 0.25",
]
POINTS = np.random.default_rng(0).uniform(-1, 11, (1003, 2))


def strengths(both):
    food, wait = POINTS.T
    high, middle = np.clip(food / 10, 0, 1), np.interp(food, [2, 5, 8], [0, 1, 0])
    short, long = np.clip(1 - wait / 10, 0, 1), np.exp(-((wait - 8) ** 2) / 8)
    first = np.maximum(1 - high, both(long, 1 - high))
    return first, middle / 2, both(high**2, np.sqrt(short)), long / 4


def test_the_stages_of_a_mamdani_system_by_hand():
    memberships = FuzzyAntecedent([[LOW, HIGH], [LOW, HIGH]])([2, 6])
    assert_close(memberships, [0.8, 0.2, 0.4, 0.6])
    rules = [([0, 2], [0]), ([(1, "not"), 3], [1], 0.5, "product"), ([(3, "strictly")], [1])]
    activations = FuzzyRuleBlock(4, 2, rules)(memberships)
    assert_close(activations, [0.4, 0.36])
    assert_close(FuzzyConsequent([[LOW, HIGH]], [(0, 10, 5)])(activations), [4.84375])


def test_the_stages_of_a_sugeno_system_by_hand():
    terms = [MultiGaussian([0, 0], np.eye(2)), MultiGaussian([2, 1], [[2, 0.5], [0.5, 1]])]
    x = np.tile([1, 0.5], (3, 7, 1))
    memberships = MultiGaussianAntecedent(terms)(x)
    assert_close(memberships[2, 6], [0.5352614285, 0.2528395958], 1e-10)
    y = HyperplaneConsequent([[(1, 2, 0), (-1, 0, 5)]])(x, memberships)
    assert y.shape == (3, 7, 1)
    assert_close(y, 2.6416426016, 1e-10)


@pytest.mark.parametrize(("connector", "both"), [("min", np.minimum), ("product", np.multiply)])
def test_mamdani_equals_its_formula(connector, both):
    system = Mamdani(INPUTS, {"tip": TERMS, "mood": TERMS}, RULES, connector, {"mood": (1, 9)}, 601)
    a, b, c, d = strengths(both)
    result = system({"food": POINTS[:, 0], "waiting time": POINTS[:, 1]})
    cases = ("tip", 0, 10, [np.maximum(a, d), b, c]), ("mood", 1, 9, [d, 0 * d, b])
    for name, low, high, activations in cases:
        t = np.linspace(low, high, 601)
        pairs = zip(activations, TERMS.values(), strict=True)
        top = np.max([np.minimum(beta[:, None], term(t)) for beta, term in pairs], axis=0)
        assert_close(result[name], top @ t / top.sum(axis=1))


def test_sugeno_counts_every_rule():
    outputs = {"tip": {"low": 1, "so so": (1, -1, 3), "high": 9}, "mood": {"low": 0, "high": 1}}
    system = Sugeno(INPUTS, outputs | {"unused": {"one": 1}}, RULES)
    a, b, c, d = strengths(np.minimum)
    tip = (a + b * (POINTS @ [1, -1] + 3) + 9 * c + d) / (a + b + c + d)
    assert_close(system(POINTS), np.column_stack([tip, b / (b + d), np.full_like(tip, np.nan)]))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_mamdani_approaches_scikit_fuzzy_on_a_fine_grid():
    t = np.linspace(0, 10, 1001)
    a, b, y = control.Antecedent(t, "a"), control.Antecedent(t, "b"), control.Consequent(t, "y")
    for variable in a, b, y:
        for name, term in TERMS.items():
            variable[name] = term(t)
    theirs = [
        control.Rule(a["low"] | b["low"], y["low"]),
        control.Rule(a["so so"] & ~b["high"], y["so so"]),
        control.Rule(a["high"], y["high"]),
    ]
    simulation = control.ControlSystemSimulation(control.ControlSystem(theirs))
    inputs = dict(zip("ab", POINTS[:20].clip(0, 10).T, strict=True))
    simulation.inputs(inputs)
    simulation.compute()
    rules = [
        "if a is low or b is low then y is low",
        "if a is so so and b is not high then y is so so",
        "if a is high then y is high",
    ]
    ours = Mamdani({"a": TERMS, "b": TERMS}, {"y": TERMS}, rules, resolution=100_001)
    assert_close(ours(inputs)["y"], simulation.output["y"], 2e-5)


@pytest.mark.parametrize("unit", [1, 1e-3, 1e-12])
def test_a_term_is_never_too_narrow(unit):
    far = PiecewiseLinear([(500, 0), (750, 1), (1000, 0)])
    triangle = PiecewiseLinear([(0, 0), (2 * unit, 1), (8 * unit, 0)])
    for near, centre in (triangle, 10 / 3), (Gaussian(3 * unit, unit), 3):
        system = Mamdani({"x": TERMS}, {"y": {"a": near, "b": far}}, ["if x is low then y is a"])
        assert system({"x": 0})["y"] / unit == pytest.approx(centre, rel=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_the_centroid_is_the_integral(seed):
    rng = np.random.default_rng(seed)
    nodes = np.stack([np.sort(rng.integers(-2, 13, (4, 5))), rng.uniform(-0.3, 1, (4, 5))], axis=-1)
    terms = [*map(PiecewiseLinear, nodes), Gaussian(rng.uniform(0, 10), rng.uniform(0.2, 2))]
    activations = rng.random((11, 5)) * (rng.random((11, 5)) < 0.8)
    t = (np.arange(20_000) + 0.5) / 2000
    for count, tolerance in (4, 1e-6), (5, 1e-3):
        heights = np.array([term(t) for term in terms[:count]]).clip(0)
        top = np.minimum(activations[:, :count, None], heights).max(axis=1)
        ours = FuzzyConsequent([terms[:count]], [(0, 10)])(activations[:, :count])
        assert_close(ours[:, 0], top @ t / top.sum(axis=1), tolerance)


def one_rule(rule="if x is so so then y is high", **params):
    return Mamdani({"x": TERMS}, {"y": TERMS}, [rule], **params)


def test_no_trigger_and_nan_give_nan_for_those_samples_alone():
    y = one_rule()({"x": [0, 5, np.nan] * 7})["y"]
    assert np.isnan(y).tolist() == [True, False, True] * 7
    assert np.isnan(FuzzyConsequent([[LOW, HIGH]], [(0, 10, 5)])([np.nan, 1]))


def test_a_far_gaussian_tail_still_triggers():
    system = Sugeno({"x": {"near": Gaussian()}}, {"y": {"c": 3}}, ["if x is near then y is c"])
    assert system({"x": 30})["y"] == pytest.approx(3)


def test_inputs_broadcast_and_results_survive_threads_and_copies():
    system = Mamdani(INPUTS, {"tip": TERMS, "mood": TERMS}, RULES)
    grid = {"food": np.linspace(0, 10, 99)[:, None], "waiting time": np.linspace(0, 10, 77)}
    tips = system(grid, n_jobs=1)["tip"]
    assert tips.shape == (99, 77)
    assert (pickle.loads(pickle.dumps(clone(system)))(grid, n_jobs=3)["tip"] == tips).all()
    assert system({"food": 10, "waiting time": 0})["tip"] == pytest.approx(tips[-1, 0])
    assert system(np.empty((0, 2))).shape == (0, 2)


@pytest.mark.parametrize("mapping", [dict, types.MappingProxyType])
def test_a_system_follows_every_change_made_to_it(mapping):
    nodes, bell, plane = np.array([0.0, 0, 10, 1]), Gaussian(2, 1), [0, 8]
    terms = {"up": PiecewiseLinear(nodes), "two": bell}
    rules = ["if x is up then y is a", "if x is two then y is b"]
    system = Sugeno(mapping({"x": terms}), {"y": {"a": plane, "b": 0}}, rules)

    def expect(value, up, other):
        assert system({"x": 2})["y"] == pytest.approx(value * up / (up + other))

    expect(8, 0.2, 1)
    nodes[2] = 4
    expect(8, 0.5, 1)
    bell.mean = 3
    expect(8, 0.5, np.exp(-0.5))
    plane[0] = 1
    expect(10, 0.5, np.exp(-0.5))
    terms["two"] = LOW
    expect(10, 0.5, 0.8)
    rules[1] += " with 0.5"
    expect(10, 0.5, 0.4)
    system.connector = "max"
    with pytest.raises(ValueError, match="connector"):
        system([2])


def test_evaluating_leaves_no_trace_in_a_pickle_or_a_saved_file(tmp_path):
    system = one_rule()

    def copies():
        spare.save(system, tmp_path / "system")
        return pickle.dumps(system), (tmp_path / "system").read_bytes()

    before = copies()
    system([5])
    assert copies() == before


def test_ctrl_c_ends_a_long_evaluation():
    assert_interruptible(lambda: one_rule(resolution=10**7)(np.ones((100_000, 1))))


@pytest.mark.parametrize(
    ("stage", "x", "message"),
    [
        (one_rule("if z is low then y is low"), [1], r"expected one of \['x'\], but found 'z is"),
        (one_rule("if x is warm then y is low"), [1], "'so so', 'high'], but found 'warm"),
        (one_rule("if x is low"), [1], "but found the end"),
        (one_rule("if x is low then y is not low"), [1], "found 'not low'"),
        (one_rule("if x is low then y is low with 2"), [1], "a weight from 0 to 1"),
        (one_rule(connector="max"), [1], "connector"),
        (one_rule(ranges={"y": (3, 3)}), [1], "not a range"),
        (one_rule(ranges={"x": (0, 1)}), [1], "some of the outputs"),
        (one_rule(), {"z": 1}, "no values for the inputs"),
        (one_rule(), [1, 2], "length 1"),
        (Mamdani({"x": {}}, {"y": TERMS}, RULES), [1], "dict of terms"),
        (Sugeno({"x": TERMS}, {"y": {"a": (1, 2, 3)}}, ["if x is low then y is a"]), [1], "1 coef"),
        (FuzzyAntecedent([[abs]]), [1], "PiecewiseLinear or a Gaussian"),
        (FuzzyRuleBlock(1, 1, [([0], [0])]), [1.01], "from 0 to 1"),
        (FuzzyRuleBlock(1, 1, [([1], [0])]), [1], "index"),
        (FuzzyConsequent([[LOW]], [(0, 1, 1)]), [1], "grid points"),
    ],
)
def test_bad_input_is_refused(stage, x, message):
    with pytest.raises(ValueError, match=message):
        stage(x)


def test_the_plot_shows_each_term_under_its_name_as_typed():
    terms = {"_low": PiecewiseLinear([0, 1, 4, 1, 4, 0]), r"$\nope$": Gaussian(5, 1)}
    ax = spare.plot.fuzzy_terms(terms, "x", Figure().subplots())
    ax.figure.draw_without_rendering()
    assert [text.get_text() for text in ax.get_legend().texts] == ["_low", r"\$\nope\$"]
    assert ax.lines[0].get_ydata().tolist() == [1, 1, 1, 0, 0]
    assert len(spare.plot.fuzzy_terms(one_rule(), "y", Figure().subplots()).lines) == 3
