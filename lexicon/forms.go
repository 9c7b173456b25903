// A stem is shown as one of its real forms. The dictionary tells which endings go together (-ation
// with -ation, -s with -s, none with an infinitive or a singular), and the corpus which forms are in use.

package lexicon

import (
	"slices"
	"strings"
	"unicode/utf8"

	"calque/corpus"
	"calque/text/morph"
	"calque/text/stem"
)

// endings knows what the dictionary's words add to their stems. Endings are numbered from 1, and
// 0 stands for any that the dictionary lacks.
type endings struct {
	source *stem.Language
	from   map[string]int32
	ofForm []int32     // by target form
	odds   [][]float32 // by source and target ending, the logarithm of the probability of the second
	prior  []float32   // the same for any source ending
}

func ending(word, stem string) string { return word[commonPrefix(word, stem):] }

// of returns the number of a source word's ending.
func (e *endings) of(word string) int32 { return e.from[ending(word, e.source.Stem(word))] }

func newEndings(entries []wordPair, c *corpus.Corpus) endings {
	const mostEndings = 1000
	e := endings{source: stem.For(c.Source.Language), from: map[string]int32{}}
	target, to := stem.For(c.Target.Language), map[string]int32{}
	number := func(numbers map[string]int32, language *stem.Language, word string) int32 {
		end := ending(word, language.Stem(word))
		if numbers[end] == 0 && len(numbers) < mostEndings {
			numbers[end] = int32(len(numbers) + 1)
		}
		return numbers[end]
	}
	pairs := make([][2]int32, len(entries))
	for n, entry := range entries {
		pairs[n] = [2]int32{number(e.from, e.source, entry.source), number(to, target, entry.target)}
	}
	for _, form := range c.Target.Forms {
		e.ofForm = append(e.ofForm, to[ending(form.Norm, c.Target.Stems[form.Stem].Text)])
	}
	counts, totals, all := newMatrix(len(e.from)+1, len(to)+1), make([]float32, len(e.from)+1), make([]float32, len(to)+1)
	for _, pair := range pairs {
		counts.row(int(pair[0]))[pair[1]]++
		totals[pair[0]]++
		all[pair[1]]++
	}
	for _, count := range all {
		e.prior = append(e.prior, log((count+0.5)/float32(len(pairs)+1)))
	}
	for from, total := range totals {
		const smoothing = 30
		row := counts.row(from)
		for n, count := range row {
			row[n] = log((count + smoothing*exp(e.prior[n])) / (total + smoothing))
		}
		e.odds = append(e.odds, row)
	}
	return e
}

// bestForm returns the form of a target stem that suits a source word with a given ending, and how
// well the stem's forms agree with that ending. The forms that the dictionary lists for the word start ahead.
func (g *groundwork) bestForm(w unit, word *pattern, from, target int32, listed []unit) (form int32, agreement float32) {
	const mostForms = 12
	forms := g.target.forms[target]
	var highest, sum float32
	for n, id := range forms {
		isListed := slices.ContainsFunc(listed, func(u unit) bool { return u.form == id })
		if n >= mostForms && !isListed {
			continue
		}
		f, to := &g.target.Forms[id], g.endings.ofForm[id]
		odds := g.endings.odds[from][to]
		sum += float32(f.Count) * exp(odds-g.endings.prior[to])
		score := odds + 0.5*log(f.Count) + 8*max(0.6, word.likeness(g.plain[id])) + 3*g.usedAlike(w.form, id) - 3*g.quotation.among[id]
		if g.quotation.foreign[id] {
			score -= 2
		}
		if w.form >= 0 {
			score -= 2 * abs(capitalShare(&g.source.Forms[w.form])-capitalShare(f))
		}
		// Dictionaries seldom list a word as its own translation, and the s of SMS is no ending.
		if f.Norm == w.norm && (listed != nil && !g.quotation.foreign[id] || isAcronym(f)) {
			score += 8
		} else if isListed {
			score += 6
		}
		if n == 0 || score > highest {
			form, highest = id, score
		}
	}
	return form, log(0.05 + sum/float32(g.target.count(target)))
}

func isAcronym(f *corpus.Form) bool { return f.Typed != f.Norm && f.Typed == strings.ToUpper(f.Typed) }

func capitalShare(f *corpus.Form) float32 { return float32(f.Capitalized) / float32(f.Count) }

// hasCapitalNouns reports whether the target often has a capital where the source has none.
func hasCapitalNouns(c *corpus.Corpus) bool {
	var pairs, capitals float32
	for stem, targets := range c.Forward.To {
		if len(targets) > 0 && capitalShare(&c.Source.Forms[c.Source.Stems[stem].Form]) < 0.5 {
			pairs, capitals = pairs+1, capitals+capitalShare(&c.Target.Forms[c.Target.Stems[targets[0]].Form])
		}
	}
	return capitals > 0.2*pairs
}

// cased returns a target form as it is typed, less a capital that it only owes to a heading or to
// the start of a sentence.
func (g *groundwork) cased(w unit, form int32) string {
	const fewestOfAName = 3
	f := &g.target.Forms[form]
	_, first := utf8.DecodeRuneInString(f.Typed)
	isName := f.Capitalized >= fewestOfAName && g.traits[1][f.Stem].capitals > 0.7 || morph.For(g.target.Language).Capitalized(f.Norm)
	if g.capitalNouns || isName || w.form < 0 || capitalShare(&g.source.Forms[w.form]) > 0.5 || f.Typed[first:] != strings.ToLower(f.Typed[first:]) {
		return f.Typed
	}
	return strings.ToLower(f.Typed)
}
