"""Whether a second table holds rows of the first."""

from collections import Counter
from collections.abc import Hashable
from itertools import pairwise
from numbers import Real

import numpy as np
import scipy.sparse
from scipy.stats import binom

from ._frames import Data, as_array
from ._procedure import len_of
from .bounds import hold_out

_FALSE_ALARM = 1e-4


def _row_keys(rows: Data) -> list[Hashable]:
    """Equal for equal rows, whatever holds them and in either precision."""

    def key(cell: object) -> str:
        return str(np.float32(float(cell)) if isinstance(cell, Real) else cell)

    if scipy.sparse.issparse(rows):
        cells = scipy.sparse.csr_array(rows, dtype=np.float32)
    elif (values := as_array(rows).reshape(len_of(rows), -1)).dtype.kind in "biuf":
        cells = scipy.sparse.csr_array(values.astype(np.float32))
    else:
        return [tuple(map(key, row)) for row in values.tolist()]
    cells.eliminate_zeros()
    spans = (slice(*span) for span in pairwise(cells.indptr))
    return [(cells.indices[s].tobytes(), cells.data[s].tobytes()) for s in spans]


def shares_rows(X: Data, others: Data) -> bool:
    """Whether more of `others` are in X than chance explains.

    A new row equals one of X about as often as a row of X equals another (Good, Biometrika 40,
    1953).
    """
    counts = Counter(_row_keys(X))
    repeated = sum(count for count in counts.values() if count > 1)
    chance = hold_out(samples=len_of(X), errors=repeated, beta=_FALSE_ALARM).upper
    theirs = _row_keys(others)
    shared = sum(key in counts for key in theirs)
    return bool(binom.sf(shared - 1, len(theirs), chance) < _FALSE_ALARM)
