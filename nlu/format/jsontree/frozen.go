package jsontree

import "strings"

// Frozen returns a node that is written as n is, depth levels below the root, and holds nothing to
// read or edit. It takes a fraction of n's memory, which counts for the examples of a large export.
func (n *Node) Frozen(depth int) *Node {
	return &Node{raw: string(n.appendTo(nil, "\n"+strings.Repeat("  ", depth)))}
}
