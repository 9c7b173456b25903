// A language is data/common.txt followed by its own file. Each is a list of rules:
//
//	name: pattern        a line that starts with a space continues it; a repeated name adds alternatives
//
//	a b   a | b   (a)   [a]    a sequence, a choice, a group, an option
//	word:5                     a word that adds 5 to the match's number
//	{5 pm hour=12}             adds 5 to the number, and sets fields (to 1 by default)
//	<rule 1..12 hour*2>        a rule whose number is whole and in the range, and goes, multiplied,
//	                           to a field; with no field, it is added to the match's number
//
// A rule is complete before its first use, so there is no recursion and a match has a bounded
// length. docs/values.md lists the fields, and the rules that the package looks up.

package builtin

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"calque/internal/files"
	"calque/text"
)

type operator uint8

const (
	opWord operator = iota
	opSequence
	opChoice
	opCall
	opSet
	opDigits  // a run of digits
	opNumeral // digits with their group and decimal marks
)

// node is a pattern. It is not a grammar.Node, since its matches depend on the values that they
// carry and on punctuation.
type node struct {
	op       operator
	children []*node // a call has one, the rule
	word     wordID
	width    int // of a run of digits; 0 for any
	// A set adds number and slots. A call multiplies its rule's number by number, and puts it in
	// the field into.
	number    float64
	slots     []slot
	into      field
	ranged    bool
	low, high float64

	starts big.Int // the set of words with which a match may start
	empty  bool    // it may match no word
}

// language is a set of rules. It does not change once it is read.
type language struct {
	rules  map[string]*node
	words  map[string]wordID
	pieces map[string]wordID // the words that may be joined into one
}

var (
	ruleHead     = regexp.MustCompile(`^([a-z][a-z0-9.]*):(.*)`)
	patternItem  = regexp.MustCompile(`<[^<>]*>|\{[^{}]*\}|[^\s<>{}()\[\]|]+|\S`)
	callSyntax   = regexp.MustCompile(`^<([a-z][a-z0-9.]*)(?: (\d+)\.\.(\d+))?(?: ([a-z]*)(?:\*(-?[\d.]+))?)?>$`)
	currencyCode = regexp.MustCompile(`^[A-Z]{3}$`)
)

func newLanguage() *language {
	l := &language{rules: map[string]*node{}, words: map[string]wordID{}, pieces: map[string]wordID{}}
	for name, n := range map[string]*node{
		"numeral": {op: opNumeral}, "digits": {op: opDigits}, "digits2": {op: opDigits, width: 2}, "digits4": {op: opDigits, width: 4},
	} {
		n.starts.SetBit(&n.starts, int(digitRun), 1)
		l.rules[name] = n
	}
	return l
}

// ruleReader reads patterns by recursive descent, and keeps the first problem.
type ruleReader struct {
	*language
	used    map[string]bool
	items   []string
	problem string
}

// readLanguage reads the named files, in order, into one language.
func readLanguage(read func(string) ([]byte, error), paths ...string) (*language, error) {
	r := ruleReader{language: newLanguage(), used: map[string]bool{}}
	for _, path := range paths {
		content, err := read(path)
		if err != nil {
			return nil, err
		}
		lines := strings.Split(string(content), "\n")
		for i := 0; i < len(lines); i++ {
			place, rule := files.Place{Path: path, Line: i + 1}, lines[i]
			if strings.TrimSpace(rule) == "" || rule[0] == '#' {
				continue
			}
			for ; i+1 < len(lines) && strings.HasPrefix(lines[i+1], " "); i++ {
				rule += lines[i+1]
			}
			if r.rule(rule); r.problem != "" {
				return nil, place.Errorf("see docs/values.md", "%s", r.problem)
			}
		}
	}
	reached := map[*node]bool{}
	joinable := map[wordID]bool{}
	r.rules["compound"].collectWords(reached, joinable)
	for word, id := range r.words {
		if joinable[id] {
			r.pieces[word] = id
		}
	}
	return r.language, nil
}

func (n *node) collectWords(reached map[*node]bool, words map[wordID]bool) {
	if n == nil || reached[n] {
		return
	}
	reached[n], words[n.word] = true, true
	for _, child := range n.children {
		child.collectWords(reached, words)
	}
}

func (r *ruleReader) fail(format string, args ...any) *node {
	if r.problem == "" {
		r.problem = fmt.Sprintf(format, args...)
	}
	r.items = nil
	return sequence()
}

