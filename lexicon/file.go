// A mined lexicon is a dictionary with more columns: term, translation, score, and an example of
// each. TSV has no header, so that line-based tools can read it. CSV has one, for spreadsheets.
// TBX is TBX-Basic, with an entry for each term and its candidates in order.

package lexicon

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"calque/dict"
	"calque/internal/files"
)

// Pair is one candidate translation of a term. In a lexicon, a term's pairs are together, best first.
type Pair struct {
	Source string `json:"source"`
	Target string `json:"target"`
	// Score estimates the probability that the pair is right. The standard approach gives a cosine.
	Score         float64 `json:"score"`
	SourceExample string  `json:"source_example"`
	TargetExample string  `json:"target_example"`
}

// Format is a kind of lexicon file.
type Format string

const (
	TSV Format = "tsv"
	CSV Format = "csv"
	TBX Format = "tbx"
	// JSONLines is for programs. Unlike the others, it is not read back as a dictionary.
	JSONLines Format = "jsonl"
)

// Formats lists the formats, the default first.
var Formats = []Format{TSV, CSV, TBX, JSONLines}

// FormatOf returns the format that a file's name stands for, and TSV for any other name.
func FormatOf(path string) Format {
	switch filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz")) {
	case ".csv":
		return CSV
	case ".tbx":
		return TBX
	case ".jsonl":
		return JSONLines
	}
	return TSV
}

// Read returns the pairs of a lexicon, or of any dictionary, between two languages.
func Read(path, from, to string) ([]Pair, error) {
	entries, err := dict.ReadBetween(path, from, to)
	pairs := make([]Pair, len(entries))
	for n, e := range entries {
		pairs[n] = Pair{e.Source, e.Target, e.Weight, e.SourceExample, e.TargetExample}
	}
	return pairs, err
}

// Write writes a lexicon between two languages, which package dict reads too.
func Write(w io.Writer, pairs []Pair, format Format, from, to string) error {
	out := bufio.NewWriter(w)
	switch format {
	case TBX:
		writeTBX(out, pairs, from, to)
		return out.Flush()
	case JSONLines:
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		for _, p := range pairs {
			if err := encoder.Encode(p); err != nil {
				return err
			}
		}
		return out.Flush()
	}
	rows := csv.NewWriter(out)
	rows.Comma = '\t'
	if format == CSV {
		// Without the byte order mark, Excel takes the file for a legacy encoding.
		rows.Comma = ','
		fmt.Fprintf(out, "\ufeffsource (%s),target (%s),score,source example,target example\n", from, to)
	}
	for _, p := range pairs {
		cells := []string{cell(p.Source), cell(p.Target), formatScore(p.Score), cell(p.SourceExample), cell(p.TargetExample)}
		if err := rows.Write(cells); err != nil {
			return err
		}
	}
	rows.Flush()
	return cmp.Or(rows.Error(), out.Flush())
}

func cell(s string) string { return files.GuardCell(oneLine(s)) }

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// formatScore never rounds to zero, since a reader may take the logarithm of a weight.
func formatScore(score float64) string { return strconv.FormatFloat(max(score, 0.0001), 'f', 4, 64) }

func writeTBX(out io.Writer, pairs []Pair, from, to string) {
	fmt.Fprintf(out, xml.Header+`<martif type="TBX-Basic" xml:lang="%s">
  <martifHeader>
    <fileDesc><sourceDesc><p>Mined from comparable documents by Calque</p></sourceDesc></fileDesc>
  </martifHeader>
  <text>
    <body>
`, escape(from))
	term := func(term, example, score string) {
		fmt.Fprintf(out, "          <tig>\n            <term>%s</term>\n", escape(term))
		if example != "" {
			fmt.Fprintf(out, "            <descrip type=\"context\">%s</descrip>\n", escape(example))
		}
		if score != "" {
			fmt.Fprintf(out, "            <note>score: %s</note>\n", score)
		}
		fmt.Fprint(out, "          </tig>\n")
	}
	for n, id := 0, 1; n < len(pairs); id++ {
		first := pairs[n]
		fmt.Fprintf(out, "      <termEntry id=\"c%d\">\n        <langSet xml:lang=\"%s\">\n", id, escape(from))
		term(first.Source, first.SourceExample, "")
		fmt.Fprintf(out, "        </langSet>\n        <langSet xml:lang=\"%s\">\n", escape(to))
		for ; n < len(pairs) && pairs[n].Source == first.Source; n++ {
			term(pairs[n].Target, pairs[n].TargetExample, formatScore(pairs[n].Score))
		}
		fmt.Fprint(out, "        </langSet>\n      </termEntry>\n")
	}
	fmt.Fprint(out, "    </body>\n  </text>\n</martif>\n")
}

func escape(s string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(oneLine(s))) // a Builder cannot fail
	return escaped.String()
}
