// Phrases know the order only of words that were seen together. For any two neighbours in the source,
// a logistic regression says how likely their translations are to change places, as those of
// "weather report" do in French. It sees the two words, their endings, the words around them, and how
// often each follows a determiner, which tells nouns from verbs. Training also counts the little words
// that come between two that changed places ("de"), so that the decoder can supply one.

package phrase

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"calque/ngram"
	"calque/text/morph"
)

const (
	swapBits = 18
	swapRate = 0.15
	// rareBelow is the count under which a word is known by its ending alone, as an unknown one is.
	rareBelow   = 3
	mostLinkers = 4
)

// A word's role is all that the regression knows of it besides its spelling.
const (
	rareRole     = iota
	functionRole // a mark too
	contentRole  // and the next four, by how often it follows a determiner
)

// linker is what may come between two words that changed places.
type linker struct {
	Words   string
	LogProb float32
}

type swapModel struct {
	source  *ngram.Vocabulary
	roles   []byte // of each source word
	weights []float32
}

// swapWord is a word as the regression sees it.
type swapWord struct{ id, role, ending uint64 }

func (m *swapModel) describe(id ngram.Word, spelling string) swapWord {
	w := swapWord{id: uint64(id), role: uint64(m.roles[id])}
	if w.role == rareRole {
		w.id = uint64(ngram.Unknown)
	}
	for _, letter := range []byte(spelling[max(0, len(spelling)-3):]) {
		w.ending = w.ending<<8 | uint64(letter)
	}
	return w
}

// features returns the weights that bear on the words at i and i+1.
func (m *swapModel) features(words []swapWord, i int) (indices [14]uint32) {
	at := func(i int) swapWord {
		if i < 0 || i >= len(words) {
			return swapWord{id: uint64(ngram.End), role: functionRole}
		}
		return words[i]
	}
	before, left, right, after := at(i-1), words[i], words[i+1], at(i+2)
	roles := left.role<<4 | right.role
	kinds := min(left.role^functionRole, 1)<<1 | min(right.role^functionRole, 1)
	for n, feature := range [len(indices)][2]uint64{
		{kinds}, {roles}, {left.id}, {right.id}, {left.id, right.id}, {left.id, right.role}, {right.id, left.role},
		{left.ending, kinds}, {right.ending, kinds}, {left.ending & 0xff, roles}, {before.id, kinds}, {after.id, kinds},
		{before.role<<4 | after.role, roles}, {before.id, roles},
	} {
		indices[n] = uint32(mix(mix(uint64(n+1), feature[0]), feature[1]) % uint64(len(m.weights)))
	}
	return indices
}

func mix(hash, value uint64) uint64 {
	hash = (hash<<7 ^ hash>>31 ^ value) * 0x9e3779b97f4a7c15
	return hash ^ hash>>32
}

// logOdds is positive if a change of places is the more likely.
func (m *swapModel) logOdds(indices [14]uint32) (sum float32) {
	for _, index := range indices {
		sum += m.weights[index]
	}
	return sum
}

// swapLearner makes one pass of AdaGrad over the aligned pairs.
type swapLearner struct {
	swapModel
	squares         []float32
	target          *ngram.Vocabulary
	isTargetContent []bool
	linkers         map[string]int
}

func newSwapLearner(c *corpus) *swapLearner {
	size := min(1<<swapBits, 16*c.source.Len())
	l := &swapLearner{
		swapModel: swapModel{c.source, make([]byte, c.source.Len()), make([]float32, size)},
		squares:   make([]float32, size), target: c.target, linkers: map[string]int{},
	}
	for id, use := range c.sourceUses {
		l.roles[id] = roleOf(c.source.Text(ngram.Word(id)), use, c.from)
	}
	l.roles[ngram.Unknown] = rareRole
	for id := range ngram.Word(c.target.Len()) {
		l.isTargetContent = append(l.isTargetContent, isContent(strings.ToLower(c.target.Text(id)), c.to))
	}
	return l
}

func roleOf(word string, use sourceUse, language *morph.Language) byte {
	switch {
	case !isContent(word, language):
		return functionRole
	case use.count < rareBelow:
		return rareRole
	}
	level, _ := slices.BinarySearch([]float64{0.02, 0.1, 0.3, 0.55}, float64(use.afterDeterminer)/float64(use.count))
	return contentRole + byte(level)
}

func (l *swapLearner) learn(a *alignedPair) {
	words := make([]swapWord, len(a.source))
	for i, id := range a.source {
		words[i] = l.describe(id, l.source.Text(id))
	}
	reaches, _ := a.reaches()
	for i := range len(words) - 1 {
		left, right := reaches[i], reaches[i+1]
		isSwapped := right.last < left.first
		if left.isEmpty() || right.isEmpty() || !isSwapped && left.last >= right.first {
			continue
		}
		indices := l.features(words, i)
		gradient := float32(1 / (1 + math.Exp(-float64(l.logOdds(indices)))))
		if isSwapped {
			gradient--
			if words[i].role != functionRole && words[i+1].role != functionRole {
				l.countLinker(a.target[right.first:left.last+1], left.first-right.first)
			}
		}
		for _, index := range indices {
			l.squares[index] += gradient * gradient
			l.weights[index] -= swapRate * gradient / float32(math.Sqrt(float64(l.squares[index])+0.1))
		}
	}
}

// countLinker is given the translation of two words that changed places, and where the second part starts.
func (l *swapLearner) countLinker(both []ngram.Word, second int) {
	isContent := func(word ngram.Word) bool { return l.isTargetContent[word] }
	end := second + max(0, slices.IndexFunc(both[second:], isContent))
	start := end
	for start > 1 && !isContent(both[start-1]) {
		start--
	}
	if end-start <= 2 {
		var words []string
		for _, word := range both[start:end] {
			words = append(words, l.target.Text(word))
		}
		l.linkers[strings.Join(words, " ")]++
	}
}

// commonLinkers leaves out the empty one, and any that is seen in under 1% of cases.
func (l *swapLearner) commonLinkers() (common []linker) {
	total := 0
	for _, count := range l.linkers {
		total += count
	}
	for _, words := range slices.SortedFunc(maps.Keys(l.linkers), func(a, b string) int { return cmp.Or(l.linkers[b]-l.linkers[a], cmp.Compare(a, b)) }) {
		if count := l.linkers[words]; words != "" && words != number && len(common) < mostLinkers && 100*count >= total {
			common = append(common, linker{words, float32(math.Log(float64(count) / float64(total)))})
		}
	}
	return common
}