func (r *ruleReader) rule(line string) {
	head := ruleHead.FindStringSubmatch(line)
	if head == nil {
		r.fail("a rule starts with its name and a colon")
		return
	}
	name := head[1]
	r.items = append(patternItem.FindAllString(head[2], -1), "")
	body := r.alternatives("")
	if r.used[name] {
		r.fail("the rule %s is extended after its use", name)
	}
	if earlier := r.rules[name]; earlier != nil {
		body = choice(earlier, body)
	}
	r.rules[name] = body
}

// alternatives reads up to the closing item, which is "" at the end of the rule.
func (r *ruleReader) alternatives(closing string) *node {
	var options, parts []*node
	for len(r.items) > 0 {
		item := r.items[0]
		r.items = r.items[1:]
		if item != closing && item != "|" {
			parts = append(parts, r.element(item))
			continue
		}
		if len(parts) == 0 {
			return r.fail("an alternative is empty")
		}
		if options, parts = append(options, sequence(parts...)), nil; item == closing {
			break
		}
	}
	return choice(options...)
}

func (r *ruleReader) element(item string) *node {
	switch {
	case item == "(":
		return r.alternatives(")")
	case item == "[":
		return choice(r.alternatives("]"), sequence())
	case strings.Contains(")]<>{}", item) && len(item) < 2:
		return r.fail("the brackets do not match")
	case item[0] == '<':
		return r.call(item)
	case item[0] == '{':
		return r.set(strings.Fields(item[1 : len(item)-1]))
	}
	if word, number, valued := strings.Cut(item, ":"); valued && word != "" {
		return sequence(r.literal(word), r.set([]string{number}))
	}
	return r.literal(item)
}

func (r *ruleReader) literal(spelling string) *node {
	var parts []*node
	for _, token := range text.Tokenize(spelling) {
		if token.Kind == text.Number {
			return r.fail("%s holds digits, which need <digits> and a range", spelling)
		}
		if isJoiner(token.Norm) && spelling != "-" {
			continue
		}
		word := withoutAccents(token.Norm)
		if r.words[word] == unknownWord {
			r.words[word] = firstWord + wordID(len(r.words))
		}
		n := &node{op: opWord, word: r.words[word]}
		n.starts.SetBit(&n.starts, int(n.word), 1)
		parts = append(parts, n)
	}
	return sequence(parts...)
}

func (r *ruleReader) call(item string) *node {
	parts := callSyntax.FindStringSubmatch(item)
	if parts == nil {
		return r.fail("%s is not of the form <rule 1..12 field*2>", item)
	}
	rule := r.rules[parts[1]]
	if rule == nil {
		return r.fail("the rule %s is not defined above", parts[1])
	}
	r.used[parts[1]] = true
	n := &node{op: opCall, children: []*node{rule}, number: 1, empty: rule.empty}
	n.starts.Set(&rule.starts)
	if n.ranged = parts[2] != ""; n.ranged {
		n.low, n.high = r.number(parts[2]), r.number(parts[3])
	}
	if parts[4] != "" {
		n.into = r.field(parts[4])
	}
	if parts[5] != "" {
		n.number = r.number(parts[5])
	}
	return n
}

func (r *ruleReader) set(settings []string) *node {
	n := &node{op: opSet, empty: true}
	for _, setting := range settings {
		name, value, valued := strings.Cut(setting, "=")
		switch {
		case valued:
			n.slots = append(n.slots, slot{field: r.field(name), value: r.number(value)})
		case currencyCode.MatchString(name):
			n.slots = append(n.slots, slot{field: fCurrency, value: packCurrency(name)})
		case name >= "a":
			n.slots = append(n.slots, slot{field: r.field(name), value: 1})
		default:
			n.number += r.number(name)
		}
	}
	return n
}

func (r *ruleReader) number(s string) float64 {
	number, err := strconv.ParseFloat(s, 64)
	if err != nil {
		r.fail("%q is not a number", s)
	}
	return number
}

func (r *ruleReader) field(name string) field {
	i := slices.Index(fieldNames[:], name)
	if i < 0 {
		r.fail("there is no field %q", name)
	}
	return field(max(i, 0))
}

func sequence(parts ...*node) *node {
	if len(parts) == 1 {
		return parts[0]
	}
	n := &node{op: opSequence, children: parts, empty: true}
	for _, part := range parts {
		if n.empty {
			n.starts.Or(&n.starts, &part.starts)
			n.empty = part.empty
		}
	}
	return n
}

func choice(options ...*node) *node {
	if len(options) == 1 {
		return options[0]
	}
	n := &node{op: opChoice, children: options}
	for _, option := range options {
		n.starts.Or(&n.starts, &option.starts)
		n.empty = n.empty || option.empty
	}
	return n
}
