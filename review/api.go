// Package review keeps a port up to date, and lets a person correct it.
//
// Two plain files lie beside a port's output. The record holds what the translator made of each
// example, list entry and prompt. The decisions hold what people said of them, on the page, in a
// spreadsheet, or by editing the output. The output is always the record with the decisions applied.
//
// Update makes and renews a port, Check says whether it is due, and Open starts a review of it.
package review

import (
	"errors"

	"calque/nlu"
)

// Kind says what an item is. Only examples have spans.
type Kind string

const (
	ExampleKind Kind = "example"
	EntryKind   Kind = "entry"  // of a list: one row a form
	PromptKind  Kind = "prompt" // one row
	WordKind    Kind = "word"   // of a mined glossary: one row a translation
)

// Status is how far the review of an item has come.
type Status string

const (
	Pending  Status = "pending"
	Accepted Status = "accepted"
	Edited   Status = "edited" // or picked, or reached by a template's fix
	Rejected Status = "rejected"
	// LeftOut is a pending item with no translation. An Edit gives it one.
	LeftOut Status = "left-out"
)

// Info describes a review.
type Info struct {
	From       string   `json:"from"`
	To         string   `json:"to"`
	Output     string   `json:"output"`    // what WriteOutput writes
	Decisions  string   `json:"decisions"` // where decisions are saved
	IsGlossary bool     `json:"is_glossary"`
	Intents    []string `json:"intents"`
	Slots      []string `json:"slots"` // as Span.Slot gives them, sorted
}

// Progress counts groups and items. Rejected items count as done.
type Progress struct {
	Groups     int `json:"groups"`
	GroupsDone int `json:"groups_done"`
	Items      int `json:"items"`
	ItemsDone  int `json:"items_done"`
	LeftOut    int `json:"left_out"`
	Decisions  int `json:"decisions"` // that are not undone
	// DoubtDone is the share of the expected errors that lie in items that are done.
	DoubtDone float64 `json:"doubt_done"`
	// Version changes whenever Dataset may have, so that a model can be trained again only then.
	Version string `json:"version"`
}

// Query picks a page of groups. Empty fields match everything. A group matches if one item does.
type Query struct {
	Search string `json:"search"` // words of the source or its rows, in any case; or an ID
	Intent string `json:"intent"`
	Slot   string `json:"slot"`
	Kind   Kind   `json:"kind"`
	Status Status `json:"status"` // Pending matches LeftOut too
	// Offset skips groups that match. After skips those up to a group's ID, which stays right while
	// decisions take groups out of the filter.
	Offset int    `json:"offset"`
	After  string `json:"after"`
	Limit  int    `json:"limit"` // 0 means 20, and the most is 200
}

// Page is some of the groups that match a query. Their order is fixed until the next port: first
// those where a decision is expected to mend the most.
type Page struct {
	Groups   []Group  `json:"groups"`
	Total    int      `json:"total"` // of the groups that match
	Progress Progress `json:"progress"`
}

// Group is the examples that share a source template, or one entry, prompt or word.
type Group struct {
	ID       string  `json:"id"`
	Rank     int     `json:"rank"` // from 1, among all groups
	Kind     Kind    `json:"kind"`
	Template string  `json:"template"` // fly to {city}
	Size     int     `json:"size"`
	Pending  int     `json:"pending"`
	Doubt    float64 `json:"doubt"` // the mean chance that an item is wrong
	// Revision changes when any item of the group does. A Decision must quote it.
	Revision string `json:"revision"`
	// Items come the most doubtful first. A Page has up to five that match; Review.Group gives the rest.
	Items []Item `json:"items"`
}

// Item is one source example, entry, prompt or word. In JSON, offsets count code points.
type Item struct {
	Key string `json:"key"`
	// Source has the list's name as its Intent for an entry, and the prompt's ID for a prompt.
	Source     nlu.Utterance   `json:"source"`
	Rows       []nlu.Utterance `json:"rows"` // what the output holds for it now, the best first
	Status     Status          `json:"status"`
	Confidence float64         `json:"confidence"`
	Reasons    []string        `json:"reasons"` // for doubt, as short sentences
	Candidates []Candidate     `json:"candidates"`
	Terms      []Term          `json:"terms"`
}

// Candidate is a translation that can be picked. The translator's own choices are among them.
type Candidate struct {
	Row nlu.Utterance `json:"row"`
	// Votes is what its template got from the group, where each item has one vote to share.
	Votes float64 `json:"votes"`
}

// Term is the words under an innermost span of the source.
type Term struct {
	Label       string `json:"label"`
	Source      string `json:"source"`
	Translation string `json:"translation"` // in the item's first row; empty if it has none
	Uses        int    `json:"uses"`        // how many items share it
}

// Action is what a decision does.
type Action string

const (
	Accept  Action = "accept"
	Pick    Action = "pick"   // Candidate becomes the only row
	Edit    Action = "edit"   // Rows replace the rows
	Reject  Action = "reject" // the item gets no rows; a prompt keeps its source text
	FixTerm Action = "term"   // Term.Translation replaces the term's words in every item that has it
)

// Decision is what a reviewer says of one item.
type Decision struct {
	Action   Action `json:"action"`
	Key      string `json:"key"`      // the item's
	Revision string `json:"revision"` // its group's, as the reviewer saw it
	// Group makes the decision reach the group. Accept and Reject then take its pending items too.
	// Pick and Edit refill the new rows with each item's own values, except in items that a person
	// wrote or rejected, and in those where an article might no longer agree.
	Group bool `json:"group"`
	// Terms makes a Pick or an Edit also fix each term whose words it changes, wherever it has the same old words.
	Terms     bool `json:"terms"`
	Candidate int  `json:"candidate"` // for Pick, from 0
	// Rows need only Text, and the edges, Label and Role of Spans. Canonical values are filled in.
	Rows []nlu.Utterance `json:"rows"`
	Term Term            `json:"term"` // for FixTerm: one of the item's, with a new Translation
}

// Outcome is what a decision or an undo did. It is on disk by then.
type Outcome struct {
	Step     string   `json:"step"`    // names the decision, for Undo
	Changed  int      `json:"changed"` // items whose rows or status changed
	Skipped  int      `json:"skipped"` // items of the group that the fix could not reach
	Group    Group    `json:"group"`   // the decided item's, as it is now
	Progress Progress `json:"progress"`
}

// Imported is what a spreadsheet brought. One Undo of Step takes it all back.
type Imported struct {
	Step     string `json:"step"`
	Accepted int    `json:"accepted"`
	Edited   int    `json:"edited"`
	Rejected int    `json:"rejected"`
	// Skipped has a line for each row whose item changed or went since the sheet was made.
	Skipped []string `json:"skipped"`
}

// Errors that callers tell apart with errors.Is. Any other is a failure to read or write.
var (
	ErrConflict = errors.New("someone else changed this in the meantime; look at it again")
	ErrNotFound = errors.New("there is no such item, group or decision")
	ErrInvalid  = errors.New("the decision cannot be applied")
)
