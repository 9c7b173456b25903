package phrase

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"calque/align"
	"calque/internal/spill"
	"calque/ngram"
	"calque/text"
	"calque/text/morph"
)

func TestUnits(t *testing.T) {
	for _, c := range [][3]string{
		{"en", "Ann’s mp3 isn't well-known, 3rd", "ann 's+ mp3 isn 't+ well - known , 3rd"},
		{"fr", "L'as-tu vu aujourd'hui ?", "l' as -tu vu aujourd' hui ?"},
		{"ja", "東京へ3.5", "東 京 へ 3.5"},
	} {
		if got := text.Join(cut(c[1], morph.For(c[0]))); got != c[2] {
			t.Errorf("%q gives %q, want %q", c[1], got, c[2])
		}
	}
}

func TestExtract(t *testing.T) {
	// abc gives ACxB: the last two change places, and x comes from nothing.
	pair := alignedPair{
		sentencePair: sentencePair{[]ngram.Word{'a', 'b', 'c'}, []ngram.Word{'A', 'C', 'x', 'B'}},
		links:        align.Links{{Source: 0, Target: 0}, {Source: 1, Target: 3}, {Source: 2, Target: 1}},
		sourceCosts:  make([]float32, 3), targetCosts: make([]float32, 4),
	}
	var got []string
	eachRecord(pair.extract(nil), func(record []byte) {
		target, record := spill.CutKey(nil, record)
		source, record := spill.CutKey(nil, record)
		links, tail := record[:len(target)], record[len(target):]
		got = append(got, strings.ReplaceAll(fmt.Sprintf("%c%c%d%c%c", source, target, links, "msd"[tail[2]], "msd"[tail[3]]), " ", ""))
	})
	want := []string{"[a][A][1]md", "[abc][ACxB][1402]mm", "[c][C][1]dd", "[c][Cx][10]ds", "[bc][CxB][201]mm", "[b][xB][01]sd", "[b][B][1]dd"}
	if !slices.Equal(got, want) {
		t.Errorf("%v\nwant %v", got, want)
	}
}
