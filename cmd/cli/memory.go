package cli

import (
	"runtime"
	"runtime/debug"
)

// delayFirstCollection lets the heap start four times as large, so that a short run never collects
// garbage. The usual pace returns once the first collection has found an object that nothing holds.
func delayFirstCollection() {
	const factor = 4
	usual := debug.SetGCPercent(factor * 100)
	debug.SetGCPercent(factor * usual)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

// spareMemory collects garbage sooner if a sweep's rows will fill memory, or a large environment has.
// By default the heap grows to twice what is live, which takes either past a gigabyte.
func spareMemory(cells int) (restore func()) {
	const manyCells, largeHeap = 50_000, 150 << 20
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	growthPercent := 60
	switch {
	case cells >= manyCells:
	case memory.HeapAlloc >= largeHeap:
		growthPercent = 15 // its arrays hold no pointers, so a collection costs next to nothing
	default:
		return func() {}
	}
	previous := debug.SetGCPercent(growthPercent)
	return func() { debug.SetGCPercent(previous) }
}

// collectSeldom suits a search, which makes much garbage and keeps little.
func collectSeldom() (restore func()) {
	previous := debug.SetGCPercent(400)
	return func() { debug.SetGCPercent(previous) }
}
