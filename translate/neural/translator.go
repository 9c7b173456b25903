// Package neural runs OPUS-MT (Marian) and T5 translation models in Go.
package neural

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"calque/internal/parallel"
	"calque/internal/sentencepiece"
	"calque/text"
	"calque/translate"
)

// MaxBeam is the widest beam, and so the longest n-best list.
const MaxBeam = shortlistLength

// Translator is a model, ready for one language pair. It is safe for concurrent use.
type Translator struct {
	name, id       string
	network        *network
	source, target *vocabulary
	prefix         []int32 // tells a model of several languages which to write
	views          []view  // of the step that writes a token, and of the step that reads it back
	release        func() error

	mutex sync.Mutex
	idle  []*worker // kept for their memory
}

// Name returns the model's name on the hub, or its folder.
func (t *Translator) Name() string { return t.name }

// ID implements translate.Translator.
func (t *Translator) ID() string { return t.id }

// Abilities implements translate.Translator.
func (t *Translator) Abilities() translate.Abilities {
	return translate.Abilities{Attention: true, Scoring: true, Constraints: true}
}

// Close unmaps the model. The translator must not be used afterwards.
func (t *Translator) Close() error { return t.release() }

// Translate implements translate.Translator. A text with no tokens, or with more than the model
// can read, gets no candidates.
func (t *Translator) Translate(ctx context.Context, requests []translate.Request, deliver func(int, []translate.Candidate)) error {
	var taken atomic.Int64
	var delivering sync.Mutex
	next := func() *sentence {
		for {
			index := int(taken.Add(1)) - 1
			if index >= len(requests) {
				return nil
			}
			answer := func(candidates []translate.Candidate) {
				delivering.Lock()
				defer delivering.Unlock()
				deliver(index, candidates)
			}
			if s := t.prepare(requests[index], answer); s != nil {
				return s
			}
			answer(nil)
		}
	}
	workers := min(parallel.Workers(), len(requests))
	failures := make([]error, workers)
	parallel.For(workers, func(_, i int) {
		w := t.takeWorker()
		defer t.keepWorker(w)
		failures[i] = w.run(ctx, next, (len(requests)+workers-1)/workers, max(slotBytes/max(workers, 3)/4/t.network.slotSize(), 1))
	})
	return errors.Join(slices.Compact(failures)...)
}

func (t *Translator) takeWorker() *worker {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if len(t.idle) == 0 {
		return &worker{network: t.network}
	}
	w := t.idle[len(t.idle)-1]
	t.idle = t.idle[:len(t.idle)-1]
	return w
}

func (t *Translator) keepWorker(w *worker) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.idle = append(t.idle, w)
}

// prepare returns the work for a request, or nil if there can be none.
func (t *Translator) prepare(request translate.Request, answer func([]translate.Candidate)) *sentence {
	pieces := t.source.encode(request.Text)
	s := &sentence{source: slices.Concat(t.prefix, idsOf(pieces), []int32{t.network.End})}
	if len(pieces) == 0 || len(s.source) > maxTokens {
		return nil
	}
	if request.Attention {
		s.views = t.views
	}
	root := &node{sentence: s, token: t.network.Start}
	candidate := func(end *node, translation string, targetPieces []sentencepiece.Piece) translate.Candidate {
		c := translate.Candidate{Text: translation, LogProb: end.logProb, Length: end.position}
		if request.Attention {
			c.Attention = t.attention(end, request.Text, pieces, translation, targetPieces)
		}
		return c
	}
	var candidates []translate.Candidate
	if len(request.Given) > 0 {
		given, tokens := make([][]sentencepiece.Piece, len(request.Given)), make([][]int32, len(request.Given))
		for i, translation := range request.Given {
			given[i] = t.target.encode(translation)
			if tokens[i] = append(idsOf(given[i]), t.network.End); len(tokens[i]) > maxTokens {
				return nil
			}
		}
		s.search = newForcing(root, tokens)
		s.done = func(ends []*node) {
			for i, end := range ends {
				candidates = append(candidates, candidate(end, request.Given[i], given[i]))
			}
			answer(candidates)
		}
		return s
	}
	unknowns := t.unknowns(request, pieces)
	s.search = t.newBeamSearch(root, request, len(pieces), len(unknowns) > 0)
	s.done = func(ends []*node) {
		for _, end := range ends {
			translation, targetPieces := t.target.decode(end.tokens(), unknowns)
			isNew := !slices.ContainsFunc(candidates, func(c translate.Candidate) bool { return c.Text == translation })
			if isNew && len(candidates) < max(request.NBest, 1) {
				candidates = append(candidates, candidate(end, translation, targetPieces))
			}
		}
		answer(candidates)
	}
	return s
}

