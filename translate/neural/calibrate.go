// Converting a model includes watching it translate a few dozen sentences, to learn three things:
//
//   - which attention heads follow the alignment, judged on names and numbers, which are copied;
//   - which feed-forward layers are mostly zeros, and so are faster read row by row;
//   - which directions of the last state matter to the output, for the screen (screen.go).

package neural

import (
	"cmp"
	"context"
	_ "embed"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"calque/internal/kernel"
	"calque/internal/sentencepiece"
	"calque/text"
	"calque/translate"
)

const (
	headsInView = 4
	// maxSparseShare is the share of non-zero inputs below which reading rows beats the int8 product.
	maxSparseShare = 0.12
)

// tuning is what calibration found.
type tuning struct {
	Views  []view
	Sparse map[string][]int // by side, the layers with a sparse contraction
	Rank   int              // of the screen; 0 is the full output matrix
}

func (t tuning) isSparse(side string, layer int) bool { return slices.Contains(t.Sparse[side], layer) }

//go:embed calibration.txt
var calibrationText string

func calibrationSentences() []string { return strings.Split(strings.TrimSpace(calibrationText), "\n") }

// probe collects what a worker sees while calibrating.
type probe struct {
	values, nonZero map[*layer]int
	states          [][]float32
	bestTokens      []int32
}

func (p *probe) countZeros(l *layer, hidden *kernel.Matrix) {
	indices := make([]int32, hidden.Columns)
	for row := range hidden.Rows {
		p.values[l] += hidden.Columns
		p.nonZero[l] += len(kernel.Above(indices, hidden.Row(row), 0))
	}
}

func (p *probe) keepState(state []float32, choices []choice) {
	best := slices.MaxFunc(choices, func(a, b choice) int { return cmp.Compare(a.logProb, b.logProb) })
	p.states, p.bestTokens = append(p.states, slices.Clone(state)), append(p.bestTokens, best.token)
}

// convert quantises and calibrates a model, and saves it.
func (t *Translator) convert(ctx context.Context, b *builder, path string) (err error) {
	if t.network, err = b.network(); err != nil {
		return err
	}
	seen, views, err := t.observe(ctx, slices.Concat(calibrationSentences(), t.source.babble()))
	if err != nil {
		return err
	}
	b.tuning = tuning{Views: views, Sparse: map[string][]int{}}
	for side, s := range map[string]*stack{"encoder": &t.network.encoder, "decoder": &t.network.decoder} {
		for i := range s.layers {
			l := &s.layers[i]
			if b.Activation == "relu" && !b.gated && float64(seen.nonZero[l]) < maxSparseShare*float64(seen.values[l]) {
				b.tuning.Sparse[side] = append(b.tuning.Sparse[side], i)
			}
		}
	}
	b.fitScreen(seen)
	if _, err := b.network(); err != nil {
		return err
	}
	return b.save(path)
}

// babble returns strings of the vocabulary's own words. They reach rare words, and stand in for
// sentences when the source language is not English.
func (v *vocabulary) babble() (sentences []string) {
	var words []string
	for id := range int32(v.model.Size()) {
		if word, starts := strings.CutPrefix(v.model.PieceText(id), wordStart); starts && word != "" {
			words = append(words, word)
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	for len(words) > 0 && len(sentences) < 24 {
		sentence := make([]string, 7)
		for i := range sentence {
			// Pieces are listed by frequency, so this draw follows Zipf's law.
			sentence[i] = words[int(math.Pow(float64(len(words)), random.Float64()))-1]
		}
		sentences = append(sentences, strings.Join(sentence, " ")+".")
	}
	return sentences
}

// observe translates sentences on one worker, so that the result is the same on any number of cores.
func (t *Translator) observe(ctx context.Context, sentences []string) (*probe, []view, error) {
	var heads []view
	for layer := range t.network.DecoderLayers {
		for head := range t.network.DecoderHeads {
			heads = append(heads, view{{layer, head, 1}})
		}
	}
	hits := [2][]float32{make([]float32, len(heads)), make([]float32, len(heads))}
	w := &worker{network: t.network, probe: &probe{values: map[*layer]int{}, nonZero: map[*layer]int{}}}
	next := func() *sentence {
		for len(sentences) > 0 {
			source := sentences[0]
			sentences = sentences[1:]
			if s := t.prepare(translate.Request{Text: source, Beam: 2}, nil); s != nil {
				s.views, s.done = heads, func(ends []*node) {
					for _, end := range ends[:min(len(ends), 1)] {
						t.countHits(hits, source, end)
					}
				}
				return s
			}
		}
		return nil
	}
	if err := w.run(ctx, next, math.MaxInt, math.MaxInt); err != nil {
		return nil, nil, err
	}
	return w.probe, bestViews(heads, hits), nil
}

// countHits adds up each head's attention from a copied word to its original: when the word is
// written, and when it is read back.
func (t *Translator) countHits(hits [2][]float32, source string, end *node) {
	target, targetPieces := t.target.decode(end.tokens(), nil)
	sourcePieces, sourceWords := t.source.encode(source), text.Words(source)
	overlaps := func(piece sentencepiece.Piece, word text.Token) bool {
		return piece.Start < word.End && piece.End > word.Start
	}
	for _, word := range text.Words(target) {
		original := slices.IndexFunc(sourceWords, func(w text.Token) bool { return w.Norm == word.Norm })
		if original < 0 || word.Kind == text.Word && len(word.Norm) < 3 {
			continue
		}
		for n := end.parent; n.parent != nil; n = n.parent {
			if !overlaps(targetPieces[n.position-1], word) {
				continue
			}
			for i, piece := range sourcePieces {
				for head := 0; head < len(hits[0]) && overlaps(piece, sourceWords[original]); head++ {
					at := head*len(end.sentence.source) + len(t.prefix) + i
					hits[0][head] += n.parent.gaze[at]
					hits[1][head] += n.gaze[at]
				}
			}
		}
	}
}

// bestViews weights the best heads of each step by their hits. The weights of both views sum to 1.
func bestViews(heads []view, hits [2][]float32) []view {
	views, total := make([]view, len(hits)), float32(0)
	for step := range views {
		for i, head := range heads {
			views[step] = append(views[step], headWeight{head[0].Layer, head[0].Head, hits[step][i]*hits[step][i] + 1e-9})
		}
		slices.SortStableFunc(views[step], func(a, b headWeight) int { return cmp.Compare(b.Weight, a.Weight) })
		views[step] = views[step][:min(len(heads), headsInView)]
		for _, head := range views[step] {
			total += head.Weight
		}
	}
	for _, v := range views {
		for i := range v {
			v[i].Weight /= total
		}
	}
	return views
}
