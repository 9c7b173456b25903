// Table 3 of Li et al. (2011, §3.3): the MAP of queries in the documents' own language, of queries
// translated by each dictionary, and by each dictionary with each mined lexicon. A lexicon's gain
// over its dictionary alone is significant if Student's paired t-test gives p below 0.1.

package study

import (
	"context"
	"errors"
	"slices"

	"calque/search"
	"calque/search/index"
	"calque/search/trec"
)

const (
	retrievalDepth        = 1000
	retrievalSignificance = 0.1
)

// RetrievalTask is what the retrieval study runs on.
type RetrievalTask struct {
	Index, From            string
	Topics, Monolingual    []trec.Topic // in From, and in the documents' language
	Judgements             trec.Judgements
	Dictionaries, Lexicons []search.Resource
	Model                  search.Model
}

// Retrieval scores every system on the judged topics that exist in both languages.
func Retrieval(ctx context.Context, task RetrievalTask) (Table, error) {
	ids := sharedTopics(task)
	if len(ids) == 0 {
		return Table{}, errors.New("no topic is in both topic files and in the judgements; check that the three use the same ids")
	}
	score := func(topics []trec.Topic, options search.Options) ([]float64, error) {
		x, err := index.Open(task.Index)
		if err != nil {
			return nil, err
		}
		options.Model = task.Model
		searcher, err := search.New(x, options)
		if err != nil {
			return nil, err
		}
		defer searcher.Close()
		run, err := searcher.Run(ctx, topics, retrievalDepth)
		return task.Judgements.Score(run, ids, trec.MAP), err
	}
	monolingual, err := score(task.Monolingual, search.Options{})
	if err != nil {
		return Table{}, err
	}
	table := Table{
		Name: "retrieval", Title: "Cross-language retrieval by dictionary and mined lexicon",
		Columns: []string{"dictionary", "lexicon", "MAP", "% of monolingual", "p", "significant"},
	}
	add := func(dictionary string, lexicon any, scores []float64, p, verdict any) {
		table.Add(dictionary, lexicon, Fixed{trec.Mean(scores), 3}, 100*trec.Mean(scores)/trec.Mean(monolingual), p, verdict)
	}
	add("monolingual", nil, monolingual, nil, nil)
	plot := Plot{Kind: Bars, Title: table.Title, XLabel: "dictionary", YLabel: "MAP", Series: []Series{{Name: "no lexicon"}}}
	for _, lexicon := range task.Lexicons {
		plot.Series = append(plot.Series, Series{Name: lexicon.Name})
	}
	for d, dictionary := range task.Dictionaries {
		plot.Categories = append(plot.Categories, dictionary.Name)
		var alone []float64
		for n := range plot.Series {
			options := search.Options{From: task.From, Dictionaries: task.Dictionaries[d : d+1], Lexicons: task.Lexicons[max(0, n-1):n]}
			scores, err := score(task.Topics, options)
			if err != nil {
				return Table{}, err
			}
			plot.Series[n].Points = append(plot.Series[n].Points, Point{X: float64(d), Y: trec.Mean(scores)})
			if n == 0 {
				alone = scores
				add(dictionary.Name, nil, alone, nil, nil)
				continue
			}
			p := trec.PairedT(scores, alone)
			add(dictionary.Name, plot.Series[n].Name, scores, Fixed{p, 3}, retrievalVerdict(p, trec.Mean(scores)-trec.Mean(alone)))
		}
	}
	table.Plots = []Plot{plot}
	table.Note("%d topics, the %s model. p is the paired t-test against the dictionary alone, and is significant below %g.", len(ids), task.Model, retrievalSignificance)
	return table, nil
}

func retrievalVerdict(p, gain float64) string {
	switch {
	case p >= retrievalSignificance:
		return "no"
	case gain > 0:
		return "gain"
	}
	return "loss"
}

func sharedTopics(task RetrievalTask) []string {
	judged := func(topics []trec.Topic) []string {
		run := make(trec.Run, len(topics))
		for n, topic := range topics {
			run[n].Topic = topic.ID
		}
		return task.Judgements.Topics(run)
	}
	monolingual := judged(task.Monolingual)
	return slices.DeleteFunc(judged(task.Topics), func(id string) bool {
		_, shared := slices.BinarySearch(monolingual, id)
		return !shared
	})
}
