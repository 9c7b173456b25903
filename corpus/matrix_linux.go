package corpus

import "golang.org/x/sys/unix"

// preferLargePages spares page faults, and the misses of address translation in a walk down a column.
func preferLargePages(memory []byte) {
	_ = unix.Madvise(memory, unix.MADV_HUGEPAGE) // only advice, which a kernel may refuse
}
