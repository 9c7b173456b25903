// Package corpus measures and improves comparable corpora: documents in two languages that treat
// the same subjects without being translations of each other.
//
// A Side is the analysed text of one language, a Dictionary links stems, and a Corpus joins two
// sides through a dictionary.
package corpus

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"calque/documents"
	"calque/internal/parallel"
	"calque/text"
	"calque/text/stem"
)

// Side is the documents of one language, with every token replaced by a number. Forms are numbered
// from the commonest down, and stems in the order of their commonest forms, so the numbers depend
// on the text alone. Titles are not analysed. A Side is not changed once it is made.
type Side struct {
	Language  string
	Documents []documents.Document
	Texts     []Text // one for each document
	Forms     []Form
	Stems     []Stem

	formIDs, stemIDs map[string]int32
	makeBags         sync.Once
	madeBags         []bag
	findInflected    sync.Once
	inflected        map[string][]int32 // by the stem of a lemma, the stems that may be its forms
}

// Form is the tokens that share a normal form. Punctuation and numbers are forms too.
type Form struct {
	Norm        string // as text.Normalize gives it
	Typed       string // the commonest spelling, judged away from the start of sentences
	Kind        text.Kind
	Stop        bool
	Stem        int32 // a form that is not a word is its own stem
	Count       int
	Capitalized int // occurrences with a capital, away from the start of sentences
}

// IsWord reports whether the form is made of letters.
func (f *Form) IsWord() bool { return isWord(f.Kind) }

// IsContent reports whether the form is a word, and no stop word.
func (f *Form) IsContent() bool { return f.IsWord() && !f.Stop }

func isWord(kind text.Kind) bool { return kind == text.Word || kind == text.Unspaced }

// Stem is the forms that share a stem.
type Stem struct {
	Text  string
	Form  int32 // its commonest content form, or its commonest form if Count is 0
	Count int   // occurrences as a content word
}

// Text is one analysed document.
type Text struct {
	Tokens    []int32 // a form for each token that text.Tokenize finds
	Sentences []Sentence
}

// Sentence is where a sentence starts. It ends where the next one starts.
type Sentence struct{ Token, Byte int32 }

// Sentence returns the forms of the text's nth sentence.
func (t Text) Sentence(n int) []int32 {
	if n+1 < len(t.Sentences) {
		return t.Tokens[t.Sentences[n].Token:t.Sentences[n+1].Token]
	}
	return t.Tokens[t.Sentences[n].Token:]
}

// SentenceText returns a document's nth sentence as typed. text.Tokenize cuts it into the tokens of
// Text.Sentence, which gives their offsets.
func (s *Side) SentenceText(document, n int) string {
	typed, sentences := s.Documents[document].Text, s.Texts[document].Sentences
	if n+1 < len(sentences) {
		typed = typed[:sentences[n+1].Byte]
	}
	return strings.TrimSpace(typed[sentences[n].Byte:])
}

// FormID returns the number of a normal form.
func (s *Side) FormID(norm string) (int32, bool) {
	id, found := s.formIDs[norm]
	return id, found
}

// StemID returns the number of a stem.
func (s *Side) StemID(stem string) (int32, bool) {
	id, found := s.stemIDs[stem]
	return id, found
}

// Word returns a real word that stands for a stem.
func (s *Side) Word(stem int32) string { return s.Forms[s.Stems[stem].Form].Typed }

// isName reports whether a stem's commonest form is mostly written with a capital.
func (s *Side) isName(stem int32) bool {
	form := &s.Forms[s.Stems[stem].Form]
	return 2*form.Capitalized > form.Count
}

// contentStem is StemID for the stems of content words.
func (s *Side) contentStem(stem string) (int32, bool) {
	id, found := s.stemIDs[stem]
	return id, found && s.Stems[id].Count > 0
}

// Analyze makes the Side of documents in a language, on all cores.
func Analyze(docs []documents.Document, language string) *Side {
	side := &Side{Language: language, Documents: docs, Texts: make([]Text, len(docs))}
	scanners := make([]*scanner, parallel.Workers())
	for worker := range scanners {
		scanners[worker] = newScanner()
	}
	scannedBy := make([]int, len(docs))
	parallel.For(len(docs), func(worker, n int) {
		scanned := scanners[worker].scan(docs[n].Text)
		side.Texts[n], scannedBy[n] = Text{slices.Clone(scanned.Tokens), slices.Clone(scanned.Sentences)}, worker
	})
	side.collectForms(scanners)
	side.collectStems()

	formOf := make([][]int32, len(scanners))
	parallel.For(len(scanners), func(_, worker int) {
		for _, spelling := range scanners[worker].spellings {
			formOf[worker] = append(formOf[worker], side.formIDs[spelling.norm])
		}
	})
	parallel.For(len(docs), func(_, n int) {
		tokens, forms := side.Texts[n].Tokens, formOf[scannedBy[n]]
		for i, spelling := range tokens {
			tokens[i] = forms[spelling]
		}
	})
	return side
}

// collectForms sums the scanners' spellings into numbered forms.
func (s *Side) collectForms(scanners []*scanner) {
	var spellings []spelling
	for _, scanner := range scanners {
		spellings = append(spellings, scanner.spellings...)
	}
	slices.SortFunc(spellings, func(a, b spelling) int {
		if order := strings.Compare(a.norm, b.norm); order != 0 {
			return order
		}
		return strings.Compare(b.typed, a.typed) // lower case first, to win ties
	})
	var best spelling
	for n := 0; n < len(spellings); {
		sum := spellings[n]
		for n++; n < len(spellings) && spellings[n].typed == sum.typed; n++ {
			sum.count += spellings[n].count
			sum.inner += spellings[n].inner
		}
		if len(s.Forms) == 0 || best.norm != sum.norm {
			s.Forms, best = append(s.Forms, Form{Norm: sum.norm}), sum
		} else if cmp.Or(sum.inner-best.inner, sum.count-best.count) > 0 {
			best = sum
		}
		form := &s.Forms[len(s.Forms)-1]
		form.Typed, form.Kind = best.typed, best.kind
		form.Count += sum.count
		if sum.role&capitalized != 0 {
			form.Capitalized += sum.inner
		}
	}
	slices.SortFunc(s.Forms, func(a, b Form) int {
		if a.Count != b.Count {
			return b.Count - a.Count
		}
		return strings.Compare(a.Norm, b.Norm)
	})
	s.formIDs = make(map[string]int32, len(s.Forms))
	for id, form := range s.Forms {
		s.formIDs[form.Norm] = int32(id)
	}
}

func (s *Side) collectStems() {
	language := stem.For(s.Language)
	stems := make([]string, len(s.Forms))
	parallel.Blocks(len(s.Forms), 1024, func(_, from, to int) {
		for n := from; n < to; n++ {
			form := &s.Forms[n]
			if stems[n] = form.Norm; form.IsWord() {
				stems[n], form.Stop = language.Stem(form.Norm), language.IsStop(form.Norm)
			}
		}
	})
	s.stemIDs = make(map[string]int32, len(s.Forms))
	for n := range s.Forms {
		form := &s.Forms[n]
		id, found := s.stemIDs[stems[n]]
		if !found {
			id = int32(len(s.Stems))
			s.stemIDs[stems[n]] = id
			s.Stems = append(s.Stems, Stem{Text: stems[n], Form: int32(n)})
		}
		if form.Stem = id; form.IsContent() {
			if s.Stems[id].Count == 0 {
				s.Stems[id].Form = int32(n)
			}
			s.Stems[id].Count += form.Count
		}
	}
}
