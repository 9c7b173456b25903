package review

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"calque/internal/parallel"
	"calque/nlu"
	"calque/port"
	"calque/text"
)

const (
	defaultLimit, maxLimit = 20, 200
	itemsShown             = 5
	// voters is how many of a group's items are asked for their votes.
	voters = 200
)

// Page returns the groups that a query asks for.
func (r *Review) Page(q Query) (Page, error) {
	return view(r, func() (Page, error) {
		page, matches := Page{Groups: []Group{}, Progress: r.progress()}, r.matcher(q)
		limit, skipped, after := min(cmp.Or(max(q.Limit, 0), defaultLimit), maxLimit), 0, 0
		if g := r.groupByID[q.After]; g != nil {
			after = g.rank
		}
		for _, g := range r.groups {
			if !slices.ContainsFunc(g.items, matches) {
				continue
			}
			if page.Total++; g.rank <= after || len(page.Groups) == limit {
				continue
			}
			if skipped++; skipped > q.Offset {
				items := slices.DeleteFunc(slices.Clone(g.items), func(it *item) bool { return !matches(it) })
				page.Groups = append(page.Groups, r.showGroup(g, items[:min(len(items), itemsShown)]))
			}
		}
		return page, nil
	})
}

// Group returns a group with limit of its items, from offset on.
func (r *Review) Group(id string, offset, limit int) (Group, error) {
	return view(r, func() (Group, error) {
		g := r.groupByID[id]
		if g == nil {
			return Group{}, ErrNotFound
		}
		items := g.items[min(max(offset, 0), len(g.items)):]
		return r.showGroup(g, items[:min(len(items), cmp.Or(max(limit, 0), defaultLimit), maxLimit)]), nil
	})
}

// PrepareSearch does the work of the first search, which takes a second at 100,000 examples.
func (r *Review) PrepareSearch() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.findWords()
}

func (r *Review) findWords() {
	parallel.For(len(r.items), func(_, i int) {
		if it := r.items[i]; it.words == "" {
			texts := []string{it.source.Text}
			for _, row := range it.rows {
				texts = append(texts, it.read(row).Text)
			}
			it.words = text.Normalize(strings.Join(texts, "\n"))
		}
	})
}

func (r *Review) matcher(q Query) func(*item) bool {
	wanted := strings.Fields(text.Normalize(q.Search))
	if len(wanted) > 0 {
		r.findWords()
	}
	id := strings.TrimSpace(q.Search)
	return func(it *item) bool {
		return (q.Kind == "" || it.kind() == q.Kind) && (q.Intent == "" || it.Intent == q.Intent) &&
			(q.Status == "" || it.status == q.Status || q.Status == Pending && !it.isDone()) &&
			(q.Slot == "" || slices.ContainsFunc(spansOf(it), func(s *nlu.Span) bool { return s.Slot() == q.Slot || s.Label == q.Slot })) &&
			(it.ID == id || !slices.ContainsFunc(wanted, func(word string) bool { return !strings.Contains(it.words, word) }))
	}
}

func (r *Review) progress() Progress {
	p := Progress{Groups: len(r.groups), Decisions: len(r.steps()), Version: fingerprint(6, r.seen)}
	var doubt float64
	for _, g := range r.groups {
		done := 0
		for _, it := range g.items {
			if it.isDone() {
				done, p.DoubtDone = done+1, p.DoubtDone+it.doubt()
			} else if it.status == LeftOut {
				p.LeftOut++
			}
		}
		if p.Items, p.ItemsDone, doubt = p.Items+len(g.items), p.ItemsDone+done, doubt+g.own; done == len(g.items) {
			p.GroupsDone++
		}
	}
	if doubt > 0 {
		p.DoubtDone = min(p.DoubtDone/doubt, 1)
	}
	return p
}

// revision changes with all that a reviewer may have gone by.
func (it *item) revision() string {
	parts := []string{it.Key, string(it.status)}
	for _, rows := range [][]row{it.rows, it.offered, it.Others} {
		for _, r := range rows {
			parts = append(parts, r.Text)
		}
		parts = append(parts, strconv.Itoa(len(rows)))
	}
	return fingerprint(4, parts...)
}

func (g *group) revision() string {
	revisions := make([]string, len(g.items))
	for i, it := range g.items {
		revisions[i] = it.revision()
	}
	return fingerprint(6, revisions...)
}

func (r *Review) showGroup(g *group, items []*item) Group {
	first := g.items[0]
	shown := Group{
		ID: g.id, Rank: g.rank, Kind: first.kind(), Template: cmp.Or(first.template, first.Source), Size: len(g.items),
		Doubt: g.own / float64(len(g.items)), Revision: g.revision(), Items: []Item{},
	}
	votes, voting := map[string]float64{}, slices.Clone(g.items[:min(len(g.items), voters)])
	for _, it := range items {
		if !slices.Contains(voting, it) {
			voting = append(voting, it)
		}
	}
	for _, it := range voting {
		for _, other := range it.Others {
			votes[templateOf(it.read(other))] += other.Confidence
		}
	}
	for _, it := range g.items {
		if !it.isDone() {
			shown.Pending++
		}
	}
	for _, it := range items {
		shown.Items = append(shown.Items, r.showItem(it, votes))
	}
	return shown
}

func (it *item) candidates() []row { return distinct(slices.Concat(it.offered, it.Others)) }

func (it *item) reasons() []string {
	reasons := append([]string{}, it.warnings...)
	if it.status == LeftOut && it.LeftOut != "" {
		reasons = append(reasons, fmt.Sprint("it was left out: ", it.LeftOut))
	}
	return append(reasons, it.Doubts...)
}

func (r *Review) showItem(it *item, votes map[string]float64) Item {
	shown := Item{
		Key: it.Key, Source: it.source, Status: it.status, Confidence: math.Round(1000*(1-it.doubt())) / 1000, Reasons: it.reasons(),
		Rows: []nlu.Utterance{}, Candidates: []Candidate{}, Terms: []Term{},
	}
	if shown.Source.Spans = nlu.CloneSpans(it.source.Spans); it.Kind == PromptKind {
		shown.Source.Intent = it.ID
	}
	for _, row := range it.rows {
		shown.Rows = append(shown.Rows, it.read(row))
	}
	for _, other := range it.candidates() {
		u := it.read(other)
		u.Confidence = 0
		shown.Candidates = append(shown.Candidates, Candidate{u, math.Round(100*votes[templateOf(u)]) / 100})
	}
	translations := it.translations(append(slices.Clip(shown.Rows), nlu.Utterance{})[0])
	for i, leaf := range port.Leaves(it.source.Spans) {
		shown.Terms = append(shown.Terms, Term{leaf.Label, it.source.Verbatim(*leaf), translations[i], r.uses[it.terms[i]]})
	}
	return shown
}
