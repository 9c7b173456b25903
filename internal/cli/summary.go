package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"calque/nlu"
	"calque/nlu/format"
	"calque/nlu/format/adapter"
	"calque/port"
	"calque/review"
)

const (
	// doubtsShown is how many examples the summary asks a speaker to check, if they are under doubtfulBelow.
	doubtsShown   = 10
	doubtfulBelow = 0.5
)

// summary is what port and project say at the end.
type summary struct {
	Lang          string              `json:"lang"`
	Output        string              `json:"output"`
	Examples      int                 `json:"examples"`
	Ported        int                 `json:"ported"`
	Prompts       int                 `json:"prompts"`
	Closed        []string            `json:"closed_slots,omitempty"`
	Rows          int                 `json:"rows"`
	LeftOut       []noted             `json:"left_out"`
	Collisions    []port.Collision    `json:"collisions"`
	Doubtful      []noted             `json:"doubtful"`
	DoubtfulForms []port.DoubtfulForm `json:"doubtful_forms,omitempty"`
	Notes         []noted             `json:"notes"`
	Untranslated  []string            `json:"untranslated,omitempty"`
	Unmatched     []string            `json:"unmatched,omitempty"`
	Record        string              `json:"record,omitempty"`
	Changes       *review.Changes     `json:"changes,omitempty"`
	Reviewed      int                 `json:"reviewed,omitempty"`
	HandEdits     int                 `json:"hand_edits,omitempty"`
	Kept          []string            `json:"kept_work,omitempty"`
	losses        []format.Loss
}

// noted is a source example, or another part of the data, with a remark.
type noted struct {
	ID          string  `json:"id"`
	Place       string  `json:"place,omitempty"`
	Text        string  `json:"text,omitempty"`
	Reason      string  `json:"reason,omitempty"`
	Translation string  `json:"translation,omitempty"`
	Confidence  float64 `json:"confidence,omitempty"`
}

func summarize(source, ported *nlu.Dataset, leftOut []port.LeftOut, losses []format.Loss, output string) *summary {
	s := &summary{
		Lang: ported.Lang, Output: cmp.Or(output, "-"), Examples: len(source.Utterances), Rows: len(ported.Utterances), Prompts: len(ported.Prompts),
		LeftOut: []noted{}, Collisions: []port.Collision{}, Doubtful: []noted{}, Notes: []noted{},
	}
	sources, rows := map[string]nlu.Utterance{}, map[string]int{}
	note := func(id, reason string) noted {
		return noted{ID: id, Place: sources[id].Place.String(), Text: wordsOf(sources[id]), Reason: reason}
	}
	for _, u := range source.Utterances {
		sources[u.ID] = u
	}
	for _, u := range ported.Utterances {
		if rows[u.Source]++; rows[u.Source] == 1 && u.Source != "" && u.Confidence < doubtfulBelow {
			doubt := note(u.Source, "")
			doubt.Translation, doubt.Confidence = withoutValues(u).String(), u.Confidence
			if u.Pattern {
				doubt.Translation = wordsOf(u)
			}
			s.Doubtful = append(s.Doubtful, doubt)
		}
	}
	slices.SortStableFunc(s.Doubtful, func(a, b noted) int { return cmp.Compare(a.Confidence, b.Confidence) })
	s.Doubtful = s.Doubtful[:min(len(s.Doubtful), doubtsShown)]
	for _, left := range leftOut {
		s.LeftOut = append(s.LeftOut, note(left.Example.ID, left.Reason))
	}
	for _, loss := range losses {
		if loss.LeftOut {
			if s.Rows--; loss.Reason == adapter.Repeated {
				continue
			}
			if rows[loss.ID]--; rows[loss.ID] == 0 {
				s.LeftOut = append(s.LeftOut, note(loss.ID, loss.Reason))
				continue
			}
		}
		s.losses, s.Notes = append(s.losses, loss), append(s.Notes, note(loss.ID, loss.Reason))
	}
	for id := range sources {
		if rows[id] > 0 {
			s.Ported++
		}
	}
	return s
}

func summarizePort(report review.Report) *summary {
	s := summarize(report.Source, report.Ported, report.LeftOut, report.Losses, report.Output)
	s.Collisions, s.DoubtfulForms, s.Closed = append(s.Collisions, report.Collisions...), report.DoubtfulForms, report.Closed
	s.Record, s.HandEdits, s.Reviewed, s.Kept = report.Record, report.HandEdits, report.Reviewed, report.Notes
	if !report.First {
		s.Changes = &report.Changes
	}
	return s
}

// describeChanges returns a phrase for each kind of change, as in "2 new".
func describeChanges(c review.Changes) (phrases []string) {
	if len(c.Settings) > 0 {
		phrases = append(phrases, "other settings ("+strings.Join(c.Settings, ", ")+")")
	}
	for i, list := range [][]review.Change{c.New, c.Changed, c.Affected, c.Deleted} {
		if len(list) > 0 {
			phrases = append(phrases, fmt.Sprint(len(list), " ", changeNames[i]))
		}
	}
	return phrases
}

