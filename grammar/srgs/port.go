// A port puts each template's slots and tags back on its translations, and factors them into the
// rule. Where the back end got the words themselves, a new tag returns the source's.

package srgs

import (
	"cmp"
	"slices"
	"strings"

	"calque/nlu"
	"calque/nlu/format/adapter"
	"calque/text/morph"
)

// Reasons for a loss.
const (
	slotsReason     = "its spans are not the slots of its rule"
	orderReason     = "its word order would change what the rule's tags compute"
	ambiguousReason = "its words already mean something else in the rule"
	sourceReason    = "a phrase with no usable translation stays in the source language"
	wordsReason     = "the rule gives the back end the words spoken, which are now translated"
	referenceReason = "the rule refers to another grammar, which needs a port of its own"
	unkeptReason    = "comments and vendors' extensions are dropped"
	lexiconReason   = "a pronunciation lexicon of the source language is kept"
)

type porter struct {
	*plan
	target       *morph.Language
	losses       []adapter.Loss
	noted        map[adapter.Loss]bool
	pieces       map[*Expansion]*Expansion // in the target language
	usesLiterals bool
}

// port returns the document in the language of ported. Source is the plan's dataset, with its IDs.
func (p *plan) port(source, ported *nlu.Dataset) (*Document, []adapter.Loss) {
	if p.Mode == "dtmf" {
		return p.Document, nil
	}
	w := porter{plan: p, target: morph.For(ported.Lang), noted: map[adapter.Loss]bool{}, pieces: map[*Expansion]*Expansion{}}
	w.distribute(source, ported)
	result := *p.Document
	result.Lang, result.Rules = ported.Lang, nil
	w.usesLiterals = slices.ContainsFunc(p.Rules, func(r *Rule) bool {
		return r.Body.contains(func(e *Expansion) bool { return e.Kind == Tag && p.isLiteral(e.Text) })
	})
	if !slices.ContainsFunc(p.Rules, func(r *Rule) bool { return r.Body.has(Tag) }) {
		result.TagFormat = cmp.Or(result.TagFormat, scriptFormat)
	}
	for _, r := range p.Rules {
		u, rule := p.unitFor(r.Body, r), *r
		rule.Body, rule.Examples = w.rewrite(u), nil
		for _, t := range u.templates {
			if len(rule.Examples) < len(r.Examples) && len(t.translations) > 0 {
				rule.Examples = append(rule.Examples, t.translations[0].Text)
			}
		}
		result.Rules = append(result.Rules, &rule)
		w.note(r.Name, wordsReason, r.Body.contains(func(e *Expansion) bool { return e.Kind == Tag && strings.Contains(e.Text, "meta.") }))
		w.note(r.Name, referenceReason, r.Body.contains(func(e *Expansion) bool {
			return e.Kind == Reference && !strings.HasPrefix(e.Text, "#") && !strings.HasPrefix(e.Text, "builtin:")
		}))
	}
	w.note(p.Path, unkeptReason, p.unkept)
	w.note(p.Path, lexiconReason, len(p.Lexicons) > 0)
	return &result, w.losses
}

func (w *porter) note(id, reason string, applies bool) {
	if loss := (adapter.Loss{ID: id, Reason: reason}); applies && !w.noted[loss] {
		w.noted[loss], w.losses = true, append(w.losses, loss)
	}
}

// distribute gives each template its translations.
func (w *porter) distribute(source, ported *nlu.Dataset) {
	byID := map[string]*template{}
	for i, u := range source.Utterances {
		byID[u.ID] = w.examples[i]
	}
	for i, list := range ported.Lists[:min(len(ported.Lists), len(w.forms))] {
		for j, entry := range list.Entries[:min(len(list.Entries), len(w.forms[i]))] {
			for _, t := range w.forms[i][j] {
				for _, form := range entry.Forms {
					t.translations = append(t.translations, nlu.Utterance{ID: list.Name, Text: form})
				}
			}
		}
	}
	for _, u := range ported.Utterances {
		t := byID[u.Source]
		if t == nil {
			w.losses = append(w.losses, adapter.LeftOut(u, "it comes from no rule of the grammar"))
			continue
		}
		if len(t.slots) == 0 {
			u.Spans = nil
		}
		t.translations = append(t.translations, u)
		// A sample may be inflected in context, and the grammar must accept the sentence that won.
		for _, span := range u.Spans {
			if s, found := t.slotOf(span); found && s.filler != nil && (span.Value == "" || w.valueOf(s.filler) == "" || span.Value == w.valueOf(s.filler)) {
				s.filler.overheard = append(s.filler.overheard, nlu.Utterance{Text: u.Verbatim(span)})
			}
		}
	}
}

