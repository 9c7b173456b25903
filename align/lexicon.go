// The lexicon gives p(t|s), and likewise p(s|t), from the expected link counts c. A word's
// distribution is smoothed towards its stem's, and a stem's towards plain word frequency:
//
//	p(t|s) = (c(s,t) + likeness(s,t) + wordPrior × p(T|S) × p(t|T)) / (c(s) + wordPrior)
//	p(T|S) = (c(S,T) + stemPrior × p(T)) / (c(S) + stemPrior)
//
// S and T are the stems: a word's first few letters without accents, which needs no knowledge of
// the language. Likeness is a pseudo-count for words that are spelled alike. The counts of two
// words or stems are discounted first, which makes the distributions sparse.

package align

import (
	"hash/fnv"
	"math/bits"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	stemLetters   = 5
	wordPrior     = 8.0
	stemPrior     = 0.3
	leastLikeness = 0.4  // Dice coefficient of letter pairs
	leastNull     = 0.02 // the share of any word's occurrences that counts as unlinked
	// unseenTokens is added to the size of the corpus. In a tiny one every word would seem common,
	// and so a likely match for any other.
	unseenTokens = 500
)

// discount takes about 0.3 from a large count, and nearly all from a small one.
func discount(count float32) float32 { return count * count / (count + 0.3) }

// unknown is the id of a word or stem that training did not see.
const unknown = -1

// word is what the lexicon knows of one word of one language.
type word struct {
	id, stem int32
	spelling
	stemFrequency float32 // p(T)
	shareOfStem   float32 // p(t|T)
	null          float32 // p(t|none)
	perLink       float32 // 1 / (c(s) + wordPrior)
	perStemLink   float32 // 1 / (c(S) + stemPrior)
}

// spelling is a sketch of a word for quick comparison.
type spelling struct {
	hash    uint64
	bigrams [2]uint64 // a set of hashed letter pairs; empty for a word that must match exactly
	size    int32     // bits in bigrams
}

// spell returns the sketch and the stem of a token.
func spell(token string) (spelling, string) {
	var letters []rune
	numeric := false
	for _, r := range norm.NFD.String(token) {
		// Only the accents of Latin, Greek and Cyrillic: other scripts write vowels as marks.
		if r < 0x300 || r > 0x36f {
			letters = append(letters, r)
			numeric = numeric || unicode.IsDigit(r)
		}
	}
	hash := fnv.New64a()
	hash.Write([]byte(string(letters)))
	s := spelling{hash: hash.Sum64()}
	if numeric || len(letters) < 4 {
		return s, string(letters)
	}
	previous := ' '
	for _, r := range letters {
		bit := (uint64(previous)<<21 | uint64(r)) * 0x9e3779b97f4a7c15
		bit = (bit ^ bit>>32) * 0x9e3779b97f4a7c15 >> 57
		s.bigrams[bit/64] |= 1 << (bit % 64)
		previous = r
	}
	s.size = int32(bits.OnesCount64(s.bigrams[0]) + bits.OnesCount64(s.bigrams[1]))
	return s, string(letters[:min(len(letters), stemLetters)])
}

// likeness is 1 for words that differ at most in accents, and 0 for words that are not alike.
func (s *spelling) likeness(t *spelling) float32 {
	if s.hash == t.hash {
		return 1
	}
	shared := bits.OnesCount64(s.bigrams[0]&t.bigrams[0]) + bits.OnesCount64(s.bigrams[1]&t.bigrams[1])
	if shared < 3 {
		return 0
	}
	dice := float32(2*shared) / float32(s.size+t.size)
	return max(0, (dice-leastLikeness)/(1-leastLikeness))
}

// vocabulary holds the words of one language.
type vocabulary struct {
	ids, stemIDs map[string]int32
	words        []word
	counts       []int     // occurrences of each word
	stemWords    [][]int32 // the words of each stem
	tokens       float32   // in the training text, plus unseenTokens
}

