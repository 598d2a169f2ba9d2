//go:build !amd64

package kernel

func supported() []set { return []set{plain} }

func walkLockstep(*lockstepTable, *lockstep, []Event, int) int {
	panic("kernel: a lockstep needs AVX-512")
}
