// A pool can be far larger than what a method can compare pair by pair, so it is pruned as it streams
// past. Each of its documents gets one score against the base corpus, and only the best are held. A
// score depends on the document and the base alone, so shards can be scored anywhere, in any order.

package corpus

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"calque/documents"
	"calque/internal/parallel"
)

const (
	// DefaultCandidates is how many of a pool's documents are held, a side, unless the corpus needs more.
	DefaultCandidates = 40_000
	// CheckedDocuments is how many at the start of each of a pool's paths have their language checked.
	CheckedDocuments = 1000
	// shardBytes of text make a shard that is worth what analysing one costs to start.
	shardBytes = 32 << 20
)

// Key identifies a document by its text, since ids can clash between files.
type Key uint64

// KeyOf returns the key of a document.
func KeyOf(d documents.Document) Key { return keyOf(d.Text) }

func keyOf(s string) Key {
	sum := sha256.Sum256([]byte(s))
	return Key(binary.LittleEndian.Uint64(sum[:]))
}

// ScoreShard says how much a method would want each of some outside documents in the language of one
// half. Greedy takes a document's best M with the other half, Cluster its mean M, and Cover what it
// tells of the corpus's words and subjects. It is safe for concurrent use, and quickest on thousands of documents.
func (c *Corpus) ScoreShard(method Method, h Half, shard []documents.Document) []float32 {
	scores := make([]float32, len(shard))
	if method == Random {
		return scores // the order of keys is random enough
	}
	sides := [2]*Side{c.Source, c.Target}
	sides[h] = Analyze(shard, sides[h].Language)
	if method == Cover {
		return c.worth(h, sides[h])
	}
	mixed := New(sides[SourceHalf], sides[TargetHalf], c.Dictionary)
	all, totals := mixed.All(), make([]uint64, len(shard))
	mixed.scorePairs(h.other(), all[h.other()], all[h], func(_, firstColumn int, row []uint16) {
		totals := totals[firstColumn:][:len(row)]
		if method == Greedy {
			for n, score := range row {
				totals[n] = max(totals[n], uint64(score))
			}
			return
		}
		for n, score := range row {
			totals[n] += uint64(score)
		}
	})
	for n, total := range totals {
		if scores[n] = float32(total) / FullScore; method == Cluster {
			scores[n] /= float32(len(all[h.other()]))
		}
	}
	return scores
}

// Pool names outside documents, and says how to prune them.
type Pool struct {
	Paths      [2][]string // by half
	Method     Method
	Candidates int // the most documents to hold a side; 0 means the default
	// Scores, if not nil, spares the scoring of the documents that it has.
	Scores *PoolScores
}

// PoolCount says what became of one half of a pool.
type PoolCount struct {
	Documents  int `json:"documents"`
	Repeated   int `json:"repeated"`   // those whose text is in the base, or earlier in the pool
	Candidates int `json:"candidates"` // those left after pruning
}

// Pruned reports whether there were more documents than could be held.
func (c PoolCount) Pruned() bool { return c.Candidates < c.Documents-c.Repeated }

// defaultCandidates leaves a choice to the methods that add as much as the corpus has. The published
// ones must hold a score for each pair, and so get no more for a large corpus.
func (c *Corpus) defaultCandidates(method Method) int {
	if method == Cluster || method == Greedy {
		return DefaultCandidates
	}
	return max(DefaultCandidates, len(c.Source.Texts)+len(c.Target.Texts))
}

// ReadPool reads a pool once, in bounded memory, and returns its candidates in their order.
func (c *Corpus) ReadPool(pool Pool) (candidates [2][]documents.Document, counts [2]PoolCount, err error) {
	var errs [2]error
	parallel.For(2, func(_, n int) {
		list := shortlist{corpus: c, half: Half(n), pool: pool, most: cmp.Or(pool.Candidates, c.defaultCandidates(pool.Method))}
		counts[n], errs[n] = c.eachShard(list.half, c.PoolDocuments(list.half, pool.Paths[n], documents.Each), list.add)
		for _, held := range list.held {
			candidates[n] = append(candidates[n], held.Document)
		}
		counts[n].Candidates = len(list.held)
	})
	return candidates, counts, cmp.Or(errs[:]...)
}

