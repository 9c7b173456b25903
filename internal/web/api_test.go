package web

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"calque/documents"
	"calque/model"
	"calque/nlu"
	"calque/port"
	"calque/search"
	"calque/search/index"
	"calque/translate"
	"calque/translate/translatetest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func trained(lang string, examples ...nlu.Utterance) *model.Model {
	return must(model.Train(&nlu.Dataset{Lang: lang, Utterances: slices.Repeat(examples, 5)}, ""))
}

func testAPI() *API {
	script := &translatetest.Script{Lines: map[string][]string{
		"fly to Boston": {"voler/0 vers/1 Boston", "aller/0 à/1 Boston"},
		"my bag":        {"mon/0 sac/1", "ma/0 valise/1"},
	}}
	french := trained("fr",
		nlu.Example("fly", "un vol pour city:to=London(Londres)"),
		nlu.Example("fly", "un vol pour city:to(Montréal)"),
		nlu.Example("greet", "bonjour"))
	return &API{
		Version: "test", Limits: DefaultLimits,
		Parsers: map[string]*model.Model{"fr": french},
		Targets: map[string]port.Options{"fr": {From: "en", To: "fr", Translator: script}},
	}
}

// testSearcher takes French queries to English documents.
func testSearcher(t *testing.T) *search.Searcher {
	dir := t.TempDir()
	writer := must(index.NewWriter(dir, "en", false))
	for _, d := range []documents.Document{
		{ID: "bags", Title: "<b>Lost</b> luggage", Text: "🎉 If a suitcase is lost, <img src=x> tell the desk."},
		{ID: "seats", Title: "Seats", Text: "Choose a seat when you check in."},
	} {
		if err := writer.Add("", d); err != nil {
			t.Fatal(err)
		}
	}
	must(writer.Commit())
	writer.Close()
	words := filepath.Join(t.TempDir(), "fr-en.tsv")
	must(0, os.WriteFile(words, []byte("valise\tsuitcase\nperdu\tlost\nsiège\tseat\n"), 0o600))
	searcher := must(search.New(must(index.Open(dir)), search.Options{From: "fr", Dictionaries: must(search.ReadResources([]string{words}, "fr", "en"))}))
	t.Cleanup(func() { searcher.Close() })
	return searcher
}

func ask(handler http.Handler, call, body string) *httptest.ResponseRecorder {
	method, target, _ := strings.Cut(call, " ")
	answer := httptest.NewRecorder()
	handler.ServeHTTP(answer, httptest.NewRequest(method, target, strings.NewReader(body)))
	return answer
}

// holds reports whether text has each of the parts of want, which … separates, in order.
func holds(text, want string) bool {
	for part := range strings.SplitSeq(want, "…") {
		var found bool
		if _, text, found = strings.Cut(text, part); !found {
			return false
		}
	}
	return true
}

func expect(t *testing.T, answer *httptest.ResponseRecorder, status int, want string) {
	t.Helper()
	if got := strings.ReplaceAll(answer.Body.String(), `\"`, "'"); answer.Code != status || !holds(got, want) {
		t.Errorf("got %d %s\nwant %d %s", answer.Code, got, status, want)
	}
}

