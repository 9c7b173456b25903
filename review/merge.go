// Decisions carry what a person did to the rows of an output. Whatever else they changed, such as a
// comment, a new list or a setting, is carried by a three-way merge of each file's lines: theirs is on
// the disk, ours is what Calque would write now, and the base is what it would have written last time,
// of which the record has a hash a line.

package review

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"sort"
)

func splitLines(content []byte) [][]byte { return slices.Collect(bytes.Lines(content)) }

// hashLines leaves out what editors and Git change on their own: line endings and a byte order mark.
func hashLines(lines [][]byte) []uint32 {
	hashes := make([]uint32, len(lines))
	for i, line := range lines {
		hashes[i] = crc32.ChecksumIEEE(bytes.TrimPrefix(bytes.TrimRight(line, "\r\n"), []byte("\ufeff")))
	}
	return hashes
}

func packHashes(hashes []uint32) (packed []byte) {
	for _, hash := range hashes {
		packed = binary.LittleEndian.AppendUint32(packed, hash)
	}
	return packed
}

func unpackHashes(packed []byte) (hashes []uint32) {
	for ; len(packed) >= 4; packed = packed[4:] {
		hashes = append(hashes, binary.LittleEndian.Uint32(packed))
	}
	return hashes
}

// hunk replaces the base's lines from start to end by the other side's from from to to.
type hunk struct{ start, end, from, to int }

// diff is the patience algorithm: it pins the lines that each side has once, in their longest common
// order, and goes on between them.
func diff(base, other []uint32) (hunks []hunk) {
	for stack := []hunk{{0, len(base), 0, len(other)}}; len(stack) > 0; {
		h := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for h.start < h.end && h.from < h.to && base[h.start] == other[h.from] {
			h.start, h.from = h.start+1, h.from+1
		}
		for h.start < h.end && h.from < h.to && base[h.end-1] == other[h.to-1] {
			h.end, h.to = h.end-1, h.to-1
		}
		pins := uniqueCommon(base[h.start:h.end], other[h.from:h.to])
		if len(pins) == 0 {
			if h.start < h.end || h.from < h.to {
				hunks = append(hunks, h)
			}
			continue
		}
		end, to := h.end, h.to
		for _, pin := range pins {
			if part := (hunk{h.start + pin[0] + 1, end, h.from + pin[1] + 1, to}); part.start < end || part.from < to {
				stack = append(stack, part)
			}
			end, to = h.start+pin[0], h.from+pin[1]
		}
		stack = append(stack, hunk{h.start, end, h.from, to})
	}
	return hunks
}

// uniqueCommon returns the positions in a and b of the pinned lines, the last first.
func uniqueCommon(a, b []uint32) (pins [][2]int) {
	if len(a) == 0 || len(b) == 0 {
		return nil
	}
	type use struct{ inA, inB, at int }
	uses := make(map[uint32]use, len(a))
	for _, hash := range a {
		uses[hash] = use{inA: uses[hash].inA + 1}
	}
	for i, hash := range b {
		uses[hash] = use{uses[hash].inA, uses[hash].inB + 1, i}
	}
	var tops []int // of each pile, as positions in a
	below := make([]int, len(a))
	for i, hash := range a {
		if u := uses[hash]; u.inA == 1 && u.inB == 1 {
			pile := sort.Search(len(tops), func(k int) bool { return uses[a[tops[k]]].at > u.at })
			if below[i] = -1; pile > 0 {
				below[i] = tops[pile-1]
			}
			if pile == len(tops) {
				tops = append(tops, i)
			}
			tops[pile] = i
		}
	}
	if len(tops) > 0 {
		for i := tops[len(tops)-1]; i >= 0; i = below[i] {
			pins = append(pins, [2]int{i, uses[a[i]].at})
		}
	}
	return pins
}

// boldness is how much of a person's version a merge tries to keep.
type boldness int

const (
	everyLine  boldness = iota // their new lines, even among lines that both sides changed
	wholeHunks                 // only the changes that touch neither ours nor a row that became a decision
	noneOfTheirs
)

// threeWay is one file in its three versions.
type threeWay struct {
	base         []uint32
	theirs, ours [][]byte
	// decided holds the positions of their lines that hold a row which ours has too.
	decided map[int]bool
}

// squeezed is equal for lines that differ only in spaces and a last comma.
func squeezed(line []byte) string {
	return string(bytes.TrimSuffix(bytes.Join(bytes.Fields(line), nil), []byte(",")))
}

// merge returns the merged file, and whether it lacks something that the person did.
func (w threeWay) merge(bold boldness) (content []byte, lossy bool) {
	theirHashes, ourHashes := hashLines(w.theirs), hashLines(w.ours)
	theirs, ours := diff(w.base, theirHashes), diff(w.base, ourHashes)
	if len(ours) == 0 && bold != noneOfTheirs {
		return bytes.Join(w.theirs, nil), false
	}
	added := map[string]bool{}
	for _, h := range ours {
		for _, line := range w.ours[h.from:h.to] {
			added[squeezed(line)] = true
		}
	}
	isAdded := func(line []byte) bool { return added[squeezed(line)] }
	var merged, written [][]byte
	done, shift := 0, 0 // ours is copied up to done, and runs shift lines ahead of the base
	for _, h := range theirs {
		for len(ours) > 0 && ours[0].end <= h.start && ours[0].start < h.start {
			shift, ours = ours[0].to-ours[0].end, ours[1:]
		}
		var fresh [][]byte
		for i := h.from; i < h.to; i++ {
			if !w.decided[i] {
				fresh = append(fresh, w.theirs[i])
			}
		}
		if !slices.ContainsFunc(fresh, func(line []byte) bool { return !isAdded(line) }) {
			fresh = nil
		}
		written = append(written, fresh...)
		// Lines that ours puts in just above their change are no clash, unless theirs are put in there too.
		if len(ours) > 0 && ours[0].end == h.start && h.start < h.end {
			shift, ours = ours[0].to-ours[0].end, ours[1:]
		}
		clashes := len(ours) > 0 && (ours[0].start < h.end || ours[0].start == h.start && ours[0].end == h.end)
		switch {
		case bold == noneOfTheirs || bold == wholeHunks && (clashes || len(fresh) < h.to-h.from):
		case clashes:
			at := max(min(h.start+shift, ours[0].from), done)
			merged = append(append(merged, w.ours[done:at]...), slices.DeleteFunc(fresh, isAdded)...)
			done = at
		default:
			merged = append(append(merged, w.ours[done:h.start+shift]...), fresh...)
			done = h.end + shift
		}
	}
	merged = append(merged, w.ours[done:]...)
	if len(written) > 0 {
		kept := map[string]bool{"": true}
		for _, line := range merged {
			kept[squeezed(line)] = true
		}
		lossy = slices.ContainsFunc(written, func(line []byte) bool { return !kept[squeezed(line)] })
	}
	return w.join(merged), lossy
}

// join ends the lines as the person's file does.
func (w threeWay) join(lines [][]byte) (content []byte) {
	isCRLF := len(w.theirs) > 0 && bytes.HasSuffix(w.theirs[0], []byte("\r\n"))
	for i, line := range lines {
		bare := bytes.TrimRight(line, "\r\n")
		switch {
		case len(bare) == len(line) && i == len(lines)-1:
			content = append(content, line...)
		case isCRLF:
			content = append(append(content, bare...), "\r\n"...)
		default:
			content = append(append(content, bytes.TrimSuffix(line, []byte("\n"))...), '\n')
		}
	}
	return content
}
