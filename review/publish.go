package review

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"calque/internal/files"
	"calque/nlu"
	"calque/nlu/format"
)

// publication is the writing of one output, which may hold several languages. Its methods need the lock.
type publication struct {
	output  *format.Output
	source  *nlu.Dataset
	ledgers []*ledger

	disk    *version            // nil if there is no output yet
	base    map[string][]uint32 // nil if what is on the disk has no record, or is to be discarded
	decided map[string][]cell   // by language
	backup  backup

	doc      *format.Document
	datasets []*nlu.Dataset
	losses   [][]format.Loss
	notes    []string
}

func newPublication(output *format.Output, source *nlu.Dataset) (p *publication, err error) {
	p = &publication{output: output, source: source, decided: map[string][]cell{}, backup: backup{output: output.Path}}
	p.disk, err = readOutput(output.Path)
	return p, err
}

// harvest makes decisions of what was edited by hand since a record was written, and counts them.
func (p *publication) harvest(l *ledger) (edits int, err error) {
	if l.isPending {
		if err := os.Rename(l.stem+pendingSuffix, l.stem+recordSuffix); err != nil {
			return 0, files.Explain(l.stem+recordSuffix, err)
		}
		l.isPending = false
	}
	if p.disk != nil && len(l.log.lines) < l.Decided {
		return 0, files.Place{Path: l.log.path}.Errorf("restore it, or move the output away to have it written without them",
			"lacks %d of the %d decisions that the output holds", l.Decided-len(l.log.lines), l.Decided)
	}
	if p.base = l.lines; p.disk == nil || p.disk.has(l.lines) {
		return 0, nil
	}
	for name, lines := range p.disk.lines {
		if isCutShort(lines, p.disk.hashes[name], l.lines[name]) {
			return 0, p.disk.tree.Place(nameIn(p.disk.tree, name), len(lines)).Errorf(
				"restore it, or delete the output to have it written again; if the rest was deleted on purpose, end this line", "the file is cut short")
		}
	}
	cells, f, err := p.disk.cells(l.record)
	if err != nil {
		return 0, unreadable(err)
	}
	lines, decided := l.harvested(cells, f)
	p.decided[l.To] = decided
	return len(lines), l.apply(lines)
}

// isCutShort reports whether a file stops in the middle of a line, without the last lines that were
// written. Its missing rows would otherwise become rejections.
func isCutShort(lines [][]byte, hashes, written []uint32) bool {
	last := len(lines) - 1
	if last < 0 || len(lines) >= len(written) || bytes.HasSuffix(lines[last], []byte("\n")) || slices.Contains(written, hashes[last]) {
		return false
	}
	return !slices.Contains(hashes, written[len(written)-1]) && !slices.Contains(hashes, written[len(written)-2])
}

// render makes the output from the ledgers alone, and returns each one's cells.
func (p *publication) render() (cells [][]cell, err error) {
	p.datasets = nil
	for _, l := range p.ledgers {
		data, its := l.dataset(p.source)
		p.datasets, cells = append(p.datasets, data), append(cells, its)
	}
	p.doc, p.losses, err = p.output.RenderPort(p.ledgers[0].From, p.datasets...)
	return cells, err
}

// publish writes the output and the records.
func (p *publication) publish() error {
	cells, err := p.render()
	if err != nil {
		return err
	}
	ours, err := versionOf(p.doc.Files())
	if err != nil {
		return err
	}
	for i, l := range p.ledgers {
		// An output that cannot be read back gets no marks, and only its lines are merged.
		read, _ := readCells(p.doc, l.To)
		l.attribute(cells[i], read)
		l.lines, l.Decided = ours.hashes, len(l.log.lines)
	}
	final := ours
	if p.disk != nil && !p.disk.has(p.base) && !p.disk.has(ours.hashes) {
		if final, err = p.merge(ours); err != nil {
			return err
		}
	}
	var pending []string
	for _, l := range p.ledgers {
		var content bytes.Buffer
		if err := l.write(&content); err != nil {
			return err
		}
		os.Remove(l.stem + pendingSuffix) // one that no longer counts, or a link that must not be followed
		if old, _ := os.ReadFile(l.stem + recordSuffix); bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), content.Bytes()) {
			continue
		}
		if err := files.WriteBytes(l.stem+pendingSuffix, content.Bytes()); err != nil {
			return err
		}
		pending = append(pending, l.stem)
	}
	if !p.disk.has(final.hashes) {
		doc, err := format.Open(final.tree, p.doc.Format.Name)
		if err == nil {
			files.SyncFolder(filepath.Dir(p.ledgers[0].stem))
			err = p.output.WriteDocument(doc)
		}
		if err != nil {
			return err
		}
	}
	for _, stem := range pending {
		if err := os.Rename(stem+pendingSuffix, stem+recordSuffix); err != nil {
			return files.Explain(stem+recordSuffix, err)
		}
	}
	for _, l := range p.ledgers {
		l.seen = glance(l.stem)
	}
	return nil
}

// merge returns ours with as much of the person's version as still gives every item its own rows.
// A file of theirs that loses anything is first copied to the backup.
func (p *publication) merge(ours *version) (merged *version, err error) {
	decided := p.decidedLines()
	var lossy []string
	for bold := everyLine; ; bold++ {
		if p.base == nil {
			bold = noneOfTheirs
		}
		tree := ours.tree.Clone()
		lossy = nil
		for _, name := range slices.Sorted(maps.Keys(p.disk.lines)) {
			if slices.Equal(p.disk.hashes[name], p.base[name]) {
				continue
			}
			place := p.disk.tree.Place(nameIn(p.disk.tree, name), 0)
			content, lost := threeWay{p.base[name], p.disk.lines[name], ours.lines[name], decided[place.Path]}.merge(bold)
			_, isLone := tree.Lone()
			if ours.lines[name] != nil || p.base[name] == nil && bold != noneOfTheirs && !isLone && name != "" {
				tree.Put(nameIn(tree, name), content)
			} else {
				lost = true
			}
			if lost {
				lossy = append(lossy, name)
			}
		}
		if merged, err = versionOf(tree); err != nil {
			return nil, err
		}
		if bold == noneOfTheirs || merged.has(ours.hashes) || p.agreesWith(merged) {
			break
		}
	}
	for _, name := range lossy {
		path, err := p.backup.put(name, bytes.Join(p.disk.lines[name], nil))
		if err != nil {
			return nil, err
		}
		p.notes = append(p.notes, fmt.Sprintf("Some lines of %s are not in the new output. The file as it was is now %s.", cmp.Or(name, p.output.Path), path))
	}
	return merged, nil
}

// decidedLines returns, by path, the lines of the output on disk that became decisions.
func (p *publication) decidedLines() map[string]map[int]bool {
	lines := map[string]map[int]bool{}
	for _, l := range p.ledgers {
		for _, c := range p.decided[l.To] {
			// An added example that the format has no place for, such as one of a new intent, stays as a line.
			if it := l.byKey[c.owner.Key]; it != nil && it.Given && len(it.Written) == 0 {
				continue
			}
			if lines[c.Place.Path] == nil {
				lines[c.Place.Path] = map[int]bool{}
			}
			lines[c.Place.Path][c.Place.Line-1] = true
		}
	}
	return lines
}

func (p *publication) agreesWith(merged *version) bool {
	return !slices.ContainsFunc(p.ledgers, func(l *ledger) bool {
		cells, f, err := merged.cells(l.record)
		if err != nil {
			return true
		}
		lines, _ := l.harvested(cells, f)
		return len(lines) > 0
	})
}
