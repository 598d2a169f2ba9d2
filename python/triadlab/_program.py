"""Finding the triad program and running it."""

import functools
import os
import shutil
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Iterable, Sequence
from importlib import metadata
from pathlib import Path


class TriadError(RuntimeError):
    """The laboratory failed. The message is its own."""


class InputError(TriadError, ValueError):
    """The laboratory refused an environment, a setting or a rule."""


@functools.cache
def installed() -> str:
    """The program that came in this package's wheel."""
    site = Path(__file__).parents[1]
    packages = metadata.distributions(name="triadlab", path=[str(site)])
    recorded = [Path(str(file.locate())) for package in packages for file in package.files or []]
    for path in [*site.glob("bin/triad*"), *recorded]:  # pip install --target uses bin, and records another place
        if path.name in ("triad", "triad.exe"):
            return str(path)
    raise TriadError(
        "the triad program is missing: install triadlab from its wheel, or set TRIAD to the program's path"
    )


def version() -> str:
    """The version of the triad program, with its platform."""
    return Workspace().call(["--version"]).strip()


class Workspace:
    """A temporary folder for one call's files. It is deleted with the result that holds it."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="triadlab-"))
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)
        self.program = os.environ.get("TRIAD") or installed()
        self.cwd = Path.cwd()

    def call(self, arguments: Sequence[str], quiet: bool = False) -> str:
        """Run triad and return its output. Its notes and progress go to standard error."""
        with (
            tempfile.TemporaryFile("w+", encoding="utf-8") as output,
            subprocess.Popen(
                [self.program, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                errors="replace",
                cwd=self.cwd,
                env=os.environ | {"TRIAD_PROGRESS": "lines"},
            ) as process,
        ):
            try:
                message = self._relay(process.stderr or [], quiet)
                process.wait()
            except BaseException:  # an interrupt in a notebook does not reach the program by itself
                process.terminate()
                process.wait()
                raise
            if process.returncode != 0:
                error = InputError if process.returncode == 2 else TriadError
                raise error(message or f"triad ended with status {process.returncode}")
            output.seek(0)
            return output.read()

    def _relay(self, lines: Iterable[str], quiet: bool) -> str:
        """Show notes, and progress on one line that is then wiped. Return all other lines."""
        others, shown = [], ""
        try:
            for line in lines:
                line = line.rstrip("\n").replace(f"{self.path}{os.sep}", "")
                if line.startswith("progress: "):
                    shown = _redraw(shown, line.removeprefix("progress: "))
                elif not line.startswith("note: "):
                    others.append(line)
                elif not quiet:
                    shown = _redraw(shown, "")
                    print(line, file=sys.stderr)
        finally:
            _redraw(shown, "")
        return "\n".join(others)


def _redraw(old: str, new: str) -> str:
    if old != new:
        print("\r" + new.ljust(len(old)), end="" if new else "\r", file=sys.stderr, flush=True)
    return new