// PoolDocuments returns what read finds at the paths of one half of a pool. The stream fails if the
// first documents of a path are in another language, or if none at all has words.
func (c *Corpus) PoolDocuments(h Half, paths []string, read func(path string, visit func(documents.Document) error) error) documents.Stream {
	name, language := "pool's "+h.String(), c.Side(h).Language
	return func(visit func(documents.Document) error) error {
		count, hasWords := 0, false
		for _, path := range paths {
			var first []documents.Document
			check := func() error { return checkLanguage(name, path, first, language, c.Side(h.other()).Language) }
			err := read(path, func(d documents.Document) error {
				count, hasWords = count+1, hasWords || hasLetters(d)
				if len(first) < CheckedDocuments {
					if first = append(first, d); len(first) == CheckedDocuments {
						if err := check(); err != nil {
							return err
						}
					}
				}
				return visit(d)
			})
			if err == nil && len(first) < CheckedDocuments {
				err = check()
			}
			if err != nil {
				return err
			}
		}
		if len(paths) > 0 && !hasWords {
			return emptySide(name, paths, count, language)
		}
		return nil
	}
}

// eachShard visits the documents of a pool that are new to the corpus.
func (c *Corpus) eachShard(h Half, pool documents.Stream, visit func([]documents.Document)) (count PoolCount, err error) {
	seen := map[Key]bool{}
	for _, d := range c.Side(h).Documents {
		seen[KeyOf(d)] = true
	}
	var shard []documents.Document
	size := 0
	err = pool(func(d documents.Document) error {
		count.Documents++
		if key := KeyOf(d); seen[key] {
			count.Repeated++
		} else {
			seen[key], shard, size = true, append(shard, d), size+len(d.Text)
		}
		if size >= shardBytes {
			visit(shard)
			shard, size = nil, 0
		}
		return nil
	})
	if err == nil && len(shard) > 0 {
		visit(shard)
	}
	return count, err
}

// shortlist holds the best documents so far, in their order. It scores none until it has too many.
type shortlist struct {
	corpus *Corpus
	half   Half
	pool   Pool
	most   int
	held   []heldDocument
	scored int // how many of those held have a score
}

type heldDocument struct {
	documents.Document
	key   Key
	score float32
}

func (s *shortlist) add(shard []documents.Document) {
	for _, d := range shard {
		s.held = append(s.held, heldDocument{Document: d, key: KeyOf(d)})
	}
	if len(s.held) <= s.most {
		return
	}
	var missing []documents.Document
	var positions []int
	for n := s.scored; n < len(s.held); n++ {
		held, found := &s.held[n], false
		if s.pool.Scores != nil {
			held.score, found = s.pool.Scores.Scores[s.half][held.key]
		}
		if !found {
			missing, positions = append(missing, held.Document), append(positions, n)
		}
	}
	if len(missing) > 0 {
		for n, score := range s.corpus.ScoreShard(cmp.Or(s.pool.Method, Cover), s.half, missing) {
			s.held[positions[n]].score = score
		}
	}
	order := span(0, len(s.held))
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(s.held[b].score, s.held[a].score), cmp.Compare(s.held[a].key, s.held[b].key))
	})
	slices.Sort(order[:s.most])
	s.held, s.scored = pick(s.held, order[:s.most]), s.most
}

// ScorePool scores every document of a pool.
func (c *Corpus) ScorePool(method Method, paths [2][]string) (*PoolScores, error) {
	scores := c.NewPoolScores(method)
	var errs [2]error
	parallel.For(2, func(_, n int) {
		scores.Scores[n], errs[n] = c.ScoreStream(method, Half(n), c.PoolDocuments(Half(n), paths[n], documents.Each))
	})
	return scores, cmp.Or(errs[:]...)
}

// ScoreStream scores the documents that are new to the corpus, in any part of one half of a pool.
func (c *Corpus) ScoreStream(method Method, h Half, pool documents.Stream) (map[Key]float32, error) {
	scores := map[Key]float32{}
	_, err := c.eachShard(h, pool, func(shard []documents.Document) {
		for d, score := range c.ScoreShard(method, h, shard) {
			scores[KeyOf(shard[d])] = score
		}
	})
	return scores, err
}
