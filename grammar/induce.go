// Induction follows section 2.4 of the thesis: each example's template becomes a rule, each label
// a rule that lists its values, and the grammar accepts any run of templates, enumerable concepts
// and skipped words. So that an utterance near a template is not lost, a slot may also stand alone
// or beside a word that it was seen with, and may hold words that were never seen in it.
//
//	root            = any intent's template, whole | loose.I, for each intent I
//	loose.I         = (* | a template of I | context.S, for each slot S of I | enumerable)*
//	context.S       = [a word seen before S] S(any.L) [a word seen after S]
//	any.L           = concept.L | (a word seen in L | *), up to a length
//	concept.L       = a value of the label L | a template of its children
//
// Costs come from counts. Each word costs what skipping it would, less a gain: the log-odds that
// the rule is right rather than there by chance. A classifier (Grammar.Cues) picks the intents
// whose loose rules are tried.

package grammar

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"calque/nlu"
	"calque/nlu/intent"
)

// slotStake is taken off each value's cost and charged where the slot is used, which leaves room
// for a gain there without a negative cost.
const slotStake = 10

// Gains and penalties in nats, and weights of evidence, set on development data.
const (
	wholeGain        = 4   // for a template that covers the utterance
	wholeSlotGain    = 5   // and for each of its slots
	templateWordGain = 0.5 // for each word of a template
	valuePenalty     = 1
	valueWordGain    = 1.4 // for each word of a value but the first
	valueSmoothing   = 0.25
	contextWeight    = 0.7
	netPenalty       = 2
	openPenalty      = 3
	openWeight       = 0.7
	unseenPenalty    = 0.5
	nestWeight       = 0.3
	nestWordGain     = 1.5
	nestSlotGain     = 2
	pinnedWordGain   = 8
)

const maxOpenWords = 24

type inducer struct {
	*counts
	ontology *nlu.Ontology
	rules    map[string]*Node
}

// Induce returns a robust grammar for a dataset that holds at least one example.
func Induce(data *nlu.Dataset) *Grammar {
	ontology := nlu.ParserOntology(data)
	in := inducer{count(data, ontology), ontology, map[string]*Node{}}
	for label, concept := range ontology.Concepts {
		in.rules["concept."+label] = in.concept(label, concept)
		in.rules["any."+label] = Choice(Ref("concept."+label), in.open(label))
	}
	for slot, seen := range in.slots {
		in.rules[contextRule(slot)] = in.context(slot, seen)
	}
	in.rules["enumerable"] = in.safetyNet()

	root := Choice()
	for _, name := range slices.Sorted(maps.Keys(in.intents)) {
		seen := in.intents[name]
		pieces := []*Node{Ref("enumerable")}
		for _, t := range seen.templates.list {
			cost := float64(t.words)*(WildcardCost-templateWordGain) + float64(t.slots)*slotStake
			pieces = append(pieces, t.node.Costing(cost))
			root.Children = append(root.Children, Concept(Tag{Intent: name}, t.node.Costing(cost-wholeSlotGain*float64(t.slots)+1/float64(t.count))))
		}
		for _, slot := range slices.SortedFunc(maps.Keys(seen.slots), compareTags) {
			lift := float64(seen.slots[slot]) / float64(seen.examples+1) / (float64(in.slots[slot].count) / float64(len(in.examples)+1))
			pieces = append(pieces, Ref(contextRule(slot)).Costing(slotStake-math.Log(lift)))
		}
		in.rules["loose."+name] = Robust(pieces...)
		root.Children = append(root.Children, Concept(Tag{Intent: name}, Ref("loose."+name)).Costing(wholeGain))
	}
	in.rules["root"] = root

	g := &Grammar{Root: "root", Rules: in.rules}
	if len(in.intents) > 1 {
		for i := range in.examples {
			in.examples[i].Class = "loose." + in.examples[i].Class
		}
		g.Cues = intent.Train(in.examples)
	}
	return g
}

