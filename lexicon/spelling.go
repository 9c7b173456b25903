// Spelling. The dictionary teaches how one language's words are respelt in the other, in any pair
// of alphabets: -ly to -ment, ph to f, or a Latin letter to a Cyrillic one. Hard EM on an edit model
// finds the entries that are cognates and aligns them, so that each source letter gives a run of
// target letters. The runs are then counted in ever wider contexts of source letters, with
// Witten-Bell smoothing. A beam search through the trie of the target's words finds the likely
// respellings of a word.

package lexicon

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const (
	longestSpelt = 40  // letters
	alphabetSize = 128 // rarer letters share a number
	wordEdge     = ' '
)

// wordPair is two normalised words.
type wordPair struct{ source, target string }

// editModel gives log odds, against unrelated words, for each step of an alignment. Row 0 is for
// insertions, and column 0 for deletions.
type editModel [alphabetSize][alphabetSize]float32

// spelt is a word with a number for each letter.
type spelt struct {
	letters []rune
	codes   []uint8
}

type alphabet map[rune]uint8

func (a alphabet) spell(word string) spelt {
	s := spelt{letters: []rune(word)}
	for _, letter := range s.letters {
		if a[letter] == 0 {
			a[letter] = uint8(min(len(a)+1, alphabetSize-1))
		}
		s.codes = append(s.codes, a[letter])
	}
	return s
}

// align returns the odds of the best alignment. If they are favourable, it calls step for each of its steps, from the last,
// with the letters' positions, or -1 for none.
func (m *editModel) align(source, target []uint8, step func(i, k int)) float32 {
	var best [longestSpelt + 1][longestSpelt + 1]float32
	for k, b := range target {
		best[0][k+1] = best[0][k] + m[0][b]
	}
	for i, a := range source {
		best[i+1][0] = best[i][0] + m[a][0]
		for k, b := range target {
			best[i+1][k+1] = max(best[i][k]+m[a][b], best[i][k+1]+m[a][0], best[i+1][k]+m[0][b])
		}
	}
	odds := best[len(source)][len(target)]
	for i, k := len(source), len(target); odds > 0 && i+k > 0; {
		switch {
		case k > 0 && (i == 0 || best[i][k] == best[i][k-1]+m[0][target[k-1]]):
			k--
			step(-1, k)
		case k == 0 || best[i][k] == best[i-1][k]+m[source[i-1]][0]:
			i--
			step(i, -1)
		default:
			i, k = i-1, k-1
			step(i, k)
		}
	}
	return odds
}

// fit turns counts of steps into odds.
func (m *editModel) fit() {
	var rows, columns [alphabetSize]float32
	var total float32
	for a := range m {
		for b, count := range m[a] {
			rows[a], columns[b], total = rows[a]+count, columns[b]+count, total+count
		}
	}
	for a := range m {
		for b, count := range m[a] {
			chance := (columns[b] + 1) / (total + 1)
			switch {
			case a == 0:
				m[a][b] = log((count + 0.1) / (columns[b] + 2))
			case b == 0:
				m[a][b] = log((count + 0.1) / (rows[a] + 2))
			default:
				m[a][b] = log((count + chance) / (rows[a] + 1) / chance)
			}
		}
	}
}

// alignCognates calls visit with each pair that looks related, and the run of target letters for
// each source letter. One more run is what the target adds at the end.
func alignCognates(pairs []wordPair, visit func(source []rune, runs []string)) {
	from, to := alphabet{}, alphabet{}
	var sources, targets []spelt
	model := new(editModel)
	for _, pair := range pairs {
		source, target := from.spell(pair.source), to.spell(pair.target)
		if max(len(source.codes), len(target.codes)) <= longestSpelt {
			sources, targets = append(sources, source), append(targets, target)
			// Related words start alike.
			for n := range min(len(source.codes), len(target.codes), 5) {
				model[source.codes[n]][target.codes[n]]++
				model[source.codes[n]][0] += 0.1
				model[0][target.codes[n]] += 0.1
			}
		}
	}
	model.fit()
	for range 3 {
		counts := new(editModel)
		for n, source := range sources {
			model.align(source.codes, targets[n].codes, func(i, k int) { counts[codeAt(source, i)][codeAt(targets[n], k)]++ })
		}
		counts.fit()
		model = counts
	}
	for n, source := range sources {
		runs, last := make([]string, len(source.codes)+1), len(source.codes)
		odds := model.align(source.codes, targets[n].codes, func(i, k int) {
			if i >= 0 {
				last = i
			}
			if k >= 0 {
				runs[last] = string(targets[n].letters[k]) + runs[last]
			}
		})
		if odds > 0 {
			visit(source.letters, runs)
		}
	}
}

func codeAt(s spelt, at int) uint8 {
	if at < 0 {
		return 0
	}
	return s.codes[at]
}

// letterContext is a letter, with the next, the previous and the second next, or fewer of them.
type letterContext [4]rune

func contextAt(letters []rune, at, size int) (context letterContext) {
	for n, offset := range []int{0, 1, -1, 2}[:size] {
		if context[n] = wordEdge; at+offset >= 0 && at+offset < len(letters) {
			context[n] = letters[at+offset]
		}
	}
	return context
}

// run is target letters with their probability, and its logarithm.
type run struct {
	letters           string
	probability, odds float32
}

// speller respells source words as words of the target side.
type speller struct {
	runs map[letterContext][]run // likeliest first
	trie []node
}

// node is a prefix of the target's words. Its children are together.
type node struct {
	first, form int32 // form is -1 if no word ends here
	children    uint16
	label       byte
}

