// A Sorter gathers records in memory. When they reach the limit, it sorts them by their leading
// bytes (an in-place radix sort), and writes each distinct one with its count as a run. Reading
// merges the runs. When there are many, they are merged early, which bounds the open files.

package spill

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"io"
	"slices"
)

const (
	entrySize = 16
	mostHeld  = 1 << 31 // bytes, so that an offset fits 32 bits
	mergeWays = 48
)

// Sorter counts byte strings and gives them back in order.
type Sorter struct {
	space   Space
	arena   []byte
	entries []entry
	runs    [][]*Buffer // by how many merges they have been through
	err     error
}

type entry struct {
	prefix       uint64 // eight bytes of the record, at the depth that the sort has reached
	offset, size uint32
}

// NewSorter returns an empty sorter, which the caller must close.
func (s Space) NewSorter() *Sorter { return &Sorter{space: s} }

// Add copies a record in. A failure to spill is reported by Drain.
func (s *Sorter) Add(record []byte) {
	if len(s.arena)+len(record) > cap(s.arena) || len(s.entries) == cap(s.entries) {
		s.makeRoom(len(record))
	}
	s.entries = append(s.entries, entry{prefixOf(record), uint32(len(s.arena)), uint32(len(record))})
	s.arena = append(s.arena, record...)
}

// makeRoom grows both arrays in the proportion in which they are used, or else spills.
func (s *Sorter) makeRoom(size int) {
	limit := min(cmp.Or(s.space.Memory, mostHeld), mostHeld)
	used := int64(len(s.arena) + entrySize*len(s.entries))
	// The old arrays live while they are copied, so they count against the limit too.
	growth := min(4, float64(limit-used)/float64(used+1))
	if growth < 1.5 {
		s.spill()
		return
	}
	s.arena = append(make([]byte, 0, int(growth*float64(len(s.arena)+size))), s.arena...)
	s.entries = append(make([]entry, 0, int(growth*float64(len(s.entries)+1))), s.entries...)
}

func prefixOf(record []byte) uint64 {
	if len(record) >= 8 {
		return binary.BigEndian.Uint64(record)
	}
	var padded [8]byte
	copy(padded[:], record)
	return binary.BigEndian.Uint64(padded[:])
}

func (s *Sorter) record(e entry) []byte { return s.arena[e.offset : e.offset+e.size] }

// sort orders entries whose first depth bytes are equal, counting zeros past a record's end.
func (s *Sorter) sort(entries []entry, depth uint32) {
	if depth > 0 && depth%8 == 0 {
		longest := uint32(0)
		for n, e := range entries {
			entries[n].prefix, longest = prefixOf(s.record(e)[min(depth, e.size):]), max(longest, e.size)
		}
		if longest <= depth {
			slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.size, b.size) })
			return
		}
	}
	if len(entries) <= 32 {
		for n, e := range entries {
			for ; n > 0 && s.before(e, entries[n-1]); n-- {
				entries[n] = entries[n-1]
			}
			entries[n] = e
		}
		return
	}
	shift := 56 - depth%8*8
	var next, ends [256]uint32
	for _, e := range entries {
		ends[byte(e.prefix>>shift)]++
	}
	for digit := 1; digit < 256; digit++ {
		next[digit] = ends[digit-1]
		ends[digit] += ends[digit-1]
	}
	start := uint32(0)
	for digit, end := range ends {
		for at := next[digit]; at < end; at++ {
			e := entries[at]
			for home := byte(e.prefix >> shift); home != byte(digit); home = byte(e.prefix >> shift) {
				e, entries[next[home]] = entries[next[home]], e
				next[home]++
			}
			entries[at] = e
		}
		if end-start > 1 {
			s.sort(entries[start:end], depth+1)
		}
		start = end
	}
}

func (s *Sorter) before(a, b entry) bool {
	return a.prefix < b.prefix || a.prefix == b.prefix && bytes.Compare(s.record(a), s.record(b)) < 0
}

