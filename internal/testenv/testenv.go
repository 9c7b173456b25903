// Package testenv finds what some tests need from outside the repository. A test that lacks it is
// skipped with the reason, except in CI, where it fails. Importing the package also seeds the
// property tests.
package testenv

import (
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"testing"

	_ "pgregory.net/rapid" // registers the flags that init sets
)

func init() {
	flag.Set("rapid.seed", "1")
	flag.Set("rapid.nofailfile", "true")
}

// Root returns the repository's folder.
func Root() string { return root }

// root is found from the folder in which tests start, since a build with -trimpath knows no paths.
var root = func() string {
	folder, _ := os.Getwd()
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "cmd", "calque")); err == nil {
			break
		}
	}
	return folder
}()

// Shared returns a path under the shared data folder: $CALQUE_SHARED, or else ../shared.
func Shared(t testing.TB, path string) string {
	t.Helper()
	path = filepath.Join(cmp.Or(os.Getenv("CALQUE_SHARED"), filepath.Join(root, "..", "shared")), path)
	if _, err := os.Stat(path); err != nil {
		Missing(t, "the shared data; set CALQUE_SHARED to its folder")
	}
	return path
}

// Python returns an interpreter that has bench/requirements.txt installed.
func Python(t testing.TB) string {
	t.Helper()
	return variable(t, "CALQUE_TEST_PYTHON", "a Python with bench/requirements.txt installed")
}

// RasaPython returns an interpreter that has Rasa installed.
func RasaPython(t testing.TB) string {
	t.Helper()
	return variable(t, "CALQUE_TEST_RASA", "a Python with rasa installed")
}

// Model returns the hub name of a real T5 model, which the test may download.
func Model(t testing.TB) string {
	t.Helper()
	return variable(t, "CALQUE_TEST_MODEL", "google-t5/t5-small, a download of 240 MB")
}

// Missing ends a test that lacks something.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal("CI needs " + what)
	}
	t.Skip("needs " + what)
}

func variable(t testing.TB, name, what string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" {
		Missing(t, name+" set to "+what)
	}
	return value
}
