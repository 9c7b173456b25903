package neural

import "slices"

// forcing scores given translations. Their tokens form a tree, which one step decodes whole.
type forcing struct {
	nodes, ends []*node
}

// newForcing takes each translation's tokens, with the end token.
func newForcing(root *node, translations [][]int32) *forcing {
	f := &forcing{nodes: []*node{root}}
	type edge struct {
		parent *node
		token  int32
	}
	children := map[edge]*node{}
	for _, tokens := range translations {
		at := root
		for i, token := range tokens {
			child := children[edge{at, token}]
			if child == nil {
				child = &node{sentence: root.sentence, parent: at, token: token, position: i + 1}
				children[edge{at, token}], at.wanted = child, append(at.wanted, token)
				if i < len(tokens)-1 {
					f.nodes = append(f.nodes, child)
				}
			}
			at = child
		}
		f.ends = append(f.ends, at)
	}
	return f
}

func (f *forcing) rows() int        { return len(f.nodes) }
func (f *forcing) pending() []*node { return f.nodes }
func (f *forcing) results() []*node { return f.ends }

func (f *forcing) advance() {
	for _, n := range slices.Concat(f.nodes[1:], f.ends) {
		choices := n.parent.choices
		n.logProb = n.parent.logProb + choices[slices.IndexFunc(choices, func(c choice) bool { return c.token == n.token })].logProb
	}
	f.nodes = nil
}