func newSpeller(pairs []wordPair, target *index) *speller {
	const mostRuns = 24
	var counts [len(letterContext{})]map[letterContext]map[string]float32
	for size := range counts {
		counts[size] = map[letterContext]map[string]float32{}
	}
	alignCognates(pairs, func(source []rune, runs []string) {
		for at, letters := range runs {
			for size, table := range counts {
				context := contextAt(source, at, size+1)
				if table[context] == nil {
					table[context] = map[string]float32{}
				}
				table[context][letters]++
			}
		}
	})
	s := &speller{runs: map[letterContext][]run{}, trie: newTrie(target)}
	for size, table := range counts {
		for context, seen := range table {
			total, shorter := float32(0), context
			for _, count := range seen {
				total += count
			}
			if total < 3 && size > 0 {
				continue
			}
			shorter[size] = 0
			reserve := 3 * float32(len(seen))
			for _, r := range s.runsIn(shorter, context[0]) {
				seen[r.letters] += reserve * r.probability
			}
			var runs []run
			for letters, count := range seen {
				runs = append(runs, run{letters, count / (total + reserve), log(count / (total + reserve))})
			}
			slices.SortFunc(runs, func(a, b run) int {
				if a.odds != b.odds {
					return falling(a.odds, b.odds)
				}
				return strings.Compare(a.letters, b.letters)
			})
			s.runs[context] = runs[:min(len(runs), mostRuns)]
		}
	}
	return s
}

// runsIn returns a context's runs. A letter that was never seen stays as it is.
func (s *speller) runsIn(context letterContext, letter rune) []run {
	if runs := s.runs[context]; runs != nil {
		return runs
	}
	return []run{{strings.TrimSpace(string(letter)), 1, 0}}
}

func newTrie(x *index) []node {
	forms := slices.Concat(x.forms...)
	slices.SortFunc(forms, func(a, b int32) int { return strings.Compare(x.Forms[a].Norm, x.Forms[b].Norm) })
	trie := []node{{}}
	var grow func(at int, forms []int32, depth int)
	grow = func(at int, forms []int32, depth int) {
		if trie[at].form = -1; len(forms) > 0 && len(x.Forms[forms[0]].Norm) == depth {
			trie[at].form, forms = forms[0], forms[1:]
		}
		if depth > 4*longestSpelt {
			return
		}
		first, starts := len(trie), make([]int, 0, 8)
		for n, form := range forms {
			if label := x.Forms[form].Norm[depth]; n == 0 || label != trie[len(trie)-1].label {
				trie, starts = append(trie, node{label: label}), append(starts, n)
			}
		}
		trie[at].first, trie[at].children = int32(first), uint16(len(starts))
		starts = append(starts, len(forms))
		for n := range len(starts) - 1 {
			grow(first+n, forms[starts[n]:starts[n+1]], depth+1)
		}
	}
	grow(0, forms, 0)
	return trie
}

// follow returns the node that letters lead to, or -1.
func (s *speller) follow(at int32, letters string) int32 {
next:
	for n := range len(letters) {
		parent := s.trie[at]
		for at = parent.first; at < parent.first+int32(parent.children); at++ {
			if s.trie[at].label == letters[n] {
				continue next
			}
		}
		return -1
	}
	return at
}

// respell returns target forms with the logarithm of their probability as respellings of a word.
func (s *speller) respell(word string) []scored {
	const width = 48
	letters := []rune(word)
	if len(letters) > longestSpelt {
		return nil
	}
	beam, next := append(make([]scored, 0, width), scored{}), make([]scored, 0, width)
	for at := range len(letters) + 1 {
		size := len(letterContext{})
		for size > 1 && s.runs[contextAt(letters, at, size)] == nil {
			size--
		}
		context := contextAt(letters, at, size)
		runs := s.runsIn(context, context[0])
		for _, state := range beam {
			for _, r := range runs {
				score := state.value + r.odds
				if len(next) == width && score <= next[width-1].value {
					break
				}
				id := s.follow(state.id, r.letters)
				if id < 0 || at == len(letters) && s.trie[id].form < 0 {
					continue
				}
				if same := slices.IndexFunc(next, func(other scored) bool { return other.id == id }); same >= 0 {
					score = max(score, next[same].value)
					next = slices.Delete(next, same, same+1)
				}
				next = offer(next, width, scored{id, score})
			}
		}
		beam, next = next, beam[:0]
	}
	for n := range beam {
		beam[n].id = s.trie[beam[n].id].form
	}
	return beam
}

// unaccented returns a word without its accents. The marks of other scripts are vowels or make other letters, and stay.
func unaccented(word string) string {
	return strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36f {
			return -1
		}
		return r
	}, norm.NFD.String(word))
}

// pattern is a word prepared for comparing with many, byte by byte.
type pattern struct {
	word string
	at   [math.MaxUint8 + 1]uint64
}

func newPattern(word string) *pattern {
	p := &pattern{word: word[:min(len(word), 64)]}
	for n := range len(p.word) {
		p.at[p.word[n]] |= 1 << n
	}
	return p
}

// likeness is the share of two words that is in their longest common subsequence, which is found
// by Hyyrö's bit-parallel method.
func (p *pattern) likeness(other string) float32 {
	unmatched := ^uint64(0)
	for n := range len(other) {
		matched := unmatched & p.at[other[n]]
		unmatched = (unmatched + matched) | (unmatched - matched)
	}
	return 2 * float32(bits.OnesCount64(^unmatched)) / float32(max(1, len(p.word)+len(other)))
}

func commonPrefix(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
