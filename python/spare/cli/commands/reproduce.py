"""Repeat an experiment of the SPARE paper or the coverage paper, and draw its figure."""

import argparse
import importlib
from typing import Any

lazy from matplotlib.figure import Figure

lazy from ...execution.jobs import ProgressBar
lazy from ...execution.outputs import require_new_outputs
lazy from ...plot.canvas import write_picture


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    parser.add_argument("experiment", type=str.lower, choices=["minsod", "graphs", "coverage"])
    parser.add_argument("--root", metavar="DIR", help="the IAM collection, for coverage's tables")
    parser.add_argument("--picture", metavar="PATH", help="by default spare-EXPERIMENT.png")
    parser.add_argument("--quick", action="store_true", help="a far smaller run, to try it out")
    parser.add_argument("--seed", type=int, default=0, help="the same seed gives the same result")


def run(arguments: argparse.Namespace) -> dict[str, Any]:
    """Run the command."""
    if arguments.root and arguments.experiment != "coverage":
        raise ValueError("Only the coverage experiment takes --root")
    picture = arguments.picture or f"spare-{arguments.experiment}.png"
    require_new_outputs([picture])
    experiment = importlib.import_module(f"spare.experiments.{arguments.experiment}")
    figure = Figure(layout="constrained")
    options = {"root": arguments.root} if arguments.root else {}
    with ProgressBar(arguments.experiment) as report:
        result = experiment.run(figure, report, arguments.quick, arguments.seed, **options)
    write_picture(figure, picture)
    return {"picture": picture} | result
