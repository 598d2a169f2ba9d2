package interrupt

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"time"
)

func TestDoLeavesWorkThatNeverLooksAtItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := Do(ctx, time.Millisecond, func() error {
		cancel()
		<-t.Context().Done()
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestDoPassesOnTheErrorOfWorkThatStopsInTime(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Do(ctx, time.Hour, func() error { return io.EOF }); !errors.Is(err, io.EOF) {
		t.Errorf("got %v", err)
	}
}

func TestAPanicBecomesAnError(t *testing.T) {
	if err := Do(t.Context(), 0, func() error { panic("my rule") }); err == nil || !strings.Contains(err.Error(), "my rule") {
		t.Errorf("got %v", err)
	}
}
