package kernel

import "golang.org/x/sys/windows"

// hasDotProduct asks Windows itself, as x/sys/cpu detects no Arm extension there.
func hasDotProduct() bool {
	return windows.IsProcessorFeaturePresent(windows.PF_ARM_V82_DP_INSTRUCTIONS_AVAILABLE)
}
