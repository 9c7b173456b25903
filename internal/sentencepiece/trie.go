// The trie of pieces is one open-addressed hash table of edges, keyed by parent and byte. A node
// is named by the slot of the edge that leads to it. Building takes one allocation and no sorting,
// which matters because a model is parsed at every start.

package sentencepiece

import (
	"math/bits"
	"slices"
)

const (
	trieRoot = -1
	noPiece  = -1
)

type edge struct {
	key   uint32 // 0 in a free slot
	piece int32  // the id of the piece that ends here, or noPiece
}

// edgeKey is never 0. It has 24 bits for the parent, which maxModelSize keeps enough.
func edgeKey(parent int32, label byte) uint32 { return uint32(parent-trieRoot+1)<<8 | uint32(label) }

type trie []edge

// newTrie indexes the entries of the given kinds.
func newTrie(entries []entry, kinds ...pieceKind) trie {
	edges := 0 // an upper bound, so a slot always stays free
	for _, piece := range entries {
		if slices.Contains(kinds, piece.kind) {
			edges += len(piece.text)
		}
	}
	t := make(trie, edges+edges/8+1)
	for id, piece := range entries {
		if !slices.Contains(kinds, piece.kind) {
			continue
		}
		node := int32(trieRoot)
		for i := range len(piece.text) {
			child, found := t.child(node, piece.text[i])
			if !found {
				t[child] = edge{edgeKey(node, piece.text[i]), noPiece}
			}
			node = child
		}
		t[node].piece = int32(id)
	}
	return t
}

// child follows an edge. If there is none, it returns the free slot where that edge belongs.
func (t trie) child(parent int32, label byte) (node int32, found bool) {
	const goldenRatio = 0x9E3779B97F4A7C15
	key := edgeKey(parent, label)
	slot, _ := bits.Mul64(uint64(key)*goldenRatio, uint64(len(t)))
	for t[slot].key != 0 {
		if t[slot].key == key {
			return int32(slot), true
		}
		if slot++; slot == uint64(len(t)) {
			slot = 0
		}
	}
	return int32(slot), false
}

// prefixes calls visit with each piece that starts text, shortest first. Lengths are in bytes.
func (t trie) prefixes(text string, visit func(id int32, length int)) {
	node, found := int32(trieRoot), false
	for i := range len(text) {
		if node, found = t.child(node, text[i]); !found {
			return
		}
		if id := t[node].piece; id != noPiece {
			visit(id, i+1)
		}
	}
}
