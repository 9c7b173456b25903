package morph

import (
	"strings"

	"calque/text"
)

// A table is a set of words, some of which have a counterpart. Whole words decide first, then the
// longest ending, then the longest beginning. A nil table is empty.
type table struct {
	words, endings, beginnings map[string]entry
}

type entry struct {
	counterpart string
	excluded    bool
}

func newTable() *table {
	return &table{map[string]entry{}, map[string]entry{}, map[string]entry{}}
}

// add enters word, *ending or beginning*, unless the table already speaks of it.
func (t *table) add(key string, e entry) {
	entries := t.words
	if ending, ok := strings.CutPrefix(key, "*"); ok {
		key, entries = ending, t.endings
	} else if beginning, ok := strings.CutSuffix(key, "*"); ok {
		key, entries = beginning, t.beginnings
	}
	key = text.Normalize(key)
	if _, taken := entries[key]; !taken {
		entries[key] = e
	}
}

// include adds the entries of another table, with a suffix on its words, endings and counterparts.
func (t *table) include(other *table, suffix string, exclude bool) {
	copyAll := func(entries map[string]entry, before, after string) {
		for key, e := range entries {
			if e.counterpart != "" {
				e.counterpart += suffix
			}
			if !exclude || !e.excluded {
				t.add(before+key+after, entry{e.counterpart, e.excluded || exclude})
			}
		}
	}
	copyAll(other.words, "", suffix)
	copyAll(other.endings, "*", suffix)
	copyAll(other.beginnings, "", "*")
}

func (t *table) has(word string) bool {
	if t == nil {
		return false
	}
	if e, ok := t.words[word]; ok {
		return !e.excluded
	}
	for i := 0; i <= len(word) && len(t.endings) > 0; i++ {
		if e, ok := t.endings[word[i:]]; ok {
			return !e.excluded
		}
	}
	for i := len(word); i > 0 && len(t.beginnings) > 0; i-- {
		if e, ok := t.beginnings[word[:i]]; ok {
			return !e.excluded
		}
	}
	return false
}

// counterpart returns what the table pairs a word with, or else the word.
func (t *table) counterpart(word string) string {
	if e := t.words[word]; e.counterpart != "" {
		return e.counterpart
	}
	return word
}
