// A file of columns shows its layout in its first lines: the separator that most of them have, and
// whether a spreadsheet has quoted the cells. A few lines may lack the separator, since editors
// strip the tab before an empty translation.

package bitext

import (
	"io"
	"regexp"
	"strings"
)

// openingLines is how many lines decide the layout.
const openingLines = 50_000

var quotedCell = regexp.MustCompile(`^"(?:(?:[^" ]|"")(?:[^"]|"")*)?"$`)

type layout struct {
	separator                string
	isQuoted                 bool
	filled                   int
	unparted, wide, unquoted oddity
}

func scanColumns(name string, source io.Reader, visit func(Pair) error) ([]string, error) {
	var l *layout
	var opening []Pair
	settle := func() error {
		l = layoutOf(opening)
		for n := range opening {
			opening[n] = l.split(opening[n])
		}
		if err := l.check(); err != nil {
			return err
		}
		l.isQuoted = l.separator == "\t" && hasQuotedCells(opening)
		for _, pair := range opening {
			if err := visit(l.unquote(pair)); err != nil {
				return err
			}
		}
		opening = nil
		return nil
	}
	err := scanLines(name, source, func(line Pair) error {
		if l != nil {
			return visit(l.unquote(l.split(line)))
		}
		if opening = append(opening, line); len(opening) == openingLines {
			return settle()
		}
		return nil
	})
	if err == nil && l == nil {
		err = settle()
	}
	if err != nil {
		return nil, err
	}
	notes := l.unparted.appendNote(nil, "no separator, so the translation is taken as empty")
	notes = l.wide.appendNote(notes, "columns after the second are ignored")
	return l.unquoted.appendNote(notes, "the quotation marks that a spreadsheet puts around cells are removed"), l.check()
}

func layoutOf(lines []Pair) *layout {
	var tabs, bars int
	for _, line := range lines {
		if strings.TrimSpace(line.Source) != "" {
			tabs += min(1, strings.Count(line.Source, "\t"))
			bars += min(1, strings.Count(line.Source, "|||"))
		}
	}
	if bars > tabs {
		return &layout{separator: "|||"}
	}
	return &layout{separator: "\t"}
}

func (l *layout) split(line Pair) Pair {
	if strings.TrimSpace(line.Source) != "" {
		l.filled++
	}
	source, rest, parted := strings.Cut(line.Source, l.separator)
	target, extra, _ := strings.Cut(rest, l.separator)
	pair := Pair{strings.TrimSpace(source), strings.TrimSpace(target), line.Place}
	l.unparted.addIf(!parted && pair.Source != "", pair.Place)
	l.wide.addIf(strings.TrimSpace(extra) != "", pair.Place)
	return pair
}

func (l *layout) check() error {
	if 2*l.unparted.count > l.filled {
		return l.unparted.first.Errorf("part each text from its translation with a tab or |||, or give two parallel files",
			"the line has one column")
	}
	return nil
}

// hasQuotedCells recognises a spreadsheet's quoting. Quotation marks are usually text, so they must
// all obey the spreadsheet's rules, and either one is doubled or every cell has them.
func hasQuotedCells(pairs []Pair) bool {
	all, doubled := true, false
	for _, pair := range pairs {
		for _, cell := range [2]string{pair.Source, pair.Target} {
			switch {
			case !strings.Contains(cell, `"`):
				all = all && cell == ""
			case quotedCell.MatchString(cell):
				doubled = doubled || strings.Count(cell, `"`) > 2
			default:
				return false
			}
		}
	}
	return all || doubled
}

func (l *layout) unquote(pair Pair) Pair {
	if !l.isQuoted {
		return pair
	}
	typed := pair
	for _, cell := range [2]*string{&pair.Source, &pair.Target} {
		if quotedCell.MatchString(*cell) {
			*cell = strings.ReplaceAll((*cell)[1:len(*cell)-1], `""`, `"`)
		}
	}
	l.unquoted.addIf(pair != typed, pair.Place)
	return pair
}