// visitor is given a record, which it must not keep, and how often it was added.
type visitor = func(record []byte, count uint64) error

// drainHeld visits the records that are in memory, and forgets them.
func (s *Sorter) drainHeld(visit visitor) error {
	entries := s.entries
	s.sort(entries, 0)
	defer func() { s.arena, s.entries = s.arena[:0], s.entries[:0] }()
	for len(entries) > 0 {
		record, count := s.record(entries[0]), 1
		for count < len(entries) && bytes.Equal(record, s.record(entries[count])) {
			count++
		}
		if err := visit(record, uint64(count)); err != nil {
			return err
		}
		entries = entries[count:]
	}
	return nil
}

func (s *Sorter) spill() {
	s.addRun(0, s.drainHeld)
	for level := 0; len(s.runs[level]) == mergeWays; level++ {
		runs := s.runs[level]
		s.runs[level] = nil
		s.addRun(level+1, func(visit visitor) error { return merge(runs, visit) })
	}
}

func (s *Sorter) addRun(level int, drain func(visitor) error) {
	run := s.space.NewBuffer()
	var encoded []byte
	s.err = cmp.Or(s.err, drain(func(record []byte, count uint64) error {
		encoded = binary.AppendUvarint(binary.AppendUvarint(encoded[:0], count), uint64(len(record)))
		encoded = append(encoded, record...)
		_, err := run.Write(encoded)
		return err
	}))
	if level == len(s.runs) {
		s.runs = append(s.runs, nil)
	}
	s.runs[level] = append(s.runs[level], run)
}

// Drain calls visit with each distinct record and its count, in byte order, and empties the
// sorter. The record is valid only during the call.
func (s *Sorter) Drain(ctx context.Context, visit func(record []byte, count uint64)) error {
	defer s.Close()
	visited := 0
	watched := func(record []byte, count uint64) error {
		visit(record, count)
		if visited++; visited%4096 == 1 {
			return ctx.Err()
		}
		return nil
	}
	if s.runs == nil {
		return s.drainHeld(watched)
	}
	if s.spill(); s.err != nil {
		return s.err
	}
	s.arena, s.entries = nil, nil
	return merge(slices.Concat(s.runs...), watched)
}

// Close frees the sorter's memory and files.
func (s *Sorter) Close() {
	for _, run := range slices.Concat(s.runs...) {
		run.Close()
	}
	*s = Sorter{space: s.space}
}

// cursor is the next record of a run.
type cursor struct {
	reader *bufio.Reader
	record []byte
	count  uint64
}

func (c *cursor) advance() (err error) {
	if c.count, err = binary.ReadUvarint(c.reader); err != nil {
		return err
	}
	size, err := binary.ReadUvarint(c.reader)
	if err != nil {
		return err
	}
	c.record = slices.Grow(c.record[:0], int(size))[:size]
	_, err = io.ReadFull(c.reader, c.record)
	return err
}

// merge visits the records of runs, and closes them.
func merge(runs []*Buffer, visit visitor) error {
	var queue []*cursor // the least record is last
	step := func(c *cursor) error {
		if err := c.advance(); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		at, _ := slices.BinarySearchFunc(queue, c, func(a, b *cursor) int { return bytes.Compare(b.record, a.record) })
		queue = slices.Insert(queue, at, c)
		return nil
	}
	for _, run := range runs {
		defer run.Close()
		reader, err := run.Reader()
		if err = cmp.Or(err, step(&cursor{reader: reader})); err != nil {
			return err
		}
	}
	var record []byte
	for len(queue) > 0 {
		record = append(record[:0], queue[len(queue)-1].record...)
		var count uint64
		for len(queue) > 0 && bytes.Equal(queue[len(queue)-1].record, record) {
			least := queue[len(queue)-1]
			queue, count = queue[:len(queue)-1], count+least.count
			if err := step(least); err != nil {
				return err
			}
		}
		if err := visit(record, count); err != nil {
			return err
		}
	}
	return nil
}
