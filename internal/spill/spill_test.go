package spill

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSorterAgreesWithAMap(t *testing.T) {
	dir := t.TempDir()
	record := rapid.StringMatching("(aaaaaaaa)?[\x00ab]{0,10}")
	rapid.Check(t, func(t *rapid.T) {
		sorter := Space{dir, rapid.SampledFrom([]int64{0, 1, 100, 3000}).Draw(t, "memory")}.NewSorter()
		want := map[string]uint64{}
		for _, r := range rapid.SliceOfN(record, 150, 300).Draw(t, "records") {
			sorter.Add([]byte(r))
			want[r]++
		}
		keys := slices.Sorted(maps.Keys(want))
		err := sorter.Drain(context.Background(), func(r []byte, count uint64) {
			if string(r) != keys[0] || count != want[keys[0]] {
				t.Fatalf("%q × %d, want %q × %d", r, count, keys[0], want[keys[0]])
			}
			keys = keys[1:]
		})
		if err != nil || len(keys) > 0 {
			t.Fatalf("%v; missing %q", err, keys)
		}
	})
}

func TestKeysKeepTheirOrder(t *testing.T) {
	list := rapid.SliceOfN(rapid.OneOf(rapid.Uint32(), rapid.Uint32Range(0, 3<<20)), 0, 3)
	rapid.Check(t, func(t *rapid.T) {
		a, b := list.Draw(t, "a"), list.Draw(t, "b")
		if bytes.Compare(AppendKey(nil, a), AppendKey(nil, b)) != slices.Compare(a, b) {
			t.Fatal("the order changed")
		}
		if got, rest := CutKey(nil, append(AppendKey(nil, a), 7)); !slices.Equal(got, a) || len(rest) != 1 {
			t.Fatalf("read back %v and %v", got, rest)
		}
	})
}

func TestBufferInAFile(t *testing.T) {
	buffer, want := Space{t.TempDir(), 1}.NewBuffer(), bytes.Repeat([]byte("0123456"), blockSize/2)
	defer buffer.Close()
	for chunk := range slices.Chunk(want, 1000) {
		buffer.Write(chunk)
	}
	var copied bytes.Buffer
	buffer.WriteTo(&copied)
	if mapped, err := buffer.Bytes(); err != nil || buffer.file == nil || !bytes.Equal(mapped, want) || !bytes.Equal(copied.Bytes(), want) {
		t.Errorf("the content changed: %v", err)
	}
}

func TestDrainReportsFailures(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	sorter := Space{missing, 1}.NewSorter()
	sorter.Add(make([]byte, blockSize))
	if err := sorter.Drain(t.Context(), func([]byte, uint64) {}); err == nil || !strings.Contains(err.Error(), missing) {
		t.Errorf("no scratch folder: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	sorter.Add(nil)
	if err := sorter.Drain(ctx, func([]byte, uint64) {}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}
