"""Joins the layers into the public API. What `keyturn solve` can start without is imported when it is first used."""

from importlib import import_module
from typing import Any

from keyturn.model.level import Level

ON_DEMAND = {  # the public names that load late, with their modules
    "STEPS": "model.state",
    "Bypass": "checker",
    "Grid": "model.state",
    "Illegal": "model.state",
    "KeyWorth": "checker",
    "Report": "checker",
    "SoftLock": "checker",
    "State": "model.state",
    "Verdict": "rules.replay",
    "check": "checker",
    "dumps": "formats.writer",
    "generate": "generator",
    "solve_many": "solver.many",
    "to_html": "render",
    "to_svg": "render",
    "verify": "rules.replay",
}


def on_demand(name: str) -> object:
    if name not in ON_DEMAND:
        raise AttributeError(f"module 'keyturn' has no attribute {name!r}")
    return getattr(import_module(f"keyturn.{ON_DEMAND[name]}"), name)


class _Services:
    """The readers and the pictures import `Level`, so it cannot import them."""

    def from_parts(self, *parts: Any) -> Level:
        from keyturn.formats.assembly import from_parts

        return from_parts(*parts)

    def from_rows(self, *parts: Any) -> Level:
        from keyturn.formats.levelfile import from_rows

        return from_rows(*parts)

    def to_svg(self, level: Level) -> str:
        from keyturn.render import to_svg

        return to_svg(level)


Level.services = _Services()
