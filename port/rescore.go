// Consensus by rescoring. Where an example's own translations are poor, its group's best templates
// are filled with its values, and the translator scores them as further candidates. Good examples are
// left alone: pulling them towards one template cost more in variety than it gained.

package port

import (
	"cmp"
	"maps"
	"slices"

	"calque/nlu"
	"calque/text"
)

const templatesRescored = 2

// rescore adds the groups' templates to their members' candidates. assess ranks what is new.
func (j *job) rescore(assess func()) error {
	el := j.groupExamples()
	var attempts []attempt
	for _, e := range j.examples {
		g := el.of[e]
		if g.members[0] != e || len(g.members) < 2 || len(e.source.Spans) == 0 || !slices.ContainsFunc(g.members, j.isPoor) {
			continue
		}
		models := bestTemplates(g)
		for _, member := range g.members {
			if !j.isPoor(member) {
				continue
			}
			var given []string
			for _, model := range models {
				filled, ok := j.fill(model, member)
				isNew := !slices.ContainsFunc(member.candidates, func(c *candidate) bool { return text.Key(c.Text) == text.Key(filled) })
				if ok && isNew && !slices.Contains(given, filled) {
					given = append(given, filled)
				}
			}
			if len(given) > 0 {
				attempts = append(attempts, attempt{example: member, dressed: &member.dressed, given: given})
			}
		}
	}
	if err := j.try("Rescoring templates", j.search(), attempts); err != nil {
		return err
	}
	assess()
	return nil
}

// templateShares gives each member one vote, shared between its templates by their probability.
func templateShares(g *group) map[string]float32 {
	shares := map[string]float32{}
	for _, e := range g.members {
		candidates := usable(e.candidates)
		var total float32
		for _, c := range candidates {
			total += exp(c.quality - candidates[0].quality)
		}
		for _, c := range candidates {
			shares[generalTemplate(c.target, e.source).String()] += exp(c.quality-candidates[0].quality) / total / float32(len(g.members))
		}
	}
	return shares
}

// bestTemplates returns, for each of a group's best templates, its best candidate.
func bestTemplates(g *group) (models []*candidate) {
	shares, best := templateShares(g), map[string]*candidate{}
	for _, e := range g.members {
		for _, c := range usable(e.candidates) {
			key := generalTemplate(c.target, e.source).String()
			if c.from == &e.dressed && len(c.from.terms) == 0 && (best[key] == nil || c.quality > best[key].quality) {
				best[key] = c
			}
		}
	}
	keys := slices.SortedFunc(maps.Keys(best), func(a, b string) int { return cmp.Or(cmp.Compare(shares[b], shares[a]), cmp.Compare(a, b)) })
	for _, key := range keys[:min(len(keys), templatesRescored)] {
		models = append(models, best[key])
	}
	return models
}

// fill returns a model's text with a member's values in place of its own, where agreement allows.
func (j *job) fill(model *candidate, member *example) (string, bool) {
	sources, wanted := leaves(model.from.original.Spans), leaves(member.source.Spans)
	if len(sources) != len(wanted) || len(member.dressed.terms) > 0 {
		return "", false
	}
	u, ok := model.target, true
	for leaf := 0; leaf < len(wanted) && ok; leaf++ {
		span := leaves(u.Spans)[leaf]
		v := j.valueOf(member.source, *wanted[slices.IndexFunc(sources, func(s *nlu.Span) bool { return s.Value == span.Value })])
		translation := j.asDressed(&member.dressed, v.best())
		if len(v.alone)+len(v.inContext) == 0 || !j.to.Fits(u.Text[:span.Start], u.Verbatim(*span), translation) {
			return "", false
		}
		u, ok = refilled(u, leaf, translation, j.to)
	}
	return u.Text, ok
}
