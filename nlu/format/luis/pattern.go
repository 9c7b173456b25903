// A pattern has {entity} or {entity:role}, [optional] parts, (a|b) choices, and ^ at either end to
// anchor it. Each wording that it allows is read as one utterance; those that differ only in
// punctuation count as one. A port is written as plain patterns, one a wording.

package luis

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"calque/nlu"
	"calque/nlu/format/jsontree"
	"calque/nlu/format/platform"
	"calque/text"
)

// Limits on one pattern. LUIS itself allows 400 characters and three levels.
const (
	maxPatternLength = 400
	maxWordings      = 1000
	maxPatternDepth  = 8
)

// anchorsKey is the key of Utterance.Extra that holds a pattern's anchors, as "^_", "_^" or "^_^".
const anchorsKey = "anchors"

var (
	patternSlot  = regexp.MustCompile(`\{[^{}]*\}`)
	patternToken = regexp.MustCompile(`(?s)\{[^{}]*\}|\\.|[^\[\](){}|\\]+|.`)
	escaped      = regexp.MustCompile(`\\([\[\]()|^])`)
	errUnmatched = errors.New("has an unmatched bracket")
)

// expander turns a pattern's tokens into its wordings.
type expander struct{ tokens []string }

func expand(pattern string) ([]string, error) {
	e := expander{patternToken.FindAllString(pattern, -1)}
	return e.choices("", 0)
}

// choices reads up to and including the closing bracket, which is "" at the top.
func (e *expander) choices(closer string, depth int) (all []string, err error) {
	if depth > maxPatternDepth {
		return nil, fmt.Errorf("nests deeper than the limit of %d", maxPatternDepth)
	}
	current := []string{""}
	for {
		token := ""
		if len(e.tokens) > 0 {
			token, e.tokens = e.tokens[0], e.tokens[1:]
		}
		parts := []string{token}
		switch token {
		case closer:
			return append(all, current...), nil
		case "", ")", "]", "{", "}":
			return nil, errUnmatched
		case "|":
			all, current, parts = append(all, current...), []string{""}, []string{""}
		case "(":
			parts, err = e.choices(")", depth+1)
		case "[":
			if parts, err = e.choices("]", depth+1); len(text.Words(strings.Join(parts, " "))) == 0 {
				parts = nil
			}
			parts = append(parts, "")
		}
		if err != nil {
			return nil, err
		}
		if len(all)+len(current)*len(parts) > maxWordings {
			return nil, fmt.Errorf("has more wordings than the limit of %d", maxWordings)
		}
		var longer []string
		for _, start := range current {
			for _, part := range parts {
				longer = append(longer, start+part)
			}
		}
		current = longer
	}
}

// readPatterns fills a learned entity with the words that the examples give it.
func (a *application) readPatterns(slots *platform.Slots, examples []nlu.Utterance) (patterns []nlu.Utterance) {
	const enough = 5
	seen := map[string][]string{}
	for _, u := range examples {
		for s := range nlu.Walk(u.Spans) {
			if words := platform.Covered(u.Text, *s); words != "" && len(seen[s.Label]) < enough && !slices.Contains(seen[s.Label], words) {
				seen[s.Label] = append(seen[s.Label], words)
			}
		}
	}
	for _, item := range a.Objects(a.root, "patterns") {
		pattern := strings.TrimSpace(a.Text(item, "pattern"))
		if platform.Length(pattern) > 10*maxPatternLength {
			a.Fail(item.Place().Errorf("shorten it", "a pattern is longer than the limit of %d characters", 10*maxPatternLength))
			return nil
		}
		inner := strings.Trim(pattern, "^")
		wordings, err := expand(inner)
		if err != nil {
			a.Fail(item.Place().Errorf("correct or split it", "the pattern %q %v", pattern, err))
		}
		for _, wording := range wordings {
			u := a.fillPattern(slots, seen, strings.Join(strings.Fields(wording), " "), a.Text(item, "intent"))
			if u.Place = item.Place(); inner != pattern {
				u.Extra = map[string]json.RawMessage{anchorsKey: jsontree.New(strings.Replace(pattern, inner, "_", 1)).Raw()}
			}
			if u.Text != "" {
				patterns = append(patterns, u)
			}
		}
	}
	return patterns
}

func (a *application) fillPattern(slots *platform.Slots, seen map[string][]string, wording, intent string) nlu.Utterance {
	b, done := slots.Builder(), 0
	for _, match := range patternSlot.FindAllStringIndex(wording, -1) {
		name, role := strings.TrimSpace(wording[match[0]+1:match[1]-1]), ""
		if i := strings.LastIndex(name, ":"); i > 0 && name[i-1] != ':' { // Locations::Origin is one name
			name, role = name[:i], name[i+1:]
		}
		if a.types[name] == "" {
			slots.Suggest(name, seen[name])
		}
		b.Text(escaped.ReplaceAllString(wording[done:match[0]], "$1"))
		b.Slot(name, role, cmp.Or(a.types[name], name))
		done = match[1]
	}
	b.Text(escaped.ReplaceAllString(wording[done:], "$1"))
	return b.Utterance(intent)
}

// spellPattern returns the pattern of an example, with its final punctuation optional, or else the
// reason why it has none. Origin is the example that it came from.
func spellPattern(u, origin nlu.Utterance, lang string) (pattern, reason string) {
	for words, span := range platform.Parts(u) {
		if span != nil {
			// A pattern is matched word for word, and another value may not elide.
			if rest, full := platform.CutElision(pattern, lang); full != nil {
				pattern = rest + "(" + pattern[len(rest):] + "|" + strings.Join(full, " |") + " )"
			}
			words = "{" + span.Slot() + "}"
		} else if strings.ContainsAny(words, `[](){}|^`) {
			return "", "it has a bracket or a sign that a pattern would take for syntax"
		}
		pattern += words
	}
	pattern = strings.TrimSpace(pattern)
	if body := strings.TrimRight(pattern, ".?!。？！"); body != pattern {
		pattern = strings.TrimRightFunc(body, unicode.IsSpace) + "[" + pattern[len(body):] + "]"
	}
	var anchors string
	if json.Unmarshal(origin.Extra[anchorsKey], &anchors) == nil && strings.Trim(anchors, "^") == "_" {
		pattern = strings.Replace(anchors, "_", pattern, 1)
	}
	if platform.Length(pattern) > maxPatternLength {
		return "", platform.TooLong(maxPatternLength)
	}
	return pattern, ""
}
