// The second language model sees each of the commonest target words as itself, and any other as its
// class. Words share a class if they have like neighbours and like endings, which sorts them by part of
// speech, gender and number. So "une" is known to fit a noun that it was never seen with.
//
// The classes are a mixture of multinomials, fitted by hard EM to a sample of each word's uses. At
// first, a word goes with the common word that most often comes before it. A word that the bitext lacks
// takes the commonest class among the words that end as it does.

package phrase

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"calque/internal/parallel"
	"calque/ngram"
	"calque/text"
)

const (
	// commonWords is how many of the commonest target words are their own classes.
	commonWords = 200
	// sharedClasses is how many classes the other words have, at most.
	sharedClasses = 64
	classRounds   = 6
	// sampledUses is how many of a word's uses are looked at.
	sampledUses = 50
	// classPrior is how many observations the shares over all classes count for, within each.
	classPrior = 200
)

// spellings describe a word ever more closely: by its capital and whether a vowel opens it, and then by
// its last letters too.
func spellings(word string) (all [4]string) {
	letters, opening := []rune(strings.ToLower(word)), ""
	if len(letters) == 0 || !unicode.IsLetter(letters[0]) || digitsOf(word) != "" {
		return [...]string{"0", "00", "000", "0000"}
	}
	if first, _ := utf8.DecodeRuneInString(norm.NFD.String(string(letters[0]))); strings.ContainsRune("aeiou", first) {
		opening = "V"
	}
	if text.StartsUpper(word) {
		opening += "C"
	}
	for n := range all {
		all[n] = opening + strconv.Itoa(n+1) + string(letters[max(0, len(letters)-n):])
	}
	return all
}

// classifier numbers the common words from 0, then the shared classes, then one for words that have none yet.
type classifier struct {
	common     []ngram.Word
	members    []member
	classes    []int32 // of each target word
	neighbours [][2]ngram.Word
	spellings  int // how many distinct ones the members have
}

// member is a word that is not common.
type member struct {
	word       ngram.Word
	start, end int // of its uses, in neighbours
	spellings  [4]int32
}

// classify returns the class of each target word, and the classes' names.
func (c *corpus) classify(ctx context.Context) ([]ngram.Word, *ngram.Vocabulary, error) {
	k := newClassifier(c.target, c.targetCounts)
	if err := k.sample(ctx, c); err != nil {
		return nil, nil, err
	}
	k.seed()
	for range classRounds {
		if k.reassign(); ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
	}
	classes, names := make([]ngram.Word, len(k.classes)), ngram.NewVocabulary()
	for word, class := range k.classes {
		name := "class " + strconv.Itoa(int(class))
		if int(class) < len(k.common) {
			name = c.target.Text(ngram.Word(word))
		}
		classes[word] = names.Add(name)
	}
	return classes, names, nil
}

func newClassifier(target *ngram.Vocabulary, counts []uint32) *classifier {
	k := &classifier{classes: make([]int32, target.Len())}
	threshold := slices.Sorted(slices.Values(counts))[max(0, len(counts)-commonWords)]
	numbers, uses := map[string]int32{}, 0
	for word := range ngram.Word(target.Len()) {
		if word <= ngram.End || counts[word] > threshold {
			k.classes[word], k.common = int32(len(k.common)), append(k.common, word)
			continue
		}
		m := member{word: word, start: uses, end: uses}
		for n, spelling := range spellings(target.Text(word)) {
			if _, found := numbers[spelling]; !found {
				numbers[spelling] = int32(len(numbers))
			}
			m.spellings[n] = numbers[spelling]
		}
		k.members, uses = append(k.members, m), uses+int(min(counts[word], sampledUses))
	}
	for _, m := range k.members {
		k.classes[m.word] = int32(len(k.common) + sharedClasses)
	}
	k.neighbours, k.spellings = make([][2]ngram.Word, uses), len(numbers)
	return k
}

// sample notes the neighbours of evenly spaced uses of each member.
func (k *classifier) sample(ctx context.Context, c *corpus) error {
	members, seen := make([]*member, len(k.classes)), make([]uint32, len(k.classes))
	for n := range k.members {
		members[k.members[n].word] = &k.members[n]
	}
	var padded []ngram.Word
	return c.each(ctx, func(pair sentencePair) {
		padded = append(append(append(padded[:0], ngram.Begin), pair.target...), ngram.End)
		for j, word := range pair.target {
			if m := members[word]; m != nil && seen[word]%((c.targetCounts[word]-1)/sampledUses+1) == 0 {
				k.neighbours[m.end] = [2]ngram.Word{padded[j], padded[j+2]}
				m.end++
			}
			seen[word]++
		}
	})
}

