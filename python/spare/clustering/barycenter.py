"""The average shape of series."""

from typing import Any

from .. import _core
from .._parameters import real, whole
from ..data.samples import Floats, Vocabulary
from ..data.sequences import SequenceSet
from ..measures.on_sequences import ElasticDistance
from ..measures.sequences import Dtw
from .representatives import Center


class Barycenter(Center):
    """A series whose sum of elastic distances to the members is low: their average shape.

    It aligns the centre with each member, moves each of its steps to the middle of the values
    matched with it, and repeats while that lowers the sum. The middle is the mean, or the median
    where the measure sums absolute differences. The centre is as long as the member that it starts
    from.

    Parameters
    ----------
    measure : optional
        A measure on series that has `align`; `Dtw(SquaredEuclidean())` by default.
    max_iter : int, default=30
        The most moves in one update.
    tol : float, default=0.001
        An update ends with a move that gains at most this share of the sum.

    Attributes
    ----------
    center_ : ndarray

    References
    ----------
    Petitjean, Ketterlin and Gançarski, "A global averaging method for dynamic time warping", 2011.

    Examples
    --------
    >>> Barycenter().fit([[0, 4, 0, 0, 0], [0, 0, 0, 6, 0]]).center_
    array([0., 5., 0., 0., 0.])
    """

    def __init__(self, measure: Any = None, max_iter: int = 30, tol: float = 1e-3) -> None:
        self.measure = measure
        self.max_iter = max_iter
        self.tol = tol

    def _measure(self, X: Any) -> ElasticDistance:
        measure = Dtw._usual() if self.measure is None else self.measure
        if not isinstance(measure, ElasticDistance):
            raise ValueError(
                f"Barycenter needs a measure that has a path, such as Dtw or Msm, not {measure!r}. "
                "MinSod represents a cluster by one of its members, under any measure"
            )
        measure._series_engine("Barycenter")
        self._limits()
        return measure

    def _limits(self) -> tuple[int, float]:
        if not 0 <= real("tol", self.tol) <= 1:
            raise ValueError(f"tol must be from 0 to 1, not {self.tol!r}")
        return min(whole("max_iter", self.max_iter), 2**32), float(self.tol)

    def _descends(self, measure: Any) -> bool:
        return measure._series_engine("Barycenter").metric()

    def _improve(
        self, measure: Any, members: Any, weights: Floats, start: Any, job: _core.Job
    ) -> SequenceSet:
        all_, one = (measure._encode(series, Vocabulary()) for series in (members, start))
        engine = measure._series_engine("Barycenter")
        values = engine.average(all_, weights, one, *self._limits(), job)
        return start._like(values.reshape(start._elements.shape))
