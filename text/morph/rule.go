// A rule is a pattern over the words and punctuation of one sentence, less its final mark. An
// apostrophe belongs to the word before it, and a hyphen is a word. An element is a test, then
// perhaps a count or a rewrite:
//
//	^  $           the start and the end of the sentence
//	le|la|@noun    one of these words, or a word of that table; _ is anything
//	!le|la         none of them
//	@a&!@b         both tests
//	test?  test*   once at most; any number of times, as few as will do
//	test>new       rewrite the word; _ in new is a space, and an empty new removes the word
//	test>{T}-moi   the word's counterpart in table T; {2} is element 2's word, {2:T} its counterpart
//	test>>         its counterpart in the first table of the test
//	test>=         keep the word
//	test>!         give up on the text
//
// Besides the tables there are @word (no punctuation), @digits, @capital (it has one), @question
// (the sentence ends in ?) and @command (the caller says that it is one).
//
// The rules of a list run in order, each wherever it matches. A word is rewritten or kept only
// once, so early rules shield their words from later ones. Tests always see the original words.

package morph

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"calque/text"
)

// maxRepeat bounds a starred element, which keeps matching linear in the length of the text.
const maxRepeat = 24

type rule []element

type element struct {
	anchor      byte // '^', '$' or 0
	tests       []test
	least, most int
	rewrites    bool
	rewrite     []piece
}

// A test passes when any of its alternatives does, or with negated, when none does.
type test struct {
	negated    bool
	words      []string
	tables     []*table
	properties property
}

// A piece of a rewrite is a literal, or else the word of an element, perhaps through a table.
type piece struct {
	literal string
	element int
	table   *table
}

var (
	propertyNames = map[string]property{
		"_": anything, "@word": isWord, "@digits": isDigits, "@capital": hasCapital, "@question": inQuestion, "@command": inCommand,
	}
	pieceNotation = regexp.MustCompile(`\{(\d?):?([^}]*)\}|[^{]+`)
)

func (l *loader) parseRule(list string, items []string) (rule, error) {
	r := make(rule, len(items))
	for i, item := range items {
		if item == "^" || item == "$" {
			r[i].anchor = item[0]
			continue
		}
		e := &r[i]
		tests, rewrite, rewrites := strings.Cut(item, ">")
		e.least, e.most, e.rewrites = 1, 1, rewrites
		if rest, ok := strings.CutSuffix(tests, "?"); ok {
			tests, e.least = rest, 0
		} else if rest, ok := strings.CutSuffix(tests, "*"); ok && !rewrites {
			tests, e.least, e.most = rest, 0, maxRepeat
		}
		for _, notation := range strings.Split(tests, "&") {
			t, err := l.parseTest(list, notation)
			if err != nil {
				return nil, err
			}
			e.tests = append(e.tests, t)
		}
		if rewrite == ">" && len(e.tests[0].tables) > 0 {
			e.rewrite = []piece{{element: i, table: e.tests[0].tables[0]}}
			continue
		}
		for _, match := range pieceNotation.FindAllStringSubmatch(rewrite, -1) {
			p, err := l.parsePiece(list, match, i, len(items))
			if err != nil {
				return nil, err
			}
			e.rewrite = append(e.rewrite, p)
		}
	}
	return r, nil
}

func (l *loader) parseTest(list, notation string) (t test, err error) {
	notation, t.negated = strings.CutPrefix(notation, "!")
	for _, alternative := range strings.Split(notation, "|") {
		if p, ok := propertyNames[alternative]; ok {
			t.properties |= p
		} else if name, ok := strings.CutPrefix(alternative, "@"); ok {
			found, err := l.find(list, name)
			if err != nil {
				return t, err
			}
			t.tables = append(t.tables, found)
		} else {
			t.words = append(t.words, text.Normalize(alternative))
		}
	}
	return t, nil
}

func (l *loader) parsePiece(list string, match []string, own, elements int) (p piece, err error) {
	if match[0][0] != '{' {
		return piece{literal: strings.ReplaceAll(match[0], "_", " ")}, nil
	}
	p.element = own
	if number, err := strconv.Atoi(match[1]); err == nil {
		p.element = number - 1
	}
	if p.element < 0 || p.element >= elements {
		return p, fmt.Errorf("%s names an element that the rule lacks", match[0])
	}
	if match[2] != "" {
		p.table, err = l.find(list, match[2])
	}
	return p, err
}

func (e *element) accepts(w *word) bool {
	if e.rewrites && w.settled {
		return false
	}
	for i := range e.tests {
		t := &e.tests[i]
		passes := t.properties&w.properties != 0 || slices.Contains(t.words, w.norm) ||
			slices.ContainsFunc(t.tables, func(t *table) bool { return t.has(w.norm) })
		if passes == t.negated {
			return false
		}
	}
	return true
}

// match reports whether the rule matches from word at. Element i then covers bounds[i] to bounds[i+1].
func (r rule) match(s sentence, at int, bounds []int) bool {
	bounds[0] = at
	if len(r) == 0 {
		return true
	}
	e := &r[0]
	if e.anchor == '^' && at > 0 || e.anchor == '$' && at < len(s) {
		return false
	}
	for count := 0; ; count++ {
		if count >= e.least && r[1:].match(s, at+count, bounds[1:]) {
			return true
		}
		if count == e.most || at+count == len(s) || !e.accepts(&s[at+count]) {
			return false
		}
	}
}

// settle rewrites the words of a match, and reports whether there was any to rewrite.
func (r rule) settle(s sentence, bounds []int) (changed bool) {
	for i, e := range r {
		if !e.rewrites || bounds[i] == bounds[i+1] {
			continue
		}
		var b strings.Builder
		for _, p := range e.rewrite {
			switch {
			case p.literal != "":
				b.WriteString(p.literal)
			case bounds[p.element] == bounds[p.element+1]: // an optional element that is absent
			case p.table != nil:
				b.WriteString(p.table.counterpart(s[bounds[p.element]].norm))
			default:
				b.WriteString(s[bounds[p.element]].norm)
			}
		}
		s[bounds[i]].settled, s[bounds[i]].rewrite, changed = true, b.String(), true
	}
	return changed
}

// apply runs the rule wherever it matches, and reports whether it did.
func (r rule) apply(s sentence) (matched bool) {
	bounds := make([]int, len(r)+1)
	for at := range s {
		for r.match(s, at, bounds) {
			matched = true
			if !r.settle(s, bounds) {
				break
			}
		}
	}
	return matched
}

// applyFirst runs the first rule of a list that matches, and reports whether there was one.
func (l *Language) applyFirst(list string, s sentence) bool {
	return slices.ContainsFunc(l.rules[list], func(r rule) bool { return r.apply(s) })
}