var changeNames = []string{"new", "changed", "affected by the glossary or the ontology", "deleted"}

// printChanges is the answer of port --check for one language.
func printChanges(w io.Writer, c review.Changes) {
	fmt.Fprintf(w, "%s: %s ", c.Lang, c.Output)
	switch {
	case c.UpToDate():
		fmt.Fprintln(w, "is up to date.")
	case c.First:
		fmt.Fprintln(w, "has no record of a port beside it.")
	case c.Unwritten:
		fmt.Fprintln(w, "is out of date: it is missing, or lacks a decision, a trusted example or a change to what is only copied.")
	default:
		fmt.Fprintf(w, "is out of date: %s.\n", strings.Join(describeChanges(c), ", "))
	}
	for i, list := range [][]review.Change{c.New, c.Changed, c.Affected, c.Deleted} {
		for _, change := range list[:min(len(list), doubtsShown)] {
			fmt.Fprintf(w, "  %s: %s\n", strings.Fields(changeNames[i])[0], strings.TrimPrefix(fmt.Sprintf("%s: %q", change.Place, change.Text), ": "))
		}
		if len(list) > doubtsShown {
			fmt.Fprintf(w, "  and %d more\n", len(list)-doubtsShown)
		}
	}
}

// wordsOf returns an example's text, with a pattern's slots in place of their stand-in values.
func wordsOf(u nlu.Utterance) string {
	if u.Pattern {
		return u.Template().String()
	}
	return u.Text
}

// withoutValues returns u with only the labels and roles of its spans, for showing.
func withoutValues(u nlu.Utterance) nlu.Utterance {
	u.Spans = nlu.CloneSpans(u.Spans)
	for span := range nlu.Walk(u.Spans) {
		span.Value = ""
	}
	return u
}

func (s *summary) print(cmd *cobra.Command, asJSON bool) error {
	if asJSON {
		return printJSON(cmd.OutOrStdout(), s)
	}
	w, destination := cmd.ErrOrStderr(), s.Output
	if destination == "-" {
		destination = "standard output"
	}
	fmt.Fprintf(w, "Ported %d of %d examples to %s, as %d rows in %s.\n", s.Ported, s.Examples, s.Lang, s.Rows, destination)
	if s.Changes != nil {
		fmt.Fprintf(w, "Since the last port: %s. Kept %d translations.\n", cmp.Or(strings.Join(describeChanges(*s.Changes), ", "), "nothing to translate"), s.Changes.Kept)
	}
	if s.Reviewed+s.HandEdits > 0 {
		fmt.Fprintf(w, "Kept people's work on %d of them, and found %d new edits in the output.\n", s.Reviewed, s.HandEdits)
	}
	for _, note := range s.Kept {
		fmt.Fprintln(w, note)
	}
	if s.Prompts > 0 && s.Changes == nil {
		fmt.Fprintf(w, "Translated %d prompts, which a speaker should read.\n", s.Prompts)
	}
	if len(s.Closed) > 0 {
		fmt.Fprintf(w, "The back end still gets source values for: %s. To change that, see calque ontology.\n", strings.Join(s.Closed, ", "))
	}
	section(w, "Left out", s.LeftOut, func(n noted) string { return fmt.Sprintf("%s: %q: %s", cmp.Or(n.Place, n.ID), n.Text, n.Reason) })
	section(w, "IDs with no translation", s.Untranslated, strings.TrimSpace)
	section(w, "IDs with a translation but no example", s.Unmatched, strings.TrimSpace)
	section(w, "Now ambiguous", s.Collisions, func(c port.Collision) string {
		if len(c.Intents) > 0 {
			return fmt.Sprintf("%q has the intents %s", c.Text, strings.Join(c.Intents, ", "))
		}
		return fmt.Sprintf("%q has the %s values %q", c.Text, cmp.Or(c.Slot, "canonical"), c.Values)
	})
	section(w, "Least sure, for a speaker to check first", s.Doubtful, func(n noted) string {
		return fmt.Sprintf("%s: %q → %s", cmp.Or(n.Place, n.ID), n.Text, n.Translation)
	})
	section(w, "List entries to check, as no example confirms them", s.DoubtfulForms[:min(len(s.DoubtfulForms), doubtsShown)], func(f port.DoubtfulForm) string {
		return fmt.Sprintf("%s: %q → %q", f.List, f.Form, f.Translation)
	})
	if len(s.losses) > 0 {
		fmt.Fprintln(w, "Notes on the format:")
		printLosses(w, s.losses)
	}
	if s.Record != "" && s.Changes == nil {
		fmt.Fprintf(w, "Commit %s with the output, so that the next port translates only what changes. To review: calque review %s\n", s.Record, s.Output)
	}
	return nil
}

func section[T any](w io.Writer, title string, items []T, line func(T) string) {
	if len(items) > 0 {
		fmt.Fprintf(w, "%s (%d):\n", title, len(items))
	}
	for _, item := range items {
		fmt.Fprintln(w, " ", line(item))
	}
}
