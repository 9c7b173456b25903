package morph

import "slices"

// Formality is how a sentence addresses its hearer.
type Formality uint8

const (
	Neutral  Formality = iota // it does not
	Formal                    // vous, Sie, usted
	Informal                  // tu, du, tú
)

func (f Formality) String() string { return [...]string{"neutral", "formal", "informal"}[f] }

// ParseFormality reads a form of address that a user asks for. To name none is Neutral.
func ParseFormality(name string) (form Formality, known bool) {
	form, known = map[string]Formality{"": Neutral, "formal": Formal, "informal": Informal}[name]
	return form, known
}

// HasFormality reports whether Readdress has rules for the language.
func (l *Language) HasFormality() bool { return len(l.rules[Informal.String()]) > 0 }

// FormalityOf returns the form of address of a sentence. One that mixes the two is Formal.
func (l *Language) FormalityOf(sentence string) Formality {
	if edits, ok := l.Readdress(sentence, Informal, false); !ok || len(edits) > 0 {
		return Formal
	}
	if edits, ok := l.Readdress(sentence, Formal, false); !ok || len(edits) > 0 {
		return Informal
	}
	return Neutral
}

// Readdress returns the edits that put a sentence into a form of address: none if it has that form
// already, or addresses nobody. With isCommand, a leading infinitive becomes an imperative too.
// If the sentence holds a form that cannot be converted safely, ok is false and there are no edits.
func (l *Language) Readdress(sentence string, to Formality, isCommand bool) (edits []Edit, ok bool) {
	var shared property
	if isCommand {
		shared = inCommand
	}
	for _, s := range split(sentence, shared) {
		for _, r := range l.rules[to.String()] {
			r.apply(s)
		}
		if slices.ContainsFunc(s, func(w word) bool { return w.rewrite == giveUp }) {
			return nil, false
		}
		edits = append(edits, l.edits(sentence, s)...)
	}
	return edits, true
}

// Rephrase returns the everyday ways to put a bookish sentence, each as edits of it:
// Puis-je gives Est-ce que je peux, and Je peux.
func (l *Language) Rephrase(sentence string) [][]Edit {
	var variants [][]Edit
	for _, s := range split(sentence, 0) {
		for _, r := range l.rules["rephrase"] {
			if variant := slices.Clone(s); r.apply(variant) {
				variants = append(variants, l.edits(sentence, variant))
			}
		}
	}
	return variants
}

// Mood is the kind of an utterance.
type Mood uint8

const (
	Statement Mood = iota
	Question
	Command
	Fragment // no clause: "weather in Paris"
)

var moodNames = []string{"statement", "question", "command", "fragment"}

func (m Mood) String() string { return moodNames[m] }

// Mood guesses the kind of an utterance, which may lack capitals and punctuation, from its first
// sentence that is a clause. The first rule that matches names the mood, as its rewrite.
// Without rules, a sentence is a Question if it ends in a question mark, and else a Fragment.
func (l *Language) Mood(sentence string) Mood {
	for _, s := range split(sentence, 0) {
		if s[0].properties&inQuestion != 0 {
			return Question
		}
		if !l.applyFirst("mood", s) {
			continue
		}
		for _, w := range s {
			if mood := slices.Index(moodNames, w.rewrite); mood >= 0 && Mood(mood) != Fragment {
				return Mood(mood)
			}
		}
	}
	return Fragment
}
