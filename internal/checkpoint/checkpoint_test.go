package checkpoint

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"calque/internal/files"
)

// testdata/create.py wrote the same tensors into each of these.
var samples = []string{"model.safetensors", "zip.bin", "zip-protocol4.bin", "legacy.bin"}

func sample(t testing.TB, name string) []byte {
	content, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestTensors(t *testing.T) {
	for _, file := range samples {
		f, err := Open(filepath.Join("testdata", file))
		if err != nil {
			t.Fatal(err)
		}
		for name, want := range map[string]string{
			"grid":       "[3 4] [0 1 2 3 4 5 6 7 8 9 10 11]",
			"tied":       "[3 4] [0 1 2 3 4 5 6 7 8 9 10 11]",
			"row":        "[4] [4 5 6 7]",
			"transposed": "[4 3] [0 4 8 1 5 9 2 6 10 3 7 11]",
			"corners":    "[2 2] [0 3 8 11]",
			"scalar":     "[] [7]",
			"empty":      "[0 2] []",
			"half":       "[4] [-1.5 5.9604645e-08 1024 +Inf]",
			"bfloat":     "[4] [-1.5 5.9604645e-08 1024 +Inf]",
			"parameter":  "[2] [1 1]",
			"positions":  "64 numbers; use a model with float32, float16 or bfloat16 weights",
			"absent":     file + ": no tensor named absent; check that the weights and config.json belong to one model",
		} {
			values, shape, err := f.Tensor(name)
			got := fmt.Sprint(shape, values)
			if err != nil {
				got = err.Error()
			}
			if !strings.HasSuffix(got, want) || f.Has(name) != (name != "absent") {
				t.Errorf("%s, %s: got %s (Has: %t), want %s", file, name, got, f.Has(name), want)
			}
		}
		kept, _, _ := f.Tensor("row")
		if err := errors.Join(f.Close(), f.Close()); err != nil || kept[0] != 4 || f.Has("row") {
			t.Errorf("%s after Close: %v, %v", file, err, kept)
		}
	}
}

func TestOpenErrors(t *testing.T) {
	one, two := []byte("\x00\x00\x80\x3f"), []byte("\x00\x00\x00\x40")
	for _, test := range []struct {
		content []byte
		want    string
	}{
		{nil, "the file is empty; delete the file, then download or copy it again"},
		{[]byte("<!DOCTYPE html><title>Sign in</title>"), "not a safetensors or PyTorch weights file"},
		{[]byte("version https://git-lfs.github.com/spec/v1\n"), "a Git LFS pointer, not the weights themselves; run `git lfs pull`"},
		{sample(t, "model.safetensors")[:900], "damaged or cut short"},
		{bytes.Replace(sample(t, "zip.bin"), slices.Concat(one, two), slices.Concat(two, one), 1), "wrong checksum for zip/data/0"},
		{[]byte("\x80\x02" + legacyMagic + ".\x8e\x00\x00\x00\x00\x00\x10\x00\x00."), "its index has no end"}, // asks for 16 TB
		{sample(t, "module.bin"), `holds "torch.nn.modules.linear.Identity", which is not a plain tensor; save the model with save_pretrained`},
		{sample(t, "nested.bin"), "not a dictionary of tensors"},
	} {
		path := filepath.Join(t.TempDir(), "weights")
		if err := os.WriteFile(path, test.content, 0o666); err != nil {
			t.Fatal(err)
		}
		_, err := Open(path)
		if failure, ok := errors.AsType[*files.Error](err); !ok || failure.Place.Path != path || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
	for path, want := range map[string]string{"testdata": "is a folder", "testdata/absent": "check the path"} {
		if _, err := Open(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestViewsStayWithinTheirStorage(t *testing.T) {
	six := &storage{float32Type, 6, make([]byte, 24)}
	for _, v := range []view{
		{six, 1, []int{2, 3}, []int{3, 1}},
		{six, 6, nil, nil},
		{six, 0, []int{3}, []int{1 << 62}},
		{six, 0, []int{1 << 40, 1 << 40}, []int{0, 0}},
	} {
		f := File{tensors: map[string]*view{"w": &v}}
		if _, _, err := f.Tensor("w"); err == nil || !strings.Contains(err.Error(), "tensor w does not fit its storage") {
			t.Errorf("%v: got %v", v, err)
		}
	}
}

// readAll reads every tensor, and reports whether the index was accepted.
func readAll(t *testing.T, content []byte) bool {
	tensors, err := readIndex(files.Place{}, content)
	failures := []error{err}
	for name := range tensors {
		_, _, err := (&File{tensors: tensors}).Tensor(name)
		failures = append(failures, err)
	}
	for _, failure := range failures {
		if failure != nil && !errors.As(failure, new(*files.Error)) {
			t.Fatalf("not a files.Error: %v", failure)
		}
	}
	return err == nil
}

func TestEveryCutAndFlippedByte(t *testing.T) {
	for _, file := range samples {
		content := sample(t, file)
		for i := range content {
			if readAll(t, content[:i:i]) {
				t.Errorf("%s was accepted when cut to %d bytes", file, i)
			}
			content[i] ^= 1 << (i % 8)
			readAll(t, content)
			content[i] ^= 1 << (i % 8)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range samples {
		f.Add(sample(f, file))
	}
	f.Fuzz(func(t *testing.T, content []byte) { readAll(t, content) })
}