var exchanges = []struct {
	call, body string
	status     int
	want       string
}{
	{"POST /v1/parse", `{"text": "🎉 un vol pour Londres"}`, 200, `"intent":"fly","spans":[{"start":14,"end":21,"label":"city","value":"London","role":"to"`},
	{"POST /v1/parse", `{"text": "bonjour", "nbest": 2.0, "expect": null, "lang": "fr-CA", "now": "2013-09-04T17:30:00Z"}`, 200, `"intent":"greet"…},{"text":"bonjour"`},
	{"POST /v1/parse", `{"text": "Montréal", "expect": "city:to"}`, 200, `"label":"city"…"role":"to"`},
	{"POST /v1/parse", `{"text": ""}`, 200, `{"parses":[{"text":"","intent":"","spans":[]}]}`},
	{"POST /v1/parse", `{"text": "a", "expect": "day"}`, 404, `no concept 'day'; use one of city`},
	{"POST /v1/parse", `{"text": "a", "lang": "../de.model"}`, 404, `no parser for '../de.model'; use fr`},
	{"POST /v1/parse", `{"text": "a", "model": "de.model"}`, 400, `unknown field 'model'`},
	{"POST /v1/parse", `{"text": "a", "nbest": 0}`, 400, `'nbest' is 0; use 1 to 100`},
	{"POST /v1/parse", `{"text": "a", "now": "today"}`, 400, `'now' is 'today'; write it as`},
	{"POST /v1/parse", `{"text": 7}`, 400, `'text' is a JSON number; make it a string`},
	{"POST /v1/parse", `{}`, 400, `no 'text'`},
	{"POST /v1/parse", `[]`, 400, `must be a JSON object`},
	{"POST /v1/parse", ``, 400, `must be a JSON object`},
	{"POST /v1/parse", `{"text": "a"`, 400, `not valid JSON`},
	{"POST /v1/parse", `{"text": "a"} {}`, 400, `more than one JSON value`},
	{"POST /v1/parse", "{\"text\": \"\xe9\"}", 400, `not valid UTF-8`},
	{"POST /v1/parse", `{"text": "` + strings.Repeat("a", nlu.MaxTextBytes+1) + `"}`, 400, `longer than the limit`},
	{"POST /v1/parse", strings.Repeat(" ", 1<<20+1), 413, `larger than the limit of 1048576 bytes`},

	{"POST /v1/translate", `{"texts": ["my bag", ""], "nbest": 2, "to": "fr"}`, 200, `"source":"my bag"…mon sac…ma valise…{"source":"","candidates":[{"text":""`},
	{"POST /v1/translate", `{"texts": []}`, 400, `'texts' holds 0 items; send 1 to 1000`},
	{"POST /v1/translate", `{"texts": ["a"], "to": "de"}`, 404, `no translator for 'de'; use fr`},

	{"POST /v1/port", `{"examples": [{"id": "a", "text": "fly to Boston", "intent": "fly", "spans": [{"start": 7, "end": 13, "label": "city"}]}], "fast": true, "formality": "formal"}`,
		200, `"text":"voler vers Boston","intent":"fly","spans":[{"start":11,"end":17,"label":"city"}],"source":"a"…"left_out":[]`},
	{"POST /v1/port", `{"examples": [{"text": "my bag"}], "glossary": [{"source": "bag", "target": "valise"}]}`, 200, `"examples":[{…valise","intent"`},
	{"POST /v1/port", `{"examples": [{"text": "a", "spans": [{"start": 0, "end": 2, "label": "x"}]}]}`, 400, `span x of 'a' reaches past the text`},
	{"POST /v1/port", `{"examples": [{"id": 1, "text": "a"}, {"id": 1, "text": "b"}]}`, 400, `the ID '1' is used twice`},
	{"POST /v1/port", `{"examples": [{"text": "a"}], "formality": "rude"}`, 400, `formal or informal, not 'rude'`},
	{"POST /v1/port", `{"examples": [{"text": "a"}], "glossary": [{"source": "a"}]}`, 400, `lacks 'source' or 'target'`},

	{"POST /v1/search", `{"query": "valise perdue zzz", "explain": true, "top": 1}`, 200, `"hits":[{"id":"bags"…"highlights":[{"start":7,"end":15}…}]}],"unknown":["zzz"],"words":[{"text":"valise"`},
	{"POST /v1/search", `{"query": ""}`, 200, `{"query":"","hits":[],"note":"the query is empty"}`},
	{"POST /v1/search", `{"query": "` + strings.Repeat("a", search.MaxQuery+1) + `"}`, 400, `longer than the limit`},
	{"POST /v1/search", `{"index": "other"}`, 400, `unknown field 'index'`},

	{"POST /model/parse", `{"text": "🎉 un vol pour Londres", "token": null, "message_id": "7"}`, 200,
		`"intent":{"name":"fly"…{"entity":"city","start":14,"end":21,"confidence_entity":…"role":"to"…"value":"London"…"text_tokens":[…[2,4],[5,8],[9,13],[14,21]],"intent_ranking":[{"name":"fly"`},
	{"POST /fr/model/parse", `{"text": "un vol pour Montréal"}`, 200, `"value":"Montréal"`},
	{"POST /model/parse", `{"text": "?"}`, 200, `{"text":"?","intent":{"name":null,"confidence":0},"entities":[],"text_tokens":[],"intent_ranking":[]}`},
	{"POST /model/parse", `{"text": " /restart"}`, 200, `{"text":"/restart","intent":{"name":"restart","confidence":1},"entities":[],"intent_ranking":[{"name":"restart","confidence":1}]}`},
	{"POST /model/parse", `{"text": "/alarm_set@0.5{\"time\":[\"a\",3]}"}`, 200,
		`"confidence":0.5},"entities":[{"entity":"time","start":14,"end":30,"value":"a","extractor":"RegexMessageHandler"},{"entity":"time","start":14,"end":30,"value":3`},
	{"POST /model/parse", `{"text": "/ un vol pour Londres"}`, 200, `"intent":{"name":"fly"`},
	{"POST /model/parse", `{}`, 400, `"code":400…"reason":"BadRequest","status":"failure"`},
	{"POST /model/parse?emulation_mode=luis", `{"text": "a"}`, 400, `drop emulation_mode`},
	{"POST /de/model/parse", `{"text": "a"}`, 404, `no parser for 'de'`},

	{"GET /v1/info", ``, 200, `"parse":["fr"]…"translate":["fr"],"version":"test"`},
	{"GET /health", ``, 200, `"ok"`},
	{"GET /openapi.json", ``, 200, `"openapi":"3.1.0"`},
	{"GET /metrics", ``, 200, `calque_request_duration_seconds_count{route="/v1/translate"} 3…calque_requests_total{code="413",route="/v1/parse"} 1`},
}

