"""Which calls depend on their arguments alone, so that their results may be remembered.

Only `step` and `won` as a whole promise that. A call inside them may use chance or a global list, so only those that
are known not to are trusted.
"""

import builtins
import dataclasses
import dis
import itertools
import math
import operator
import sys
from collections import deque
from collections.abc import Iterator
from enum import Enum
from functools import _lru_cache_wrapper, lru_cache
from numbers import Number
from random import Random
from types import CodeType, FunctionType, ModuleType
from typing import Any

from keyturn.model.state import Grid
from keyturn.solver.python.compiler import prelude

_BUILTINS = (
    "abs all any ascii bin bool bytes callable chr complex dict divmod enumerate float format frozenset hex int "
    "isinstance issubclass len list map max min oct ord pow range repr reversed round set sorted str sum tuple "
    "type zip"
)
_ITERTOOLS = "accumulate chain combinations pairwise permutations product"
_FUNCTIONS = {
    *(getattr(builtins, name) for name in _BUILTINS.split()),
    *(getattr(itertools, name) for name in _ITERTOOLS.split()),
    *filter(callable, (value for name, value in vars(math).items() if not name.startswith("_"))),
    operator.add,
    operator.sub,
    operator.mul,
    prelude.order_of,
}
_FUNCTION_IDS = frozenset(map(id, _FUNCTIONS))
_READING_METHODS = frozenset(
    "copy count difference find find_all get index intersection isdisjoint issubset issuperset items keys "  # noqa: SIM905
    "symmetric_difference union values".split()
)
_VALUE_TYPES = (str, bytes, tuple, frozenset, range, Number, Enum)
SET_OPERATORS = [getattr(operator, f"__{i}{name}__") for i in ("", "i") for name in ("and", "or", "sub", "xor")]
_SEQUENCE_METHODS = ("__getitem__", "__iter__", "__len__", "__reversed__")
_WRAPPERS = (classmethod, staticmethod, property)
_CODE = (FunctionType, *_WRAPPERS)
_WRITES = {
    "IMPORT_NAME",
    *(f"{verb}_{what}" for verb in ("STORE", "DELETE") for what in ("GLOBAL", "ATTR", "SUBSCR", "SLICE")),
}
_CHANGING_NAMES = {name for kind in (list, set, dict, deque) for name in dir(kind) if not name.startswith("_")}
_CHANGING_NAMES = _CHANGING_NAMES - _READING_METHODS | {"eval", "exec", "globals", "input", "next", "open", "setattr"}
_ORDER_BLIND = (len, bool, set, frozenset, isinstance, type)


def is_library_function(function: object) -> bool:
    """Such a function changes no argument either."""
    return id(function) in _FUNCTION_IDS


def is_pure_function(function: object) -> bool:
    """`functools.cache` is the user's word that it is."""
    is_constructor = function is dataclasses.replace or (isinstance(function, type) and _is_value_type(function))
    return is_library_function(function) or is_constructor or isinstance(function, _lru_cache_wrapper)


def is_doubtful_argument(value: object) -> bool:
    """A function that the callee may call, as `sorted` does its key."""
    return callable(value) and not isinstance(value, type) and not is_pure_function(value)


def is_pure_method(owner: object, name: str) -> bool:
    """Of something that is not the call's own container."""
    if isinstance(owner, type):
        return _is_value_type(owner) or (owner is dict and name == "fromkeys")
    return _is_value_type(type(owner)) or (isinstance(owner, list | set | dict | Grid) and name in _READING_METHODS)


def has_pure_methods(value: object) -> bool:
    """Of an object or a class. An operator or an attribute may run any of them."""
    return _is_pure_class(value if isinstance(value, type) else type(value))


@lru_cache(maxsize=64)
def _is_pure_class(kind: Any) -> bool:
    """Only the methods of a value type are ever called by name.

    The prelude takes a value that can be sliced for a sequence whose indices, length and loop agree.
    """
    if hasattr(kind, "__getitem__") and any(name in _SEQUENCE_METHODS for name, _ in _methods(kind)):
        return False
    implicit = (each for name, each in _methods(kind) if name.startswith("__") or isinstance(each, property))
    has_implicit = any(getattr(each, "__name__", "") != "__init__" for each in implicit)
    return not (has_implicit or _is_value_type(kind)) or _only_reads(kind, set())


def _methods(kind: type) -> Iterator[tuple[str, object]]:
    own = (each for each in kind.__mro__ if not _is_standard(each.__module__) and each is not Grid)
    return (item for each in own for item in vars(each).items() if isinstance(item[1], _CODE))


def _only_reads(value: object, seen: set[int]) -> bool:
    """Whether no code of the user's that can be reached from a value writes to anything but its variables.

    It goes by the names in the code, and so errs on the safe side. A constructor may set its object's attributes.
    """
    value = getattr(value, "__func__", None) or getattr(value, "fget", value) if isinstance(value, _WRAPPERS) else value
    if id(value) in seen or is_library_function(value) or isinstance(value, _lru_cache_wrapper):
        return True
    seen.add(id(value))
    if isinstance(value, type):
        return all(_only_reads(each, seen) for _, each in _methods(value))
    if not isinstance(value, FunctionType):
        return value is math or not (callable(value) or isinstance(value, ModuleType | Iterator | Random))
    if value.__code__.co_filename.startswith("<string>") or _is_standard(value.__globals__.get("__name__", "")):
        # A method that `dataclass`, `namedtuple` or `Enum` has made, or the `__replace__` of every dataclass from 3.13.
        return "." in value.__qualname__ or value.__name__ == "_replace"
    codes = [value.__code__]
    for code in codes:
        codes += [each for each in code.co_consts if isinstance(each, CodeType)]
    names = {name for code in codes for name in code.co_names}
    writes = {each.opname for code in codes for each in dis.get_instructions(code)} & _WRITES
    if writes - ({"STORE_ATTR"} if value.__name__ == "__init__" else set()) or names & _CHANGING_NAMES:
        return False
    outer = [value.__globals__[name] for name in names if name in value.__globals__]
    return all(_only_reads(each, seen) for each in [*outer, *(cell.cell_contents for cell in value.__closure__ or ())])


def _is_standard(module: str) -> bool:
    return module != "__main__" and (
        module.partition(".")[0] in sys.stdlib_module_names or module.startswith("namedtuple_")
    )


def _is_value_type(kind: type) -> bool:
    return issubclass(kind, _VALUE_TYPES) or getattr(getattr(kind, "__dataclass_params__", None), "frozen", False)


def ignores_order(function: object) -> bool:
    """Whether its result is the same for any order of a set that it is given."""
    return any(function is each for each in _ORDER_BLIND)
