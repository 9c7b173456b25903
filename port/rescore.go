// Consensus by rescoring. A group's best few templates are filled with each member's own values, and
// the translator scores every one under every member. A member so gains candidates that its own
// search missed, and a template is supported by how likely the whole group finds it.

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
		if g.members[0] != e || len(g.members) < 2 || len(e.source.Spans) == 0 {
			continue
		}
		models := bestTemplates(g)
		for _, member := range g.members {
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
	for _, g := range el.groups {
		shares := templateShares(g)
		for _, e := range g.members {
			for _, c := range usable(e.candidates) {
				c.support = flag(len(g.members) > 1) * shares[generalTemplate(c.target, e.source).String()]
			}
		}
	}
	j.each(j.rank)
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
