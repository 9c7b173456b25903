// Before the search, each stretch of the sentence gets its options: its best translations from the
// table and the lexicon, scored as far as they can be without knowing their neighbours.

package phrase

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"calque/ngram"
	"calque/text"
)

const (
	// optionsKept is how many translations of one stretch the search may try.
	optionsKept = 20
	// cachedOptions bounds the options that a decoder remembers from one sentence to the next.
	cachedOptions = 50_000
	// borrowBelow is the count under which a word borrows translations from others of its stem.
	borrowBelow = 3
	// linkerOdds are the least log-odds of a change of places at which a word is offered a linker.
	linkerOdds = -1.5
	// nameOdds are those of two words that both stay as they are, and so are most likely one name.
	nameOdds = -4
	// lastResort is the log-probability of copying an unknown word, which any longer phrase should beat.
	lastResort = -8
)

// option is one translation of a stretch of the source.
type option struct {
	words    [2][]ngram.Word // as each language model knows them
	links    []byte          // for each word, a mask of the stretch's units; nil links all to all
	pieces   []piece         // the words as they are written, if they are not the vocabulary's
	features vector
	// orientations are log-probabilities, like the features from toPrevious on.
	orientations [2 * orientations]float32
	score        float32 // of the features
	estimate     float32 // with the language models' scores out of context
	hash         uint64  // of the words
	hashPower    uint64  // by which the hash of what comes before is multiplied
}

// piece is a word that does not come from the table.
type piece struct {
	text    string
	touches bool // the piece before it
}

// usualOrientations serve an option that the table lacks.
var usualOrientations = [2 * orientations]float32{-0.5, -1.8, -1.5, -0.5, -1.8, -1.5}

// sentence is a source text, ready for the search.
type sentence struct {
	text  string
	units []unit
	words []ngram.Word
	// options[start][length-1] are best first. Every unit starts some option or is inside one.
	options [][][]*option
	// swapOdds[i] are the log-odds that units i and i+1 change places.
	swapOdds []float32
}

func (d *decoder) newSentence(source string) *sentence {
	s := &sentence{text: source, units: cut(source, d.from)}
	described, keys := make([]swapWord, len(s.units)), make([]string, len(s.units))
	for i, u := range s.units {
		if keys[i] = u.Norm; isAnyNumber(u) {
			keys[i] = number
		}
		s.words = append(s.words, d.source.ID(keys[i]))
		described[i] = d.swaps.describe(s.words[i], keys[i])
	}
	s.options, s.swapOdds = make([][][]*option, len(s.units)), make([]float32, len(s.units))
	for start := range s.units {
		for end, goesOn := start+1, true; end <= min(start+maxPhrase, len(s.units)) && (goesOn || end-start <= d.lexicon.longest); end++ {
			found := d.lookUp(keys[start:end], s.words[start:end], goesOn)
			s.options[start], goesOn = append(s.options[start], found.options), found.goesOn
		}
		d.addCopy(s, start)
	}
	for i := range len(s.units) - 1 {
		s.swapOdds[i] = d.swaps.logOdds(d.swaps.features(described, i))
		switch {
		case d.staysItself(s, i) && d.staysItself(s, i+1):
			s.swapOdds[i] = min(s.swapOdds[i], nameOdds)
		case s.swapOdds[i] > linkerOdds && described[i].role != functionRole && described[i+1].role != functionRole:
			d.addLinkers(s, i)
		}
	}
	return s
}

// staysItself reports whether a unit's best translation is spelled as it is.
func (d *decoder) staysItself(s *sentence, at int) bool {
	best := s.options[at][0][0]
	return len(best.words[0]) == 1 && strings.EqualFold(d.spell(best, 0), s.units[at].Norm)
}

// lookedUp is what the table and the lexicon have for a phrase.
type lookedUp struct {
	options []*option
	goesOn  bool // the table has a longer phrase that starts with it
}

func (d *decoder) lookUp(keys []string, words []ngram.Word, mayBeInTable bool) (found lookedUp) {
	key := strings.Join(keys, " ")
	if cached, isCached := d.cache[key]; isCached {
		return cached
	}
	var count uint64
	var translations []byte
	if mayBeInTable {
		count, translations, found.goesOn = d.table.find(words)
	}
	for len(translations) > 0 {
		var o *option
		o, translations = d.tableOption(keys, translations)
		found.options = append(found.options, o)
	}
	guesses := d.lexicon.entries[key]
	if len(keys) == 1 && count < borrowBelow && guesses == nil && isContent(key, d.from) && digitsOf(key) == "" {
		guesses = d.borrowedGuesses(key)
	}
	for _, g := range guesses {
		o := d.guessedOption(g, count)
		if at := slices.IndexFunc(found.options, func(other *option) bool { return other.pieces == nil && slices.Equal(other.words[0], o.words[0]) }); at >= 0 {
			found.options[at].features[listed] = 1
		} else {
			found.options = append(found.options, o)
		}
	}
	for _, o := range found.options {
		d.finish(o)
	}
	if found.options = bestOptions(found.options); len(found.options) > 1 {
		if d.cacheSize += len(found.options); d.cacheSize > cachedOptions {
			d.cache, d.cacheSize = map[string]lookedUp{}, 0
		}
		d.cache[strings.Clone(key)] = found
	}
	return found
}

func bestOptions(options []*option) []*option {
	slices.SortStableFunc(options, func(a, b *option) int { return cmp.Compare(b.estimate, a.estimate) })
	kept := min(len(options), optionsKept)
	clear(options[kept:])
	return options[:kept:kept]
}

