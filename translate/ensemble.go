// An ensemble pools the n-best lists of its members, and lets each member vote on every candidate.
// Members' scores are not comparable, so a vote uses only words and ranks: a member's support for a
// candidate is its likeness to that member's own list, the first entries counting most (minimum
// Bayes risk, with a character n-gram F-score as the gain).
//
// The first member that can score given text is the judge. It scores the candidates of the others,
// and gives attention to those that have none, so that all are on one scale. A candidate then loses
// in proportion to the support that it lacks.

package translate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"calque/text"
)

const (
	// dissentCost is the score, per unit of length, that a candidate loses for each unit of support
	// that it has less than the best supported.
	dissentCost = 4
	// pooledAtOnce bounds the lists held in memory, and lets progress show.
	pooledAtOnce = 2048
)

type ensemble struct {
	members []Translator
	judge   int // an index in members, or -1
}

// Ensemble returns a translator whose members vote. Earlier members win ties.
func Ensemble(members ...Translator) Translator {
	if len(members) == 1 {
		return members[0]
	}
	return ensemble{members, slices.IndexFunc(members, func(t Translator) bool { return t.Abilities().Scoring })}
}

func (e ensemble) ID() string {
	ids := make([]string, len(e.members))
	for i, member := range e.members {
		ids[i] = member.ID()
	}
	return "ensemble " + digest(ids)
}

func (e ensemble) Abilities() Abilities {
	all := Abilities{Attention: true, Scoring: e.judge >= 0}
	for _, member := range e.members {
		all.Attention = all.Attention && member.Abilities().Attention
		all.Constraints = all.Constraints || member.Abilities().Constraints
	}
	all.Attention = all.Attention || all.Scoring && e.members[e.judge].Abilities().Attention
	return all
}

func (e ensemble) Translate(ctx context.Context, requests []Request, deliver func(int, []Candidate)) error {
	for start := 0; start < len(requests); start += pooledAtOnce {
		batch := requests[start:min(start+pooledAtOnce, len(requests))]
		lists, err := e.propose(ctx, batch)
		if err != nil {
			return err
		}
		pools := make([][]ballot, len(batch))
		for i, request := range batch {
			if request.Given == nil {
				pools[i] = pool(lists[i], request.Required)
			}
		}
		if err := e.rescore(ctx, batch, pools); err != nil {
			return err
		}
		for i, request := range batch {
			if request.Given != nil && e.judge >= 0 {
				deliver(start+i, lists[i][e.judge])
			} else {
				deliver(start+i, elect(pools[i], max(request.NBest, 1)))
			}
		}
	}
	return nil
}

// propose returns each member's answer to each request. Only the judge is asked to score.
func (e ensemble) propose(ctx context.Context, requests []Request) ([][][]Candidate, error) {
	lists := make([][][]Candidate, len(requests))
	for i := range lists {
		lists[i] = make([][]Candidate, len(e.members))
	}
	for m, member := range e.members {
		var asked []Request
		var indices []int
		for i, request := range requests {
			if request.Given != nil && m != e.judge {
				continue
			}
			// A lone candidate from each member would leave nothing to vote on.
			request.NBest = max(request.NBest, request.Beam)
			request.Attention = request.Attention && member.Abilities().Attention
			if !member.Abilities().Constraints {
				request.Required = nil
			}
			asked, indices = append(asked, request), append(indices, i)
		}
		if err := member.Translate(ctx, asked, func(i int, candidates []Candidate) { lists[indices[i]][m] = candidates }); err != nil {
			return nil, err
		}
	}
	return lists, nil
}

// ballot is a candidate in the pool.
type ballot struct {
	Candidate
	member  int     // who proposed it first
	support float32 // from 0 to 1
}

// pool returns the distinct candidates that hold the required phrases, with their support.
func pool(lists [][]Candidate, required []string) (ballots []ballot) {
	var profiles []profile
	var weights []float32 // of each ballot as a voter
	positions, voters := map[string]int{}, float32(0)
	for m, list := range lists {
		var total float32
		for rank := range list {
			total += rankWeight(rank)
		}
		voters += min(total, 1)
		for rank, c := range list {
			key := text.Join(text.Tokenize(c.Text))
			if _, known := positions[key]; !known {
				positions[key] = len(ballots)
				ballots, profiles, weights = append(ballots, ballot{Candidate: c, member: m}), append(profiles, profileOf(key)), append(weights, 0)
			}
			weights[positions[key]] += rankWeight(rank) / total
		}
	}
	for i := range ballots {
		for k, weight := range weights {
			ballots[i].support += weight / voters * likeness(profiles[i], profiles[k])
		}
	}
	return slices.DeleteFunc(ballots, func(b ballot) bool { return !Holds(b.Text, required) })
}

func rankWeight(rank int) float32 { return 1 / float32(rank+1) }

// rescore puts the candidates of the other members on the judge's scale. With no judge, all have
// the score of the first member's best, and the vote alone ranks them.
func (e ensemble) rescore(ctx context.Context, requests []Request, pools [][]ballot) error {
	var asked []Request
	var judged [][]*ballot
	for i, ballots := range pools {
		request := Request{Text: requests[i].Text, Attention: requests[i].Attention}
		var foreign []*ballot
		for k := range ballots {
			if b := &ballots[k]; e.judge < 0 {
				b.LogProb = ballots[0].Score() * float32(max(b.Length, 1))
			} else if b.member != e.judge {
				request.Given, foreign = append(request.Given, b.Text), append(foreign, b)
			}
		}
		if foreign != nil {
			asked, judged = append(asked, request), append(judged, foreign)
		}
	}
	if asked == nil {
		return nil
	}
	return e.members[e.judge].Translate(ctx, asked, func(i int, scored []Candidate) {
		for k, c := range scored {
			if c.Attention == nil {
				c.Attention = judged[i][k].Attention
			}
			judged[i][k].Candidate = c
		}
	})
}

// elect returns the best n of a pool.
func elect(ballots []ballot, n int) (elected []Candidate) {
	var most float32
	for _, b := range ballots {
		most = max(most, b.support)
	}
	for _, b := range ballots {
		b.LogProb -= dissentCost * (most - b.support) * float32(max(b.Length, 1))
		elected = append(elected, b.Candidate)
	}
	slices.SortStableFunc(elected, func(a, b Candidate) int { return cmp.Compare(b.Score(), a.Score()) })
	return elected[:min(len(elected), n)]
}

// profile is the sorted character 4-grams of a text.
type profile []string

func profileOf(key string) (grams profile) {
	const order = 4
	padded := " " + key + " "
	var starts []int
	for at := range padded + " " {
		if starts = append(starts, at); len(starts) > order {
			grams = append(grams, padded[starts[len(starts)-1-order]:at])
		}
	}
	if grams == nil {
		return profile{padded}
	}
	slices.Sort(grams)
	return grams
}

// likeness is the F-score of two profiles.
func likeness(a, b profile) float32 {
	shared, total := 0, len(a)+len(b)
	for len(a) > 0 && len(b) > 0 {
		switch strings.Compare(a[0], b[0]) {
		case -1:
			a = a[1:]
		case 1:
			b = b[1:]
		default:
			shared, a, b = shared+1, a[1:], b[1:]
		}
	}
	return 2 * float32(shared) / float32(total)
}
