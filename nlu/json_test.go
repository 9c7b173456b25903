package nlu

import (
	"strings"
	"testing"
)

func TestRowsSurviveARoundTrip(t *testing.T) {
	for _, c := range [][2]string{
		{`🎉 city(Paris) <3`, `{"id":"a","text":"🎉 Paris <3","intent":"","spans":[{"start":2,"end":7,"label":"city"}]}`},
		{`to:r#g=v(city(é))`, `{"id":"b","text":"é","intent":"i","spans":[{"start":0,"end":1,"label":"to","value":"v","role":"r","group":"g","confidence":0.5,"children":[{"start":0,"end":1,"label":"city"}]}],"source":"a","confidence":1,"pattern":true}`},
		{`n#1=2.50(two)`, `{"id":7,"text":"two","intent":"i","spans":[{"start":0,"end":3,"label":"n","value":2.50,"group":1,"note":null}],"by":{"z":1,"a":[]}}`},
		{`n=007(Bond)`, `{"id":"007","text":"Bond","intent":"i","spans":[{"start":0,"end":4,"label":"n","value":"007"}]}`},
	} {
		var u Utterance
		if err := u.UnmarshalJSON([]byte(c[1])); err != nil {
			t.Fatal(err)
		}
		if row, _ := u.MarshalJSON(); u.String() != c[0] || string(row) != c[1] {
			t.Errorf("%s is read as %s and written as %s", c[1], u, row)
		}
	}
}

func TestCodePointIndexAgreesWithCounting(t *testing.T) {
	for _, text := range []string{"", "abc", "é🎉a東"} {
		index := indexCodePoints(text)
		for offset := -2; offset < len(text)+3; offset++ {
			bytes := CodePoints.ToBytes(text, offset)
			if got := index.toBytes(offset); got != bytes {
				t.Errorf("%q: code point %d is at byte %d, want %d", text, offset, got, bytes)
			}
			if bytes >= 0 && bytes <= len(text) && index.fromBytes(bytes) != offset {
				t.Errorf("%q: byte %d is code point %d, want %d", text, bytes, index.fromBytes(bytes), offset)
			}
		}
	}
}

func TestOffsetUnits(t *testing.T) {
	const text = "é🎉a"
	for unit, offsets := range map[Unit][]int{CodePoints: {0, 1, 2, 3}, UTF16: {0, 1, 3, 4}} {
		for i, bytes := range []int{0, 2, 6, 7} {
			if unit.FromBytes(text, bytes) != offsets[i] || unit.ToBytes(text, offsets[i]) != bytes {
				t.Errorf("unit %d: byte %d is not offset %d", unit, bytes, offsets[i])
			}
		}
	}
	for end, problem := range map[int]string{2: "cuts a character in two", 5: "reaches past the text"} {
		u := Utterance{Text: text, Spans: []Span{{End: UTF16.ToBytes(text, end), Label: "x"}}}
		if err := u.Check(); err == nil || !strings.Contains(err.Error(), problem) {
			t.Errorf("a span that ends at %d gives %v", end, err)
		}
	}
}
