package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// Chromium returns the path of a browser: $CALQUE_TEST_CHROMIUM, or else one on the PATH.
func Chromium(t testing.TB) string {
	t.Helper()
	for _, name := range []string{os.Getenv("CALQUE_TEST_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, "Chromium on the PATH, or CALQUE_TEST_CHROMIUM set to it")
	return ""
}
