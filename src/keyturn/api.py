"""Joins the layers into the public API. Each name is imported when it is first used, so that commands start quickly."""

from importlib import import_module

_MODULES = {
    "checker": ("Bypass", "KeyWorth", "Report", "SoftLock", "check"),
    "formats.options": ("LevelWarning",),
    "formats.read": ("load", "load_all", "loads"),
    "formats.writer": ("dumps",),
    "generator": ("generate",),
    "model.level": ("Level",),
    "model.result": ("Result",),
    "model.state": ("STEPS", "Grid", "Illegal", "State"),
    "render": ("to_html", "to_svg"),
    "rules.replay": ("Verdict", "verify"),
    "solver.many": ("solve_many",),
    "solver.single": ("solve",),
    "support.errors": ("LevelError",),
}


def on_demand(name: str) -> object:
    if name == "formats":  # for `keyturn.formats.FORMATS`
        return import_module("keyturn.formats")
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"keyturn.{module}"), name)
    raise AttributeError(f"module 'keyturn' has no attribute {name!r}")
