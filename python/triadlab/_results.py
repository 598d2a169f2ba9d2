"""What the commands return: triad's JSON as DataFrames, and its own pages for display."""

import base64
import json
import os
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from triadlab._program import TriadError, Workspace


@dataclass(frozen=True)
class Figure:
    """One figure of a report. A notebook shows it."""

    svg: str = field(repr=False)
    png: bytes = field(repr=False)
    pdf: bytes = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg

    def _repr_png_(self) -> bytes:
        return self.png


def _figures(folder: Path) -> dict[str, Figure]:
    return {
        path.stem: Figure(path.read_text("utf-8"), *(path.with_suffix(s).read_bytes() for s in (".png", ".pdf")))
        for path in sorted(folder.glob("*.svg"))
    }


class Results:
    """The cells of a run. Printed, it is triad's table; in a notebook, its report with the figures.

    Attributes:
        data: the contents of results.json.
    """

    def __init__(self, space: Workspace, text: str) -> None:
        self.data: dict[str, Any] = json.loads(text)
        self._space, self._path = space, space.path / "results.json"
        self._path.write_text(text, encoding="utf-8")

    @cached_property
    def cells(self) -> pd.DataFrame:
        """A row for each cell, by id. Nested keys have dotted names, such as value_error.median."""
        rows = [{key: x for key, x in row.items() if key != "record"} for row in self.data["results"]]
        return _with_nan(pd.json_normalize(rows)).set_index("id")

    @cached_property
    def runs(self) -> pd.DataFrame:
        """A row for each cell and seed. A run that did not diverge has NaN for diverged_at."""
        rows = [
            {"id": cell, **run, "diverged_at": run["diverged_at"] or None}
            for cell, record in self._records()
            for run in record.get("runs") or []
        ]
        return _with_nan(pd.DataFrame(rows))

    @cached_property
    def curves(self) -> pd.DataFrame:
        """A row for each cell and checkpoint, with columns such as value_error.median and weights.0."""
        frames = []
        for cell, record in self._records():
            curve = dict(record["curve"])
            steps = curve.pop("steps", None) or []
            frames.append(pd.DataFrame({"id": cell, "step": pd.Series(steps, dtype=int), **_series("", curve)}))
        return pd.concat(frames, ignore_index=True)

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """The report's figures by name, such as "baird-curves". They are drawn on first use."""
        return _figures(self._report / "figures")

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write results.json and the report to a folder, as --out does."""
        self._space.call(["report", str(self._path), f"--out={Path(folder).absolute()}"], quiet=True)

    def text(self, format: str = "table") -> str:
        """The results as triad prints them: table, markdown, csv or latex."""
        return self._space.call(["report", str(self._path), f"--format={format}"], quiet=True)

    def _records(self) -> list[tuple[str, dict[str, Any]]]:
        return [(row["id"], row["record"]) for row in self.data["results"]]

    @cached_property
    def _report(self) -> Path:
        self.save(self._space.path / "report")
        return self._space.path / "report"

    def __repr__(self) -> str:
        return self.text().rstrip()

    def _repr_markdown_(self) -> str:
        def inline(link: re.Match[str]) -> str:
            svg = base64.b64encode(self.figures[link[1]].svg.encode()).decode()
            return f'<img alt="{link[1]}" src="data:image/svg+xml;base64,{svg}">'

        page = (self._report / "report.md").read_text("utf-8")
        return re.sub(r"(?m)^!\[.*\]\(figures/([\w-]+)\.\w+\)$", inline, page)


class _Page:
    """The answer of a command on one environment. Its text is asked for when it is first shown.

    Attributes:
        data: what the command prints with --format json.
    """

    def __init__(self, space: Workspace, command: str, flags: list[str], env: str) -> None:
        self._space, self._arguments, self._env = space, [command, *flags], env
        self._modified = self._modification()
        self._texts: dict[str, str] = {}
        self.data: dict[str, Any] = json.loads(space.call([*self._arguments, "--format=json", "--", env]))

    def _modification(self) -> int | None:
        path = self._space.cwd / self._env
        return path.stat().st_mtime_ns if os.path.exists(path) else None

    def text(self, format: str = "table") -> str:
        """The page as triad prints it: table, markdown, csv or latex."""
        if format not in self._texts:
            self._texts[format] = self._again(f"--format={format}")
        return self._texts[format]

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """The figures that the command draws with --out, by name, such as "baird-flow"."""
        self._again(f"--out={self._space.path / 'figures'}")
        return _figures(self._space.path / "figures")

    def _again(self, flag: str) -> str:
        if self._modification() != self._modified:
            raise TriadError(f"{self._env} has changed since this answer was found: ask again")
        return self._space.call([*self._arguments, flag, "--", self._env], quiet=True)

    def __repr__(self) -> str:
        return self.text().rstrip()

    def _repr_markdown_(self) -> str:
        return self.text("markdown")


class Explanation(_Page):
    """Why one cell diverges or not."""

    @property
    def verdict(self) -> str:
        """The prediction: stable, step-size, unstable or unknown."""
        return str(self.data["theory"]["verdict"])

    @property
    def eigenvalues(self) -> np.ndarray[Any, np.dtype[np.complex128]]:
        """Those of the mean update's matrix, by rising real part."""
        return np.array([complex(m["re"], m["im"]) for m in self.data["theory"]["eigenvalues"] or []], dtype=complex)

    @property
    def thresholds(self) -> dict[str, list[float]]:
        """By setting, the values at which stability changes."""
        return dict(self.data["thresholds"])

    @cached_property
    def points(self) -> pd.DataFrame:
        """A row for each state, or pair in control: its visits, true value, fixed point and best fit."""
        return _with_nan(pd.DataFrame(self.data["points"]))


class Solution(_Page):
    """The exact optimal values and policy."""

    @cached_property
    def states(self) -> pd.DataFrame:
        """A row for each state: V*, the greedy action, the actions that tie, and the target policy's value."""
        columns = {key: self.data[key] for key in ("v", "policy", "ties", "target_v")}
        return _with_nan(pd.DataFrame(columns, index=pd.Index(self.data["states"], name="state")))

    @cached_property
    def q(self) -> pd.DataFrame:
        """Q*, with a row for each state and a column for each action; NaN where a state lacks the action."""
        return pd.DataFrame(self.data["q"], index=self.states.index, columns=self.data["actions"], dtype=float)


def _with_nan(frame: pd.DataFrame) -> pd.DataFrame:
    """JSON has null for a number that does not exist. Make a column of nothing else one of NaN."""
    return frame.astype({name: float for name in frame.columns[frame.isna().all()]})


def _series(name: str, x: object) -> dict[str, "pd.Series[float]"]:
    """Every list of numbers within x, under its dotted name."""
    if isinstance(x, list) and x and not isinstance(x[0], list | dict):
        return {name[1:]: pd.Series(np.array(x, dtype=float))}
    parts = x.items() if isinstance(x, dict) else enumerate(x) if isinstance(x, list) else []
    return {key: series for part, y in parts for key, series in _series(f"{name}.{part}", y).items()}
