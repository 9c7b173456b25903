package adapter

import (
	"encoding/json"
	"maps"
	"slices"

	"calque/nlu"
	"calque/text"
)

// Reasons that several formats give for a loss.
const (
	InWordReason     = "a span starts or ends inside a word, which the format cannot mark"
	InnerSpansReason = "inner spans are dropped"
	BracketsReason   = "its brackets or labels would be misread, and the format has no escape"
	ExtraReason      = "metadata and other extra fields are dropped"
)

// Fit returns a copy of data without what the format cannot express, and what that cost.
func (h Holds) Fit(data *nlu.Dataset) (*nlu.Dataset, []Loss) {
	fitted, losses := h.FitWords(data)
	for i := range fitted.Utterances {
		u := &fitted.Utterances[i]
		for _, reason := range h.fitUtterance(u) {
			losses = append(losses, Changed(*u, reason))
		}
	}
	if !h.Lists {
		for _, list := range data.Lists {
			if !list.StandIn {
				losses = append(losses, Loss{ID: list.Name, Reason: "lists of values and synonyms are dropped"})
			}
		}
		fitted.Lists = nil
	}
	if !h.Regexes {
		for _, regex := range data.Regexes {
			losses = append(losses, Loss{ID: regex.Name, Reason: "regexes are dropped"})
		}
		fitted.Regexes = nil
	}
	if !h.Prompts {
		for _, prompt := range data.Prompts {
			losses = append(losses, Loss{ID: prompt.ID, Reason: "prompts and responses are dropped"})
		}
		fitted.Prompts = nil
	}
	return fitted, losses
}

// FitWords is the part of Fit that a port needs: it leaves out the examples with a span inside a
// word, if the format cannot mark one.
func (h Holds) FitWords(data *nlu.Dataset) (*nlu.Dataset, []Loss) {
	var losses []Loss
	fitted := *data
	fitted.Utterances = slices.DeleteFunc(slices.Clone(data.Utterances), func(u nlu.Utterance) bool {
		refused := !h.InWord && SplitsWord(u)
		if refused {
			losses = append(losses, LeftOut(u, InWordReason))
		}
		return refused
	})
	return &fitted, losses
}

func (h Holds) fitUtterance(u *nlu.Utterance) (reasons []string) {
	lose := func(lost bool, reason string) bool {
		if lost && !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
		return lost
	}
	if lose(!h.Intents && u.Intent != "", "intents are dropped") {
		u.Intent = ""
	}
	lose(!h.Extra && HasExtra(u.Extra), ExtraReason)
	lose(!h.Words && !u.Pattern && len(u.Spans) > 0, "an example keeps its slots but not the words under them")
	u.Spans = nlu.CloneSpans(u.Spans)
	for s := range nlu.Walk(u.Spans) {
		if lose(!h.Nested && len(s.Children) > 0 && !(h.Stacked && IsStack(*s)), InnerSpansReason) {
			s.Children = nil
		}
		if lose(!h.Values && s.Value != "" && s.Value != u.Verbatim(*s), "canonical values are dropped") {
			s.Value = ""
		}
		if lose(!h.Roles && s.Role != "", "roles are dropped") {
			s.Role = ""
		}
		if lose(!h.Groups && s.Group != "", "groups are dropped") {
			s.Group = ""
		}
		lose(!h.Extra && HasExtra(s.Extra), ExtraReason)
	}
	return reasons
}

// IsStack reports whether a span has one child, over the very same words.
func IsStack(s nlu.Span) bool {
	return len(s.Children) == 1 && s.Children[0].Start == s.Start && s.Children[0].End == s.End
}

// ExtraKeys returns the sorted keys under which extra has data. An entry that only records the
// JSON type of a known field is not data.
func ExtraKeys(extra map[string]json.RawMessage) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(extra)), func(key string) bool {
		return slices.Contains([]string{"id", "source", "intent", "label", "value", "role", "group"}, key)
	})
}

// HasExtra reports whether extra has data under a key that is not held.
func HasExtra(extra map[string]json.RawMessage, held ...string) bool {
	return len(extra) > 0 && slices.ContainsFunc(ExtraKeys(extra), func(key string) bool { return !slices.Contains(held, key) })
}

// SplitsWord reports whether a span of u starts or ends inside a word.
func SplitsWord(u nlu.Utterance) bool {
	if len(u.Spans) == 0 {
		return false
	}
	tokens := text.Words(u.Text)
	inside := func(offset int) bool {
		i, _ := slices.BinarySearchFunc(tokens, offset, func(t text.Token, offset int) int { return t.Start - offset })
		return i > 0 && tokens[i-1].Kind == text.Word && offset < tokens[i-1].End
	}
	for s := range nlu.Walk(u.Spans) {
		if inside(s.Start) || inside(s.End) {
			return true
		}
	}
	return false
}
