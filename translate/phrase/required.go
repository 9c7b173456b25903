// A required phrase is made the only translation of one stretch of the source: of itself, if the source
// holds it, and else of the stretch whose options account best for its words.

package phrase

import (
	"slices"
	"strings"

	"calque/ngram"
	"calque/text"
)

// require reports whether every phrase found a stretch.
func (d *decoder) require(s *sentence, phrases []string) bool {
	phrases = slices.Clone(phrases)
	slices.SortStableFunc(phrases, func(a, b string) int { return len(b) - len(a) })
	taken := make([]bool, len(s.units))
	var placed, absent []string
	take := func(r reach, phrase string) {
		for i := r.first; i <= r.last; i++ {
			taken[i] = true
		}
		placed = append(placed, phrase)
		s.replace(r, d.finish(d.literalOption(phrase)))
	}
	for _, phrase := range phrases {
		wanted := cut(phrase, d.from)
		for i := 0; len(wanted) > 0 && i+len(wanted) <= len(s.units); i++ {
			if !slices.Contains(taken[i:i+len(wanted)], true) && slices.EqualFunc(s.units[i:i+len(wanted)], wanted, func(a, b unit) bool { return a.Norm == b.Norm }) {
				take(reach{i, i + len(wanted) - 1}, phrase)
			}
		}
		absent = append(absent, phrase)
	}
	for _, phrase := range absent {
		// A unit with digits is copied whole, so it holds its numbers already.
		if len(text.Words(phrase)) == 0 || digitsOf(phrase) != "" && holds(s.text, phrase) || slices.ContainsFunc(placed, func(other string) bool { return holds(other, phrase) }) {
			continue
		}
		r := d.sourceOf(s, phrase, taken)
		if r.isEmpty() {
			return false
		}
		take(r, phrase)
	}
	return true
}

// replace makes an option the only one that touches a stretch.
func (s *sentence) replace(r reach, o *option) {
	for start := max(0, r.first-maxPhrase); start <= r.last; start++ {
		s.options[start] = s.options[start][:min(len(s.options[start]), max(0, r.first-start))]
	}
	s.options[r.first] = append(make([][]*option, r.last-r.first), []*option{o})
}

// sourceOf returns the free stretch that most likely translates to a phrase, if any does.
func (d *decoder) sourceOf(s *sentence, phrase string, taken []bool) reach {
	wanted := cut(phrase, d.to)
	// evidence[i][j] is high if a good option translates source unit i by word j of the phrase.
	evidence := make([][]float32, len(s.units))
	for i := range evidence {
		evidence[i] = make([]float32, len(wanted))
	}
	for start, byLength := range s.options {
		for last, options := range byLength {
			for rank, o := range options {
				for k := range o.words[0] {
					word := text.Normalize(d.spell(o, k))
					for j, w := range wanted {
						strength := likeness(word, w.Norm) * (1 + 1/float32(rank+1))
						if !isContent(w.Norm, d.to) {
							strength /= 4
						}
						for i := start; strength > 0 && i <= start+last; i++ {
							if o.isLinked(k, i-start) {
								evidence[i][j] = max(evidence[i][j], strength)
							}
						}
					}
				}
			}
		}
	}
	best, bestScore := nowhere, float32(0)
	for first := range s.units {
		explained, score := make([]float32, len(wanted)), float32(0)
		for last := first; last < min(len(s.units), first+len(wanted)+2) && !taken[last]; last++ {
			// Each unit costs a little, so that the stretch is no longer than it need be.
			if score -= 0.1; slices.Max(evidence[last]) == 0 {
				score -= 0.5
			}
			for j, strength := range evidence[last] {
				score, explained[j] = score+max(0, strength-explained[j]), max(explained[j], strength)
			}
			if score > bestScore {
				best, bestScore = reach{first, last}, score
			}
		}
	}
	if at := slices.Index(s.words, ngram.Unknown); best.isEmpty() && at >= 0 && !taken[at] && digitsOf(s.units[at].Norm) == "" {
		return reach{at, at}
	}
	return best
}

// likeness is 1 for the same word, and a half for what may be two forms of one.
func likeness(a, b string) float32 {
	if a == b {
		return 1
	}
	if e, related := endingBetween(a, b); related && max(len(e.removed), len(e.added)) <= 3 && !strings.HasSuffix(a, "'") {
		return 0.5
	}
	return 0
}
