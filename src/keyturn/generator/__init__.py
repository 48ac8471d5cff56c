"""Seeded levels in the judges' formats."""

from operator import index

from keyturn.errors import suggestion
from keyturn.generator.chance import Chance, fresh_seed
from keyturn.generator.judges import JUDGES
from keyturn.generator.maker import make
from keyturn.generator.request import Request, RequestError

__all__ = ["generate"]


def generate(
    format: str,
    *,
    seed: int | None = None,
    size: tuple[int, int] | None = None,
    keys: int | None = None,
    style: str | None = None,
    solvable: bool | None = None,
    min_moves: int | None = None,
) -> str:
    """A level as the judge's text, which `keyturn.loads` reads. `format` is boj1194, boj1473 or collect.

    It is within the judge's limits unless `size` (rows, columns) or `keys` says otherwise. What is None is left to
    chance. The same seed and options always give the same level. A request that cannot be met raises `ValueError`.
    """
    if format not in JUDGES:
        raise RequestError(f"cannot generate the format {format!r}; {suggestion(format, JUDGES)}")
    if size is not None and (isinstance(size, str) or len(size) != 2):
        raise RequestError(f"size must be (rows, columns), not {size!r}")
    request = Request(JUDGES[format], size and (index(size[0]), index(size[1])), keys, style, solvable, min_moves)
    request.check()
    return make(request, Chance(fresh_seed() if seed is None else index(seed))).text()
