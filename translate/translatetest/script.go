// Package translatetest provides a translator for tests, which knows only what it is told.
package translatetest

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"calque/text"
	"calque/translate"
)

// Script translates the texts that it lists, whatever their case and punctuation, and copies any other.
// Translations come best first. A word may be followed by the positions of the source words that
// it attends to: "la lumière/2 de l'entrée/1". One that is spelled like a source word needs none.
type Script struct {
	Lines    map[string][]string
	Requests []translate.Request // all that were received
}

var link = regexp.MustCompile(`/\d+(?:,\d+)*`)

// ID implements translate.Translator.
func (s *Script) ID() string { return "script" }

// Abilities implements translate.Translator.
func (s *Script) Abilities() translate.Abilities {
	return translate.Abilities{Attention: true, Scoring: true, Constraints: true}
}

// Translate implements translate.Translator.
func (s *Script) Translate(ctx context.Context, requests []translate.Request, deliver func(int, []translate.Candidate)) error {
	for i, request := range requests {
		if err := ctx.Err(); err != nil {
			return err
		}
		s.Requests = append(s.Requests, request)
		deliver(i, s.answer(request))
	}
	return nil
}

func (s *Script) answer(request translate.Request) (candidates []translate.Candidate) {
	lines := []string{request.Text}
	for source, translations := range s.Lines {
		if text.Key(source) == text.Key(request.Text) {
			lines = translations
		}
	}
	for rank, line := range lines {
		c := candidate(request.Text, line, rank)
		if translate.Holds(c.Text, request.Required) {
			candidates = append(candidates, c)
		}
	}
	if request.Given == nil {
		return candidates[:min(len(candidates), max(request.NBest, 1))]
	}
	scored := make([]translate.Candidate, len(request.Given))
	for i, given := range request.Given {
		scored[i] = candidate(request.Text, given, len(lines))
		if known := slices.IndexFunc(candidates, func(c translate.Candidate) bool { return c.Text == given }); known >= 0 {
			scored[i] = candidates[known]
		}
	}
	return scored
}

func candidate(source, line string, rank int) translate.Candidate {
	plain, links := link.ReplaceAllString(line, ""), map[int][]string{}
	removed := 0
	for _, match := range link.FindAllStringIndex(line, -1) {
		links[match[0]-removed] = strings.Split(line[match[0]+1:match[1]], ",")
		removed += match[1] - match[0]
	}
	sources, targets := text.Tokenize(source), text.Tokenize(plain)
	c := translate.Candidate{Text: plain, Length: len(targets), Attention: make([]float32, len(sources)*len(targets))}
	c.LogProb = -0.2 * float32((rank+1)*c.Length)
	for t, target := range targets {
		word := 0
		for column, token := range sources {
			if token.Kind == text.Punct {
				continue
			}
			if positions := links[target.End]; slices.Contains(positions, strconv.Itoa(word)) || positions == nil && token.Norm == target.Norm {
				c.Attention[t*len(sources)+column] = 1 / float32(max(len(positions), 1))
			}
			word++
		}
	}
	return c
}
