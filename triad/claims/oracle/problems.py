"""The built-in environments, written out again from their sources as arrays."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Settings = dict[str, str]


@dataclass
class Problem:
    """A finite MDP. A row of p sums to less than 1 where the episode can end."""

    p: Array  # [state, action, next state]
    x: Array  # features: [state, feature], or [state, action, feature] in control
    gamma: float | Array  # by the state that is entered, if an array
    b: Array | None = None  # the behavior, [state, action]; uniform if None
    pi: Array | None = None  # the target; the behavior if None
    r: Array | None = None  # expected reward, [state, action]; zero if None
    w: Array | None = None  # initial weights; zero if None
    start: Array | None = None  # uniform if None
    weighting: Array | None = None  # the off-policy d, where no chain gives it


def number(settings: Settings, name: str, default: float) -> float:
    return float(settings.get(name, default))


def rows(row: list[float], count: int) -> Array:
    return np.tile(np.array(row, dtype=float), (count, 1))


def to_any(states: int) -> Array:
    """Action i leads to state i."""
    return np.tile(np.eye(states), (states, 1, 1))


def baird(s: Settings) -> Problem:
    n = int(number(s, "params.states", 7))
    x = np.hstack([2 * np.eye(n), np.ones((n, 1))])
    x[-1, -2:] = 1, 2
    p = np.zeros((n, 2, n))
    p[:, 0, :-1], p[:, 1, -1] = 1 / (n - 1), 1
    w = np.ones(n + 1)
    w[-2] = 10
    return Problem(p, x, 0.99, rows([1 - 1 / n, 1 / n], n), rows([0, 1], n), w=w)


def baird_star(s: Settings) -> Problem:
    full = baird({"params.states": "6"} | s)
    p = full.p[:, 1:]
    p[-1] *= 1 - number(s, "params.termination", 0)
    return Problem(p, full.x, 0.99, w=full.w, weighting=np.ones(len(p)) / len(p))


def baird_q(s: Settings) -> Problem:
    m = baird(s)
    n = len(m.x)
    x = np.zeros((n, 2, 2 * n + 1))
    x[:, 1, : n + 1], x[:, 0, n + 1 :] = m.x, np.eye(n)
    w = np.ones(2 * n + 1)
    w[n - 1] = 10
    return Problem(m.p, x, 0.99, m.b, w=w)


def theta_2theta(_: Settings) -> Problem:
    return Problem(to_any(2), np.array([[1.0], [2]]), 0.9, pi=rows([0, 1], 2), w=np.ones(1))


def tsitsiklis_van_roy(s: Settings) -> Problem:
    p = np.array([[[0, 1]], [[0, 1 - number(s, "params.epsilon", 0.01)]]])
    x = np.array([[1.0], [2]])
    return Problem(p, x, 0.99, w=np.ones(1), start=np.eye(2)[0], weighting=np.ones(2) / 2)


def walk(n: int) -> Array:
    """Left and right along a line; a move off either end has no next state."""
    return np.stack([np.eye(n, k=-1), np.eye(n, k=1)], axis=1)


def emphatic_chain(_: Settings) -> Problem:
    p = walk(5)
    p[0, 0, 0] = p[4, 1, 4] = 1
    x = np.array([[1.0, 0, 0], [1, 1, 0], [0, 1, 0], [0, 1, 1], [0, 0, 1]])
    gamma = np.array([0.0, 1, 1, 1, 0])
    return Problem(p, x, gamma, rows([2 / 3, 1 / 3], 5), rows([0, 1], 5), np.ones((5, 2)))


def spiral(_: Settings) -> Problem:
    """The features are V₀ and −Q V₀ / ω."""
    p = np.array([[0.5, 0, 0.5], [0.5, 0.5, 0], [0, 0.5, 0.5]])
    v = np.array([10.0, -7, -3])
    return Problem(p[:, None], np.stack([v, -(1 + p - p.T) @ v / np.sqrt(0.75)], axis=1), 0.9)


def with_values(v: list[float], x: Array, b: list[float], pi: list[float]) -> Problem:
    """Action i leads to state i, and the rewards make v the target's values."""
    n = len(v)
    r = np.array(v) - 0.99 * np.dot(pi, v)
    return Problem(to_any(n), x, 0.99, rows(b, n), rows(pi, n), np.tile(r[:, None], n))


def kolter(s: Settings) -> Problem:
    p, x = number(s, "params.p", 0.9), 1.05 + number(s, "params.epsilon", 0.001)
    return with_values([1, 1.05], np.array([[1], [x]]), [p, 1 - p], [0.5, 0.5])


def manek_kolter(s: Settings) -> Problem:
    p, half = number(s, "params.p", 0.05), (1.05 + 1e-4) / 2
    x = np.array([[1, 0], [0, -2.2], [half, -half]])
    return with_values([1, 2.2, 1.05], x, [0.56 * (1 - p), 0.56 * p, 0.44], [0.25, 0.25, 0.5])


