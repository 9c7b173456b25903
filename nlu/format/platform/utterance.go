package platform

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"calque/nlu"
	"calque/nlu/format/adapter"
	"calque/text"
)

// Reasons for leaving an example out.
const (
	UnknownIntent = "its intent is not in the export"
	UnknownSlot   = "it has a slot that its intent lacks"
	Blank         = "it has no words"
)

// Reasons for a change.
const (
	Renamed          = "a name is changed to one that the platform accepts"
	SynonymsTurnedOn = "an entity now uses synonyms, so that its values stay the same"
)

// TooLong is the reason for leaving out an example of more than limit characters.
func TooLong(limit int) string {
	return "it is longer than the platform's limit of " + strconv.Itoa(limit) + " characters"
}

// Length counts characters as the platforms do, in UTF-16 code units.
func Length(s string) int { return nlu.UTF16.FromBytes(s, len(s)) }

// Parts cuts an utterance into its top-level spans and the text between them, whose span is nil.
func Parts(u nlu.Utterance) iter.Seq2[string, *nlu.Span] {
	return func(yield func(string, *nlu.Span) bool) {
		done := 0
		for i, s := range u.Spans {
			if done < s.Start && !yield(u.Text[done:s.Start], nil) || !yield(u.Verbatim(s), &u.Spans[i]) {
				return
			}
			done = s.End
		}
		if done < len(u.Text) {
			yield(u.Text[done:], nil)
		}
	}
}

// Admit returns the examples that a platform takes: not blank, of at most limit characters, without
// a problem, and not a repeat of one before them or in kept. Problem may be nil.
func Admit(utterances, kept []nlu.Utterance, limit int, problem func(nlu.Utterance) string) (admitted []nlu.Utterance, losses []adapter.Loss) {
	seen := map[[2]string]bool{}
	key := func(u nlu.Utterance) [2]string { return [2]string{u.Intent, text.Normalize(u.Text)} }
	for _, u := range kept {
		seen[key(u)] = true
	}
	admitted = make([]nlu.Utterance, 0, len(utterances))
	for _, u := range utterances {
		reason := ""
		switch {
		case len(text.Tokenize(u.Text)) == 0:
			reason = Blank
		case Length(u.Text) > limit:
			reason = TooLong(limit)
		case seen[key(u)]:
			reason = adapter.Repeated
		case problem != nil:
			reason = problem(u)
		}
		if reason != "" {
			losses = append(losses, adapter.LeftOut(u, reason))
		} else {
			seen[key(u)], admitted = true, append(admitted, u)
		}
	}
	return admitted, losses
}

// OneIntentEach returns a problem for Admit that refuses a text which kept, or an earlier example,
// has under another intent.
func OneIntentEach(kept []nlu.Utterance) func(nlu.Utterance) string {
	seen := map[string]bool{}
	for _, u := range kept {
		seen[text.Normalize(u.Text)] = true
	}
	return func(u nlu.Utterance) string {
		key := text.Normalize(u.Text)
		if seen[key] {
			return "another intent has the same example"
		}
		seen[key] = true
		return ""
	}
}

// Positions maps the ID of each example to its index.
func Positions(utterances []nlu.Utterance) map[string]int {
	positions := make(map[string]int, len(utterances))
	for i, u := range utterances {
		positions[u.ID] = i
	}
	return positions
}

// Nest makes a tree of spans that are listed flat. Of two on the same words, the earlier is the
// parent. Spans that cross stay side by side, for Check to refuse.
func Nest(flat []nlu.Span) []nlu.Span {
	slices.SortStableFunc(flat, func(a, b nlu.Span) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	return nest(flat, 1)
}

func nest(sorted []nlu.Span, depth int) (level []nlu.Span) {
	if depth > nlu.MaxSpanDepth {
		return sorted
	}
	for len(sorted) > 0 {
		s, inner := sorted[0], 1
		for inner < len(sorted) && sorted[inner].End <= s.End {
			inner++
		}
		s.Children = append(s.Children, nest(sorted[1:inner], depth+1)...)
		level, sorted = append(level, s), sorted[inner:]
	}
	return level
}

// BestFirst returns each source's first example, then each one's second, and so on, so that limits
// and clashes cost the alternatives first.
func BestFirst(utterances []nlu.Utterance) []nlu.Utterance {
	var ranks [][]nlu.Utterance
	count := map[string]int{}
	for _, u := range utterances {
		rank := count[u.Source]
		if u.Source != "" {
			count[u.Source]++
		}
		if rank == len(ranks) {
			ranks = append(ranks, nil)
		}
		ranks[rank] = append(ranks[rank], u)
	}
	return slices.Concat(ranks...)
}

// PromptTexts returns the text of each prompt by ID. A later one wins.
func PromptTexts(prompts []nlu.Prompt) map[string]string {
	texts := map[string]string{}
	for _, prompt := range prompts {
		texts[prompt.ID] = prompt.Text
	}
	return texts
}
