"""triad, the deadly-triad laboratory, from Python. All the work is done by the triad program.

>>> import triadlab
>>> triadlab.run("baird", seeds=5).cells[["rule", "verdict"]]  # doctest: +SKIP
"""

from triadlab._commands import explain, run, solve
from triadlab._environment import Environment
from triadlab._program import InputError, TriadError, version
from triadlab._results import Explanation, Figure, Results, Solution

__all__ = [
    "Environment",
    "Explanation",
    "Figure",
    "InputError",
    "Results",
    "Solution",
    "TriadError",
    "explain",
    "run",
    "solve",
    "version",
]
