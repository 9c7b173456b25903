// Package bitext reads texts paired with their translations: tab-separated lines, lines parted by
// |||, two parallel files, or TMX. Every line or translation unit gives one pair, even an empty
// one, so that results can be matched to the input by position.
package bitext

import (
	"bufio"
	"fmt"
	"io"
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
	file, err := files.Open(path)
	if err != nil {
		return Bitext{}, err
	}
	defer file.Close()
	return Parse(path, file, from, to)
}

// Parse is Read over text that is already open, which errors call name.
func Parse(name string, source io.Reader, from, to string) (Bitext, error) {
	buffered := bufio.NewReader(source)
	opening, err := buffered.Peek(256)
	if err != nil && err != io.EOF {
		return Bitext{}, files.Explain(name, err)
	}
	if opensAsTMX.Match(opening) || strings.HasSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), ".tmx") {
		return parseTMX(name, buffered, from, to)
	}
	lines, err := readLines(name, buffered)
	if err != nil {
		return Bitext{}, err
	}
	return splitLines(lines)
}

// ReadParallel pairs each line of one file with the same line of another.
func ReadParallel(sourcePath, targetPath string) (Bitext, error) {
	var sides [2][]Pair
	for side, path := range [2]string{sourcePath, targetPath} {
		file, err := files.Open(path)
		if err != nil {
			return Bitext{}, err
		}
		defer file.Close()
		if sides[side], err = readLines(path, file); err != nil {
			return Bitext{}, err
		}
	}
	pairs, targets := sides[0], sides[1]
	if len(pairs) != len(targets) {
		return Bitext{}, files.Place{}.Errorf("each line must be the translation of the same line in the other file",
			"the files differ in their number of lines: %s has %d and %s has %d", sourcePath, len(pairs), targetPath, len(targets))
	}
	for n := range pairs {
		pairs[n].Source, pairs[n].Target = strings.TrimSpace(pairs[n].Source), strings.TrimSpace(targets[n].Source)
	}
	return Bitext{Pairs: pairs}, nil
}

// readLines returns each whole line as the Source of a pair.
func readLines(name string, source io.Reader) ([]Pair, error) {
	var lines []Pair
	err := files.ScanLines(name, source, func(place files.Place, line string) error {
		if strings.ContainsRune(line, 0) {
			return place.Errorf("save the file as UTF-8 text", "the line holds a zero byte")
		}
		lines = append(lines, Pair{Source: line, Place: place})
		return nil
	})
	if err == nil && len(lines) == 1 && strings.Contains(lines[0].Source, "\r") {
		err = lines[0].Place.Errorf("save the file with LF or CRLF line ends", "lines end in a carriage return alone")
	}
	return lines, err
}

// splitLines cuts each line at the separator that most lines have. A few lines may lack it, since
// editors strip the tab before an empty translation.
func splitLines(pairs []Pair) (Bitext, error) {
	var filled, tabs, bars int
	for _, line := range pairs {
		if strings.TrimSpace(line.Source) != "" {
			filled++
			tabs += min(1, strings.Count(line.Source, "\t"))
			bars += min(1, strings.Count(line.Source, "|||"))
		}
	}
	separator := "\t"
	if bars > tabs {
		separator = "|||"
	}
	var unparted, wide oddity
	for n := range pairs {
		pair := &pairs[n]
		source, rest, parted := strings.Cut(pair.Source, separator)
		target, extra, _ := strings.Cut(rest, separator)
		pair.Source, pair.Target = strings.TrimSpace(source), strings.TrimSpace(target)
		unparted.addIf(!parted && pair.Source != "", pair.Place)
		wide.addIf(strings.TrimSpace(extra) != "", pair.Place)
	}
	if 2*unparted.count > filled {
		return Bitext{}, unparted.first.Errorf("part each text from its translation with a tab or |||, or give two parallel files",
			"the line has one column")
	}
	notes := unparted.appendNote(nil, "no separator, so the translation is taken as empty")
	notes = wide.appendNote(notes, "columns after the second are ignored")
	if separator == "\t" {
		notes = unquote(pairs).appendNote(notes, "the quotation marks that a spreadsheet puts around cells are removed")
	}
	return Bitext{pairs, notes}, nil
}

var quotedCell = regexp.MustCompile(`^"(?:(?:[^" ]|"")(?:[^"]|"")*)?"$`)

// unquote undoes a spreadsheet's quoting. Quotation marks are usually text, so it acts only if
// they all obey the spreadsheet's rules, and either one is doubled or every cell has them.
func unquote(pairs []Pair) oddity {
	var cells []*string
	var found oddity
	all, doubled := true, false
	for n := range pairs {
		before := len(cells)
		for _, cell := range [2]*string{&pairs[n].Source, &pairs[n].Target} {
			switch {
			case !strings.Contains(*cell, `"`):
				all = all && *cell == ""
			case quotedCell.MatchString(*cell):
				cells, doubled = append(cells, cell), doubled || strings.Count(*cell, `"`) > 2
			default:
				return oddity{}
			}
		}
		found.addIf(len(cells) > before, pairs[n].Place)
	}
	if !all && !doubled {
		return oddity{}
	}
	for _, cell := range cells {
		*cell = strings.ReplaceAll((*cell)[1:len(*cell)-1], `""`, `"`)
	}
	return found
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
