// Package moses serves translations from the n-best list that Moses wrote for a file of sentences.
//
// A line of the list is a hypothesis, and those of one sentence come best first:
//
//	sentence number, from 0 ||| tokens ||| feature scores ||| total ||| optional fields
//
// Of the optional fields, only the word alignment is read: pairs source-target of token positions.
// The others are the phrase segmentation (0-1=0-2), the input path and the tree.
package moses

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"calque/internal/files"
	"calque/text"
	"calque/translate"
)

const wrongList = "give the n-best list that Moses wrote for this input, with -n-best-list"

var (
	linkField = regexp.MustCompile(`^\s*(?:\d{1,6}-\d{1,6}\s*)*$`)
	// phraseMark is what -report-segmentation leaves among the tokens.
	phraseMark = regexp.MustCompile(`(?:^| )\|\d+-\d+(?:,[^|]*)?\|`)
)

// Translator knows the sentences of one input file. It is safe for concurrent use.
type Translator struct {
	id, to    string
	isAligned bool
	// A request is matched with its punctuation, or else by its words alone.
	byTokens, byWords map[string]*sentence

	mutex   sync.Mutex
	missing map[string]bool
}

type sentence struct {
	tokens     []string
	hypotheses []hypothesis
}

type hypothesis struct {
	tokens []string
	total  float64
	links  [][2]int // source and target positions
}

// Open reads the sentences that Moses was given, and its n-best list for them.
func Open(inputPath, listPath, to string) (*Translator, error) {
	input, err := files.Read(inputPath)
	if err != nil {
		return nil, err
	}
	list, err := files.Open(listPath)
	if err != nil {
		return nil, err
	}
	defer list.Close()
	return parse(inputPath, input, listPath, list, to)
}

func parse(inputPath string, input []byte, listPath string, list io.Reader, to string) (*Translator, error) {
	var sentences []*sentence
	err := files.ScanLines(inputPath, bytes.NewReader(input), func(place files.Place, line string) error {
		if strings.Count(line, "|||") >= 3 {
			return place.Errorf("name the input first, then the list", "this is an n-best list, not the sentences that Moses translated")
		}
		sentences = append(sentences, &sentence{tokens: tokensOf(line)})
		return nil
	})
	if err != nil {
		return nil, err
	}
	t := &Translator{to: to, isAligned: true, byTokens: map[string]*sentence{}, byWords: map[string]*sentence{}, missing: map[string]bool{}}
	hash := sha256.New()
	fmt.Fprintf(hash, "%s %d %s", to, len(input), input)
	err = files.ScanLines(listPath, io.TeeReader(list, hash), func(place files.Place, line string) error {
		if strings.TrimSpace(line) == "" {
			return nil
		}
		return t.add(place, line, sentences)
	})
	if err != nil {
		return nil, err
	}
	for _, s := range slices.Backward(sentences) {
		if source := strings.Join(s.tokens, " "); s.hypotheses != nil {
			t.byTokens[text.Join(text.Tokenize(source))], t.byWords[text.Key(source)] = s, s
		}
	}
	t.id = fmt.Sprintf("moses %x", hash.Sum(nil))
	return t, nil
}

func (t *Translator) add(place files.Place, line string, sentences []*sentence) error {
	fields := strings.Split(line, "|||")
	if len(fields) < 4 {
		return place.Errorf(wrongList, "the line is not: number ||| translation ||| scores ||| total")
	}
	number, err := strconv.Atoi(strings.TrimSpace(fields[0]))
	if err != nil || number < 0 || number >= len(sentences) {
		return place.Errorf(wrongList, "there is no sentence %.20q: the input has %d, numbered from 0", strings.TrimSpace(fields[0]), len(sentences))
	}
	s, h := sentences[number], hypothesis{tokens: tokensOf(phraseMark.ReplaceAllString(fields[1], " "))}
	if h.total, err = strconv.ParseFloat(strings.TrimSpace(fields[3]), 32); err != nil || math.IsNaN(h.total) || math.IsInf(h.total, 0) {
		return place.Errorf(wrongList, "the total %.20q is not a number", strings.TrimSpace(fields[3]))
	}
	if at := slices.IndexFunc(fields[4:], linkField.MatchString); at < 0 {
		t.isAligned = false
	} else {
		for pair := range strings.FieldsSeq(fields[4+at]) {
			var link [2]int
			fmt.Sscanf(pair, "%d-%d", &link[0], &link[1])
			if link[0] >= len(s.tokens) || link[1] >= len(h.tokens) {
				return place.Errorf("give the input as Moses read it, after tokenising",
					"the link %s does not fit %d source and %d target tokens", pair, len(s.tokens), len(h.tokens))
			}
			h.links = append(h.links, link)
		}
	}
	// Without "distinct", Moses lists one text once for each way to derive it.
	if !slices.ContainsFunc(s.hypotheses, func(other hypothesis) bool { return slices.Equal(other.tokens, h.tokens) }) && len(s.hypotheses) < maxHypotheses {
		s.hypotheses = append(s.hypotheses, h)
	}
	return nil
}

// maxHypotheses is how many distinct translations of a sentence are kept.
const maxHypotheses = 200

// ID implements translate.Translator.
func (t *Translator) ID() string { return t.id }

// Abilities implements translate.Translator.
func (t *Translator) Abilities() translate.Abilities {
	return translate.Abilities{Attention: t.isAligned, Constraints: true}
}

// Translate implements translate.Translator. A sentence that the files lack gets no candidates.
func (t *Translator) Translate(ctx context.Context, requests []translate.Request, deliver func(int, []translate.Candidate)) error {
	for i, request := range requests {
		if err := ctx.Err(); err != nil {
			return err
		}
		deliver(i, t.answer(request))
	}
	return nil
}

func (t *Translator) answer(request translate.Request) (candidates []translate.Candidate) {
	key := text.Key(request.Text)
	if key == "" || request.Given != nil {
		return nil
	}
	s := t.byTokens[text.Join(text.Tokenize(request.Text))]
	if s == nil {
		s = t.byWords[key]
	}
	if s == nil {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		t.missing[strings.Join(strings.Fields(request.Text), " ")] = true
		return nil
	}
	best := s.hypotheses[0]
	for _, h := range s.hypotheses {
		translation, places := detokenize(h.tokens, t.to)
		if len(candidates) == max(request.NBest, 1) {
			break
		} else if translation == "" || !translate.Holds(translation, request.Required) {
			continue
		}
		// A total is a weighted sum, not a probability: only its distance from the best has a meaning.
		score := translate.PlainScore - max(best.total-h.total, 0)/float64(max(len(best.tokens), 1))
		c := translate.Candidate{Text: translation, Length: len(h.tokens), LogProb: float32(score) * float32(len(h.tokens))}
		if request.Attention && t.isAligned {
			c.Attention = attention(request.Text, s.tokens, translation, places, h.links)
		}
		candidates = append(candidates, c)
	}
	return candidates
}

// Missing returns the sentences that were asked for and that the files lack, sorted.
func (t *Translator) Missing() []string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return slices.Sorted(maps.Keys(t.missing))
}
