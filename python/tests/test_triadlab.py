"""The package as a user has it: installed from its wheel, or with TRIAD naming the program."""

import _thread
import gc
import json
import os
import re
import signal
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter

import triadlab

TRIAD = {"approximation": True, "bootstrapping": True, "off_policy": True}
TAXI = next(name for name in gymnasium.registry if name.startswith("Taxi-"))
QUICK = {"seeds": 2, "steps": 200}


def test_frozen_lake_gives_the_eight_cells() -> None:
    cells = triadlab.run(gymnasium.make("FrozenLake-v1"), gamma=0.99, **QUICK).cells
    assert len(cells.groupby(["approximation", "bootstrapping", "off_policy"])) == len(cells) == 8
    assert set(cells["env"]) == {"FrozenLake-v1"}
    assert cells["value_error.median"].dtype == cells["diverged_at"].dtype == float


def chain(env: gymnasium.Env) -> tuple[np.ndarray, np.ndarray]:
    """P[action, state, next] without the moves that end an episode, and R[state, action]."""
    table = env.unwrapped.P
    p, r = np.zeros((len(table[0]), len(table), len(table))), np.zeros((len(table), len(table[0])))
    for state, actions in table.items():
        for action, outcomes in actions.items():
            for probability, to, reward, done in outcomes:
                p[action, state, to] += probability * (not done)
                r[state, action] += probability * reward
    return p, r


def value_iteration(p: np.ndarray, r: np.ndarray, gamma: float) -> np.ndarray:
    q = r
    for _ in range(300):
        q = r + gamma * (p @ q.max(axis=1)).T
    return q


@pytest.mark.parametrize("name", ["FrozenLake-v1", "CliffWalking-v1", TAXI])
def test_gymnasium_has_numpys_values(name: str) -> None:
    env = gymnasium.make(name)
    q = triadlab.solve(env, gamma=0.9).q
    want = value_iteration(*chain(env), 0.9)[q.index.astype(int)]
    np.testing.assert_allclose(q, want, atol=1e-9)


def test_gymnasium_keeps_its_start() -> None:
    """Under the uniform behavior, visits are in proportion to start (I − P)⁻¹."""
    env = gymnasium.make("FrozenLake-v1", desc=["FFS", "FHF", "SFG"])
    points = triadlab.explain(env, gamma=0.9).points
    visits = env.unwrapped.initial_state_distrib @ np.linalg.inv(np.eye(9) - chain(env)[0].mean(axis=0))
    np.testing.assert_allclose(points["visits"], visits[points["state"].astype(int)] / visits.sum(), atol=1e-12)


@pytest.mark.parametrize("layout", [np.ascontiguousarray, np.asfortranarray, np.ndarray.tolist, list])
def test_arrays_have_numpys_values(layout: type) -> None:
    random = np.random.default_rng(1)
    p, r = random.dirichlet(np.ones(5), (12, 5)), random.integers(-3, 4, (5, 12))
    for env in [(layout(p), layout(r)), {"P": layout(p), "R": layout(r)}]:
        np.testing.assert_allclose(triadlab.solve(env, gamma=0.9).q, value_iteration(p, r, 0.9), atol=1e-9)


def test_features_and_policies_from_arrays() -> None:
    """This is θ → 2θ, where M = d (1 − 2γ) + 4 (1 − d)(1 − γ), with d = ½. That is 0 at γ = 5/6."""
    p, features = np.array([[[1, 0], [1, 0]], [[0, 1], [0, 1]]]), np.array([[1.0], [2.0]])
    keys = {"P": p, "R": np.zeros(2), "target": np.array([[0.0, 1], [0, 1]])}
    for why in [
        triadlab.explain(triadlab.Environment(keys, features=features, gamma=0.9)),
        triadlab.explain(keys, features=features, gamma=np.float64(0.9)),
    ]:
        assert why.verdict == "unstable"
        np.testing.assert_allclose([*why.eigenvalues, *why.thresholds["gamma"]], [-0.2, 5 / 6])


def test_settings_sweep_and_curves_follow_the_mean() -> None:
    """An expected update on θ → 2θ multiplies w by 1 + 0.2α, and the error is w √2.5."""
    alphas = np.array([0.01, 0.1])
    results = triadlab.run("theta-2theta", **TRIAD, updates="expected", alpha=alphas, lambda_=0, steps=100)
    curves = results.curves.join(results.cells["settings.alpha"], on="id")
    want = (1 + 0.2 * curves["settings.alpha"]) ** curves["step"]
    assert sorted(set(curves["settings.alpha"])) == list(alphas)
    np.testing.assert_allclose(curves["weights.0"], want)
    np.testing.assert_allclose(curves["value_error.median"], want * 2.5**0.5)
    np.testing.assert_allclose(results.runs["final_error"], results.cells["value_error.median"])


def test_cells_are_the_command_lines() -> None:
    results = triadlab.run("baird", "kolter", params={"states": 6}, **QUICK)
    program = os.environ.get("TRIAD") or triadlab._program.installed()
    line = "--env baird --env kolter --set params.states=6 --set seeds=2 --set steps=200 --format"
    rows = json.loads(subprocess.check_output([program, *line.split(), "json"]))["results"]
    assert list(results.cells["value_error.median"].items()) == [(r["id"], r["value_error"]["median"]) for r in rows]
    assert results.text() == subprocess.check_output([program, *line.split(), "table"], encoding="utf-8")


