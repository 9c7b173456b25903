// Package bitext reads texts paired with their translations: tab-separated lines, lines parted by
// |||, two parallel files, or TMX. Every line or translation unit gives one pair, even an empty
// one, so that results can be matched to the input by position.
package bitext

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"regexp"
	"strings"

	"calque/internal/files"
)

// Pair is a text and its translation, as typed but for spaces at the ends. Either may be empty.
type Pair struct {
	Source, Target string
	Place          files.Place
}

// Bitext is the content of a file.
type Bitext struct {
	Pairs []Pair
	Notes []string // what the user should be told: oddities that did not stop the reading
}

var opensAsTMX = regexp.MustCompile(`^\s*<(\?xml|!DOCTYPE tmx|tmx)\s`)

// Read reads one file, whose content shows its format. The tags choose among the languages of a
// TMX file; to may be empty if there is only one besides from.
func Read(path, from, to string) (Bitext, error) {
	return gather(func(visit func(Pair) error) ([]string, error) { return Scan([]string{path}, from, to, visit) })
}

// Parse is Read over text that is already open, which errors call name.
func Parse(name string, source io.Reader, from, to string) (Bitext, error) {
	return gather(func(visit func(Pair) error) ([]string, error) { return scanText(name, source, from, to, visit) })
}

// ReadParallel pairs each line of one file with the same line of another.
func ReadParallel(sourcePath, targetPath string) (Bitext, error) {
	return gather(func(visit func(Pair) error) ([]string, error) {
		return Scan([]string{sourcePath, targetPath}, "", "", visit)
	})
}

func gather(scan func(visit func(Pair) error) ([]string, error)) (b Bitext, err error) {
	b.Notes, err = scan(func(pair Pair) error {
		b.Pairs = append(b.Pairs, pair)
		return nil
	})
	if err != nil {
		return Bitext{}, err
	}
	return b, nil
}

// Scan visits the pairs of one file, or of two parallel ones, in order and in bounded memory, and
// returns the notes. A fault is found when the reading reaches it, so pairs may have been visited
// before an error. A TMX file is held whole only if to is empty.
func Scan(paths []string, from, to string, visit func(Pair) error) (notes []string, err error) {
	if len(paths) != 1 && len(paths) != 2 {
		return nil, fmt.Errorf("a bitext is one file, or two parallel files, not %d", len(paths))
	}
	var sources []io.Reader
	for _, path := range paths {
		file, err := files.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		sources = append(sources, file)
	}
	if len(paths) == 2 {
		return nil, scanParallel(paths, sources, visit)
	}
	return scanText(paths[0], sources[0], from, to, visit)
}

func scanText(name string, source io.Reader, from, to string, visit func(Pair) error) ([]string, error) {
	buffered := bufio.NewReader(source)
	opening, err := buffered.Peek(256)
	if err != nil && err != io.EOF {
		return nil, files.Explain(name, err)
	}
	if opensAsTMX.Match(opening) || strings.HasSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), ".tmx") {
		return scanTMX(name, buffered, from, to, visit)
	}
	return scanColumns(name, buffered, visit)
}

func scanParallel(paths []string, sources []io.Reader, visit func(Pair) error) error {
	var targetError error
	nextTarget, stop := iter.Pull(func(yield func(string) bool) {
		targetError = scanLines(paths[1], sources[1], func(line Pair) error {
			if !yield(line.Source) {
				return io.EOF
			}
			return nil
		})
	})
	defer stop()
	var counts [2]int
	err := scanLines(paths[0], sources[0], func(line Pair) error {
		counts[0]++
		target, found := nextTarget()
		if !found {
			return targetError
		}
		counts[1]++
		return visit(Pair{strings.TrimSpace(line.Source), strings.TrimSpace(target), line.Place})
	})
	if err != nil {
		return err
	}
	for _, found := nextTarget(); found; _, found = nextTarget() {
		counts[1]++
	}
	if targetError == nil && counts[0] != counts[1] {
		return files.Place{}.Errorf("each line must be the translation of the same line in the other file",
			"the files differ in their number of lines: %s has %d and %s has %d", paths[0], counts[0], paths[1], counts[1])
	}
	return targetError
}

// scanLines visits each whole line as the Source of a pair.
func scanLines(name string, source io.Reader, visit func(Pair) error) error {
	var last Pair
	err := files.ScanLines(name, source, func(place files.Place, line string) error {
		if strings.ContainsRune(line, 0) {
			return place.Errorf("save the file as UTF-8 text", "the line holds a zero byte")
		}
		last = Pair{Source: line, Place: place}
		return visit(last)
	})
	if err == nil && last.Place.Line == 1 && strings.Contains(last.Source, "\r") {
		err = last.Place.Errorf("save the file with LF or CRLF line ends", "lines end in a carriage return alone")
	}
	return err
}

// oddity counts the places where one thing is unusual.
type oddity struct {
	first files.Place
	count int
}

func (o *oddity) addIf(odd bool, place files.Place) {
	if odd {
		if o.count++; o.count == 1 {
			o.first = place
		}
	}
}

func (o oddity) appendNote(notes []string, what string) []string {
	switch o.count {
	case 0:
		return notes
	case 1:
		return append(notes, fmt.Sprintf("%s: %s", o.first, what))
	}
	return append(notes, fmt.Sprintf("%s and %d more: %s", o.first, o.count-1, what))
}
