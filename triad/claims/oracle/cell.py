"""A cell's mean update y ← y + α (g − M y), from the published equations, and what follows from it."""

from collections.abc import Iterator

import numpy as np
from numpy.linalg import inv, matrix_power, pinv
from numpy.typing import ArrayLike, NDArray

from problems import PROBLEMS, Array, Settings, number, visits

GRADIENT_METHODS = ("gtd", "gtd2", "tdc", "tdrc", "htd")


class Cell:
    """One environment under one choice of settings: the full triad, unless they say otherwise."""

    def __init__(self, env: str, settings: Settings) -> None:
        self.env, self.settings = env, settings
        self.method = settings.get("method", "td")
        if settings.get("bootstrapping") == "false":
            self.method = "monte-carlo"
        self.alpha = self.number("alpha", 0.001 if env == "spiral" else 0.01)

        m = PROBLEMS[env](settings)
        states, actions, _ = m.p.shape
        self.p = m.p
        self.gamma = np.ones(states) * (float(settings["gamma"]) if "gamma" in settings else m.gamma)
        self.r = np.zeros((states, actions)) if m.r is None else m.r
        b = np.ones((states, actions)) / actions if m.b is None else m.b
        self.pi = b if m.pi is None else m.pi
        mix = self.number("off_policy_mix", 1)
        if settings.get("on_policy_meaning") == "evaluate-behavior":
            self.pi = b
        if settings.get("off_policy") == "false":
            mix = 0
        self.b = mix * b + (1 - mix) * self.pi
        start = np.ones(states) / states if m.start is None else m.start
        if m.weighting is not None and mix == 1:
            self.d = m.weighting
        else:
            self.d = visits(np.einsum("sa,sat->st", self.b, m.p), start)

        self.x = m.x
        self.w = np.zeros(m.x.shape[-1]) if m.w is None else m.w
        if settings.get("approximation") == "false":
            self.x, self.w = np.eye(states), m.x @ self.w

    def number(self, name: str, default: float) -> float:
        return number(self.settings, name, default)

    def chain(self, policy: Array) -> Array:
        """γP under a policy, or under any other weights on the actions."""
        return np.asarray(np.einsum("sa,sat,t->st", policy, self.p, self.gamma))

    def truth(self) -> Array:
        return np.asarray(inv(np.eye(len(self.d)) - self.chain(self.pi)) @ (self.pi * self.r).sum(axis=1))

    def covariance(self) -> Array:
        """C = Φᵀ D Φ."""
        return np.asarray(self.x.T * self.d @ self.x)

    def td(self, policy: Array, trace: Array, d: Array) -> tuple[Array, Array]:
        """A = Φᵀ D (I − γK)⁻¹ (diag u − γP) Φ and c, where K is the chain that the trace follows.

        The policy's rows sum to u, which is 1 unless V-trace has clipped them.
        """
        left = self.x.T * d @ inv(np.eye(len(d)) - self.chain(trace))
        step = np.diag(policy.sum(axis=1)) - matrix_power(self.chain(policy), int(self.number("n", 1)))
        return left @ step @ self.x, left @ (policy * self.r).sum(axis=1)

    def system(self, followon: Array | None = None) -> tuple[Array, Array]:
        """M and g. Emphatic TD takes its follow-on weights, which are their limit by default."""
        if self.x.ndim == 3:
            return self.control(self.w)
        x, d, pi, b, lam = self.x, self.d, self.pi, self.b, self.number("lambda", 0)
        a, c = self.td(pi, lam * pi, d)
        covariance = self.covariance()
        match self.method:
            case "td" | "lstd":
                return a + self.number("ridge", 0) * np.eye(len(a)), c
            case "monte-carlo":
                return covariance, x.T * d @ self.truth()
            case "fitted-vi":
                return pinv(covariance) @ a, pinv(covariance) @ c
            case "residual-gradient":  # on a deterministic target, as Baird's is
                u = x - self.chain(pi) @ x
                return u.T * d @ u, u.T * d @ (pi * self.r).sum(axis=1)
            case "etd":
                decay = self.chain(pi)
                if "etd.beta" in self.settings:
                    decay = decay / self.gamma * self.number("etd.beta", 0)
                f = inv(np.eye(len(d)) - decay.T) @ d if followon is None else followon
                return self.td(pi, lam * pi, lam * d + (1 - lam) * f)
            case "tree-backup":
                return self.td(pi, lam * b * pi, d)
            case "retrace":
                return self.td(pi, lam * np.minimum(b, pi), d)
            case "vtrace":
                return self.td(np.minimum(b, pi), lam * np.minimum(b, pi), d)
            case "abtd":
                xi = 2 * lam  # for ξ₀ = 1 and ξmax = 2
                return self.td(pi, b * pi * np.minimum(xi, 1 / np.maximum(pi, b)), d)
        g = np.concatenate([c * (self.method not in ("gtd", "gtd2")), self.number("eta", 1) * c])
        return self.gradient_td(a, covariance, self.td(b, lam * b, d)[0]), g

    def gradient_td(self, a: Array, c: Array, behavior: Array) -> Array:
        """M over y = (w, h), given A, C and the behavior's own A."""
        one, eta = np.eye(len(a)), self.number("eta", 1)
        top_left, top_right, bottom_right = {
            "gtd": (0 * a, -a.T, one),
            "gtd2": (0 * a, -a.T, c),
            "tdc": (a, c - a.T, c),
            "tdrc": (a, c - a.T, c + self.number("tdrc.beta", 1) * one),
            "htd": (a, behavior.T - a.T, behavior.T),
        }[self.method]
        return np.block([[top_left, top_right], [eta * a, eta * bottom_right]])

    def control(self, w: Array) -> tuple[Array, Array]:
        """Q-learning's M and g while the policy that is greedy for w stays so."""
        greedy = self.x[np.arange(len(self.d)), (self.x @ w).argmax(axis=1)]
        weighted = self.d[:, None, None] * self.b[:, :, None] * self.x
        difference = self.x - self.p * self.gamma @ greedy
        return np.einsum("sai,saj->ij", weighted, difference), np.einsum("sai,sa->i", weighted, self.r)

    def eigenvalues(self) -> NDArray[np.complex128]:
        """Those of M by rising real part. With a target network, M is (I − the map of a period) / α."""
        m, _ = self.system()
        if "target_period" in self.settings or "polyak" in self.settings:
            c, one = self.covariance(), np.eye(len(m))
            if "polyak" in self.settings:  # w moves first, and then the target follows it
                tau, rate = self.number("polyak", 0), self.number("polyak", 0) / self.alpha
                m = np.block([[c, m - c], [tau * c - rate * one, tau * (m - c) + rate * one]])
            else:
                held = matrix_power(one - self.alpha * c, int(self.number("target_period", 0)))
                m = (one - held) @ pinv(c) @ m / self.alpha
        values = np.linalg.eigvals(m).astype(np.complex128)
        values[np.abs(values) < 1e-10 * np.abs(values).max()] = 0
        return np.sort_complex(values)

    def unstable(self) -> bool:
        """Whether the mean grows at a small step, or with a target network at the cell's own step."""
        m = self.eigenvalues()
        step = self.alpha if "target_period" in self.settings or "polyak" in self.settings else 0
        step = 1 if self.method == "fitted-vi" else step
        return bool(np.any(2 * m.real < step * np.abs(m) ** 2))

    def samples(self) -> Iterator[tuple[float, Array]]:
        """Each transition's probability and matrix, in coordinates that span the features."""
        x = self.x @ np.linalg.svd(self.x)[2][: np.linalg.matrix_rank(self.x)].T
        for s, a, t in zip(*np.nonzero(self.b[:, :, None] * self.p), strict=True):
            c = np.outer(x[s], x[s])
            td = np.outer(x[s], x[s] - self.gamma[t] * x[t])
            m = self.pi[s, a] / self.b[s, a] * td
            if self.method in GRADIENT_METHODS:
                rho, size = self.pi[s, a] / self.b[s, a], len(c)
                m = self.gradient_td(m, c, td)
                m[:size, size:] = rho * (self.gamma[t] * np.outer(x[t], x[s]) - c * (self.method == "gtd2"))
            yield self.d[s] * self.b[s, a] * self.p[s, a, t], c if self.method == "monte-carlo" else m

    def mean_square_alpha(self) -> float:
        """The α at which E[(I − αM) ⊗ (I − αM)] first has the eigenvalue 1."""
        mean = sum(p * m for p, m in self.samples())
        square = sum(p * np.kron(m, m) for p, m in self.samples())
        one = np.eye(len(np.asarray(mean)))
        return float(1 / np.linalg.eigvals(inv(np.kron(mean, one) + np.kron(one, mean)) @ square).real.max())

    def train(self) -> Array:
        """The weights after the cell's expected updates."""
        m, g = self.system()
        if self.method == "lstd":
            return np.asarray(pinv(m) @ g)
        y, followon = np.pad(self.w, (0, len(g) - len(self.w))), self.d
        for _ in range(int(self.number("steps", 1))):
            if self.x.ndim == 3:
                m, g = self.control(y)
            elif self.method == "etd":  # the emphasis builds up with time
                m, g = self.system(followon)
                followon = self.d + self.chain(self.pi).T @ followon
            y = y + (1 if self.method == "fitted-vi" else self.alpha) * (g - m @ y)
        return np.asarray(y[: len(self.w)])

    def rest(self) -> Array:
        """The fixed point that is reached from the start: no update leaves the range of M."""
        m, g = self.system()
        y = np.pad(self.w, (0, len(g) - len(self.w)))
        return np.asarray(y + pinv(m) @ (g - m @ y))[: len(self.w)]

    def error(self, w: Array) -> float:
        return float(np.sqrt(self.d @ (self.x @ w - self.truth()) ** 2))

    def projected_error(self, w: Array) -> float:
        a, c = self.td(self.pi, 0 * self.pi, self.d)
        return float(np.sqrt((c - a @ w) @ pinv(self.covariance()) @ (c - a @ w)))

    def spiral(self) -> tuple[float, int]:
        """θ at the end of expected TD on the spiral, and the step at which a value passes 10⁶ times the scale."""
        theta, omega = 0.0, np.sqrt(0.75)
        for step in range(int(self.number("steps", 1))):
            cos, sin = np.exp(0.05 * theta) * np.array([np.cos(omega * theta), np.sin(omega * theta)])
            v = self.x @ [cos, -sin]
            if np.abs(v).max() > 1e6 * np.abs(self.x[:, 0]).max():
                return theta, step
            slope = 0.05 * v - omega * self.x @ [sin, cos]
            theta += self.alpha * (self.d * slope) @ (self.chain(self.pi) @ v - v)
        return theta, 0

    def van_hasselt(self) -> dict[str, Array]:
        """Expected TD with v = w (x + u) on one feature, from w = 1 and u = 0."""
        w, u, x, peak = 1.0, 0.0, self.x[:, 0], np.zeros(2)
        step_back = self.chain(self.pi) - np.eye(len(x))
        for step in range(int(self.number("steps", 1))):
            v = w * (x + u)
            if v.max() > peak[0]:
                peak = np.array([v.max(), step])
            pull = self.alpha * self.d * (step_back @ v)
            w, u = w + float(pull @ (x + u)), u + pull.sum() * w
        return {"weights": np.array([w, u]), "peak-value": peak}

    def measure(self, name: str) -> ArrayLike:
        """The numbers that a reference line calls by this name."""
        if self.env == "spiral":
            return self.spiral()[["weights", "diverged-at"].index(name)]
        if self.settings.get("approximator") == "van-hasselt":
            return self.van_hasselt()[name]
        m = self.eigenvalues()
        moving = m[m != 0]
        match name:
            case "eigenvalues":
                return m.real
            case "turn":
                return float(m.imag.max())
            case "least":
                return float(moving.real.min())
            case "max-alpha":
                return float((2 / moving).real.min())
            case "factor":
                return float(np.abs(1 - moving).max())
            case "mean-square":
                return self.mean_square_alpha()
            case "start":
                return [self.error(self.w), self.projected_error(self.w)]
            case "weights":
                return self.train()
            case "norm":
                return np.linalg.norm(self.train())
            case "error":
                return self.error(self.train())
            case "projected-error":
                return self.projected_error(self.train())
            case "max-error":
                return float(np.abs(self.x @ self.train() - self.truth()).max())
            case "rest":
                return self.rest()
            case "rest-error":
                return self.error(self.rest())
            case "rest-error²":
                return self.error(self.rest()) ** 2
        raise KeyError(name)
