// Much of what a port knows comes from the data as a whole: which slots hold names, how a value is
// usually translated, which words go together. When a few examples are added, the finished part of the
// port stands in for the translations that are not asked for again.

package port

import (
	"context"
	"slices"

	"calque/align"
	"calque/internal/parallel"
	"calque/nlu"
	"calque/port/place"
	"calque/text"
)

// Earlier is the part of a port that is not made again.
type Earlier struct {
	Examples []Pair
	Lists    []nlu.List              // of the source
	Slots    map[string]SlotEvidence // as a Result gave them
}

// Pair is a source example and its best translation, which is empty if it was left out.
type Pair struct{ Source, Target nlu.Utterance }

// SlotEvidence counts the distinct values of a slot, and those that look like names.
type SlotEvidence struct {
	Values      float32 `json:"values"`
	Unchanged   float32 `json:"unchanged"`
	Capitalized float32 `json:"capitalized"`
	Names       float32 `json:"names"` // either of the two
}

// Extend ports data as an addition to an earlier port. The result holds only the addition.
// options.Ontology should describe both.
func Extend(ctx context.Context, data *nlu.Dataset, options Options, earlier Earlier) (*Result, error) {
	j, err := newJob(ctx, data, options)
	if err != nil {
		return nil, err
	}
	if j.earlier = earlier; len(earlier.Examples) > 0 && len(data.Utterances) > 0 {
		sources := slices.Clone(data.Utterances)
		j.earlierWords = make([]align.Pair, len(earlier.Examples))
		parallel.For(len(earlier.Examples), func(_, i int) {
			j.earlierWords[i] = place.WordPair(earlier.Examples[i].Source.Text, earlier.Examples[i].Target.Text)
		})
		for _, pair := range earlier.Examples {
			sources = append(sources, pair.Source)
		}
		j.earlierWords = slices.DeleteFunc(j.earlierWords, func(p align.Pair) bool { return len(p.Source) == 0 || len(p.Target) == 0 })
		j.inclusion = place.Inclusions(sources, j.from)
	}
	return j.run(data)
}

// recallValues adds what the earlier port says of the values that are needed now.
func (j *job) recallValues() {
	for _, pair := range j.earlier.Examples {
		var partners map[*nlu.Span]*nlu.Span
		for span := range nlu.Walk(pair.Source.Spans) {
			v := j.valueOf(pair.Source, *span)
			if v == noValue {
				continue
			}
			if j.countUse(v, pair.Source, *span); partners == nil {
				partners = Partners(pair.Source, pair.Target)
			}
			if partner := partners[span]; partner != nil && len(span.Children) == 0 {
				if v.earlier == nil {
					v.earlier = map[string]float32{}
				}
				v.earlier[j.asListed(v.text, pair.Target.Verbatim(*partner))] += float32(pair.Target.Confidence)
			}
		}
	}
	for _, list := range j.earlier.Lists {
		for _, entry := range list.Entries {
			label := labelOf(j.Ontology, list, entry)
			for _, form := range entry.Forms {
				if v := j.values[valueKey{label, text.Key(form)}]; v != nil && !list.StandIn {
					v.isListed = true
				}
			}
		}
	}
}

// Partners maps the spans of source, at every level, to those of target that translate them. Spans of
// one slot are told apart by their values or words, and failing that by their order.
func Partners(source, target nlu.Utterance) map[*nlu.Span]*nlu.Span {
	partners, free := map[*nlu.Span]*nlu.Span{}, slices.Collect(nlu.Walk(target.Spans))
	for _, isAlike := range []func(s, t *nlu.Span) bool{
		func(s, t *nlu.Span) bool {
			words := text.Key(source.Verbatim(*s))
			return t.Value != "" && (t.Value == s.Value || text.Key(t.Value) == words) || text.Key(target.Verbatim(*t)) == words
		},
		func(_, _ *nlu.Span) bool { return true },
	} {
		for s := range nlu.Walk(source.Spans) {
			if partners[s] != nil {
				continue
			}
			i := slices.IndexFunc(free, func(t *nlu.Span) bool { return s.Label == t.Label && s.Role == t.Role && isAlike(s, t) })
			if i >= 0 {
				partners[s] = free[i]
				free = slices.Delete(free, i, i+1)
			}
		}
	}
	return partners
}