func (t *template) slotOf(span nlu.Span) (slot, bool) {
	i := slices.IndexFunc(t.example.Spans, func(s nlu.Span) bool { return s.Slot() == span.Slot() && s.Group == span.Group })
	if i < 0 {
		return slot{}, false
	}
	return t.slots[i], true
}

// meaning is the same for templates that differ only in their words.
func (p *plan) meaning(t *template) string {
	var keys []string
	for _, atom := range t.atoms {
		if !p.isWord(atom) {
			keys = append(keys, keyOf(atom))
		}
	}
	return strings.Join(keys, "\x00")
}

// rewrite returns a unit's body in the target language.
func (w *porter) rewrite(u *unit) *Expansion {
	rows, meanings := map[*template][][]*Expansion{}, map[string]string{}
	sayable := map[string]bool{}
	add := func(t *template, translation nlu.Utterance) (refusal string) {
		atoms, refusal := w.arrange(t, translation)
		if refusal != "" {
			return refusal
		}
		atoms = append(atoms, w.pin(t)...)
		said, tags := splitKeys(atoms)
		if other, taken := meanings[said]; taken && other != tags {
			return ambiguousReason
		}
		meanings[said], rows[t], sayable[w.meaning(t)] = tags, append(rows[t], atoms), true
		return ""
	}
	// First choices come first, so that a variant never takes the words that another value needs.
	for _, first := range []bool{true, false} {
		for _, t := range u.templates {
			for i, translation := range t.translations {
				if (i == 0) != first {
					continue
				} else if refusal := add(t, translation); refusal != "" && translation.Source != "" {
					w.losses = append(w.losses, adapter.LeftOut(translation, refusal))
				} else {
					w.note(u.label+": "+translation.Text, "a form is dropped because "+refusal, refusal != "")
				}
			}
		}
	}
	for _, t := range u.templates {
		for _, heard := range t.overheard {
			add(t, heard)
		}
		for _, translation := range t.translations {
			for _, variant := range w.withOtherJoints(t, translation) {
				add(t, variant)
			}
		}
		if len(rows[t]) == 0 && (t.example.Text == "" || !sayable[w.meaning(t)] || w.returnsWords(t)) {
			rows[t] = [][]*Expansion{w.untranslated(t)}
		}
		w.note(u.rule.Name, wordsReason, w.returnsWords(t) && w.pin(t) == nil && slices.ContainsFunc(t.atoms, func(atom *Expansion) bool {
			return w.isWord(atom) || w.isPiece(atom)
		}))
	}
	return w.assemble(u, rows)
}

// assemble factors the rows: all together, or by alternative where those have weights.
func (w *porter) assemble(u *unit, rows map[*template][][]*Expansion) *Expansion {
	var alternatives []*Expansion
	var pending [][]*Expansion
	weighted := isWeighted(u.body) && !w.isForeign(u.body)
	for i, t := range u.templates {
		for _, row := range rows[t] {
			row = slices.Clone(row)
			for j, atom := range row {
				row[j] = w.portAtom(atom, u.rule)
			}
			pending = append(pending, row)
		}
		if len(pending) > 0 && (i+1 == len(u.templates) || weighted && u.templates[i+1].alternative != t.alternative) {
			alternative := *factor(pending)
			if alternative.Weight = ""; weighted {
				alternative.Weight = t.alternative.Weight
			}
			alternatives, pending = append(alternatives, &alternative), nil
		}
	}
	return group(Choice, 0, alternatives)
}

func (w *porter) portAtom(atom *Expansion, in *Rule) *Expansion {
	if !w.isPiece(atom) {
		return atom
	}
	if w.pieces[atom] == nil {
		ported := w.rewrite(w.unitOf(atom, in))
		if atom.Kind == Repeat {
			ported = &Expansion{Kind: Repeat, Children: []*Expansion{ported}, Min: atom.Min, Max: atom.Max, Probability: atom.Probability}
		}
		w.pieces[atom] = ported
	}
	return w.pieces[atom]
}

func (w *porter) untranslated(t *template) (atoms []*Expansion) {
	for _, atom := range t.atoms {
		if w.isWord(atom) {
			atom = &Expansion{Kind: Token, Text: atom.Text, Lang: w.Lang}
			w.note(t.rule.Name+": "+t.example.Text, sourceReason, true)
		}
		atoms = append(atoms, atom)
	}
	return atoms
}

// pin returns the tag that gives the source's words, if the back end got them.
func (w *porter) pin(t *template) []*Expansion {
	switch {
	case !w.returnsWords(t) || !w.isPlain(t):
		return nil
	case w.TagFormat == literalFormat || w.TagFormat == "" && w.usesLiterals:
		return []*Expansion{tag(t.example.Text)}
	case w.TagFormat == scriptFormat || w.TagFormat == "":
		return []*Expansion{tag("out=" + quote(t.example.Text))}
	}
	return nil
}
