"""One HTML file: the assets, and a scene as JSON. Its policy lets it run no script but its own."""

import json
from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template
from types import MappingProxyType
from typing import NamedTuple

from keyturn.model.figures import Figure, Look
from keyturn.render.looks import caption
from keyturn.render.scene import Scene
from keyturn.render.theme import DARK, LIGHT
from keyturn.support.deadline import within

_COMMON = ("dom.js", "paint.js", "view.js", "input.js", "attempt.js", "standing.js", "modes.js")
_MOST_ENTRIES = 600  # of the legend
_PIECE = 200  # items of a list


class Host(NamedTuple):
    """What gives a page its hints, and makes the moves of rules in Python: the page itself, or a server."""

    script: str  # defines the class `Host`
    style: str = ""
    data: Mapping[str, object] = MappingProxyType({})  # is added to the scene's
    is_server: bool = False


def filled_page(
    scene: Scene, data: dict[str, object], host: Host, scripts: tuple[str, ...], rule_scripts: tuple[str, ...] = ()
) -> str:
    style, rules = style_sheet(asset("page.css") + host.style), "\n".join(map(asset, rule_scripts))
    script = "\n".join([*map(asset, _COMMON), host.script, *map(asset, scripts)])
    return Template(asset("page.html")).substitute(
        policy=policy([rules, script], style, has_server=host.is_server),
        style=style,
        rules=rules,
        script=script,
        title=escape(scene.title or "keyturn"),
        headline=escape(scene.headline),
        tone=scene.tone,
        remarks=escape(" ".join(scene.remarks)),
        scene=json_text({**_common_data(scene), **data, **host.data}).replace("<", "\\u003c"),
    )


def _common_data(scene: Scene) -> dict[str, object]:
    """Costs are strings, since they may be too large for JavaScript's numbers."""
    result, replay = scene.result, scene.replay
    return {
        "colours": list(LIGHT),
        "instruction": replay.rules.instruction,
        "hasOwnRules": scene.level.has_own_rules,
        "result": result
        and {"status": result.status, "cost": None if result.route is None else str(result.upper_bound)},
        "winningCost": str(replay.cost) if replay.is_won else None,
    }


def style_sheet(own: str) -> str:
    return f":root{{{_variables(LIGHT)}}}:root.dark{{{_variables(DARK)}}}\n{asset('common.css')}{own}"


def policy(scripts: list[str], style: str, *, has_server: bool) -> str:
    """The content security policy."""
    sources = "connect-src 'self'; img-src 'self' data:" if has_server else "worker-src blob:; img-src data:"
    return (
        f"default-src 'none'; script-src {' '.join(map(_digest, scripts))}; style-src {_digest(style)}; "
        f"{sources}; base-uri 'none'; form-action 'none'"
    )


def json_text(value: object) -> str:
    """Long lists are written in pieces, between which the deadline is checked."""
    if isinstance(value, dict):
        return "{" + ",".join(f'"{name}":{json_text(item)}' for name, item in within(value.items())) + "}"
    if isinstance(value, list) and len(value) > _PIECE:
        pieces = (json_text(value[first : first + _PIECE])[1:-1] for first in within(range(0, len(value), _PIECE)))
        return f"[{','.join(pieces)}]"
    return json.dumps(value, separators=(",", ":"))


def legend_data(legend: list[Look]) -> list[object]:
    return [[look.ground, figure_data(look.figure), caption(look)] for look in legend[:_MOST_ENTRIES]]


def figure_data(figure: Figure) -> list[dict[str, object]]:
    return [shape._asdict() for shape in figure]


def asset(name: str, package: str = "keyturn.render") -> str:
    return files(package).joinpath("assets").joinpath(name).read_text(encoding="utf-8")


def _variables(theme: dict[str, str]) -> str:
    return "".join(f"--{part}:{colour};" for part, colour in theme.items())


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