@pytest.mark.parametrize("width", [2, 60])
def test_a_network_starts_from_given_weights(width: int) -> None:
    """The true values of θ → 2θ are 0, so the first error is the root mean square of the network's."""
    (w1, b1, w2), b2 = np.random.default_rng(1).normal(size=(3, width)), [0.5]
    values = np.maximum(np.outer([1, 2], w1) + b1, 0) @ w2 + b2
    network = {"approximator": "mlp", "hidden": width, "network_weights": np.concatenate([w1, b1, w2, b2])}
    cells = triadlab.run("theta-2theta", **TRIAD, **network, seeds=1, steps=1).cells
    np.testing.assert_allclose(cells["value_error.start"], np.sqrt(np.mean(values**2)))


def test_a_typed_rule_is_the_built_in_one() -> None:
    typed = {"rule": "w += alpha * rho * delta * x"}
    ours, theirs = (triadlab.run("kolter", **TRIAD, **QUICK, **rule).cells.iloc[0] for rule in (typed, {}))
    np.testing.assert_allclose(ours["weights"], theirs["weights"], rtol=1e-12)
    ridge = {"name": "decay", "settings": {"k": 0.5}, "update": "w += alpha * (rho*delta*x - k*w)"}
    np.testing.assert_allclose(triadlab.explain("theta-2theta", rule=ridge).eigenvalues, [-0.2 + 0.5])


def test_files_are_found_from_the_current_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    env = Path("-a café, b.toml")
    env.write_text('gamma = 0.5\ngrid = "S.G"\n')
    Path("sweep.toml").write_text(
        '[[experiment]]\nname = "a"\nenv = "baird"\n[[experiment]]\nname = "b"\nenv = "kolter"'
    )
    assert list(triadlab.solve(env).states["v"]) == [0.5, 1]
    assert len(triadlab.run(env, **QUICK).cells) == 8
    assert set(triadlab.run(experiments="sweep.toml", only="b", out="stored", **QUICK).cells["env"]) == {"kolter"}
    assert Path("stored/report.html").exists()

    solution = triadlab.solve(env)
    os.utime(env, (0, 0))
    with pytest.raises(triadlab.TriadError, match="has changed"):
        solution.text()


def test_a_notebook_shows_tables_and_figures() -> None:
    results = triadlab.run("theta-2theta", **QUICK)
    shown = DisplayFormatter().format(results)[0]
    assert "| linear" in shown["text/markdown"] and "](figures/" not in shown["text/markdown"]
    assert '<img alt="theta-2theta-curves" src="data:image/svg+xml' in shown["text/markdown"]
    assert {"image/svg+xml", "image/png"} < set(DisplayFormatter().format(results.figures["theta-2theta-curves"])[0])
    assert "<svg" in triadlab.explain("theta-2theta").figures["theta-2theta-diagram"].svg
    assert "5.26" in DisplayFormatter().format(triadlab.solve("two-state-loop"))[0]["text/markdown"]


@pytest.mark.parametrize(
    ("env", "settings", "message"),
    [
        ("bairde", {}, '"baird"'),
        ("baird", {"alhpa": 1}, 'the nearest is "alpha"'),
        ("baird", {"alpha": object()}, "cannot be a setting"),
        ("baird", {"rule": "w += alpha *"}, "rules.toml"),
        (gymnasium.make("FrozenLake-v1"), {}, "gamma"),
        (gymnasium.make("CartPole-v1"), {}, "no transition table"),
        (gymnasium.wrappers.TransformReward(gymnasium.make("FrozenLake-v1"), abs), {}, "TransformReward"),
        (([[[1], [1, 0]]], [0, 0]), {}, "P is not an array of numbers"),
        ((np.full((1, 2, 2), 0.4), np.zeros(2)), {"gamma": 0.9}, "sum to 0.8"),
        (np.eye(3), {}, "not an environment"),
    ],
)
def test_bad_input_raises_the_message(env: object, settings: dict, message: str) -> None:
    with pytest.raises(triadlab.InputError, match=re.escape(message)) as caught:
        triadlab.run(env, **settings)
    assert "triadlab-" not in str(caught.value)


def test_a_long_run_shows_progress_and_can_be_interrupted(
    capsys: pytest.CaptureFixture[str], monkeypatch: pytest.MonkeyPatch
) -> None:
    started, popen, seen = [], subprocess.Popen, []
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)) or started[-1])

    def interrupt_on_progress() -> None:
        for _ in range(600):
            seen.append(capsys.readouterr().err)
            if "training" in seen[-1]:
                break
            time.sleep(0.1)
        _thread.interrupt_main()

    # A shell's background job starts with the signal ignored, and the run below would never end.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt_on_progress, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        triadlab.run("baird", steps=1e12, seeds=1, workers=1)
    assert re.search(r"\rtraining", "".join(seen))
    assert started[0].returncode is not None


def test_nothing_is_left_behind(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    results = triadlab.run({"grid": "S.G", "gamma": 0.9}, **QUICK)
    assert list(tmp_path.iterdir())
    del results
    gc.collect()
    assert not list(tmp_path.iterdir())
