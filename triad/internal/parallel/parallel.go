// Package parallel spreads independent pieces of work over the processors.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/triadlab.git/internal/interrupt"
)

// grace is how long calls have to notice that their context has ended.
const grace = 300 * time.Millisecond

// For calls do with 0 to n − 1, on so many workers, or on every processor if that is 0. Calls
// start in order. The first error or panic stops it, and cancels the context of the calls under way.
// If ctx ends, For returns promptly, even if that leaves a call to finish in the background.
func For(ctx context.Context, workers, n int, do func(ctx context.Context, i int) error) error {
	return interrupt.Do(ctx, grace, func() error {
		group, working := errgroup.WithContext(ctx)
		group.SetLimit(cmp.Or(workers, runtime.GOMAXPROCS(0)))
		for i := 0; i < n && working.Err() == nil; i++ {
			group.Go(func() error {
				return interrupt.Recover(func() error { return do(working, i) })
			})
		}
		return cmp.Or(group.Wait(), ctx.Err())
	})
}