// seed gives a class to each of the common words that are most often a member's usual forerunner.
func (k *classifier) seed() {
	usual, followers := make([]int, len(k.members)), make([]int, len(k.common))
	counts := make([]int, len(k.common))
	for n, m := range k.members {
		clear(counts)
		for _, use := range k.neighbours[m.start:m.end] {
			if class := int(k.classes[use[0]]); class < len(k.common) {
				counts[class]++
			}
		}
		usual[n] = slices.Index(counts, slices.Max(counts))
		followers[usual[n]] += counts[usual[n]]
	}
	leaders := make([]int, len(k.common))
	for n := range leaders {
		leaders[n] = n
	}
	slices.SortStableFunc(leaders, func(a, b int) int { return cmp.Compare(followers[b], followers[a]) })
	for n, m := range k.members {
		k.classes[m.word] = int32(len(k.common) + min(slices.Index(leaders, usual[n]), sharedClasses))
	}
}

// observe visits what is seen of a member: the class before each use, the class after, and its spellings.
func (k *classifier) observe(m *member, visit func(feature int)) {
	side := len(k.common) + sharedClasses + 1
	for _, use := range k.neighbours[m.start:m.end] {
		visit(int(k.classes[use[0]]))
		visit(side + int(k.classes[use[1]]))
	}
	for _, spelling := range m.spellings {
		visit(2*side + int(spelling))
	}
}

// reassign estimates each class from its members, and moves each member to the likeliest.
func (k *classifier) reassign() {
	spelled := 2 * (len(k.common) + sharedClasses + 1) // the first feature that is a spelling
	logProbs := make([][sharedClasses]float32, spelled+k.spellings)
	var sizes [sharedClasses]float32
	var totals [2][sharedClasses]float32 // of neighbours, and of spellings
	for n := range k.members {
		if class := int(k.classes[k.members[n].word]) - len(k.common); class < sharedClasses {
			sizes[class]++
			k.observe(&k.members[n], func(feature int) {
				logProbs[feature][class]++
				totals[min(feature/spelled, 1)][class]++
			})
		}
	}
	for feature := range logProbs {
		counts, total := &logProbs[feature], &totals[min(feature/spelled, 1)]
		overall := float64(sum(counts[:])+1) / float64(sum(total[:])+1)
		for class, count := range counts {
			counts[class] = float32(math.Log((float64(count) + classPrior*overall) / (float64(total[class]) + classPrior)))
		}
	}
	for class, size := range sizes {
		sizes[class] = float32(math.Log(float64(size) + 1e-9))
	}
	moved := slices.Clone(k.classes)
	parallel.For(len(k.members), func(_, n int) {
		scores := sizes
		k.observe(&k.members[n], func(feature int) {
			for class, logProb := range &logProbs[feature] {
				scores[class] += logProb
			}
		})
		moved[k.members[n].word] = int32(len(k.common) + slices.Index(scores[:], slices.Max(scores[:])))
	})
	k.classes = moved
}

func sum(values []float32) (total float32) {
	for _, value := range values {
		total += value
	}
	return total
}

// classesBySpelling returns the commonest class of each spelling that a few words have.
func (m *model) classesBySpelling() map[string]ngram.Word {
	const leastWords = 3
	type vote struct {
		spelling string
		class    ngram.Word
	}
	votes, best := map[vote]int{}, map[string]ngram.Word{}
	for word := ngram.End + 1; int(word) < len(m.classes); word++ {
		for _, spelling := range spellings(m.target.Text(word)) {
			v := vote{spelling, m.classes[word]}
			if votes[v]++; votes[v] >= leastWords && votes[v] > votes[vote{spelling, best[spelling]}] {
				best[spelling] = v.class
			}
		}
	}
	return best
}

// classOf returns the class of a word that the bitext lacks.
func (m *model) classOf(word string) (class ngram.Word) {
	for _, spelling := range spellings(word) {
		class = cmp.Or(m.spelledClasses()[spelling], class)
	}
	return class
}
