package review

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"calque/internal/files"
	"calque/nlu"
	"calque/nlu/format"
	"calque/port"
)

// Report is what an Update did for one language.
type Report struct {
	Changes
	Source, Ported *nlu.Dataset
	LeftOut        []port.LeftOut
	Losses         []format.Loss
	Collisions     []port.Collision
	DoubtfulForms  []port.DoubtfulForm // among those translated this time
	Closed         []string            // the slots whose values the back end still gets
	HandEdits      int                 // found in the output this time, and now decisions
	Reviewed       int                 // items that a person has dealt with
	Record         string              // its path, if one is kept
	Notes          []string
}

// Update ports a source, or brings an earlier port of it up to date. It translates only what changed,
// drops what was deleted, and keeps what people decided or edited. If it fails part of the way, the
// reports are those of the outputs that were written.
func Update(ctx context.Context, job Job) (reports []Report, err error) {
	r, err := job.prepare()
	if err != nil {
		return nil, err
	}
	for _, group := range r.outputs() {
		if err := r.inspect(group); err != nil {
			return nil, err
		}
	}
	for _, t := range r.targets {
		for _, warning := range t.warnings() {
			r.Note("Warning: " + warning)
		}
		if len(t.todo) == 0 || t.options.Translator != nil {
			continue
		}
		if r.Open == nil {
			return nil, usagef("the job has no translator")
		}
		release, err := r.Open(ctx, &t.options)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	for _, group := range r.outputs() {
		for _, t := range group {
			if err := r.translate(ctx, t); err != nil {
				return reports, err
			}
		}
		written, err := r.write(group)
		if err != nil {
			return reports, err
		}
		reports = append(reports, written...)
	}
	return reports, nil
}

// warnings says what a run leaves out that the earlier port had.
func (t *target) warnings() (warnings []string) {
	if t.old == nil {
		return nil
	}
	if len(t.todo) > 0 && len(t.unnamed) > 0 {
		warnings = append(warnings, fmt.Sprintf("%s was made with %s, which this run does not name, so the new rows are made without.", t.Output, strings.Join(t.unnamed, " and ")))
	}
	if len(t.options.Trusted) == 0 && slices.ContainsFunc(t.old.items, func(it *item) bool { return it.Given }) {
		warnings = append(warnings, fmt.Sprintf("the trusted examples leave %s; pass --trusted again to keep them.", t.Output))
	}
	if t.old.log.torn {
		warnings = append(warnings, fmt.Sprintf("the last decision in %s is unfinished. It is ignored, and the next one replaces it.", t.old.log.path))
	}
	return warnings
}

// Check returns what an Update would change in each language. It needs no translator, and writes nothing.
func Check(job Job) (all []Changes, err error) {
	r, err := job.prepare()
	if err != nil {
		return nil, err
	}
	for _, group := range r.outputs() {
		if group[0].stem == "" {
			return nil, usagef("--check compares an output with its source; name the output with -o")
		}
		if !slices.ContainsFunc(group, func(t *target) bool { return !t.UpToDate() }) {
			if err := r.compareOutput(group); err != nil {
				return nil, err
			}
		}
		for _, t := range group {
			all = append(all, t.Changes)
		}
	}
	return all, nil
}

// compareOutput finds whether an output whose translations are all made would still change.
func (r *run) compareOutput(group []*target) error {
	if err := r.inspect(group); err != nil {
		return err
	}
	p, err := newPublication(group[0].output, r.data)
	if err != nil {
		return err
	}
	for _, t := range group {
		t.include()
		p.ledgers = append(p.ledgers, newLedger(t.stem, t.record, t.old.log))
	}
	if _, err := p.render(); err != nil {
		return err
	}
	ours, err := versionOf(p.doc.Files())
	for _, t := range group {
		t.Unwritten = p.disk == nil || !ours.has(t.old.lines)
	}
	return err
}

// inspect fails if what is at an output's path could not be kept.
func (r *run) inspect(group []*target) error {
	path := group[0].output.Path
	if group[0].stem == "" || r.Fresh {
		return nil
	}
	for _, stem := range stemsOf(path) {
		if !slices.ContainsFunc(group, func(t *target) bool { return t.stem == stem }) {
			return files.Place{Path: path}.Errorf("add that language to --to, or pass --fresh to drop it", "also holds the port that %s records", stem+recordSuffix)
		}
	}
	disk, err := readOutput(path)
	if err != nil {
		return unreadable(err)
	}
	known := slices.IndexFunc(group, func(t *target) bool { return t.old != nil })
	if known < 0 {
		_, err := adoptable(disk, group[0], r.data)
		return err
	}
	switch t := group[known]; {
	case t.old.To != t.options.To && (len(t.old.log.lines) > 0 || disk != nil && !disk.has(t.old.lines)):
		return files.Place{Path: path}.Errorf("give -o another path, or pass --fresh", "holds a port to %s that people have worked on", t.old.To)
	case disk != nil && !disk.has(t.old.lines):
		if _, _, err := disk.cells(t.old.record); err != nil {
			return unreadable(err)
		}
	}
	return nil
}

// adoptable returns the rows of an output that has no record, by the ID of their source. It fails if
// they do not name one, since nothing then tells a person's work from an old translation.
func adoptable(disk *version, t *target, data *nlu.Dataset) (map[string][]nlu.Utterance, error) {
	if disk == nil {
		return nil, nil
	}
	cells, _, _ := disk.cells(t.record) // one that cannot be read has no rows to adopt
	rows := map[string][]nlu.Utterance{}
	for _, c := range cells {
		if c.kind == "" {
			rows[c.Source] = append(rows[c.Source], c.Utterance)
		}
	}
	if !slices.ContainsFunc(data.Utterances, func(u nlu.Utterance) bool { return rows[u.ID] != nil }) {
		return nil, files.Place{Path: t.output.Path}.Errorf("restore that, or move the output away and give it as --trusted, or pass --fresh to replace it",
			"may hold a person's work, and there is no %s to tell", filepath.Base(t.stem)+recordSuffix)
	}
	return rows, nil
}

// adoptions makes a decision of each row of an output with no record that differs from the new port.
func adoptions(rows map[string][]nlu.Utterance, l *ledger) (lines []*line) {
	written := map[string]bool{}
	for _, it := range l.all() {
		var found []row
		for _, u := range rows[it.ID] {
			found = append(found, exactRow(u))
		}
		for _, r := range it.rows {
			written[r.Text] = true
		}
		if it.Kind == "" && !it.Given && len(found) > 0 && !sameTexts(found, it.rows) {
			lines = append(lines, lineFor(it, Edit, found))
		}
	}
	for _, u := range rows[""] {
		if !written[u.String()] {
			lines = append(lines, &line{Do: add, Key: "+" + fingerprint(6, u.Intent, u.String()), Intent: u.Intent, Rows: []row{exactRow(u)}, After: "end"})
		}
	}
	for _, d := range lines {
		d.By = "hand"
	}
	return lines
}

// write saves the targets that share an output.
func (r *run) write(group []*target) ([]Report, error) {
	output, reports := group[0].output, make([]Report, len(group))
	if group[0].stem == "" {
		p := &publication{output: output, source: r.data}
		for _, t := range group {
			p.ledgers = append(p.ledgers, newLedger("", t.record, &decisionLog{}))
		}
		if _, err := p.render(); err != nil {
			return nil, err
		}
		return r.report(p, group, reports), output.WriteDocument(p.doc)
	}
	unlock, err := lock(output.Path)
	if err != nil {
		return nil, err
	}
	defer unlock()
	p, err := newPublication(output, r.data)
	if r.Fresh {
		err = p.startAfresh(err)
	}
	if err != nil {
		return nil, err
	}
	for i, t := range group {
		if err := r.join(p, t, &reports[i]); err != nil {
			return nil, err
		}
	}
	if err := p.publish(); err != nil {
		return nil, err
	}
	reports[0].Notes = append(reports[0].Notes, p.notes...)
	return r.report(p, group, reports), nil
}

// join gives a target's new record the decisions made so far, also while it was being translated.
func (r *run) join(p *publication, t *target, report *Report) (err error) {
	if t.old == nil && !r.Fresh || t.old != nil && t.old.seen != glance(t.stem) {
		if t.old, err = load(t.output.Path, t.stem); err != nil {
			return err
		}
	}
	var lines []*line
	var log *decisionLog
	if t.old != nil {
		if report.HandEdits, err = p.harvest(t.old); err != nil {
			return err
		}
		lines, report.Notes = t.successions(t.old)
		log = t.old.log
	} else if log, err = readLog(t.stem + decisionsSuffix); err != nil {
		return err
	}
	l := newLedger(t.stem, t.record, log)
	if p.ledgers = append(p.ledgers, l); t.old == nil && !r.Fresh && len(stemsOf(t.output.Path)) == 0 {
		rows, err := adoptable(p.disk, t, r.data)
		if err != nil {
			return err
		}
		lines = adoptions(rows, l)
		report.HandEdits = len(lines)
	}
	return l.apply(lines)
}

// startAfresh moves an output's decisions to the backup, and copies the output there if it was
// edited. unread is why the output could not be read, if so.
func (p *publication) startAfresh(unread error) error {
	path := p.output.Path
	if content, err := os.ReadFile(path); unread != nil {
		if err != nil {
			return unread
		}
		if _, err := p.backup.put("", content); err != nil {
			return err
		}
	}
	stems, isEdited := stemsOf(path), p.disk != nil
	for _, stem := range stems {
		if old, err := readRecord(stem + recordSuffix); err == nil && p.disk.has(old.lines) {
			isEdited = false
		}
	}
	if isEdited {
		for _, name := range slices.Sorted(maps.Keys(p.disk.lines)) {
			if _, err := p.backup.put(name, bytes.Join(p.disk.lines[name], nil)); err != nil {
				return err
			}
		}
	}
	for _, stem := range slices.Compact(append(stems, filepath.Clean(path))) {
		if content, err := os.ReadFile(stem + decisionsSuffix); err == nil {
			if _, err := p.backup.put(filepath.Base(stem)+decisionsSuffix, content); err != nil {
				return err
			}
		}
		for _, suffix := range []string{decisionsSuffix, pendingSuffix, recordSuffix} {
			if err := os.Remove(stem + suffix); err != nil && !errors.Is(err, os.ErrNotExist) {
				return files.Explain(stem+suffix, err)
			}
		}
	}
	if p.disk = nil; p.backup.folder != "" {
		p.notes = append(p.notes, "The work that people had done on "+path+" is now in "+p.backup.folder+".")
	}
	return nil
}

func (r *run) report(p *publication, group []*target, reports []Report) []Report {
	for i, t := range group {
		report, l := &reports[i], p.ledgers[i]
		report.Changes, report.Source, report.Ported, report.Losses = t.Changes, r.data, p.datasets[i], p.losses[i]
		report.Collisions, report.DoubtfulForms, report.Closed = port.Collisions(r.data, p.datasets[i], t.options.Ontology), t.doubtful, l.Closed
		if t.stem != "" {
			report.Record = t.stem + recordSuffix
		}
		for _, it := range l.items {
			if it.isDone() {
				report.Reviewed++
			}
			if it.Kind == "" && !it.Given && len(it.rows) == 0 {
				reason := cmp.Or(map[Status]string{Rejected: "a person rejected it"}[it.status], it.LeftOut)
				report.LeftOut = append(report.LeftOut, port.LeftOut{Example: it.source, Reason: reason})
			}
		}
	}
	return reports
}
