package learn

import (
	"math"
	"strings"
)

// The gradient-TD family descends the projected Bellman error. Secondary weights h, with step
// size ηα, estimate the TD error in each state.
func init() {
	tdc := Method{
		Name: "tdc", Summary: "TD with gradient correction, with the ratio on δ alone; also called GTD(λ)",
		Source: "Sutton and Barto 2018, section 12.11", Uses: predictionTricks, Title: titled("TDC"),
		Update: `z = rho*(z + x)
w += alpha*(delta*z - gamma*(1 - lambda)*dot(z, h)*x_next)
h += eta*alpha*(delta*z - dot(x, h)*x)
z = gamma*lambda*z`,
	}
	tdc.Own = []Setting{{Name: "rho_on_h", Doc: "1 to weight all of h's step by ρ, as in section 11.7 of Sutton and Barto", Max: 1, Whole: true}}
	tdc.variant = func(c Config) (string, bool) {
		return strings.Replace(tdc.Update, "- dot(x, h)*x", "- rho*dot(x, h)*x", 1), c.Own["rho_on_h"] == 1.0
	}
	Register(tdc)

	penalty := []Setting{{Name: "beta", Doc: "penalty on the secondary weights", Default: 1.0, Max: math.Inf(1)}}
	Register(Method{
		Name: "tdrc", Summary: "TDC with a penalty on h, which makes it more like TD",
		Source: "Ghiassian et al. 2020", Uses: predictionTricks, Title: titled("TDRC"), Own: penalty,
		Update: `z = rho*(z + x)
w += alpha*(delta*z - gamma*(1 - lambda)*dot(z, h)*x_next)
h += eta*alpha*(delta*z - dot(x, h)*x - beta*h)
z = gamma*lambda*z`,
	})

	Register(Method{
		Name: "greedy-gq", Summary: "TDC for action values, with x′ at the greedy action", Tasks: Control,
		Source: "Maei et al. 2010", Uses: controlTricks, Title: byPolicy("GQ on SARSA", "Greedy-GQ"),
		Update: `w += alpha*(delta*x - gamma*dot(x, h)*x_next)
h += eta*alpha*(delta - dot(x, h))*x`,
	})

	Register(Method{
		Name: "qrc", Summary: "TDRC for action values", Tasks: Control,
		Source: "Ghiassian et al. 2020", Uses: controlTricks, Title: byPolicy("QRC on SARSA", "QRC"), Own: penalty,
		Update: `w += alpha*(delta*x - gamma*dot(x, h)*x_next)
h += eta*alpha*((delta - dot(x, h))*x - beta*h)`,
	})

	Register(Method{
		Name: "gtd", Summary: "the first gradient-TD method, which descends the norm of the expected TD update",
		Source: "Sutton, Szepesvári and Maei 2008", Uses: predictionTricks, Title: titled("GTD"),
		Update: `w += alpha*rho*dot(x, h)*(x - gamma*x_next)
h += eta*alpha*(rho*delta*x - h)`,
	})

	Register(Method{
		Name: "gtd2", Summary: "saddle-point descent on the projected Bellman error",
		Source: "Sutton et al. 2009", Uses: predictionTricks, Title: titled("GTD2"),
		Update: `z = rho*(z + x)
w += alpha*(rho*dot(x, h)*x - gamma*(1 - lambda)*dot(z, h)*x_next)
h += eta*alpha*(delta*z - dot(x, h)*x)
z = gamma*lambda*z`,
	})

	// The trial step (dw, dh) is GTD2's. For a network, its effect on δ is to first order.
	Register(Method{
		Name: "proximal-gtd2", Summary: "GTD2 with a trial step, on the same transition, before each real one",
		Source: "Liu et al. 2015", Uses: predictionTricks, Title: titled("Proximal GTD2"),
		Update: `z = rho*(z + x)
dw = alpha*(rho*dot(x, h)*x - gamma*(1 - lambda)*dot(z, h)*x_next)
dh = eta*alpha*(delta*z - dot(x, h)*x)
delta = delta + dot(gamma*x_next - x, dw)
w += alpha*(rho*dot(x, h + dh)*x - gamma*(1 - lambda)*dot(z, h + dh)*x_next)
h += eta*alpha*(delta*z - dot(x, h + dh)*x)
z = gamma*lambda*z`,
		Mean: func(p *Problem, c Config) (Mean, error) {
			if c.Lambda > 0 { // the step is quadratic in z; GTD2's mean is the same to first order in α
				return Lookup("gtd2").Mean(p, c)
			}
			return Lookup("proximal-gtd2").derivedMean(p, c)
		},
	})

	// zb is the trace without ratios.
	Register(Method{
		Name: "htd", Summary: "hybrid TD: corrects only as far as the data are off-policy, so on-policy it is TD(λ)",
		Source: "Sutton and Barto 2018, section 12.11", Uses: predictionTricks, Title: titled("HTD"),
		Update: `z = rho*(z + x)
zb = zb + x
w += alpha*(delta*z + dot(z - zb, h)*(x - gamma*x_next))
h += eta*alpha*(delta*z - dot(zb, h)*(x - gamma*x_next))
z = gamma*lambda*z
zb = gamma*lambda*zb`,
	})
}

func byPolicy(onPolicy, offPolicy string) func(Config) string {
	return func(c Config) string {
		if c.OffPolicy {
			return offPolicy
		}
		return onPolicy
	}
}
