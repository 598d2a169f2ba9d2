package triad

import (
	"sync"

	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/predict"
)

// forecasts shares one Forecast among the cells that differ only in α, and drops it after the last.
type forecasts struct {
	mu     sync.Mutex
	shared map[forecastKey]*sharedForecast
}

type forecastKey struct {
	holder   *cell.Holder
	settings string
}

type sharedForecast struct {
	once     sync.Once
	forecast *predict.Forecast
	waiting  int // cells that have yet to ask for it
}

func keyOf(c *cell.Cell) forecastKey { return forecastKey{c.Holder, c.Settings.Key("alpha")} }

func newForecasts(cells []planned) *forecasts {
	f := &forecasts{shared: map[forecastKey]*sharedForecast{}}
	for _, c := range cells {
		key := keyOf(&c.Cell)
		if f.shared[key] == nil {
			f.shared[key] = &sharedForecast{}
		}
		f.shared[key].waiting++
	}
	return f
}

// of returns the Forecast of one of the cells. Ask once for each.
func (f *forecasts) of(c *cell.Cell) *predict.Forecast {
	key := keyOf(c)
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
