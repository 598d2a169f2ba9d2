"""The commands run, explain and solve."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from triadlab import _toml
from triadlab._environment import Environment, as_array
from triadlab._program import Workspace
from triadlab._results import Explanation, Results, Solution

PathText = str | os.PathLike[str]
Rule = str | Mapping[str, object]

_LONGEST_LIST = 100  # of numbers on a command line; a larger array goes in a file


def run(
    *envs: object,
    experiments: PathText | None = None,
    only: str | Sequence[str] = (),
    rule: Rule | Sequence[Rule] = (),
    out: PathText | None = None,
    workers: int | None = None,
    **settings: Any,
) -> Results:
    """Train the eight cells on each environment, or with none, run an experiment file as `triad run` does.

    Args:
        envs: built-in names, paths, pairs of arrays (P, R), Gymnasium environments or Environments.
        experiments: the experiment file; by default ./experiments.toml, or else the standard one.
        only: the names of the file's experiments to run.
        rule: an update rule's equations, a dict with the keys of a [[method]], or a list of either.
        out: a folder in which to store results and write the report. The same call then resumes.
        workers: how many cores to train on; all by default.
        settings: those of `triad settings`. A list is swept. Write lambda_ for lambda.
    """
    space = Workspace()
    arguments = ["run", "--records", *_rules(space, rule, settings), *_sets(space, settings)]
    arguments += [f"--env={_env(space, env, number)}" for number, env in enumerate(envs, 1)]
    arguments += [f"--only={name}" for name in ([only] if isinstance(only, str) else only)]
    arguments += [f"--{flag}={x}" for flag, x in [("out", out), ("workers", workers)] if x is not None]
    if experiments is not None:
        arguments += ["--", os.fspath(experiments)]
    return Results(space, space.call(arguments))


def explain(env: object, /, *, rule: Rule | Sequence[Rule] = (), details: bool = False, **settings: Any) -> Explanation:
    """Say why one cell diverges or not, without training. It is the full triad, unless a switch is turned off."""
    space = Workspace()
    flags = [*_rules(space, rule, settings), *_sets(space, settings), *["--details"] * details]
    return Explanation(space, "explain", flags, _env(space, env))


def solve(env: object, /, **settings: Any) -> Solution:
    """Find the exact V*, Q* and greedy policy."""
    space = Workspace()
    return Solution(space, "solve", list(_sets(space, settings)), _env(space, env))


def _env(space: Workspace, env: object, number: int = 1) -> str:
    if isinstance(env, str | os.PathLike):
        return str(os.fspath(env))
    environment = env if isinstance(env, Environment) else Environment(env)
    return str(environment.write(space.path / f"env{number}"))


def _sets(space: Workspace, settings: Mapping[str, object]) -> Iterator[str]:
    for name, x in settings.items():
        if name in ("features", "network_weights") and hasattr(x, "shape"):
            x = numbers = as_array(name, x)
            if numbers.size > _LONGEST_LIST:
                x = space.path / f"{name}.npy"
                np.save(x, numbers)
        if x is not None:
            yield f"--set={name.removesuffix('_')}={_toml.value(x)}"


def _rules(space: Workspace, rule: Rule | Sequence[Rule], settings: dict[str, Any]) -> list[str]:
    """Write typed rules to a file, make them the default of the setting method, and return the flag that loads them."""
    rules = [rule] if isinstance(rule, str | Mapping) else list(rule)
    if not rules:
        return []
    methods = [
        {"name": "my-rule" if len(rules) == 1 else f"my-rule-{number}", **({"update": r} if isinstance(r, str) else r)}
        for number, r in enumerate(rules, 1)
    ]
    path = space.path / "rules.toml"
    path.write_text("".join("[[method]]\n" + _toml.table(method) for method in methods), encoding="utf-8")
    names = [method["name"] for method in methods]
    settings.setdefault("method", names if len(names) > 1 else names[0])
    return [f"--methods={path}"]
