// A stem is shown as one of its real forms. The dictionary tells which endings go together (-ation
// with -ation, -s with -s, none with an infinitive or a singular), and the corpus which forms are in use.

package lexicon

import (
	"calque/corpus"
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
// well the stem's forms agree with that ending.
func (g *groundwork) bestForm(word *pattern, from, target int32) (form int32, agreement float32) {
	forms := g.target.forms[target]
	var highest, sum float32
	for n, id := range forms[:min(len(forms), 12)] {
		count, to := g.target.Forms[id].Count, g.endings.ofForm[id]
		odds := g.endings.odds[from][to]
		sum += float32(count) * exp(odds-g.endings.prior[to])
		if score := odds + 0.4*log(count) + 8*max(0.6, word.likeness(g.plain[id])); n == 0 || score > highest {
			form, highest = id, score
		}
	}
	return form, log(0.05 + sum/float32(g.target.count(target)))
}
