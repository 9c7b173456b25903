// The forward pass works on rows, one a token, from any number of sentences. Each token's keys and
// values live in a slot of their own, and attention follows a list of slots. So beams share their
// past without copying, nothing is padded, and sentences join and leave a batch at any step.

package neural

import (
	"calque/internal/kernel"
)

// node is one target token. The tokens of a sentence's hypotheses form a tree.
type node struct {
	sentence *sentence
	parent   *node
	token    int32
	position int
	logProb  float32 // of the tokens so far
	progress progress

	wanted []int32 // next tokens whose probability must be known

	// The decoder fills in the rest when it reads the token.
	slot    []float32
	gaze    []float32 // [view][source token]
	choices []choice  // valid until the next step
}

// choice is a possible next token.
type choice struct {
	token   int32
	logProb float32
}

// view is a weighted mean of attention heads over the source.
type view []headWeight

type headWeight struct {
	Layer, Head int
	Weight      float32
}

// worker runs a network on one core, and holds that core's scratch memory.
type worker struct {
	*network
	probe *probe // set while calibrating

	x, normed, projected, mixed, hidden kernel.Matrix
	quantized                           kernel.Activations
	scores, headScratch                 []float32
	keys                                []*float32
	indices                             []int32
	freeSlots                           [][]float32
	shortlists                          []shortlist
}

// newSlot returns memory for one token's keys and values in every decoder layer.
func (w *worker) newSlot(s *sentence) []float32 {
	if len(w.freeSlots) == 0 {
		w.freeSlots = append(w.freeSlots, make([]float32, w.slotSize()))
	}
	slot := w.freeSlots[len(w.freeSlots)-1]
	w.freeSlots = w.freeSlots[:len(w.freeSlots)-1]
	s.slots = append(s.slots, slot)
	return slot
}

func (n *network) slotSize() int { return n.DecoderLayers * 2 * n.attentionWidth }

// encode reads the sentences, and stores the keys and values that the decoder attends to.
func (w *worker) encode(sentences []*sentence) {
	rows, width := 0, w.attentionWidth
	for _, s := range sentences {
		rows += len(s.source)
	}
	w.x.Resize(rows, w.Width)
	row := 0
	for _, s := range sentences {
		for position, token := range s.source {
			w.encoder.embed(w.x.Row(row), token, position)
			s.memory = append(s.memory, &w.newSlot(s)[0])
			row++
		}
	}
	for i := range w.encoder.layers {
		l := &w.encoder.layers[i]
		w.attentionBlock(l.selfNorm, &l.selfQKV, &l.selfOut, func() {
			first := 0
			for _, s := range sentences {
				w.keys = w.keys[:0]
				for position := range s.source {
					w.keys = append(w.keys, &w.projected.Row(first + position)[width])
				}
				for position := range s.source {
					w.attend(first+position, w.keys, 0, w.encoder.heads, w.encoder.biasFrom(position))
				}
				first += len(s.source)
			}
		})
		w.feedForward(l)
	}
	encoded := w.normalizeInput(w.encoder.finalNorm)
	for i := range w.decoder.layers {
		w.decoder.layers[i].crossKV.apply(&w.projected, encoded, &w.quantized, kernel.Store)
		row := 0
		for _, s := range sentences {
			for _, slot := range s.slots {
				copy(slot[i*2*width:], w.projected.Row(row))
				row++
			}
		}
	}
}

// decode reads one token for each node, and finds what may follow it. A node's ancestors were
// either decoded earlier or are in the same call.
func (w *worker) decode(nodes []*node) {
	width, heads := w.attentionWidth, w.decoder.heads
	w.x.Resize(len(nodes), w.Width)
	for row, n := range nodes {
		w.decoder.embed(w.x.Row(row), n.token, n.position)
		n.slot = w.newSlot(n.sentence)
		n.gaze = make([]float32, len(n.sentence.views)*len(n.sentence.source))
	}
	for i := range w.decoder.layers {
		l, offset := &w.decoder.layers[i], i*2*width
		w.attentionBlock(l.selfNorm, &l.selfQKV, &l.selfOut, func() {
			for row, n := range nodes {
				copy(n.slot[offset:], w.projected.Row(row)[width:])
			}
			for row, n := range nodes {
				w.keys = grow(w.keys, n.position+1)
				for past := n; past != nil; past = past.parent {
					w.keys[past.position] = &past.slot[0]
				}
				w.attend(row, w.keys, offset, heads, w.decoder.biasFrom(n.position))
			}
		})
		w.attentionBlock(l.crossNorm, &l.crossQ, &l.crossOut, func() {
			for row, n := range nodes {
				w.attend(row, n.sentence.memory, offset, heads, nil)
				n.recordGaze(w.scores, i, heads)
			}
		})
		w.feedForward(l)
	}
	w.predict(nodes, w.normalizeInput(w.decoder.finalNorm))
}

