//go:build unix

package lab

import "syscall"

// forbidFiles has the system refuse this process any new descriptor, whatever code asks for one.
func forbidFiles() error { return syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{}) }