// learn fills the vocabulary from one side of each pair, and returns those sides as ids.
func (v *vocabulary) learn(pairs []Pair, side func(Pair) []string) [][]int32 {
	v.ids, v.stemIDs = map[string]int32{}, map[string]int32{}
	total := 0
	for _, pair := range pairs {
		total += len(side(pair))
	}
	ids, sentences := make([]int32, 0, total), make([][]int32, len(pairs))
	for n, pair := range pairs {
		start := len(ids)
		for _, token := range side(pair) {
			id, seen := v.ids[token]
			if !seen {
				id, v.counts = v.add(token), append(v.counts, 0)
			}
			v.counts[id]++
			ids = append(ids, id)
		}
		sentences[n] = ids[start:]
	}
	v.tokens = float32(total + unseenTokens)
	for _, ids := range v.stemWords {
		stemCount := 0
		for _, id := range ids {
			stemCount += v.counts[id]
		}
		for _, id := range ids {
			w := &v.words[id]
			w.stemFrequency, w.shareOfStem = float32(stemCount)/v.tokens, float32(v.counts[id])/float32(stemCount)
		}
	}
	return sentences
}

func (v *vocabulary) add(token string) int32 {
	sketch, stem := spell(token)
	stemID, seen := v.stemIDs[stem]
	if !seen {
		stemID = int32(len(v.stemWords))
		v.stemIDs[stem], v.stemWords = stemID, append(v.stemWords, nil)
	}
	id := int32(len(v.words))
	v.ids[token], v.words = id, append(v.words, word{id: id, stem: stemID, spelling: sketch})
	v.stemWords[stemID] = append(v.stemWords[stemID], id)
	return id
}

// lookup returns a token's word. An unseen one counts as seen once, and has its stem's links.
func (v *vocabulary) lookup(token string) word {
	if id, seen := v.ids[token]; seen {
		return v.words[id]
	}
	sketch, stem := spell(token)
	once := 1 / v.tokens
	w := word{id: unknown, stem: unknown, spelling: sketch, stemFrequency: once, null: once,
		perLink: 1 / wordPrior, perStemLink: 1 / stemPrior}
	if stemID, seen := v.stemIDs[stem]; seen {
		sibling := &v.words[v.stemWords[stemID][0]]
		w.stem, w.stemFrequency, w.perStemLink = stemID, sibling.stemFrequency, sibling.perStemLink
	}
	w.shareOfStem = once / w.stemFrequency
	return w
}

// setLinks records c(s), the number of links of each word. Its other occurrences come from no word.
func (v *vocabulary) setLinks(links []float32) {
	unlinked := func(id int) float32 {
		count := float32(v.counts[id])
		return max(count-links[id], 0) + leastNull*count
	}
	total := float64(unseenTokens)
	for id := range v.words {
		total += float64(unlinked(id))
	}
	for id := range v.words {
		v.words[id].null = unlinked(id) / float32(total)
	}
	for _, ids := range v.stemWords {
		var stemLinks float32
		for _, id := range ids {
			stemLinks += links[id]
		}
		for _, id := range ids {
			v.words[id].perLink, v.words[id].perStemLink = 1/(links[id]+wordPrior), 1/(stemLinks+stemPrior)
		}
	}
}

type lexicon struct {
	source, target       vocabulary
	wordLinks, stemLinks table // c(s,t) and c(S,T), after the discount
}

// probabilities returns p(t|s) and p(s|t).
func (x *lexicon) probabilities(s, t *word) (fwd, rev float32) {
	var links float32
	// Words have no more links than their stems have.
	stemLinks := x.stemLinks.at(s.stem, t.stem)
	if stemLinks > 0 {
		links = x.wordLinks.at(s.id, t.id)
	}
	return smooth(s, t, links, stemLinks)
}

// smooth is the formula atop this file, in both directions.
func smooth(s, t *word, links, stemLinks float32) (fwd, rev float32) {
	links += s.likeness(&t.spelling)
	fwd = (stemLinks + stemPrior*t.stemFrequency) * s.perStemLink * t.shareOfStem
	rev = (stemLinks + stemPrior*s.stemFrequency) * t.perStemLink * s.shareOfStem
	return (links + wordPrior*fwd) * s.perLink, (links + wordPrior*rev) * t.perLink
}
