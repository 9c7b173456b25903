// A language is one file, data/<base language>.txt; adding one needs no Go. The file is a series of
// statements, `keyword names: items`. An indented line continues a statement, and a line that
// opens with # is a comment. Names are defined before they are used.
//
//	table NAME: word word=counterpart *ending beginning* !word @OTHER !@OTHER @OTHER+suffix
//	    Adds to a table. ! excludes, @ includes another table, and _ in a counterpart is a space.
//	    Of two entries for one word, the first holds.
//	pairs NAME REVERSE: a=b
//	    Adds a=b to one table and b=a to the other.
//	forms: COLUMN...
//	    Names the forms of a verb. The column `infinitive` always exists.
//	conjugate ENDING: one ending a column
//	    A model: what replaces ENDING in each form. 0 is the empty ending, and - is no such form.
//	    ^ENDING must be the whole infinitive. A verb follows the model with the longest ending.
//	verbs: INFINITIVE...
//	inflect NAME [REVERSE]: COLUMN COLUMN+suffix=COLUMN+suffix
//	    Adds these forms, or pairs of forms, of every verb to a table.
//	rule LIST...: ELEMENT...
//	    Adds a rule to each list; rule.go gives the notation. In list L, the name T means the table
//	    L.T if there is one, so one rule can serve both directions.
//
// The code reads these tables: article, determiner, preposition, pronoun, conjunction, auxiliary,
// elided, numeral, capitalized; honorific (words whose capital marks politeness); agreement (the
// names of the tables that give a noun's gender and number, and `last` if the head of a noun
// phrase is its last word); cardinal (figures and their words, up to 99 and round) and hundreds (what
// goes before those). It runs these lists: formal and informal (to that form of address), mood,
// rephrase, mend, spell (figures that are not plain cardinals), and agree (matches a text that the next noun must agree with).

package morph

import (
	"fmt"
	"slices"
	"strings"
)

type loader struct {
	*Language
	columns []string
	models  map[string][]string // by ending of the infinitive
	verbs   [][]string          // one form a column; "" where there is none
}

func load(source string) (*Language, error) {
	l := loader{Language: &Language{map[string]*table{}, map[string][]rule{}}, models: map[string][]string{}}
	lines := strings.Split(source, "\n")
	for i := 0; i < len(lines); i++ {
		first := i
		if strings.TrimSpace(lines[i]) == "" || lines[i][0] == '#' {
			continue
		}
		for i+1 < len(lines) && strings.HasPrefix(lines[i+1], " ") {
			i++
		}
		head, items, _ := strings.Cut(strings.Join(lines[first:i+1], " "), ":")
		if err := l.statement(strings.Fields(head), strings.Fields(items)); err != nil {
			return nil, fmt.Errorf("line %d: %w", first+1, err)
		}
	}
	return l.Language, nil
}

func (l *loader) statement(head, items []string) error {
	if len(head) == 0 || len(items) == 0 {
		return fmt.Errorf("expected `keyword names: items`")
	}
	switch keyword, names := head[0], head[1:]; {
	case keyword == "table" && len(names) == 1:
		return l.addEntries(l.table(names[0]), items)
	case keyword == "pairs" && len(names) == 2:
		for _, item := range items {
			a, b, _ := strings.Cut(item, "=")
			l.addPair(names, a, b)
		}
	case keyword == "forms" && l.columns == nil:
		l.columns = append([]string{"infinitive"}, items...)
	case keyword == "conjugate" && len(names) == 1:
		if len(items) != len(l.columns)-1 {
			return fmt.Errorf("model %s needs one ending for each column of `forms`", names[0])
		}
		l.models[names[0]] = items
	case keyword == "verbs":
		return each(items, l.addVerb)
	case keyword == "inflect" && len(names) > 0:
		return each(items, func(item string) error { return l.inflect(names, item) })
	case keyword == "rule" && len(names) > 0:
		return each(names, func(list string) error {
			r, err := l.parseRule(list, items)
			l.rules[list] = append(l.rules[list], r)
			return err
		})
	default:
		return fmt.Errorf("%q is not a statement", strings.Join(head, " "))
	}
	return nil
}

func each(items []string, do func(string) error) error {
	for _, item := range items {
		if err := do(item); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) table(name string) *table {
	if l.tables[name] == nil {
		l.tables[name] = newTable()
	}
	return l.tables[name]
}

// find returns the table that a name means in a list of rules.
func (l *loader) find(list, name string) (*table, error) {
	for _, candidate := range []string{list + "." + name, name} {
		if t := l.tables[candidate]; t != nil {
			return t, nil
		}
	}
	return nil, fmt.Errorf("no table %q is defined above", name)
}

func (l *loader) addEntries(t *table, items []string) error {
	return each(items, func(item string) error {
		item, excluded := strings.CutPrefix(item, "!")
		if reference, ok := strings.CutPrefix(item, "@"); ok {
			name, suffix, _ := strings.Cut(reference, "+")
			other, err := l.find("", name)
			if err == nil {
				t.include(other, suffix, excluded)
			}
			return err
		}
		word, counterpart, _ := strings.Cut(item, "=")
		t.add(word, entry{strings.ReplaceAll(counterpart, "_", " "), excluded})
		return nil
	})
}

// addPair enters a=b in the first table, and b=a in the second if there is one.
func (l *loader) addPair(names []string, a, b string) {
	l.table(names[0]).add(a, entry{counterpart: b})
	if len(names) > 1 {
		l.table(names[1]).add(b, entry{counterpart: a})
	}
}

func (l *loader) addVerb(infinitive string) error {
	anchored := "^" + infinitive
	for cut := range anchored {
		endings, ok := l.models[anchored[cut:]]
		if !ok {
			continue
		}
		forms := []string{infinitive}
		for _, ending := range endings {
			form := infinitive[:max(cut-1, 0)] + strings.TrimSuffix(ending, "0")
			if ending == "-" {
				form = ""
			}
			forms = append(forms, form)
		}
		l.verbs = append(l.verbs, forms)
		return nil
	}
	return fmt.Errorf("no model fits the verb %q", infinitive)
}

func (l *loader) inflect(names []string, item string) error {
	from, to, paired := strings.Cut(item, "=")
	if !paired {
		to = from
	}
	from, fromSuffix, _ := strings.Cut(from, "+")
	to, toSuffix, _ := strings.Cut(to, "+")
	a, b := slices.Index(l.columns, from), slices.Index(l.columns, to)
	if a < 0 || b < 0 {
		return fmt.Errorf("%q names a column that `forms` lacks", item)
	}
	for _, forms := range l.verbs {
		if forms[a] != "" && forms[b] != "" {
			l.addPair(names, forms[a]+fromSuffix, forms[b]+toSuffix)
		}
	}
	return nil
}