// unknowns returns the texts that unknown tokens stand for, in the source and then in required phrases.
func (t *Translator) unknowns(request translate.Request, pieces []sentencepiece.Piece) (texts []string) {
	collect := func(s string, pieces []sentencepiece.Piece, unknown int32) {
		for _, piece := range pieces {
			if piece.ID == unknown {
				texts = append(texts, s[piece.Start:piece.End])
			}
		}
	}
	collect(request.Text, pieces, t.source.unknown)
	for _, phrase := range request.Required {
		collect(phrase, t.target.encode(phrase), t.target.unknown)
	}
	return texts
}

func (t *Translator) newBeamSearch(root *node, request translate.Request, sourceLength int, allowUnknown bool) *beamSearch {
	b := &beamSearch{
		sentence: root.sentence, live: []*node{root}, end: t.network.End,
		width:  min(max(request.Beam, request.NBest, 1), MaxBeam),
		margin: request.Margin, maxLength: min(3*sourceLength+12, maxTokens),
		phrases: newPhrases(request.Required, t.target),
		allowed: func(token int32) bool {
			return t.target.texts[token] != "" || token == t.network.End || allowUnknown && token == t.target.unknown
		},
	}
	root.wanted = b.phrases.wanted(root.progress)
	return b
}

// tokens returns the tokens from the start, which is left out, to n.
func (n *node) tokens() []int32 {
	tokens := make([]int32, n.position)
	for ; n.parent != nil; n = n.parent {
		tokens[n.position-1] = n.token
	}
	return tokens
}

// attention turns the gazes on the way to end into Candidate.Attention. A source word gets the sum
// of its pieces, and a target word the mean of its own.
func (t *Translator) attention(end *node, source string, sourcePieces []sentencepiece.Piece, target string, targetPieces []sentencepiece.Piece) []float32 {
	sourceTokens, targetTokens := text.Tokenize(source), text.Tokenize(target)
	sourceRanges, targetRanges := tokenRanges(sourcePieces, sourceTokens), tokenRanges(targetPieces, targetTokens)
	columns, length := len(sourceTokens), len(end.sentence.source)
	matrix, counts := make([]float32, len(targetTokens)*columns), make([]float32, len(targetTokens))
	for n := end; n.parent != nil; n = n.parent {
		if n.position > len(targetPieces) || n.gaze == nil {
			continue
		}
		writing, reading := n.parent.gaze[len(t.prefix):], n.gaze[length+len(t.prefix):]
		for row := targetRanges[n.position-1][0]; row < targetRanges[n.position-1][1]; row++ {
			counts[row]++
			for piece, span := range sourceRanges {
				for column := span[0]; column < span[1]; column++ {
					matrix[row*columns+column] += (writing[piece] + reading[piece]) / float32(span[1]-span[0])
				}
			}
		}
	}
	for row, count := range counts {
		scale(matrix[row*columns:][:columns], 1/max(count, 1))
	}
	return matrix
}

// tokenRanges returns, for each piece, the range of tokens that it overlaps. A piece that is only a
// space belongs to the token after it.
func tokenRanges(pieces []sentencepiece.Piece, tokens []text.Token) [][2]int {
	ranges, first := make([][2]int, len(pieces)), 0
	for i, piece := range pieces {
		for first < len(tokens) && tokens[first].End <= piece.Start {
			first++
		}
		last := min(first+1, len(tokens))
		for last < len(tokens) && tokens[last].Start < piece.End {
			last++
		}
		ranges[i] = [2]int{first, last}
	}
	return ranges
}
