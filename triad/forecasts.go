package triad

import (
	"sync"

	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/predict"
	"example.com/triadlab.git/triad/internal/setting"
)

// forecasts shares one Forecast among the cells that differ only in α, and drops it after the last.
type forecasts struct {
	mu     sync.Mutex
	shared map[forecastKey]*sharedForecast
}

type forecastKey struct {
	approximator *cell.Approximator
	settings     string
}

type sharedForecast struct {
	once     sync.Once
	forecast *predict.Forecast
	waiting  int // cells that have yet to ask for it
}

func keyOf(s setting.Settings, a *cell.Approximator) forecastKey {
	s.Alpha = 0
	return forecastKey{a, s.Key()}
}

func newForecasts(cells []planned) *forecasts {
	f := &forecasts{shared: map[forecastKey]*sharedForecast{}}
	for _, c := range cells {
		key := keyOf(c.Settings, c.Approximator)
		if f.shared[key] == nil {
			f.shared[key] = &sharedForecast{}
		}
		f.shared[key].waiting++
	}
	return f
}

// of returns the Forecast of one of the cells. Ask once for each.
func (f *forecasts) of(c *cell.Cell) *predict.Forecast {
	key := keyOf(c.Settings, c.Approximator)
	f.mu.Lock()
	s := f.shared[key]
	s.waiting--
	if s.waiting == 0 {
		delete(f.shared, key)
	}
	f.mu.Unlock()

	own := false
	s.once.Do(func() { s.forecast, own = predict.New(c), true })
	if own || s.forecast != nil && !s.forecast.DependsOnAlpha() {
		return s.forecast
	}
	return predict.New(c)
}
