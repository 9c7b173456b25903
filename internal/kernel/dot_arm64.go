//go:build !windows

package kernel

import "golang.org/x/sys/cpu"

func hasDotProduct() bool { return cpu.ARM64.HasASIMDDP }
