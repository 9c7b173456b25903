// A translator is asked for an n-best list of the query. A term of the list goes to the word whose
// synonyms hold it, or else to the word that the translator's attention names. A translator without
// attention is asked for each word alone as well, which gives the words synonyms. What goes to no
// word becomes a set of its own. Each word's probabilities are then a mixture of the dictionaries'
// and the translator's, so that either can mend the other's mistakes.

package search

import (
	"context"
	"math"
	"slices"

	"calque/text"
	"calque/translate"
)

const (
	wholeNBest, aloneNBest = 20, 5
	// listSharpness is the power of a candidate's probability: below 1, later candidates still count.
	listSharpness = 0.3

	// Against the 1 that all other evidence has for a well-known word.
	wholeTrust, aloneTrust = 0.5, 0.1
	copiedTrust            = 0.3 // a share of those

	strayShare     = 0.5  // what a term that goes to no word counts for
	droppedShare   = 0.65 // what a word still counts for if no candidate translates it
	leastAttention = 0.3
)

func (s *Searcher) translate(ctx context.Context, queries []*query) error {
	if s.translator == nil {
		return nil
	}
	var requests []translate.Request
	var askers [][]*[]translate.Candidate // by request
	asked, attends := map[string]int{}, s.translator.Abilities().Attention
	for _, q := range queries {
		if len(q.units) == 0 {
			continue
		}
		requests = append(requests, translate.Request{Text: q.text, NBest: wholeNBest, Attention: attends})
		askers = append(askers, []*[]translate.Candidate{&q.whole})
		for _, u := range q.units {
			if attends || u.phrase != nil || q.tokens[u.first].Kind != text.Word {
				continue
			}
			n, known := asked[u.form.norm]
			if !known {
				n, asked[u.form.norm] = len(requests), len(requests)
				requests, askers = append(requests, translate.Request{Text: u.form.norm, NBest: aloneNBest}), append(askers, nil)
			}
			askers[n] = append(askers[n], &u.alone)
		}
	}
	return s.translator.Translate(ctx, requests, func(n int, candidates []translate.Candidate) {
		for _, answer := range askers[n] {
			*answer = candidates
		}
	})
}

// posteriors returns a probability for each candidate. A translator that gives no scores is
// believed by rank.
func posteriors(candidates []translate.Candidate) []float64 {
	shares := make([]float64, len(candidates))
	scored := slices.ContainsFunc(candidates, func(c translate.Candidate) bool { return c.LogProb != 0 })
	var total float64
	for n, c := range candidates {
		if shares[n] = 1 / float64(n+1); scored {
			shares[n] = math.Exp(min(0, listSharpness*float64(c.LogProb-candidates[0].LogProb)))
		}
		total += shares[n]
	}
	for n := range shares {
		shares[n] /= total
	}
	return shares
}

// proposal is a term that the translator used, with its expected number of uses.
type proposal struct {
	owner         *unit
	written, term string
	weight        float64
}

func (q *query) mixTranslator() {
	if len(q.whole) == 0 {
		return
	}
	// A unit's weights become evidence again, of which the dictionaries have the unit's share.
	for _, u := range q.units {
		for _, s := range u.synonyms {
			s.weight *= u.share
		}
		for n, share := range posteriors(u.alone) {
			tokens := q.analyzer.Tokens(nil, u.alone[n].Text)
			for _, token := range tokens {
				q.propose(proposal{u, u.alone[n].Text[token.Start:token.End], token.Term, aloneTrust * share / float64(len(tokens))})
			}
		}
	}
	var proposals []proposal
	source := text.Tokenize(q.text)
	for n, share := range posteriors(q.whole) {
		candidate := q.whole[n]
		target := text.Tokenize(candidate.Text)
		for _, token := range q.analyzer.Tokens(nil, candidate.Text) {
			owner := q.holder(token.Term)
			if owner == nil && len(candidate.Attention) == len(source)*len(target) {
				row := slices.IndexFunc(target, func(t text.Token) bool { return t.Start == token.Start })
				owner = q.attended(source, candidate.Attention[row*len(source):][:len(source)])
			}
			proposals = append(proposals, proposal{owner, candidate.Text[token.Start:token.End], token.Term, share})
		}
	}
	used := map[*unit]float64{}
	strays := map[string]*unit{}
	for _, p := range proposals {
		if p.owner != nil {
			used[p.owner] += p.weight
			p.weight *= wholeTrust
			q.propose(p)
			continue
		}
		if strays[p.term] == nil {
			strays[p.term] = &unit{text: "(" + p.written + ")"}
			q.units = append(q.units, strays[p.term])
		}
		stray := strays[p.term]
		q.synonym(stray, p.written, []string{p.term}, fromTranslator).weight = 1
		stray.share = min(strayShare, stray.share+strayShare*p.weight)
	}
	for _, u := range q.units {
		if u.first < u.end {
			support := min(1, used[u])
			u.share = support + (1-support)*u.share*droppedShare
		}
	}
}

func (q *query) propose(p proposal) {
	// A translator copies what it does not know, which says little.
	if text.Normalize(p.written) == p.owner.form.norm {
		p.weight *= copiedTrust
	}
	q.synonym(p.owner, p.written, []string{p.term}, fromTranslator).weight += p.weight
}

// holder returns the unit that has most evidence for a term, if any has.
func (q *query) holder(term string) (best *unit) {
	var most float64
	for _, u := range q.units {
		if s := u.find([]string{term}); s != nil && s.weight > most {
			best, most = u, s.weight
		}
	}
	return best
}

// attended returns the unit that holds most of a row of attention, if that is enough.
func (q *query) attended(source []text.Token, attention []float32) (best *unit) {
	most := float32(leastAttention)
	for _, u := range q.units {
		var held float32
		for n, token := range source {
			if token.Start >= q.tokens[u.first].Start && token.End <= q.tokens[u.end-1].End {
				held += attention[n]
			}
		}
		if held > most {
			best, most = u, held
		}
	}
	return best
}
