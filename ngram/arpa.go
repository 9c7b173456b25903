// An ARPA file is "\data\", a line "ngram N=COUNT" for each order, a section "\N-grams:" for each
// order, and "\end\". A line of a section is a log-probability, N words and an optional back-off weight.

package ngram

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"calque/internal/files"
	"calque/internal/spill"
)

// absentUnknown is the log-probability of an unknown word if the file has no <unk>, as in KenLM.
const absentUnknown = -100

func isSeparator(r rune) bool { return r == ' ' || r == '\t' || r == '\r' || r == '\n' }

// WriteARPA writes the model as text.
func (m *Model) WriteARPA(w io.Writer) error {
	for _, word := range m.words {
		if word == "" || strings.ContainsFunc(word, isSeparator) {
			return fmt.Errorf("an ARPA file cannot hold the word %q, since spaces part its words", word)
		}
	}
	out := bufio.NewWriter(w)
	out.WriteString("\\data\\\n")
	for depth := range m.orders {
		count := 0
		m.walk(depth, nil, 0, uint32(m.Len()), func([]Word, node) { count++ })
		fmt.Fprintf(out, "ngram %d=%d\n", depth+1, count)
	}
	var line []byte
	for depth := range m.orders {
		fmt.Fprintf(out, "\n\\%d-grams:\n", depth+1)
		m.walk(depth, make([]Word, 0, MaxOrder), 0, uint32(m.Len()), func(reversed []Word, n node) {
			line = strconv.AppendFloat(line[:0], float64(n.logProb), 'g', -1, 32)
			separator := byte('\t')
			for _, word := range slices.Backward(reversed) {
				line, separator = append(append(line, separator), m.words[word]...), ' '
			}
			if n.backoff != 0 {
				line = strconv.AppendFloat(append(line, '\t'), float64(n.backoff), 'g', -1, 32)
			}
			line = append(line, '\n')
			out.Write(line)
		})
	}
	out.WriteString("\n\\end\\\n")
	return out.Flush()
}

// walk visits the n-grams at a depth that descend from the nodes low to high, the children of path.
func (m *Model) walk(depth int, path []Word, low, high uint32, visit func(reversed []Word, n node)) {
	level := m.orders[len(path)]
	for at := low; at < high; at++ {
		if gram := append(path, level[at].word); len(path) < depth {
			m.walk(depth, gram, level[at].children, level[at+1].children, visit)
		} else if level[at].logProb != blank {
			visit(gram, level[at])
		}
	}
}

// ReadARPA reads a model of any toolkit, pruned or not, into memory.
func ReadARPA(path string) (*Model, error) {
	file, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ParseARPA(path, file)
}

// ParseARPA is ReadARPA over text that is already open, which errors call name.
func ParseARPA(name string, source io.Reader) (*Model, error) {
	r := arpaReader{vocabulary: NewVocabulary(), grams: spill.Space{}.NewSorter()}
	if err := files.ScanLines(name, source, r.line); err != nil {
		return nil, err
	}
	if !r.started {
		return nil, files.Place{Path: name}.Errorf("give a language model in the ARPA text format", `there is no \data\ line`)
	}
	if !r.ended {
		return nil, files.Place{Path: name}.Errorf(arpaRemedy, `the file is cut short: there is no \end\ line`)
	}
	trie := newTrieWriter(r.vocabulary, len(r.promised), spill.Space{})
	trie.unseen = absentUnknown
	err := r.grams.Drain(context.Background(), func(record []byte, _ uint64) {
		r.gram, record = spill.CutKey(r.gram[:0], record)
		switch {
		case slices.Equal(r.gram, trie.path):
		case record[0] == listed:
			trie.add(r.gram, floatAt(record[1:], 0), floatAt(record[1:], 1))
		default:
			trie.add(r.gram, blank, 0)
		}
	})
	if err != nil {
		return nil, err
	}
	var stored bytes.Buffer
	if err := trie.finish(&stored); err != nil {
		return nil, err
	}
	return FromBytes(stored.Bytes())
}

const arpaRemedy = "write or copy the ARPA file again"

// The kinds of record, in the order in which they sort.
const (
	listed  = iota
	implied // the start of a listed n-gram, which a State must be able to hold
)

type arpaReader struct {
	vocabulary     *Vocabulary
	grams          *spill.Sorter
	started, ended bool
	promised       []int // the header's count for each order
	order, found   int   // the current section, and its lines so far
	gram           []Word
	record         []byte
}

func (r *arpaReader) line(place files.Place, line string) error {
	line = strings.TrimFunc(line, isSeparator)
	switch {
	case line == "" || r.ended:
	case !r.started:
		r.started = line == `\data\`
	case line[0] == '\\':
		if r.order > 0 && r.found != r.promised[r.order-1] {
			return place.Errorf(arpaRemedy, "the header promises %d %d-grams, but there are %d", r.promised[r.order-1], r.order, r.found)
		}
		r.ended = r.order > 0 && r.order == len(r.promised)
		r.order, r.found = r.order+1, 0
		wanted := fmt.Sprintf(`\%d-grams:`, r.order)
		if r.ended {
			wanted = `\end\`
		} else if r.promised == nil {
			wanted = "ngram 1=COUNT"
		}
		if line != wanted {
			return place.Errorf(arpaRemedy, "expected %s", wanted)
		}
	case r.order == 0:
		var order, count int
		if _, err := fmt.Sscanf(strings.Join(strings.Fields(line), ""), "ngram%d=%d", &order, &count); err != nil || order != len(r.promised)+1 {
			return place.Errorf(arpaRemedy, "expected ngram %d=COUNT", len(r.promised)+1)
		}
		if order > MaxOrder {
			return place.Errorf("train it with a lower order", "the model has %d-grams, and the limit is %d", order, MaxOrder)
		}
		r.promised = append(r.promised, count)
	default:
		return r.entry(place, strings.FieldsFunc(line, isSeparator))
	}
	return nil
}

func (r *arpaReader) entry(place files.Place, fields []string) error {
	if len(fields) == r.order+1 {
		fields = append(fields, "0")
	}
	if len(fields) != r.order+2 {
		return place.Errorf(arpaRemedy, "expected a log-probability, a %d-gram and an optional back-off weight", r.order)
	}
	var numbers [2]float32
	for n, field := range [2]string{fields[0], fields[r.order+1]} {
		value, err := strconv.ParseFloat(field, 32)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 1) || n == 0 && value > 0 {
			return place.Errorf(arpaRemedy, "%q is not the logarithm of a probability", field)
		}
		numbers[n] = float32(max(value, absentUnknown))
	}
	r.gram = r.gram[:0]
	for _, word := range slices.Backward(fields[1 : r.order+1]) {
		if _, known := r.vocabulary.ids[word]; !known && r.order > 1 {
			return place.Errorf(arpaRemedy, "the word %q is not among the 1-grams", word)
		}
		r.gram = append(r.gram, r.vocabulary.Add(word))
	}
	r.found++
	r.record = appendFloats(append(spill.AppendKey(r.record[:0], r.gram), listed), numbers[0], numbers[1])
	r.grams.Add(r.record)
	for start := 1; start < r.order-1; start++ {
		r.record = append(spill.AppendKey(r.record[:0], r.gram[start:]), implied)
		r.grams.Add(r.record)
	}
	return nil
}
