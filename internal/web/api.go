// The API's routes. openapi.yaml describes them, and the tests hold every exchange to it.

package web

import (
	_ "embed"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"calque/internal/parallel"
	"calque/model"
	"calque/port"
	"calque/search"
	"calque/text"
)

const (
	healthPath = "/health"
	// maxItems is the most texts, examples or hits in one request.
	maxItems = 1000
	// maxTranslating is the most requests that hold or wait for the translators, each of which uses every core.
	maxTranslating = 64
)

//go:embed openapi.yaml
var openAPI []byte

// Limits bound what clients can ask of the API.
type Limits struct {
	BodyBytes int64
	Requests  int // of each job, working or waiting
	Timeout   time.Duration
}

// DefaultLimits are far above the needs of an assistant.
var DefaultLimits = Limits{BodyBytes: 1 << 20, Requests: 1024, Timeout: time.Minute}

// API is what calque serve offers. Any part may be missing.
type API struct {
	Version string
	Parsers map[string]*model.Model // by language
	// Targets holds, by target language, the translator and the settings that each port starts from.
	Targets  map[string]port.Options
	Searcher *search.Searcher
	Limits   Limits
}

// Handler returns the routes and the page.
func (a *API) Handler() http.Handler {
	mux, m := pageMux("search.html"), newMetrics()
	for pattern, handler := range a.routes(m) {
		_, path, _ := strings.Cut(pattern, " ")
		mux.Handle(pattern, http.MaxBytesHandler(m.watch(path, handler), a.Limits.BodyBytes))
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { refuse(w, r, unrouted(mux, w, r)) })
	return mux
}

// unrouted tells a wrong method from a wrong path, as the mux would, but for an answer in JSON.
func unrouted(mux *http.ServeMux, w http.ResponseWriter, r *http.Request) error {
	for _, method := range []string{http.MethodGet, http.MethodPost} {
		if _, pattern := mux.Handler(&http.Request{Method: method, URL: r.URL}); pattern != "/" {
			w.Header().Set("Allow", method)
			return problemf(http.StatusMethodNotAllowed, "this path does not take %s; use %s", r.Method, method)
		}
	}
	return problemf(http.StatusNotFound, "there is no such path; /openapi.json lists them")
}

func (a *API) routes(m *metrics) map[string]http.Handler {
	parses := newQueue(2*parallel.Workers(), a.Limits.Requests, a.Limits.Timeout)
	searches := newQueue(2*parallel.Workers(), a.Limits.Requests, a.Limits.Timeout)
	translations := newQueue(2, min(a.Limits.Requests, maxTranslating), a.Limits.Timeout)
	return map[string]http.Handler{
		"POST /v1/parse":          queued(parses, a.parse),
		"POST /v1/translate":      queued(translations, a.translate),
		"POST /v1/port":           queued(translations, a.port),
		"POST /v1/search":         queued(searches, a.search),
		"POST " + rasaPath:        queued(parses, a.parseForRasa),
		"POST /{lang}" + rasaPath: queued(parses, a.parseForRasa),
		"GET /v1/info":            jsonHandler(a.info),
		"GET /openapi.json":       jsonHandler(describe),
		"GET /metrics":            m.handler(),
		"GET " + healthPath:       jsonHandler(health),
	}
}

func health(*http.Request, struct{}) (any, error) { return map[string]string{"status": "ok"}, nil }

func describe(*http.Request, struct{}) (description any, err error) {
	err = yaml.Unmarshal(openAPI, &description)
	return description, err
}

func (a *API) info(*http.Request, struct{}) (any, error) {
	info := map[string]any{"version": a.Version, "parse": languages(a.Parsers), "translate": languages(a.Targets)}
	if a.Searcher != nil {
		from, to := a.Searcher.Languages()
		info["search"] = map[string]string{"from": from, "to": to}
	}
	return info, nil
}

func languages[T any](served map[string]T) []string {
	return append([]string{}, slices.Sorted(maps.Keys(served))...)
}

// choose returns what serves a language, which may be left out if there is only one. what names
// the missing thing, and flag the way to provide it.
func choose[T any](served map[string]T, lang, what, flag string) (chosen T, err error) {
	if len(served) == 0 {
		return chosen, problemf(http.StatusNotFound, "the server has no %s; start it with %s", what, flag)
	}
	tags := languages(served)
	if lang == "" {
		if len(tags) > 1 {
			return chosen, problemf(http.StatusNotFound, "the server has a %s for each of %s; name the language", what, strings.Join(tags, ", "))
		}
		return served[tags[0]], nil
	}
	best := slices.MaxFunc(tags, func(a, b string) int { return text.TagFit(lang, a) - text.TagFit(lang, b) })
	if text.TagFit(lang, best) == 0 {
		return chosen, problemf(http.StatusNotFound, "the server has no %s for %q; use %s", what, lang, strings.Join(tags, " or "))
	}
	return served[best], nil
}