def bertsekas(s: Settings) -> Problem:
    r = np.eye(50)[0] if s["params.case"] == "a" else np.append(np.ones(49), -49)
    x = np.arange(1.0, 51)[:, None]
    return Problem(np.eye(50, k=-1)[:, None], x, 1, r=r[:, None], start=np.eye(50)[-1])


def boyan_chain(_: Settings) -> Problem:
    p = (np.eye(12, k=1) + np.eye(12, k=2)) / 2
    x = np.maximum(0, 1 - np.abs(np.arange(12.0)[:, None] - [0, 4, 8, 12]) / 4)
    r = np.append(np.full(11, -3.0), -2)
    return Problem(p[:, None], x, 1, r=r[:, None], start=np.eye(12)[0])


def random_walk(s: Settings) -> Problem:
    x = {
        "tabular": np.eye(5),
        "inverted": 1 - np.eye(5),
        "dependent": np.array([[1.0, 0, 0], [1, 1, 0], [1, 1, 1], [0, 1, 1], [0, 0, 1]]),
    }[s.get("params.features", "dependent")]
    r, pi = np.zeros((5, 2)), rows([0.5, 0.5], 5)
    r[4, 1] = 1
    if s.get("params.variant") != "on-policy":
        r[0, 0], pi = -1, rows([0.4, 0.6], 5)
    x = x / np.linalg.norm(x, axis=1, keepdims=True)
    return Problem(walk(5), x, 1, pi=pi, r=r, start=np.eye(5)[2])


def collision(_: Settings) -> Problem:
    codes = "001011 111000 011001 101100 110010 011100 110001 101001"
    x = np.array([list(code) for code in codes.split()], dtype=float)
    p = np.stack([np.eye(8, k=1), np.zeros((8, 8))], axis=1)
    b = np.vstack([rows([1, 0], 4), rows([0.5, 0.5], 4)])
    r = np.zeros((8, 2))
    r[7, 0] = 1
    return Problem(p, x, 0.9, b, rows([1, 0], 8), r, start=np.repeat([0.25, 0], 4))


def rooms(s: Settings) -> Problem:
    """One room and the hallway behind it, weighted by the behavior's visits to all four rooms."""
    hallways = [(1, 5), (5, 8), (8, 4), (5, 1)]
    room_of = {
        (x, y): (int(y > 5) if x < 5 else 3 - int(y > 4))
        for x in range(11)
        for y in range(11)
        if x != 5 and y != (5 if x < 5 else 4)
    }
    cells = [*room_of, *hallways]
    p, b = np.zeros((len(cells), 4, len(cells))), rows([0.25] * 4, len(cells))
    for i, (x, y) in enumerate(cells):
        for a, to in enumerate([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]):
            p[i, a, cells.index(to) if to in cells else i] = 1
        if s.get("params.high_variance") == "true" and x in (1, 8) and y in (1, 8):
            b[i] = 0.01 + 0.96 * np.eye(4)[int(x == 8)]
    d = visits(np.einsum("sa,sat->st", b, p), b[:, 0])

    room = ["lower-left", "upper-left", "upper-right", "lower-right"].index(s["params.room"])
    goal, behind = hallways[room], hallways[room - 1]
    if s.get("params.hallway") == "counterclockwise":
        goal, behind = behind, goal
    active = [i for i, cell in enumerate(cells) if room_of.get(cell) == room or cell == behind]
    p, r = p[active][:, :, active], p[active][:, :, cells.index(goal)]
    q = r
    for _ in active:
        q = r + 0.9 * p @ q.max(axis=1)
    shortest = np.isclose(q, q.max(axis=1, keepdims=True))
    features = np.zeros((len(cells), 12))
    for i, (x, y) in enumerate(cells):
        for k, cut in enumerate([10, 7, 4]):
            features[i, 4 * k + (x >= cut) + 2 * (y >= cut)] = 1
    pi = shortest / shortest.sum(axis=1, keepdims=True)
    return Problem(p, features[active], 0.9, b[active], pi, r, weighting=d[active] / d[active].sum())


def visits(chain: Array, start: Array) -> Array:
    """The stationary distribution of a chain that restarts when an episode ends."""
    n = len(chain)
    restarting = chain + np.outer(1 - chain.sum(axis=1), start)
    equations = np.vstack([restarting.T - np.eye(n), np.ones(n)])
    d = np.linalg.pinv(equations)[:, -1]
    return np.where(d > 1e-14, d, 0)


PROBLEMS: dict[str, Callable[[Settings], Problem]] = {
    "baird": baird,
    "baird-q": baird_q,
    "baird-star": baird_star,
    "bertsekas": bertsekas,
    "boyan-chain": boyan_chain,
    "collision": collision,
    "emphatic-chain": emphatic_chain,
    "kolter": kolter,
    "manek-kolter": manek_kolter,
    "random-walk": random_walk,
    "rooms": rooms,
    "spiral": spiral,
    "theta-2theta": theta_2theta,
    "tsitsiklis-van-roy": tsitsiklis_van_roy,
}
