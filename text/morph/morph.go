// Package morph holds the little grammar that porting needs: forms of address (tu and vous), the
// mood of an utterance, the joints between a template and its values, and word classes.
//
// All knowledge of a language is in its file under data/, which load.go describes. For a language
// without a file, nothing is an error: no edit is proposed, and every word is Content.
package morph

import (
	"embed"
	"strings"
	"sync"

	"calque/text"
)

//go:embed data/*.txt
var data embed.FS

// Language is the knowledge of one language. It is safe for concurrent use.
type Language struct {
	tables map[string]*table
	rules  map[string][]rule // by list, in the order of the file
}

// languages holds, for each base language, a function that parses its file once.
var languages = func() map[string]func() *Language {
	loaders := map[string]func() *Language{}
	entries, _ := data.ReadDir("data")
	for _, entry := range entries {
		loaders[strings.TrimSuffix(entry.Name(), ".txt")] = sync.OnceValue(func() *Language {
			source, _ := data.ReadFile("data/" + entry.Name())
			language, err := load(string(source))
			if err != nil {
				panic("morph: " + entry.Name() + ": " + err.Error()) // the tests load every file
			}
			return language
		})
	}
	return loaders
}()

// For returns the language of a BCP 47 tag. It is never nil.
func For(tag string) *Language {
	if loader, ok := languages[text.BaseLanguage(tag)]; ok {
		return loader()
	}
	return &Language{}
}

// Class is the part that a word plays.
type Class uint8

const (
	Content Class = iota
	Article
	Determiner  // demonstratives and possessives
	Preposition // contracted ones too: au, du, zum
	Pronoun
	Conjunction
	Auxiliary
)

var classNames = [...]string{"content", "article", "determiner", "preposition", "pronoun", "conjunction", "auxiliary"}

func (c Class) String() string { return classNames[c] }

// Class returns the class of a normalised word, as text.Tokenize cuts it: l, not l'.
// A word of several classes has the first of them.
func (l *Language) Class(word string) Class {
	for class := Article; class <= Auxiliary; class++ {
		if l.tables[class.String()].has(word) {
			return class
		}
	}
	return Content
}

// Elided reports whether a normalised word is one that an apostrophe joins to the next: l, d, qu.
func (l *Language) Elided(word string) bool { return l.tables["elided"].has(word) }

// IsNumberWord reports whether a normalised word is a cardinal number in letters.
func (l *Language) IsNumberWord(word string) bool { return l.tables["numeral"].has(word) }

// Capitalized reports whether a normalised word always takes a capital: I, Monday, French.
func (l *Language) Capitalized(word string) bool { return l.tables["capitalized"].has(word) }
