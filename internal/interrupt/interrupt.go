// Package interrupt lets a caller stop waiting for work that cannot be stopped, such as the
// factorisation of a large matrix.
package interrupt

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"
)

// Do runs work and returns its error. Once ctx ends, work has the grace period to return by itself.
// After that Do returns ctx's error, and work is left to finish in the background.
// A panic, which a user's own rule or graph may raise, becomes an error.
func Do(ctx context.Context, grace time.Duration, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- Recover(work) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(grace):
		return ctx.Err()
	}
}

// Recover runs work, and turns a panic into an error.
func Recover(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("stopped by a panic: %v\n\n%s", cause, debug.Stack())
		}
	}()
	return work()
}
