// The postings of a term are slices of the mapped segments. Those of a phrase, or of two terms near
// each other, are worked out from the terms' positions, and are then scored as a term's are.

package index

// Postings says where a term or phrase occurs. It belongs to the Index that gave it.
type Postings struct {
	Documents   int // how many hold it
	Occurrences int
	lists       []list // by segment
}

// list is the postings within one segment, those of deleted documents included.
type list struct {
	docs          []uint16
	firstPosition []uint32 // one more than docs
	positions     []uint32
}

func (l *list) count(n int) uint32 { return l.firstPosition[n+1] - l.firstPosition[n] }

func (l *list) positionsOf(n int) []uint32 {
	return l.positions[l.firstPosition[n]:l.firstPosition[n+1]]
}

// Lookup returns the postings of one term, or of several in a row.
func (x *Index) Lookup(first string, rest ...string) *Postings {
	p := x.collect(func(_ int, s *segment) list {
		n, found := s.terms.find(first)
		if !found {
			return list{}
		}
		start, end := s.firstPosting[n], s.firstPosting[n+1]
		return list{s.docs[start:end], s.firstPosition[start : end+1], s.positions}
	})
	for n, term := range rest {
		if p.Documents > 0 {
			p = x.Near(p, x.Lookup(term), n+1, n+1)
		}
	}
	return p
}

// Near returns the occurrences of a that have one of b from least to most positions later.
// A negative distance is earlier.
func (x *Index) Near(a, b *Postings, least, most int) *Postings {
	return x.collect(func(n int, _ *segment) list {
		left, right := &a.lists[n], &b.lists[n]
		both := list{firstPosition: []uint32{0}}
		for i, j := 0, 0; i < len(left.docs) && j < len(right.docs); {
			switch doc := left.docs[i]; {
			case doc < right.docs[j]:
				i = seek(left.docs, i+1, int(right.docs[j]))
			case doc > right.docs[j]:
				j = seek(right.docs, j+1, int(doc))
			default:
				before := len(both.positions)
				both.positions = appendNear(both.positions, left.positionsOf(i), right.positionsOf(j), least, most)
				if len(both.positions) > before {
					both.docs = append(both.docs, doc)
					both.firstPosition = append(both.firstPosition, uint32(len(both.positions)))
				}
				i, j = i+1, j+1
			}
		}
		return both
	})
}

func appendNear(near, positions, others []uint32, least, most int) []uint32 {
	for _, position := range positions {
		for len(others) > 0 && int(others[0]) < int(position)+least {
			others = others[1:]
		}
		if len(others) > 0 && int(others[0]) <= int(position)+most {
			near = append(near, position)
		}
	}
	return near
}

// collect gathers a list from each segment, and counts what is in live documents.
func (x *Index) collect(listOf func(n int, s *segment) list) *Postings {
	p := &Postings{lists: make([]list, len(x.segments))}
	for n, s := range x.segments {
		l := listOf(n, s)
		if len(l.docs) == 0 {
			continue
		}
		p.lists[n] = l
		p.Documents += len(l.docs)
		p.Occurrences += int(l.firstPosition[len(l.docs)] - l.firstPosition[0])
		for i := 0; s.deleted != nil && i < len(l.docs); i++ {
			if s.deleted[l.docs[i]] {
				p.Documents--
				p.Occurrences -= int(l.count(i))
			}
		}
	}
	return p
}

// seek returns the first place from start whose document is doc or later, in strides that double.
func seek(docs []uint16, start, doc int) int {
	end := start
	for stride := 1; end < len(docs) && int(docs[end]) < doc; stride *= 2 {
		start, end = end+1, end+stride
	}
	for end = min(end, len(docs)); start < end; {
		if middle := (start + end) / 2; int(docs[middle]) < doc {
			start = middle + 1
		} else {
			end = middle
		}
	}
	return start
}