func (n *node) recordGaze(weights []float32, layer, heads int) {
	length := len(n.sentence.source)
	for v, view := range n.sentence.views {
		for _, head := range view {
			if head.Layer == layer {
				for position := range length {
					n.gaze[v*length+position] += head.Weight * weights[position*heads+head.Head]
				}
			}
		}
	}
}

func (s *stack) embed(out []float32, token int32, position int) {
	s.embedding.row(out, token)
	if s.sinusoids != nil {
		for i, offset := range s.sinusoids[position] {
			out[i] = out[i]*s.embeddingScale + offset
		}
	}
}

// biasFrom returns the bias on each key's scores, for a query at position.
func (s *stack) biasFrom(position int) [][]float32 {
	if s.distanceBias == nil {
		return nil
	}
	return s.distanceBias[maxTokens-position:]
}

// attentionBlock projects x, lets mix fill w.mixed from w.projected, and adds the result to x.
func (w *worker) attentionBlock(n norm, in, out *linear, mix func()) {
	in.apply(&w.projected, w.normalizeInput(n), &w.quantized, kernel.Store)
	w.mixed.Resize(w.x.Rows, w.attentionWidth)
	mix()
	out.apply(&w.x, &w.mixed, &w.quantized, kernel.Add)
	w.normalizeOutput(n)
}

// attend mixes the values for one row's query, and leaves the weights in w.scores.
// Each token's values follow its keys.
func (w *worker) attend(row int, keys []*float32, offset, heads int, bias [][]float32) {
	w.scores, w.headScratch = grow(w.scores, len(keys)*heads), grow(w.headScratch, heads)
	kernel.HeadDots(w.scores, w.projected.Row(row)[:w.attentionWidth], keys, offset, heads)
	if bias != nil {
		for position := range keys {
			addTo(w.scores[position*heads:], bias[position])
		}
	}
	kernel.HeadSoftmax(w.scores, w.headScratch)
	kernel.HeadMix(w.mixed.Row(row), w.scores, keys, offset+w.attentionWidth, heads)
}

func (w *worker) feedForward(l *layer) {
	activate, finish := activations[w.Activation], kernel.Store
	if activate == nil && !w.gated {
		finish = kernel.Rectify
	}
	l.expand.apply(&w.hidden, w.normalizeInput(l.feedNorm), &w.quantized, finish)
	if w.gated {
		w.gate(activate)
	} else if activate != nil {
		for row := range w.x.Rows {
			activate(w.hidden.Row(row))
		}
	}
	if w.probe != nil {
		w.probe.countZeros(l, &w.hidden)
	}
	if l.sparseContract == nil {
		l.contract.apply(&w.x, &w.hidden, &w.quantized, kernel.Add)
	} else {
		w.indices = grow(w.indices, w.hidden.Columns)
		for row := range w.x.Rows {
			hidden := w.hidden.Row(row)
			l.sparseContract.AddRows(w.x.Row(row), hidden, kernel.Above(w.indices, hidden, 0))
			addTo(w.x.Row(row), l.contractBias)
		}
	}
	w.normalizeOutput(l.feedNorm)
}

// gate halves w.hidden: the activated first half times the second.
func (w *worker) gate(activate func([]float32)) {
	half := w.hidden.Columns / 2
	for row := range w.hidden.Rows {
		gates, values := w.hidden.Row(row)[:half], w.hidden.Row(row)[half:]
		if activate != nil {
			activate(gates)
		}
		for i, gate := range gates {
			if activate == nil {
				gate = max(gate, 0)
			}
			gates[i] = gate * values[i]
		}
	}
	w.hidden.Columns = half
}

func (w *worker) normalizeInput(n norm) *kernel.Matrix {
	if !w.isT5() {
		return &w.x
	}
	w.normed.Resize(w.x.Rows, w.Width)
	for row := range w.x.Rows {
		kernel.Normalize(w.normed.Row(row), w.x.Row(row), n.gain, n.bias, w.Epsilon, false)
	}
	return &w.normed
}

func (w *worker) normalizeOutput(n norm) {
	if w.isT5() {
		return
	}
	for row := range w.x.Rows {
		kernel.Normalize(w.x.Row(row), w.x.Row(row), n.gain, n.bias, w.Epsilon, true)
	}
}

func addTo(sums, terms []float32) {
	sums = sums[:len(terms)]
	for i, term := range terms {
		sums[i] += term
	}
}

// grow returns a buffer of the given length, with undefined content.
func grow[T any](buffer []T, length int) []T {
	if cap(buffer) < length {
		return make([]T, length, 2*length)
	}
	return buffer[:length]
}
