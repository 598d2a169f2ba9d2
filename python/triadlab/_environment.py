"""Arrays and Gymnasium environments as the files that triad reads."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from triadlab import _toml
from triadlab._program import InputError

# Wrappers that leave the MDP as it is. A time limit is no part of a Markov state, so it is dropped.
_HARMLESS = {"TimeLimit", "OrderEnforcing", "PassiveEnvChecker", "Autoreset", "RecordEpisodeStatistics", "RecordVideo"}


class Environment:
    """An MDP that lives in Python, with any keys of an environment file.

    The source is a Gymnasium environment, the MDP Toolbox's pair (P, R), a dict of keys, or nothing:

        Environment(gymnasium.make("FrozenLake-v1"), features="one-hot")
        Environment(P=P, R=R, gamma=0.9, features=phi, target=[1, 0])
        Environment(grid="S.G", gamma=0.9)
    """

    def __init__(self, source: object = None, /, **keys: Any) -> None:
        match source:
            case None:
                given = {}
            case Mapping():
                given = dict(source)
            case [p, r]:
                given = {"P": p, "R": r}
            case _ if hasattr(source, "unwrapped"):
                given = _gymnasium(source)
            case _:
                raise InputError(
                    f"a {type(source).__name__} is not an environment: give a built-in's name, a path, "
                    "the arrays (P, R), a Gymnasium environment or a triadlab.Environment"
                )
        self.keys: dict[str, Any] = given | keys

    def write(self, folder: str | os.PathLike[str]) -> Path:
        """Write an environment file, and beside it those of its arrays, in a new folder. Return its path."""
        folder, keys = Path(folder), {"name": "mdp"} | self.keys
        folder.mkdir(parents=True)
        if isinstance(keys.get("gymnasium"), Mapping):
            text = json.dumps(keys["gymnasium"], default=lambda number: number.item())
            (folder / "table.json").write_text(text, encoding="utf-8")
            keys["gymnasium"] = "table.json"
        if "P" in keys:
            arrays: dict[str, Any] = {name: as_array(name, keys.pop(name)) for name in ("P", "R") if name in keys}
            np.savez(folder / "arrays.npz", **arrays)
            keys["transitions"] = "arrays.npz"
        features = keys.get("features")
        if hasattr(features, "shape"):
            np.save(folder / "features.npy", as_array("features", features))
            keys["features"] = "features.npy"
        elif isinstance(features, str | os.PathLike) and Path(features).suffix:
            keys["features"] = Path(features).absolute()
        path = folder / (re.sub(r"[^\w-]+", "-", str(keys["name"]))[:50] + ".toml")
        path.write_text(_toml.table(keys), encoding="utf-8")
        return path


def as_array(name: str, x: Any) -> NDArray[np.float64]:
    """Numbers as one dense array. The Toolbox also takes a SciPy sparse matrix for each action."""
    if isinstance(x, list | tuple) or getattr(x, "dtype", None) == np.object_:
        x = [part.toarray() if hasattr(part, "toarray") else part for part in x]
    try:
        return np.asarray(x.toarray() if hasattr(x, "toarray") else x, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} is not an array of numbers: {error}") from None


def _gymnasium(env: Any) -> dict[str, Any]:
    """The keys of a toy-text environment: its table, start distribution and grid shape."""
    core = env.unwrapped
    name = getattr(env.spec, "id", type(core).__name__)
    if not isinstance(getattr(core, "P", None), Mapping):
        raise InputError(f"{name} has no transition table P, as FrozenLake, CliffWalking and Taxi have")
    if getattr(core, "fickle_passenger", False):
        raise InputError(f"{name}'s table P leaves out its fickle passenger: make it with fickle_passenger=False")
    while env is not core:
        if type(env).__name__ not in _HARMLESS:
            raise InputError(
                f"the wrapper {type(env).__name__} may change {name}, but not its table P: "
                "pass env.unwrapped to study the task without it"
            )
        env = env.env
    keys = {"name": name, "gymnasium": core.P}
    if hasattr(core, "initial_state_distrib"):
        keys["start"] = {state: p for state, p in enumerate(core.initial_state_distrib) if p > 0}
    shape: Any = (core.nrow, core.ncol) if hasattr(core, "nrow") else getattr(core, "shape", ())
    if len(shape) == 2 and shape[0] * shape[1] == len(core.P):
        keys["shape"] = shape
    return keys
