"""Recompute the reference numbers of the Go tests with NumPy alone.

python triad/claims/oracle/check.py                             check every line of both files
python triad/claims/oracle/check.py "baird gamma=0.9" least     print a number for a new line
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from cell import Cell


def cell_of(words: list[str]) -> Cell:
    return Cell(words[0], dict(word.split("=") for word in words[1:]))


def facts(name: str) -> Iterator[tuple[list[str], list[str]]]:
    """Each fact of a file as words, after those of its cell."""
    for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            cell, *stated = line.split(" | ")
            yield from ((cell.split(), fact.split()) for fact in stated)


def matches(got: list[float], fields: list[str]) -> bool:
    """Allow half a unit in the last digit, and nothing about a bare 0. x*n stands for n times x."""
    want = [x for x, _, times in (field.partition("*") for field in fields) for _ in range(int(times or 1))]
    return len(got) == len(want) and all(
        abs(x - float(text)) <= (0 if text == "0" else 0.5 * 10 ** -len(text.partition(".")[2]))
        for x, text in zip(got, want, strict=True)
    )


def checks() -> Iterator[tuple[bool, str]]:
    """For each fact, whether it holds, and what to say if not."""
    for words, (name, *want) in facts("references.txt"):
        got = np.ravel(cell_of(words).measure(name)).tolist()
        yield matches(got, want), f"{' '.join(words)}: {name} is {got}, not {' '.join(want)}"
    for words, (name, *values) in facts("edges.txt"):
        got = [cell_of([*words, f"{name}={value}"]).unstable() for value in values]
        yield got == [False, True], f"{' '.join(words)}: at {name} = {values}, unstable is {got}"


def main() -> int:
    if len(sys.argv) > 1:
        for name in sys.argv[2:]:
            print(name, *np.ravel(cell_of(sys.argv[1].split()).measure(name)))
        return 0
    results = list(checks())
    faults = [text for holds, text in results if not holds]
    print(*faults, f"{len(results) - len(faults)} of {len(results)} facts agree with NumPy", sep="\n")
    return 1 if faults or not results else 0


if __name__ == "__main__":
    sys.exit(main())
