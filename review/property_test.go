package review

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestDiffRebuildsTheOtherSide(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOf(rapid.Uint32Range(0, 12))
		base, other := lines.Draw(t, "base"), lines.Draw(t, "other")
		rebuilt, done := []uint32{}, 0
		for _, h := range diff(base, other) {
			rebuilt, done = slices.Concat(rebuilt, base[done:h.start], other[h.from:h.to]), h.end
		}
		if !slices.Equal(append(rebuilt, base[done:]...), other) {
			t.Fatalf("got %v", rebuilt)
		}
	})
}

func TestAMergeKeepsEveryNewLineOrSaysSo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var base, theirs, ours [][]byte
		for i := range rapid.IntRange(1, 12).Draw(t, "lines") {
			line := fmt.Appendln(nil, "base", i)
			base = append(base, line)
			for name, side := range []*[][]byte{&theirs, &ours} {
				change := rapid.SampledFrom([]string{"keep", "keep", "delete", "replace", "insert"}).Draw(t, "change")
				if change == "replace" || change == "insert" {
					*side = append(*side, fmt.Appendln(nil, "side", name, i))
				}
				if change == "keep" || change == "insert" {
					*side = append(*side, line)
				}
			}
		}
		for bold := everyLine; bold <= noneOfTheirs; bold++ {
			merged, lossy := threeWay{base: hashLines(base), theirs: theirs, ours: ours}.merge(bold)
			lacks := func(line []byte) bool { return line[0] == 's' && bytes.Count(merged, line) != 1 }
			if slices.ContainsFunc(ours, lacks) || slices.ContainsFunc(theirs, lacks) != lossy || bold == everyLine && lossy {
				t.Fatalf("boldness %d, lossy %v:\n%s", bold, lossy, merged)
			}
		}
	})
}

// A person and the source's author take turns, and the output always holds just what both left.
func TestAnyHistoryOfEditsAndPorts(t *testing.T) {
	words := strings.Fields("apple river stone cloud window bridge candle forest hammer island jungle kettle lemon mirror needle")
	turn := 0
	rapid.Check(t, func(rt *rapid.T) {
		if turn++; turn > 25 && !t.Failed() {
			return // each history syncs a dozen files
		}
		name := rapid.SampledFrom([]string{"rasa", "jsonl", "snips"}).Draw(rt, "format")
		source := []string{"a: zebra"}
		p := newProject(t, name, formats[name], source...)
		p.update()
		want := map[string]string{"zebra": "zebra"}
		for _, word := range words[:rapid.IntRange(2, len(words)).Draw(rt, "turns")] {
			at := rapid.IntRange(0, len(source)-1).Draw(rt, "at")
			old := source[at][3:]
			switch rapid.SampledFrom([]string{"insert", "insert", "delete", "edit"}).Draw(rt, "turn") {
			case "insert":
				source, want[word] = slices.Insert(source, at, "a: "+word), word
			case "delete":
				if len(source) > 1 {
					source = slices.Delete(source, at, at+1)
					delete(want, old)
				}
			case "edit":
				p.replace(p.Output, want[old], want[old]+" bis")
				want[old] += " bis"
			}
			p.setSource(source...)
			p.update()
			got := p.rows()
			if len(got) != len(want) || slices.ContainsFunc(source, func(s string) bool { return !slices.Contains(got, want[s[3:]]) }) {
				rt.Fatalf("got %q, want %q", got, want)
			}
		}
	})
}

func FuzzRecord(f *testing.F) {
	stored := string(must(os.ReadFile("testdata/fr.yml.record")))
	f.Add(stored[:strings.LastIndex(stored, `{"checksum"`)])
	f.Fuzz(func(_ *testing.T, body string) {
		if r, err := parseRecord("f", fmt.Sprintf(`%s{"checksum":"%08x"}`, body, crc32.ChecksumIEEE([]byte(body)))); err == nil {
			newLedger("", r, &decisionLog{}).dataset(nil)
			newQueue(r.items)
		}
	})
}

func FuzzDecisions(f *testing.F) {
	r := must(readRecord("testdata/fr.yml.record"))
	f.Add(must(os.ReadFile("testdata/fr.yml.decisions")))
	f.Fuzz(func(_ *testing.T, content []byte) {
		if log, err := parseLog("f", content); err == nil {
			newLedger("", r, log).dataset(nil)
		}
	})
}

func FuzzSheet(f *testing.F) {
	f.Add("title\nverdict;translation;key\nok;\"a\nb\";k1-2-3\n")
	f.Fuzz(func(t *testing.T, content string) {
		if _, err := parseSheet("f", content); err != nil && !strings.HasPrefix(err.Error(), "f:") {
			t.Errorf("%v names no file", err)
		}
	})
}
