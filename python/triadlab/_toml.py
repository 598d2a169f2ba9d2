"""Python values as the TOML that triad's files and --set take."""

import json
import os
from collections.abc import Iterable, Mapping
from fractions import Fraction

import numpy as np

from triadlab._program import InputError


def value(x: object) -> str:
    """Write a value on one line."""
    if isinstance(x, np.ndarray | np.generic):
        x = x.tolist()
    match x:
        case bool() | str():
            return json.dumps(x, ensure_ascii=False)
        case int() | float():
            return repr(x)
        case Fraction() | os.PathLike():
            return value(str(x))
        case Mapping():
            return "{" + ", ".join(_pairs(x)) + "}"
        case Iterable():
            return "[" + ", ".join(map(value, x)) + "]"
    raise InputError(f"{x!r} is not a number, text, a list or a dict, so it cannot be a setting")


def table(keys: Mapping[str, object]) -> str:
    """Write the lines of a table."""
    return "".join(line + "\n" for line in _pairs(keys))


def _pairs(keys: Mapping[str, object]) -> list[str]:
    return [f"{value(str(key))} = {value(x)}" for key, x in keys.items() if x is not None]
