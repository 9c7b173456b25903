package web

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"calque/dict"
	"calque/internal/files"
	"calque/nlu"
	"calque/port"
	"calque/text/morph"
	"calque/translate"
)

const (
	defaultBeam   = 4
	maxCandidates = 10
)

type translateRequest struct {
	Texts []string `json:"texts"`
	To    string   `json:"to"`
	NBest *float64 `json:"nbest"`
}

type translation struct {
	Source     string       `json:"source"`
	Candidates []scoredText `json:"candidates"`
}

type scoredText struct {
	Text  string  `json:"text"`
	Score float32 `json:"score"`
}

type portRequest struct {
	Examples  []nlu.Utterance `json:"examples"`
	To        string          `json:"to"`
	Fast      bool            `json:"fast"`
	Formality string          `json:"formality"`
	Glossary  []struct {
		Source string `json:"source"`
		Target string `json:"target"`
	} `json:"glossary"`
}

type leftOut struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

func (a *API) target(to, field string, items int) (port.Options, error) {
	if items < 1 || items > maxItems {
		return port.Options{}, invalidf("%q holds %d items; send 1 to %d", field, items, maxItems)
	}
	return choose(a.Targets, to, "translator", "--to")
}

func (a *API) translate(r *http.Request, request translateRequest) (any, error) {
	count, err := within("nbest", request.NBest, 1, maxCandidates)
	if err != nil {
		return nil, err
	}
	target, err := a.target(request.To, "texts", len(request.Texts))
	if err != nil {
		return nil, err
	}
	prose := translate.Prose{Translator: target.Translator, Search: translate.Request{NBest: count, Beam: defaultBeam}}
	results, err := prose.Translate(r.Context(), request.Texts)
	if err != nil {
		return nil, err
	}
	translations := make([]translation, len(results))
	for i, candidates := range results {
		translations[i].Source = request.Texts[i]
		for _, c := range candidates {
			translations[i].Candidates = append(translations[i].Candidates, scoredText{c.Text, c.Score()})
		}
	}
	return map[string]any{"translations": translations}, nil
}

func (a *API) port(r *http.Request, request portRequest) (any, error) {
	options, err := a.target(request.To, "examples", len(request.Examples))
	if err != nil {
		return nil, err
	}
	var known bool
	if options.Formality, known = morph.ParseFormality(request.Formality); !known {
		return nil, invalidf(`"formality" is formal or informal, not %q`, request.Formality)
	}
	for i := range request.Examples {
		if err := request.Examples[i].Check(); err != nil {
			return nil, problem{http.StatusBadRequest, err}
		}
	}
	options.Fast, options.Glossary = request.Fast, slices.Clip(options.Glossary)
	for _, term := range request.Glossary {
		entry := dict.Entry{Source: strings.TrimSpace(term.Source), Target: strings.TrimSpace(term.Target), Weight: 1}
		if entry.Source == "" || entry.Target == "" {
			return nil, invalidf(`a term of the glossary lacks "source" or "target"; give it both`)
		}
		options.Glossary = append(options.Glossary, entry)
	}
	result, err := port.Port(r.Context(), &nlu.Dataset{Lang: options.From, Utterances: request.Examples}, options)
	if wrong := new(*files.Error); errors.As(err, wrong) && (*wrong).Place.Path == "" {
		err = problem{http.StatusBadRequest, err} // it is about the examples, which come from no file
	}
	if err != nil {
		return nil, err
	}
	left := []leftOut{}
	for _, l := range result.LeftOut {
		left = append(left, leftOut{l.Example.ID, l.Reason})
	}
	return map[string]any{"examples": append([]nlu.Utterance{}, result.Dataset.Utterances...), "left_out": left}, nil
}
