package triad

import (
	"sync"

	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/predict"
	"example.com/triadlab.git/triad/internal/setting"
)

// forecasts shares one Forecast among the cells that have the same mean flow, and drops it after the last.
type forecasts struct {
	mu     sync.Mutex
	shared map[forecastKey]*sharedForecast
}

type forecastKey struct {
	approximator *cell.Approximator
	settings     string
}

type sharedForecast struct {
	byEffort [predict.Thorough + 1]lazyForecast
	waiting  int // cells that have yet to ask for it
}

type lazyForecast struct {
	once sync.Once
	*predict.Forecast
}

func keyOf(s setting.Settings, a *cell.Approximator) forecastKey {
	return forecastKey{a, predict.Key(s, a)}
}

func newForecasts(cells []planned) *forecasts {
	f := &forecasts{shared: map[forecastKey]*sharedForecast{}}
	for _, c := range cells {
		if c.Skip != "" {
			continue
		}
		key := keyOf(c.Settings, c.Approximator)
		if f.shared[key] == nil {
			f.shared[key] = &sharedForecast{}
		}
		f.shared[key].waiting++
	}
	return f
}

// of returns the Forecast of one of the cells. Ask once for each.
func (f *forecasts) of(c *cell.Cell, effort predict.Effort) *predict.Forecast {
	key := keyOf(c.Settings, c.Approximator)
	f.mu.Lock()
	s := f.shared[key]
	s.waiting--
	if s.waiting == 0 {
		delete(f.shared, key)
	}
	f.mu.Unlock()

	lazy, own := &s.byEffort[effort], false
	lazy.once.Do(func() { lazy.Forecast, own = predict.New(c, effort), true })
	if own || lazy.Forecast != nil && !lazy.DependsOnAlpha() {
		return lazy.Forecast
	}
	return predict.New(c, effort)
}
