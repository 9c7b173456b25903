// Package remote translates with a chat model behind an OpenAI-compatible endpoint: llama.cpp,
// Ollama, vLLM or a hosted service. Each sentence is one request.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"calque/text"
	"calque/translate"
)

const (
	timeoutVariable  = "CALQUE_REMOTE_TIMEOUT"
	parallelVariable = "CALQUE_REMOTE_PARALLEL"
	// maxCandidates bounds what one sentence costs.
	maxCandidates = 10
	// maxTextBytes is far above a sentence, and within a small model's context.
	maxTextBytes = 8000
	// rankCost is what a candidate's score loses for each one before it.
	rankCost = 0.1
)

// Options says which server to use.
type Options struct {
	From, To string // BCP 47 tags
	// Address is the base URL, then # and the model's name unless the server has only one.
	Address string
	// Note, if set, is told when text is about to leave this machine.
	Note func(message string)
}

// Translator is one model on one server. It is safe for concurrent use.
type Translator struct {
	endpoint
	from, to    string // in English
	client      *http.Client
	slots       chan struct{} // one for each request in flight
	sleep       func(context.Context, time.Duration) error
	hasAnswered atomic.Bool
}

// Open checks the address and reads the key and the limits from the environment. It calls the
// server only if it must ask for the model's name.
func Open(ctx context.Context, options Options) (*Translator, error) {
	e, err := parseEndpoint(options.Address, os.Getenv)
	if err != nil {
		return nil, err
	}
	seconds, err := setting(timeoutVariable, 120, 3600)
	if err != nil {
		return nil, err
	}
	parallel, err := setting(parallelVariable, 4, 64)
	if err != nil {
		return nil, err
	}
	t := &Translator{endpoint: e, from: englishName(options.From), to: englishName(options.To), slots: make(chan struct{}, parallel), sleep: sleep}
	t.client = &http.Client{
		Timeout:       time.Duration(seconds) * time.Second,
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: parallel, IdleConnTimeout: time.Minute},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	if t.model == "" {
		if t.model, err = t.onlyModel(ctx); err != nil {
			return nil, err
		}
	}
	if options.Note != nil && !t.isLocal {
		options.Note("The text to translate is sent to " + t.base + ".")
	}
	return t, nil
}

func setting(variable string, usual, most int) (int, error) {
	value, err := strconv.Atoi(cmp.Or(os.Getenv(variable), strconv.Itoa(usual)))
	if err != nil || value < 1 || value > most {
		return 0, fmt.Errorf("%s is a whole number from 1 to %d", variable, most)
	}
	return value, nil
}

func (t *Translator) onlyModel(ctx context.Context) (string, error) {
	var models struct{ Data []struct{ ID string } }
	if err := t.call(ctx, "/models", nil, &models); err != nil {
		return "", err
	}
	var names []string
	for _, model := range models.Data {
		names = append(names, model.ID)
	}
	if len(names) != 1 {
		return "", fmt.Errorf("%s has %d models (%s); name one, as in %[1]s#MODEL", t.base, len(names), t.quote(strings.Join(names, ", ")))
	}
	return names[0], nil
}

// ID implements translate.Translator.
func (t *Translator) ID() string {
	return fmt.Sprintf("remote %d %q", promptVersion, []string{t.base, t.model, t.from, t.to})
}

// Abilities implements translate.Translator.
func (t *Translator) Abilities() translate.Abilities { return translate.Abilities{Constraints: true} }

// Close ends the idle connections.
func (t *Translator) Close() error {
	t.client.CloseIdleConnections()
	return nil
}

// Translate implements translate.Translator. It stops at the first failure, and delivers nothing
// for the request that failed.
func (t *Translator) Translate(ctx context.Context, requests []translate.Request, deliver func(int, []translate.Candidate)) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var running sync.WaitGroup
	var delivering sync.Mutex
	for i := 0; i < len(requests) && ctx.Err() == nil; i++ {
		select {
		case <-ctx.Done():
		case t.slots <- struct{}{}:
			running.Go(func() {
				defer func() { <-t.slots }()
				candidates, err := t.answer(ctx, requests[i])
				if err != nil {
					fail(err)
					return
				}
				delivering.Lock()
				defer delivering.Unlock()
				deliver(i, candidates)
			})
		}
	}
	running.Wait()
	return context.Cause(ctx)
}

func (t *Translator) answer(ctx context.Context, request translate.Request) (candidates []translate.Candidate, err error) {
	if request.Given != nil || len(request.Text) > maxTextBytes || len(text.Words(request.Text)) == 0 {
		return nil, nil
	}
	count := min(max(request.NBest, 1), maxCandidates)
	translations, err := t.ask(ctx, request, count)
	for rank, translation := range translations {
		if length := len(text.Tokenize(translation)); len(candidates) < count && translate.Holds(translation, request.Required) {
			score := translate.PlainScore - rankCost*float32(rank)
			candidates = append(candidates, translate.Candidate{Text: translation, Length: length, LogProb: score * float32(length)})
		}
	}
	return candidates, err
}

// ask returns at least one translation. A model that loops or strays is asked again, less greedily.
func (t *Translator) ask(ctx context.Context, request translate.Request, count int) ([]string, error) {
	body := chat{Model: t.model, Messages: t.messages(request, count), MaxTokens: 64 + count*(16+len(request.Text)), Format: fmt.Appendf(nil, answerFormat, count)}
	var said string
	for _, temperature := range []float64{0, 0.4, 0.8} {
		var reply struct {
			Choices []struct {
				Message      struct{ Content, Refusal string }
				FinishReason string `json:"finish_reason"`
			}
		}
		body.Temperature = &temperature
		err := t.call(ctx, "/chat/completions", body, &reply)
		if refusal := (*statusError)(nil); errors.As(err, &refusal) && (refusal.status == http.StatusBadRequest || refusal.status == http.StatusUnprocessableEntity) {
			err = t.call(ctx, "/chat/completions", chat{Model: body.Model, Messages: body.Messages}, &reply)
		}
		if err != nil {
			return nil, err
		}
		for _, choice := range reply.Choices {
			if translations := translationsIn(choice.Message.Content); translations != nil {
				return translations, nil
			}
			if said = cmp.Or(choice.Message.Refusal, choice.Message.Content); choice.FinishReason == "length" && (said == "" || strings.HasPrefix(said, "<think>")) {
				body.MaxTokens += 4096 // it spent them all on reasoning
			}
		}
	}
	return nil, fmt.Errorf("%s at %s gave no translation of %.80q in three tries, but %q; reword the text, or use a stronger model",
		t.quote(t.model), t.base, request.Text, t.quote(said))
}