// description is the OpenAPI document as the server gives it.
type description struct {
	document any
	compiler *jsonschema.Compiler
}

func servedDescription(t *testing.T) description {
	d := description{must(jsonschema.UnmarshalJSON(ask(new(API).Handler(), "GET /openapi.json", "").Body)), jsonschema.NewCompiler()}
	if err := d.compiler.AddResource("urn:calque", d.document); err != nil {
		t.Fatal(err)
	}
	return d
}

// find follows keys and references, and returns what it reaches, with its JSON pointer.
func (d description) find(keys ...string) (node map[string]any, pointer string) {
	node = d.document.(map[string]any)
	for _, key := range keys {
		node, _ = node[key].(map[string]any)
		pointer += "/" + strings.ReplaceAll(key, "/", "~1")
		if reference, refers := node["$ref"].(string); refers {
			node, pointer = d.find(strings.Split(reference, "/")[1:]...)
		}
	}
	return node, pointer
}

func (d description) validate(body string, keys ...string) error {
	_, pointer := d.find(append(keys, "content", "application/json", "schema")...)
	return d.compiler.MustCompile("urn:calque#" + pointer).Validate(must(jsonschema.UnmarshalJSON(strings.NewReader(body))))
}

func TestExchangesFollowTheDescription(t *testing.T) {
	api, d := testAPI(), servedDescription(t)
	api.Searcher = testSearcher(t)
	handler, routes, answered := api.Handler(), http.NewServeMux(), map[string]bool{}
	for pattern, route := range api.routes(newMetrics()) {
		routes.Handle(pattern, route)
	}
	for _, e := range exchanges {
		t.Run(fmt.Sprintf("%s %.40s", e.call, e.body), func(t *testing.T) {
			answer := ask(handler, e.call, e.body)
			expect(t, answer, e.status, e.want)
			_, pattern := routes.Handler(httptest.NewRequest(strings.Fields(e.call)[0], strings.Fields(e.call)[1], nil))
			method, path, _ := strings.Cut(pattern, " ")
			method, response := strings.ToLower(method), "default"
			if e.status == 200 {
				response, answered[pattern] = "200", true
			}
			if e.status == 200 && e.body != "" {
				if err := d.validate(e.body, "paths", path, method, "requestBody"); err != nil {
					t.Error("the request:", err)
				}
			}
			if path != "/metrics" {
				if err := d.validate(answer.Body.String(), "paths", path, method, "responses", response); err != nil {
					t.Error("the answer:", err)
				}
			}
		})
	}
	var described []string
	paths, _ := d.find("paths")
	for path, operations := range paths {
		for method := range operations.(map[string]any) {
			described = append(described, strings.ToUpper(method)+" "+path)
		}
	}
	slices.Sort(described)
	if served := slices.Sorted(maps.Keys(api.routes(newMetrics()))); !slices.Equal(described, served) || len(answered) != len(served) {
		t.Errorf("described %v\nserved %v\nanswered %v", described, served, answered)
	}
}

func TestEveryFieldOfARequestIsDescribed(t *testing.T) {
	d := servedDescription(t)
	for path, request := range map[string]any{"/v1/parse": parseRequest{}, "/v1/translate": translateRequest{}, "/v1/port": portRequest{}, "/v1/search": searchRequest{}} {
		var fields []string
		for _, field := range reflect.VisibleFields(reflect.TypeOf(request)) {
			fields = append(fields, field.Tag.Get("json"))
		}
		slices.Sort(fields)
		properties, _ := d.find("paths", path, "post", "requestBody", "content", "application/json", "schema", "properties")
		if described := slices.Sorted(maps.Keys(properties)); !slices.Equal(described, fields) {
			t.Errorf("%s takes %v, and describes %v", path, fields, described)
		}
	}
}

func TestAWrongPathOrMethodIsAnsweredInJSON(t *testing.T) {
	handler := testAPI().Handler()
	expect(t, ask(handler, "POST /v1/prase", "{}"), 404, `{"error":"there is no such path`)
	expect(t, ask(handler, "GET /v1/parse", ""), 405, `{"error":"this path does not take GET; use POST"}`)
	expect(t, ask(handler, "POST /health", ""), 405, "use GET")
	expect(t, ask(handler, "GET /model/parse", ""), 405, `"reason":"MethodNotAllowed"`)
}

