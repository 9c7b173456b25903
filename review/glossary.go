package review

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"calque/internal/files"
	"calque/lexicon"
	"calque/text"
)

// wordList is a mined glossary under review.
type wordList struct{ pairs []lexicon.Pair }

// OpenGlossary starts the review of a mined glossary. WriteOutput writes the words that were accepted
// or edited to output, as a --glossary; "" means NAME.reviewed.tsv beside it.
func OpenGlossary(path, output, from, to string) (*Review, error) {
	output = cmp.Or(output, strings.TrimSuffix(path, filepath.Ext(path))+".reviewed.tsv")
	if files.Contains(output, path) {
		return nil, usagef("the output %s would overwrite the input %s; give -o another path", output, path)
	}
	pairs, err := lexicon.Read(path, from, to)
	if err != nil {
		return nil, err
	}
	if _, other, err := readGlossary(output, from, to); err != nil || other != nil && !exists(output+decisionsSuffix) {
		return nil, cmp.Or(err, error(files.Place{Path: output}.Errorf("give -o a new path", "it holds a glossary whose other columns and layout would be lost")))
	}
	words, byKey := &record{header: header{From: from, To: to}}, map[string]*item{}
	for _, pair := range pairs {
		key, candidate := fingerprint(6, pair.Source), row{Text: pair.Target, Confidence: min(max(pair.Score, 0), 1)}
		if byKey[key] == nil {
			it := &item{Key: key, Kind: WordKind, ID: pair.Source, Source: pair.Source, Rows: []row{candidate}}
			for _, example := range []string{pair.SourceExample, pair.TargetExample} {
				if example != "" {
					it.Doubts = append(it.Doubts, "seen in: "+example)
				}
			}
			if err := it.analyse(); err != nil {
				return nil, err
			}
			byKey[key], words.items = it, append(words.items, it)
		}
		byKey[key].Others = append(byKey[key].Others, candidate)
	}
	r := &Review{output: output, words: &wordList{pairs}, reload: func() (*ledger, error) {
		seen := glance(output)
		log, err := readLog(output + decisionsSuffix)
		if err != nil {
			return nil, err
		}
		l := newLedger(output, words, log)
		l.seen = seen
		return l, nil
	}}
	return r, r.refresh()
}

// readGlossary returns the pairs at an output's path, if any. other is the file's content, if writing
// those pairs would not give it back.
func readGlossary(output, from, to string) (pairs []lexicon.Pair, other []byte, err error) {
	disk, err := readOutput(output)
	if err != nil || disk == nil {
		return nil, nil, err
	}
	if pairs, err = lexicon.Read(output, from, to); err != nil {
		return nil, nil, unreadable(err)
	}
	var ours bytes.Buffer
	if err := lexicon.Write(&ours, pairs, lexicon.FormatOf(output), from, to); err != nil {
		return nil, nil, err
	}
	if !slices.Equal(disk.hashes[""], hashLines(splitLines(bytes.TrimPrefix(ours.Bytes(), []byte("\ufeff"))))) {
		other = bytes.Join(disk.lines[""], nil)
	}
	return pairs, other, nil
}

// write writes the words that a person vouched for. A pair in the file that no decision ever put there
// was typed by hand: it stays, and comes first, where it wins.
func (w *wordList) write(l *ledger, output string) (notes []string, err error) {
	kept, other, err := readGlossary(output, l.From, l.To)
	if err != nil {
		return nil, err
	}
	decided, mined := map[[2]string]bool{}, map[[2]string]lexicon.Pair{}
	for _, d := range l.log.lines {
		for _, r := range d.Rows {
			decided[[2]string{text.Key(d.Source), text.Key(r.Text)}] = true
		}
	}
	kept = slices.DeleteFunc(kept, func(p lexicon.Pair) bool { return decided[[2]string{text.Key(p.Source), text.Key(p.Target)}] })
	for _, pair := range w.pairs {
		mined[[2]string{pair.Source, pair.Target}] = pair
	}
	pending := 0
	for _, it := range l.items {
		if !it.isDone() {
			pending++
			continue
		}
		for _, r := range it.rows {
			pair := mined[[2]string{it.Source, r.Text}]
			pair.Source, pair.Target, pair.Score = it.Source, r.Text, 1
			kept = append(kept, pair)
		}
	}
	if pending > 0 {
		notes = append(notes, fmt.Sprintf("%d of the %d words are not reviewed yet, and are not in %s.", pending, len(l.items), output))
	}
	if other != nil {
		path, err := (&backup{output: output}).put("", other)
		if err != nil {
			return nil, err
		}
		notes = append(notes, fmt.Sprintf("%s was edited, and keeps only its pairs. The file as it was is now %s.", output, path))
	}
	if len(kept) == 0 {
		if err := os.Remove(output); !errors.Is(err, fs.ErrNotExist) {
			return notes, files.Explain(output, err)
		}
		return notes, nil
	}
	return notes, files.Write(output, func(w io.Writer) error { return lexicon.Write(w, kept, lexicon.FormatOf(output), l.From, l.To) })
}