func (in inducer) concept(label string, concept *nlu.Concept) *Node {
	seen, rule := in.label(label), Choice()
	for _, key := range slices.Sorted(maps.Keys(concept.Forms)) {
		form, value := concept.Forms[key], seen.values[key]
		uses := float64(value.count)
		if form.Count == 0 {
			uses = 1 // a list vouches for it
		} else if uses == 0 {
			continue // it was only seen with children, whose template covers it
		}
		words := float64(value.words)
		others := float64(max(in.phrases[value.phrase]-value.count, 0))
		gain := math.Log(uses/(others+valueSmoothing)) - valuePenalty + valueWordGain*(words-1)
		node := Words(form.Text)
		if form.Value != "" {
			node = Concept(Tag{Value: form.Value}, node)
		}
		rule.Children = append(rule.Children, node.Costing(words*WildcardCost-slotStake-gain))
	}
	for _, t := range seen.templates.list {
		rarity := nestWeight * math.Log(float64(seen.count)/float64(t.count))
		gain := nestWordGain
		if t.pinned {
			gain = pinnedWordGain
		}
		rule.Children = append(rule.Children, t.node.Costing(float64(t.words)*(WildcardCost-gain)+float64(t.slots-1)*slotStake-float64(max(t.slots-1, 0))*nestSlotGain+rarity))
	}
	return rule
}

// open matches the label's unseen values.
// Words are scored by a Witten-Bell model of the slot against that of all the text.
func (in inducer) open(label string) *Node {
	seen := in.label(label)
	if seen.total == 0 {
		return Choice()
	}
	mass := float64(seen.total + len(seen.words))
	novelty := float64(len(seen.words)) / mass
	choice := Choice(Wildcard().Costing(WildcardCost - slotStake - openWeight*math.Log(novelty) + unseenPenalty))
	for _, w := range slices.Sorted(maps.Keys(seen.words)) {
		lift := float64(seen.words[w])/mass/in.frequency(w) + novelty
		choice.Children = append(choice.Children, Words(w).Costing(WildcardCost-slotStake-openWeight*math.Log(lift)))
	}
	in.rules["word."+label] = choice
	word := Ref("word." + label)
	run := Sequence(word, Repeat(word.Costing(slotStake), 0, min(seen.longest, maxOpenWords-1)))
	singletons := 0.5
	for _, value := range seen.values {
		if value.count == 1 {
			singletons++
		}
	}
	return run.Costing(openWeight*math.Log(float64(in.total+1)/singletons) + openPenalty)
}

func (in inducer) context(slot Tag, seen *slotCounts) *Node {
	before := in.neighbours(seen.before, seen.count)
	after := in.neighbours(seen.after, seen.count)
	return Sequence(Repeat(before, 0, 1), Concept(slot, Ref("any."+slot.Label)), Repeat(after, 0, 1))
}

func (in inducer) neighbours(words map[string]int, uses int) *Node {
	choice := Choice()
	for _, word := range slices.Sorted(maps.Keys(words)) {
		lift := float64(words[word]) / float64(uses+len(words)) / in.frequency(word)
		choice.Children = append(choice.Children, Words(word).Costing(WildcardCost-contextWeight*math.Log1p(lift)))
	}
	return choice
}

// safetyNet lists the enumerable concepts, and those that wrap them, which cost less.
func (in inducer) safetyNet() *Node {
	heights := map[string]int{}
	var raise func(label string, height int)
	raise = func(label string, height int) {
		if old, listed := heights[label]; height <= 2 && (!listed || height > old) {
			heights[label] = height
			for _, higher := range in.ontology.Concepts[label].Promotions {
				raise(higher, height+1)
			}
		}
	}
	for label, concept := range in.ontology.Concepts {
		if concept.Closed {
			raise(label, 0)
		}
	}
	net := Choice()
	for _, label := range slices.Sorted(maps.Keys(heights)) {
		// The penalty is for a slot that the intent never had, which few examples say little about.
		penalty := netPenalty*min(1, float64(len(in.examples))/1000) + 0.2/float64(1+heights[label])
		net.Children = append(net.Children, Concept(Tag{Label: label}, Ref("concept."+label)).Costing(slotStake+penalty))
	}
	return net
}

func contextRule(slot Tag) string {
	name := "context." + nlu.Span{Label: slot.Label, Role: slot.Role}.Slot()
	if slot.Group != "" {
		name += "#" + slot.Group
	}
	return name
}

func compareTags(a, b Tag) int {
	return cmp.Or(cmp.Compare(a.Label, b.Label), cmp.Compare(a.Role, b.Role), cmp.Compare(a.Group, b.Group))
}