func TestLanguagesAreChosenByTag(t *testing.T) {
	api := testAPI()
	api.Parsers["de"], api.Targets = trained("de", nlu.Example("hallo", "guten Tag")), nil
	expect(t, ask(api.Handler(), "POST /de/model/parse", `{"text": "guten Tag"}`), 200, `"name":"hallo"`)
	expect(t, ask(api.Handler(), "POST /v1/parse", `{"text": "a"}`), 404, "a parser for each of de, fr; name the language")
	expect(t, ask(api.Handler(), "POST /v1/search", `{"query": "a"}`), 404, "no index; start it with --index")
	expect(t, ask(api.Handler(), "POST /v1/translate", `{"texts": ["a"]}`), 404, "no translator; start it with --to")
}

func TestIntentsAreRankedByTheSumOfTheirParses(t *testing.T) {
	parses := []nlu.Utterance{{Intent: "a", Confidence: 0.25}, {Intent: "b", Confidence: 0.125}, {Intent: "c", Confidence: 0.125}, {Intent: "a", Confidence: 0.25}, {Intent: "c", Confidence: 0.125}}
	want := `[{"name":"a","confidence":0.5},{"name":"c","confidence":0.25},{"name":"b","confidence":0.125}]`
	if got := string(must(json.Marshal(rankIntents(parses)))); got != want {
		t.Errorf("got %s", got)
	}
}

// stalled is a translator that works until it is released, or its time is up.
type stalled struct {
	translatetest.Script
	started, release chan struct{}
}

func stalledAPI() (*API, *stalled) {
	api, translator := testAPI(), &stalled{started: make(chan struct{}, 10), release: make(chan struct{})}
	api.Targets["fr"] = port.Options{From: "en", To: "fr", Translator: translator}
	return api, translator
}

func (s *stalled) Translate(ctx context.Context, requests []translate.Request, deliver func(int, []translate.Candidate)) error {
	s.started <- struct{}{}
	select {
	case <-s.release:
		return s.Script.Translate(ctx, requests, deliver)
	case <-ctx.Done():
		return ctx.Err()
	}
}

const hello = `{"texts": ["hello"]}`

func TestABusyTranslatorRefusesMoreButParsingGoesOn(t *testing.T) {
	api, translator := stalledAPI()
	api.Limits.Requests = 1
	handler, first := api.Handler(), make(chan *httptest.ResponseRecorder)
	go func() { first <- ask(handler, "POST /v1/translate", hello) }()
	<-translator.started
	refused := ask(handler, "POST /v1/translate", hello)
	if expect(t, refused, 503, "the server is busy"); refused.Header().Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	expect(t, ask(handler, "POST /v1/parse", `{"text": "bonjour"}`), 200, "greet")
	close(translator.release)
	expect(t, <-first, 200, "hello")
	expect(t, ask(handler, "POST /v1/translate", hello), 200, "hello")
}

func TestSlowWorkIsCutOff(t *testing.T) {
	api, _ := stalledAPI()
	api.Limits.Timeout = time.Millisecond
	expect(t, ask(api.Handler(), "POST /v1/translate", hello), 503, "ran out of time")
}

func TestStoppingFinishesWhatWasBegun(t *testing.T) {
	api, translator := stalledAPI()
	server := must(Listen(Access{Address: "127.0.0.1:0"}))
	ctx, stop := context.WithCancel(t.Context())
	stopped, answered := make(chan error), make(chan *http.Response)
	go func() { stopped <- server.Serve(ctx, api.Handler(), time.Minute, io.Discard) }()
	go func() { answered <- must(http.Post(server.URL()+"v1/translate", "", strings.NewReader(hello))) }()
	<-translator.started
	stop()
	for {
		if _, err := http.Get(server.URL() + "health"); err != nil {
			break // it takes no new request
		}
	}
	close(translator.release)
	if answer, err := <-answered, <-stopped; answer.StatusCode != 200 || err != nil {
		t.Errorf("answered %s, and stopped with %v", answer.Status, err)
	}
}

func FuzzRasaParse(f *testing.F) {
	f.Add(`/a@0.5{"b": [1, null]}`)
	f.Add("🎉 un vol pour Londres")
	handler := testAPI().Handler()
	f.Fuzz(func(t *testing.T, said string) {
		answer := ask(handler, "POST /model/parse", string(must(json.Marshal(rasaRequest{&said}))))
		if answer.Code != 200 && len(said) < nlu.MaxTextBytes/3 || !json.Valid(answer.Body.Bytes()) {
			t.Errorf("%d %s", answer.Code, answer.Body)
		}
	})
}
