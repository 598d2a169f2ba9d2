"""Answers each input line "workload seeds steps" with the CPU seconds of one run of it.

Imports and compilation are left out. First it writes the random tasks of a seed as environment files:

    python serve.py DIR SEED
"""
import functools
import os
import pathlib
import sys
import time

os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("JAX_PLATFORMS", "cpu")

import deep
import dqn
import linear
import methods

tasks = methods.tasks(int(sys.argv[2]))
for kind, task in tasks.items():
    pathlib.Path(sys.argv[1], kind + ".toml").write_text(methods.environment_file(task))


@functools.cache
def prepare(name, seeds, steps):
    kind, method = name.split("-", 1)
    if method == "dqn":
        return dqn.prepare(tasks[kind], int(seeds), int(steps))
    if kind in tasks:
        return methods.prepare(tasks[kind], method, int(seeds), int(steps))
    return (deep if name.startswith("deep") else linear).prepare(name, int(seeds), int(steps))


for line in sys.stdin:
    work = prepare(*line.split())
    start = time.process_time()
    work()
    print(time.process_time() - start, flush=True)
