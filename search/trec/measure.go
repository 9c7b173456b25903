// The measures are trec_eval's, under its names. Average precision is the mean, over a topic's
// relevant documents, of the precision at each one's rank, or 0 if it was not found. nDCG sums each
// document's relevance over log2(rank + 1), and divides by the sum for the best possible order.

package trec

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Measure is one way to score a ranking.
type Measure struct {
	Name string
	// score takes the relevance of each hit, and that of the relevant documents from the highest down.
	score func(found, ideal []int) float64
}

// MAP is mean average precision.
var MAP = Measure{"map", averagePrecision}

// Measures lists every measure.
var Measures = []Measure{
	MAP,
	{"ndcg", ndcg(math.MaxInt)},
	{"ndcg_cut_10", ndcg(10)},
	{"recall_10", recall(10)},
	{"recall_100", recall(100)},
	{"recall_1000", recall(1000)},
}

func averagePrecision(found, ideal []int) float64 {
	var relevant, sum float64
	for n, relevance := range found {
		if relevance > 0 {
			relevant++
			sum += relevant / float64(n+1)
		}
	}
	return sum / float64(len(ideal))
}

func ndcg(depth int) func(found, ideal []int) float64 {
	gain := func(relevances []int) (sum float64) {
		for n, relevance := range relevances[:min(depth, len(relevances))] {
			if relevance > 0 {
				sum += float64(relevance) / math.Log2(float64(n+2))
			}
		}
		return sum
	}
	return func(found, ideal []int) float64 { return gain(found) / gain(ideal) }
}

func recall(depth int) func(found, ideal []int) float64 {
	return func(found, ideal []int) (share float64) {
		for _, relevance := range found[:min(depth, len(found))] {
			if relevance > 0 {
				share++
			}
		}
		return share / float64(len(ideal))
	}
}

// Topics returns the judged topics that any of the runs has, sorted.
func (j Judgements) Topics(runs ...Run) []string {
	topics := map[string]bool{}
	for _, ranking := range slices.Concat(runs...) {
		if topic := field(ranking.Topic); j[topic] != nil {
			topics[topic] = true
		}
	}
	return slices.Sorted(maps.Keys(topics))
}

// Score returns a run's score on each topic. A topic that the run lacks scores 0.
func (j Judgements) Score(run Run, topics []string, measure Measure) []float64 {
	hits := map[string][]Hit{}
	for _, ranking := range run {
		hits[field(ranking.Topic)] = ranking.Hits
	}
	scores := make([]float64, len(topics))
	var found []int
	for n, topic := range topics {
		judged := j[topic]
		ideal := slices.DeleteFunc(slices.Sorted(maps.Values(judged)), func(relevance int) bool { return relevance <= 0 })
		slices.Reverse(ideal)
		found = found[:0]
		for _, hit := range hits[topic] {
			found = append(found, judged[field(hit.ID)])
		}
		if len(ideal) > 0 {
			scores[n] = measure.score(found, ideal)
		}
	}
	return scores
}

// Mean returns the mean of the scores of some topics.
func Mean(scores []float64) float64 { return stat.Mean(scores, nil) }

// PairedT returns the two-sided p-value of Student's paired t-test on two runs' scores. It is 1 if
// the runs do not differ, or if there are too few topics to tell.
func PairedT(a, b []float64) float64 {
	differences := make([]float64, len(a))
	for n := range a {
		differences[n] = a[n] - b[n]
	}
	mean, deviation := stat.MeanStdDev(differences, nil)
	switch {
	case len(a) < 2 || mean == 0:
		return 1
	case deviation == 0:
		return 0
	}
	t := mean / stat.StdErr(deviation, float64(len(a)))
	return 2 * distuv.StudentsT{Sigma: 1, Nu: float64(len(a) - 1)}.CDF(-math.Abs(t))
}
