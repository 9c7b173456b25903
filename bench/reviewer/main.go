// Command reviewer reviews a port as a person would, with human translations as its judgement.
//
//	reviewer SOURCE OUTPUT TRANSLATIONS DECISIONS SEED
//
// Seed 0 takes the groups in Calque's order, and any other in a random one. Each gets one decision,
// on its first example. If a term that other examples share is translated as people seldom translate it,
// the term gets their commonest translation. Otherwise the example is accepted if it is the human
// translation, and else edited to be, for the whole group. The translations play no part in the order.
package main

import (
	"errors"
	"log"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"

	"calque/nlu"
	"calque/nlu/format"
	"calque/port"
	"calque/review"
	"calque/text"
)

func main() {
	if len(os.Args) != 6 {
		log.Fatal("usage: reviewer SOURCE OUTPUT TRANSLATIONS DECISIONS SEED")
	}
	count, seed := must(strconv.Atoi(os.Args[4])), must(strconv.ParseUint(os.Args[5], 10, 64))
	r, human := must(review.Open(os.Args[2], "")), map[string]nlu.Utterance{}
	for _, u := range must(format.Read(os.Args[3], "")).Utterances {
		human[u.ID] = u
	}
	usage := usageOf(must(format.Read(os.Args[1], "")).Utterances, human)
	ranks := make([]int, must(r.Progress()).Groups)
	for i := range ranks {
		ranks[i] = i
	}
	if seed != 0 {
		ranks = rand.New(rand.NewPCG(seed, 0)).Perm(len(ranks))
	}
	for _, rank := range ranks[:min(count, len(ranks))] {
		group := must(r.Page(review.Query{Offset: rank, Limit: 1})).Groups[0]
		item := group.Items[0]
		wanted := human[item.Source.ID]
		d := review.Decision{Action: review.Edit, Key: item.Key, Revision: group.Revision, Group: true, Rows: []nlu.Utterance{wanted}}
		if len(item.Rows) > 0 && item.Rows[0].Template().String() == wanted.Template().String() && text.Key(item.Rows[0].Text) == text.Key(wanted.Text) {
			d.Action = review.Accept
		}
		uses := 1
		for _, t := range item.Terms {
			if better := usage.correction(t); better != "" && t.Uses > uses {
				uses, t.Translation = t.Uses, better
				d.Action, d.Term = review.FixTerm, t
			}
		}
		// A translation with a slot that the source never uses is refused, and the turn is lost.
		if _, err := r.Decide(d); err != nil && !errors.Is(err, review.ErrInvalid) {
			log.Fatal(err)
		}
	}
	must(r.WriteOutput())
}

// usage counts, for each label and source words, how people translated them.
type usage map[[2]string]map[string]int

func usageOf(sources []nlu.Utterance, human map[string]nlu.Utterance) usage {
	counts := usage{}
	for _, source := range sources {
		for span, partner := range port.Partners(source, human[source.ID]) {
			key := [2]string{span.Label, text.Key(source.Verbatim(*span))}
			if counts[key] == nil {
				counts[key] = map[string]int{}
			}
			counts[key][human[source.ID].Verbatim(*partner)]++
		}
	}
	return counts
}

// correction returns people's commonest translation of a term, if under a tenth of theirs are the port's.
func (u usage) correction(t review.Term) (best string) {
	counts, total, same := u[[2]string{t.Label, text.Key(t.Source)}], 0, 0
	for _, words := range slices.Sorted(maps.Keys(counts)) {
		if total += counts[words]; text.Key(words) == text.Key(t.Translation) {
			same += counts[words]
		}
		if counts[words] > counts[best] {
			best = words
		}
	}
	if 10*same >= total {
		return ""
	}
	return best
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
