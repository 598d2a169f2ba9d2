//go:build !unix

package lab

// forbidFiles has nothing to add here to the engine's own confinement.
func forbidFiles() error { return nil }