func (d *decoder) tableOption(keys []string, translations []byte) (o *option, rest []byte) {
	words, links, costs, rest := cutTranslation(translations)
	o = &option{words: [2][]ngram.Word{words, make([]ngram.Word, len(words))}, links: links}
	for n := range firstOrientation {
		o.features[n] = -costStep * float32(costs[n])
	}
	for n := range o.orientations {
		o.orientations[n] = -costStep * float32(costs[firstOrientation+n])
	}
	if count := int(costs[storedCount]); count <= 2 {
		o.features[seenOnce+count-1] = 1
	}
	var linked byte
	for j, word := range words {
		o.words[1][j], linked = d.classes[word], linked|links[j]
		if links[j] == 0 && isContent(strings.ToLower(d.target.Text(word)), d.to) {
			o.features[inventedWords]++
		}
	}
	for i, key := range keys {
		if linked>>i&1 == 0 && isContent(key, d.from) {
			o.features[droppedWords]++
		}
	}
	return o, rest
}

// literalOption returns an option that writes a phrase as it is given.
func (m *model) literalOption(phrase string) *option {
	o := &option{orientations: usualOrientations}
	units := cut(phrase, m.to)
	for j, u := range units {
		word := written(phrase, u)
		if isAnyNumber(u) {
			word = number
		}
		id := m.target.ID(word)
		class := m.classes[id]
		if id == ngram.Unknown {
			class = m.classOf(word)
		}
		o.words[0], o.words[1] = append(o.words[0], id), append(o.words[1], class)
		o.pieces = append(o.pieces, piece{phrase[u.Start:u.End], j > 0 && units[j-1].End == u.Start})
	}
	return o
}

// guessedOption weighs a guess as part of one more occurrence of a phrase that has count already.
func (m *model) guessedOption(g guess, count uint64) *option {
	o := m.literalOption(g.text)
	logProb := float32(math.Log(g.share / float64(count+1)))
	// A common word has other sources, which the language model's liking for it must not hide.
	var state ngram.State
	familiarity := m.languageModels[0].Advance(&state, o.words[0][0]) - m.languageModels[0].Advance(new(ngram.State), ngram.Unknown)
	reverse := float32(math.Log(g.share))/2 - math.Ln10*familiarity/2 - 1
	o.features = vector{targetGivenSource: logProb, sourceGivenTarget: reverse, lexicalTarget: logProb - float32(len(o.pieces)), lexicalSource: reverse, guessed: 1}
	return o
}

// finish sets what follows from an option's words and features.
func (m *model) finish(o *option) *option {
	o.features[wordCount], o.features[phraseCount] = float32(len(o.words[0])), 1
	o.score = o.features.dot(&m.Weights)
	o.estimate, o.hash, o.hashPower = o.score, 0, 1
	for n, languageModel := range m.languageModels {
		o.estimate += m.Weights[wordModel+n] * advance(languageModel, new(ngram.State), o.words[n])
	}
	for j, word := range o.words[0] {
		hash := mix(1, uint64(word))
		if word == ngram.Unknown {
			for _, r := range o.pieces[j].text {
				hash = mix(hash, uint64(r))
			}
		}
		const base = 0x100000001b3
		o.hash, o.hashPower = o.hash*base+hash, o.hashPower*base
	}
	return o
}

// advance returns the natural log-probability of words.
func advance(m *ngram.Model, state *ngram.State, words []ngram.Word) (logProb float32) {
	for _, word := range words {
		logProb += m.Advance(state, word)
	}
	return logProb * math.Ln10
}

// addCopy lets a unit stand for itself if it has no translation, or looks like a name. A name that
// only a lexicon knows, as a common word, is never translated.
func (d *decoder) addCopy(s *sentence, at int) {
	u, options := s.units[at], slices.Clone(s.options[at][0])
	typed := s.text[u.Start:u.End]
	isName := u.Kind == text.Word && text.StartsUpper(typed) && !opensSentence(s.units, at) && isContent(u.Norm, d.from) && !d.from.Capitalized(u.Norm)
	if isName {
		options = slices.DeleteFunc(options, func(o *option) bool { return o.pieces != nil && !text.StartsUpper(o.pieces[0].text) })
	}
	if len(options) == 0 || isName {
		o := d.literalOption(typed)
		if len(options) > 0 {
			o.features[copiedName] = 1
		} else {
			o.features[sourceGivenTarget] = lastResort
		}
		s.options[at][0] = bestOptions(append(options, d.finish(o)))
	}
}

// addLinkers offers a word's best translations again, each after each linker.
func (d *decoder) addLinkers(s *sentence, at int) {
	const linkedOptions = 3
	options := slices.Clone(s.options[at][0])
	for _, o := range options[:min(len(options), linkedOptions)] {
		for _, l := range d.Linkers {
			linked := d.literalOption(l.Words)
			linked.links = append(make([]byte, len(linked.pieces)), slices.Repeat([]byte{1}, len(o.words[0]))...)
			for j, word := range o.words[0] {
				linked.words[0], linked.words[1] = append(linked.words[0], word), append(linked.words[1], o.words[1][j])
				if o.pieces == nil {
					linked.pieces = append(linked.pieces, piece{text: d.target.Text(word)})
				}
			}
			linked.pieces, linked.features = append(linked.pieces, o.pieces...), o.features
			linked.features[linkerAdded] = 1
			linked.features[lexicalTarget] += l.LogProb
			linked.orientations = [...]float32{-3, -0.2, -2, -2, -2, -0.3}
			options = append(options, d.finish(linked))
		}
	}
	slices.SortStableFunc(options, func(a, b *option) int { return cmp.Compare(b.estimate, a.estimate) })
	s.options[at][0] = options
}
