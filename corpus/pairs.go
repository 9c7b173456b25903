// The M of two documents is the size of an intersection. Give each document a set of features: its own
// words, and the translations of its words. A feature that two documents share is then a word of one
// with a translation in the other, so M is the number shared over the number of known words in both.
//
// The documents of one side are taken 512 at a time. Such a tile has, for each feature, one bit a
// document: a cache line. A document of the other side adds up the lines of its features with
// carry-save adders (Harley and Seal), which count all 512 intersections at once, one bit plane after
// another. The planes are then turned into numbers.

package corpus

import (
	"math"
	"math/bits"

	"calque/internal/parallel"
)

const (
	tileWords = 8
	tileWidth = 64 * tileWords
	// featureGroup is how many features the adders take at a step.
	featureGroup = 16
	// FullScore is the score of a pair whose M is 1.
	FullScore = math.MaxUint16
)

// tileLine has one bit for each document of a tile.
type tileLine [tileWords]uint64

// featureSpace numbers the stems of both halves that have a translation. Feature 0 is in no document,
// and pads lists.
type featureSpace struct {
	corpus  *Corpus
	feature [2][]int32 // by stem
	size    int
}

func newFeatureSpace(c *Corpus) *featureSpace {
	space := &featureSpace{corpus: c, size: 1}
	for _, h := range halves {
		space.feature[h] = make([]int32, len(c.links(h).To))
		for stem, translations := range c.links(h).To {
			if len(translations) > 0 {
				space.feature[h][stem] = int32(space.size)
				space.size++
			}
		}
	}
	return space
}

// features appends a document's features, with repeats, and counts its known words.
func (s *featureSpace) features(list []int32, h Half, doc int) (_ []int32, known int32) {
	links, own, other := s.corpus.links(h), s.feature[h], s.feature[h.other()]
	for _, t := range s.corpus.Side(h).bags()[doc].terms {
		if links.Known[t.stem] {
			known++
		}
		if own[t.stem] != 0 {
			list = append(list, own[t.stem])
			for _, translation := range links.To[t.stem] {
				list = append(list, other[translation])
			}
		}
	}
	return list, known
}

// profile is a document's distinct features, padded to whole groups, and its number of known words.
type profile struct {
	features []int32
	known    int32
}

func (s *featureSpace) profiles(h Half, docs []int) []profile {
	profiles := make([]profile, len(docs))
	lastSeenIn := perWorker[int32](s.size)
	parallel.Blocks(len(docs), 256, func(worker, from, to int) {
		var list []int32
		for n := from; n < to; n++ {
			list, profiles[n].known = s.features(list[:0], h, docs[n])
			kept, seen := list[:0], lastSeenIn[worker]
			for _, feature := range list {
				if seen[feature] != int32(n+1) {
					seen[feature], kept = int32(n+1), append(kept, feature)
				}
			}
			profiles[n].features = make([]int32, (len(kept)+featureGroup-1)/featureGroup*featureGroup)
			copy(profiles[n].features, kept)
		}
	})
	return profiles
}

// scorePairs gives visit the scores of each row, a document of the half h, against runs of columns,
// documents of the other half. Calls for different columns may be concurrent.
func (c *Corpus) scorePairs(h Half, rows, columns []int, visit func(row, firstColumn int, scores []uint16)) {
	space := newFeatureSpace(c)
	profiles := space.profiles(h, rows)
	// A multiplication by units[n] >> 32 divides by n known words.
	units := make([]uint64, len(c.Source.Stems)+len(c.Target.Stems)+1)
	for n := 1; n < len(units); n++ {
		units[n] = (FullScore<<32 + uint64(n) - 1) / uint64(n)
	}
	tiles := make([][]tileLine, parallel.Workers())
	parallel.Blocks(len(columns), tileWidth, func(worker, from, to int) {
		if tiles[worker] == nil {
			tiles[worker] = make([]tileLine, space.size)
		}
		tile := tiles[worker]
		clear(tile)
		var list []int32
		var known [tileWidth]int32
		for n, doc := range columns[from:to] {
			list, known[n] = space.features(list[:0], h.other(), doc)
			for _, feature := range list {
				tile[feature][n/64] |= 1 << (n % 64)
			}
		}
		var planes [32]tileLine
		var counts [tileWidth]uint32
		var scores [tileWidth]uint16
		for row, p := range profiles {
			used := planes[:max(8, bits.Len(uint(len(p.features))))]
			clear(used)
			addLines(used, tile, p.features)
			readPlanes(&counts, used)
			units := units[p.known:]
			for n, count := range &counts {
				scores[n] = uint16((uint64(count)*units[known[n]] + 1<<31) >> 32)
			}
			visit(row, from, scores[:to-from])
		}
	})
}

// addLinesPlain adds the features' lines to counters whose nth bits are in planes[n].
func addLinesPlain(planes, tile []tileLine, features []int32) {
	for ; len(features) > 0; features = features[8:] {
		f := features[:8]
		a, b, c, d := &tile[f[0]], &tile[f[1]], &tile[f[2]], &tile[f[3]]
		e, g, h, i := &tile[f[4]], &tile[f[5]], &tile[f[6]], &tile[f[7]]
		for w := range tileWords {
			ones, twosA := addBits(planes[0][w], a[w], b[w])
			ones, twosB := addBits(ones, c[w], d[w])
			twos, foursA := addBits(planes[1][w], twosA, twosB)
			ones, twosA = addBits(ones, e[w], g[w])
			ones, twosB = addBits(ones, h[w], i[w])
			twos, foursB := addBits(twos, twosA, twosB)
			fours, carry := addBits(planes[2][w], foursA, foursB)
			planes[0][w], planes[1][w], planes[2][w] = ones, twos, fours
			for n := 3; n < len(planes); n++ {
				planes[n][w], carry = planes[n][w]^carry, planes[n][w]&carry
			}
		}
	}
}

// addBits is 64 full adders.
func addBits(a, b, c uint64) (sum, carry uint64) { return a ^ b ^ c, a&b | (a^b)&c }

// readPlanesPlain turns bit planes into the numbers that they hold.
func readPlanesPlain(counts *[tileWidth]uint32, planes []tileLine) {
	clear(counts[:])
	for n := range planes {
		for w, word := range &planes[n] {
			for ; word != 0; word &= word - 1 {
				counts[w*64+bits.TrailingZeros64(word)] += 1 << n
			}
		}
	}
}
