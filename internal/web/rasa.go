// Rasa's /model/parse, as Rasa 3.6 answers it and as its nlu endpoint asks for it. Values are the
// canonical ones or the words as typed, never normalised, since that is what a Rasa back end gets.
//
// A button's payload, /intent@confidence{"entity": "value"}, is unpacked here: Rasa leaves that to
// the NLU server when it has one.

package web

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"calque/model"
	"calque/nlu"
	"calque/text"
)

const (
	rasaPath = "/model/parse"
	// rasaVersion is the release whose shapes are followed.
	rasaVersion = "3.6.21"
	// rankedParses is how many parses share their confidence out among the intents.
	rankedParses = 10
)

var payloadPattern = regexp.MustCompile(`^/([^{@]+)(?:@([0-9.]+))?(\{.+\})?`)

type rasaRequest struct {
	Text *string `json:"text"`
}

type rasaParse struct {
	Text     string       `json:"text"`
	Intent   rasaIntent   `json:"intent"`
	Entities []rasaEntity `json:"entities"`
	Tokens   [][2]int     `json:"text_tokens,omitzero"`
	Ranking  []rasaIntent `json:"intent_ranking"`
}

type rasaIntent struct {
	Name       *string `json:"name"`
	Confidence float64 `json:"confidence"`
}

type rasaEntity struct {
	Entity          string          `json:"entity"`
	Start           int             `json:"start"`
	End             int             `json:"end"`
	Confidence      float64         `json:"confidence_entity,omitempty"`
	Role            string          `json:"role,omitempty"`
	RoleConfidence  float64         `json:"confidence_role,omitempty"`
	Group           string          `json:"group,omitempty"`
	GroupConfidence float64         `json:"confidence_group,omitempty"`
	Value           json.RawMessage `json:"value"`
	Extractor       string          `json:"extractor"`
}

func isRasa(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, rasaPath) }

func newRasaError(p problem) map[string]any {
	reason := strings.ReplaceAll(http.StatusText(p.status), " ", "")
	if p.status == http.StatusUnauthorized {
		reason = "NotAuthenticated"
	}
	return map[string]any{"version": rasaVersion, "status": "failure", "message": p.Error(), "reason": reason, "details": struct{}{}, "help": nil, "code": p.status}
}

func (a *API) parseForRasa(r *http.Request, request rasaRequest) (any, error) {
	if request.Text == nil {
		return nil, invalidf(`the request has no "text"; add it`)
	}
	if r.URL.Query().Get("emulation_mode") != "" {
		return nil, invalidf("Calque does not emulate other services; drop emulation_mode")
	}
	trained, err := a.parser(r.PathValue("lang"))
	if err != nil {
		return nil, err
	}
	answer, err := RasaParse(trained, *request.Text)
	if err != nil {
		return nil, problem{http.StatusBadRequest, err}
	}
	return answer, nil
}

// RasaParse returns a value whose JSON is a parse in Rasa's shape.
func RasaParse(parser model.Parser, said string) (any, error) {
	if unpacked := unpackPayload(strings.TrimSpace(said)); unpacked != nil {
		return unpacked, nil
	}
	parses, err := parser.Parse(said, max(1, min(rankedParses, nlu.MaxTextBytes/(1+len(said)))))
	if err != nil {
		return nil, err
	}
	answer := &rasaParse{Text: said, Entities: rasaEntities(parses[0]), Tokens: tokenOffsets(said), Ranking: rankIntents(parses)}
	if len(answer.Ranking) > 0 {
		answer.Intent = answer.Ranking[0]
	}
	return answer, nil
}

// rankIntents adds up the confidence of each intent's parses. The best parse's intent stays first.
func rankIntents(parses []nlu.Utterance) []rasaIntent {
	ranking := []rasaIntent{}
	if parses[0].Intent == "" {
		return ranking
	}
	total := 0.0 // a grammar's confidences are not shares of one
	for i, parse := range parses {
		at := slices.IndexFunc(ranking, func(known rasaIntent) bool { return *known.Name == parse.Intent })
		if total += parse.Confidence; at >= 0 {
			ranking[at].Confidence += parse.Confidence
		} else if parse.Intent != "" {
			ranking = append(ranking, rasaIntent{&parses[i].Intent, parse.Confidence})
		}
	}
	for i := range ranking {
		ranking[i].Confidence = min(math.Round(1e4*ranking[i].Confidence/max(total, 1))/1e4, ranking[0].Confidence)
	}
	slices.SortStableFunc(ranking, func(a, b rasaIntent) int { return cmp.Compare(b.Confidence, a.Confidence) })
	return ranking
}

// rasaEntities lists nested spans after their parents, as Rasa has no nesting.
func rasaEntities(u nlu.Utterance) []rasaEntity {
	entities := []rasaEntity{}
	for s := range nlu.Walk(u.Spans) {
		e := rasaEntity{
			Entity: s.Label, Start: nlu.CodePoints.FromBytes(u.Text, s.Start), End: nlu.CodePoints.FromBytes(u.Text, s.End),
			Confidence: cmp.Or(s.Confidence, u.Confidence), Role: s.Role, Group: s.Group, Extractor: "Calque",
			Value: nlu.AppendJSONName(nil, cmp.Or(s.Value, u.Verbatim(*s)), s.Extra["value"]),
		}
		if s.Role != "" {
			e.RoleConfidence = e.Confidence
		}
		if s.Group != "" {
			e.GroupConfidence = e.Confidence
		}
		entities = append(entities, e)
	}
	return entities
}

// tokenOffsets returns where each word starts and ends, in code points.
func tokenOffsets(s string) [][2]int {
	offsets, bytes, points := [][2]int{}, 0, 0
	advance := func(to int) int {
		points, bytes = points+nlu.CodePoints.FromBytes(s[bytes:], to-bytes), to
		return points
	}
	for _, word := range text.Words(s) {
		offsets = append(offsets, [2]int{advance(word.Start), advance(word.End)})
	}
	return offsets
}

// unpackPayload returns nil for a text that is not a payload.
func unpackPayload(s string) *rasaParse {
	match := payloadPattern.FindStringSubmatchIndex(s)
	if match == nil {
		return nil
	}
	name := strings.TrimSpace(s[match[2]:match[3]])
	if name == "" || strings.ContainsAny(name, " \n") {
		return nil // Rasa would find no such intent in its domain
	}
	parse := &rasaParse{Text: s, Intent: rasaIntent{&name, 1}, Entities: []rasaEntity{}}
	if match[4] >= 0 {
		confidence, _ := strconv.ParseFloat(s[match[4]:match[5]], 64) // 0 if it is malformed, as in Rasa
		parse.Intent.Confidence = min(confidence, 1)
	}
	parse.Ranking = []rasaIntent{parse.Intent}
	var given map[string]json.RawMessage
	if match[6] < 0 || json.Unmarshal([]byte(s[match[6]:match[7]]), &given) != nil {
		return parse
	}
	start, end := nlu.CodePoints.FromBytes(s, match[6]), nlu.CodePoints.FromBytes(s, match[7])
	for _, entity := range slices.Sorted(maps.Keys(given)) {
		var values []json.RawMessage
		if json.Unmarshal(given[entity], &values) != nil || values == nil {
			values = []json.RawMessage{given[entity]}
		}
		for _, value := range values {
			parse.Entities = append(parse.Entities, rasaEntity{Entity: entity, Start: start, End: end, Value: value, Extractor: "RegexMessageHandler"})
		}
	}
	return parse
}
