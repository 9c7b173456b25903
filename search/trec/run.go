// Package trec reads topics, runs and relevance judgements, and scores runs as trec_eval does.
//
// A run's line is "topic Q0 document rank score name", and a judgement's is "topic 0 document
// relevance". White space parts the fields, so a run spells it with percent signs within an id.
package trec

import (
	"bufio"
	"cmp"
	"io"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"calque/internal/files"
)

// Run is a ranking for each topic.
type Run []Ranking

// Ranking is the documents found for a topic, best first.
type Ranking struct {
	Topic string
	Hits  []Hit
}

// Hit is a ranked document. trec_eval holds scores in 32 bits, which decides what is a tie.
type Hit struct {
	ID    string
	Score float32
}

// field returns an id as runs and judgements spell it.
func field(id string) string {
	if !strings.ContainsFunc(id, unicode.IsSpace) {
		return id
	}
	var b strings.Builder
	for _, r := range id {
		if unicode.IsSpace(r) {
			b.WriteString(url.PathEscape(string(r)))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Write writes the run under a name.
func (run Run) Write(w io.Writer, name string) error {
	buffer, ending := bufio.NewWriterSize(w, 64<<10), " "+field(name)+"\n"
	for _, ranking := range run {
		opening := field(ranking.Topic) + " Q0 "
		for n, hit := range ranking.Hits {
			line := append(append(buffer.AvailableBuffer(), opening...), field(hit.ID)...)
			line = strconv.AppendInt(append(line, ' '), int64(n+1), 10)
			line = strconv.AppendFloat(append(line, ' '), float64(hit.Score), 'f', -1, 32)
			buffer.Write(append(line, ending...)) // Flush reports any failure
		}
	}
	return buffer.Flush()
}

// ReadRun reads a run. As in trec_eval, its ranks are ignored: hits are ordered by score, and then
// by id, last first.
func ReadRun(path string) (Run, error) {
	const form = "write each line as: topic Q0 document rank score name"
	var run Run
	numbers := map[string]int{}
	err := files.Lines(path, func(place files.Place, line string) error {
		fields := strings.Fields(line)
		if len(fields) == 0 {
			return nil
		}
		if len(fields) != 6 {
			return place.Errorf(form, "the line has %d fields, and a run has 6", len(fields))
		}
		score, err := strconv.ParseFloat(fields[4], 64)
		if err != nil || math.IsNaN(score) {
			return place.Errorf(form, "the score %.40q is not a number", fields[4])
		}
		n, known := numbers[fields[0]]
		if !known {
			n, numbers[fields[0]], run = len(run), len(run), append(run, Ranking{Topic: fields[0]})
		}
		run[n].Hits = append(run[n].Hits, Hit{strings.Clone(fields[2]), float32(score)})
		return nil
	})
	if err != nil {
		return nil, err
	}
	listed := map[string]bool{}
	for _, ranking := range run {
		clear(listed)
		for _, hit := range ranking.Hits {
			if listed[hit.ID] {
				return nil, files.Place{Path: path}.Errorf("list a document once for a topic", "topic %.60s lists %.60s twice", ranking.Topic, hit.ID)
			}
			listed[hit.ID] = true
		}
		slices.SortFunc(ranking.Hits, func(a, b Hit) int {
			if a.Score != b.Score {
				return cmp.Compare(b.Score, a.Score)
			}
			return strings.Compare(b.ID, a.ID)
		})
	}
	return run, nil
}

// Judgements gives the relevance of documents, by topic and then by document. 1 or more is relevant.
type Judgements map[string]map[string]int

// ReadJudgements reads a file of qrels.
func ReadJudgements(path string) (Judgements, error) {
	const form = "write each line as: topic 0 document relevance"
	judgements := Judgements{}
	err := files.Lines(path, func(place files.Place, line string) error {
		fields := strings.Fields(line)
		switch len(fields) {
		case 0:
			return nil
		case 4:
		case 6:
			return place.Errorf("name the judgements first, and then the runs", "this is a run, not judgements")
		default:
			return place.Errorf(form, "the line has %d fields, and a judgement has 4", len(fields))
		}
		topic, document := fields[0], fields[2]
		relevance, err := strconv.Atoi(fields[3])
		if err != nil {
			return place.Errorf(form, "the relevance %.40q is not a whole number", fields[3])
		}
		if earlier, judged := judgements[topic][document]; judged && earlier != relevance {
			return place.Errorf("keep one of the two", "%.60s was already judged %d for topic %.60s", document, earlier, topic)
		}
		if judgements[topic] == nil {
			judgements[topic] = map[string]int{}
		}
		judgements[topic][document] = relevance
		return nil
	})
	if err == nil && len(judgements) == 0 {
		err = files.Place{Path: path}.Errorf(form, "no judgements")
	}
	return judgements, err
}
