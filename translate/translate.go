// Package translate says what porting and search need from a translator, and adds what every
// translator shares: a cache, and the handling of long or untranslatable text.
package translate

import "context"

// Translator translates from one language to one other.
type Translator interface {
	// ID is equal for two translators only if they give the same answers.
	ID() string
	// Abilities says which optional parts of a Request are honoured.
	Abilities() Abilities
	// Translate calls deliver once for each request, in any order but one call at a time. A request
	// that cannot be answered gets no candidates. An answer never depends on the other requests.
	Translate(ctx context.Context, requests []Request, deliver func(index int, candidates []Candidate)) error
}

// Abilities are the optional parts of a Translator.
type Abilities struct {
	Attention   bool // Request.Attention
	Scoring     bool // Request.Given
	Constraints bool // Request.Required
}

// Request is one sentence to translate.
type Request struct {
	Text  string
	NBest int // how many candidates to return at most; 0 means 1
	Beam  int // how many hypotheses to keep; raised to NBest
	// Margin drops hypotheses whose log-probability is this far behind the best. 0 keeps them all.
	Margin    float32
	Attention bool
	Required  []string // phrases that every candidate must hold
	Given     []string // if set, these translations are scored, in order, and none is searched for
	// Group names related requests, which a cluster keeps in one shard. It changes no answer.
	Group string `json:"-"`
}

// Candidate is one translation. Searched candidates come best first.
type Candidate struct {
	Text    string
	LogProb float32 // of the whole text
	Length  int     // in the translator's own units
	// Attention is [target token][source token], over the tokens that text.Tokenize gives: the share
	// of the target token that comes from the source token. A row sums to 1 or less.
	Attention []float32
}

// PlainScore is the Score of a best candidate whose translator has no probabilities: that of an
// ordinary good translation by a neural model.
const PlainScore = -0.3

// Score is the log-probability for each unit of length, by which candidates are ranked.
func (c Candidate) Score() float32 { return c.LogProb / float32(max(c.Length, 1)) }

// All returns the candidates for each request. advance, if set, is called after each answer.
func All(ctx context.Context, t Translator, requests []Request, advance func()) ([][]Candidate, error) {
	answers := make([][]Candidate, len(requests))
	err := t.Translate(ctx, requests, func(index int, candidates []Candidate) {
		answers[index] = candidates
		if advance != nil {
			advance()
		}
	})
	return answers, err
}
