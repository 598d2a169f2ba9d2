"""Print the processor time that a Python call adds to the command, as the least of 20 tries of each."""

import functools
import os
import resource
import subprocess
import timeit

import gymnasium

import triadlab


def processor_time() -> float:
    uses = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(use.ru_utime + use.ru_stime for use in uses)


program = os.environ.get("TRIAD") or triadlab._program.installed()
space, lake = triadlab._program.Workspace(), gymnasium.make("FrozenLake-v1")
lake_file = triadlab.Environment(lake, features="tiles").write(space.path / "lake")
for line, call in {
    "solve gridworld": lambda: triadlab.solve("gridworld").q,
    "explain baird": lambda: triadlab.explain("baird").points,
    "run --env baird --set steps=10000": lambda: triadlab.run("baird", steps=10000).cells,
    f"run --env {lake_file} --set gamma=0.9 --set steps=10000": lambda: (
        triadlab.run(triadlab.Environment(lake, features="tiles"), gamma=0.9, steps=10000).cells
    ),
}.items():
    command = functools.partial(subprocess.check_output, [program, *line.split(), "--format=json"])
    tries = [[1000 * timeit.timeit(f, timer=processor_time, number=1) for f in (command, call)] for _ in range(20)]
    alone, through = map(min, zip(*tries, strict=True))
    print(f"{alone:6.1f} ms {through - alone:+6.1f} ms  {line.replace(str(lake_file), 'FrozenLake-v1')}")
