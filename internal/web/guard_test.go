package web

import (
	"context"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os/exec"
	"strings"
	"testing"
	"time"

	"calque/internal/testenv"
)

const testToken = "0123456789abcdef"

// start serves until the test ends. The URL that it returns has no token.
func start(t *testing.T, access Access, handler http.Handler) (*Server, string) {
	server := must(Listen(access))
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- server.Serve(ctx, handler, time.Minute, t.Output()) }()
	t.Cleanup(func() {
		stop()
		if err := <-stopped; err != nil {
			t.Error(err)
		}
	})
	return server, "http://127.0.0.1:" + must(url.Parse(server.URL())).Port()
}

func TestGuard(t *testing.T) {
	handler := testAPI().Handler()
	_, open := start(t, Access{Address: "127.0.0.1:0"}, handler)
	_, locked := start(t, Access{Address: "127.0.0.1:0", Token: testToken, Hosts: []string{"NLU.example:443"}}, handler)
	const parse, bearer = `{"text": "bonjour"}`, "Authorization: Bearer " + testToken
	for _, c := range []struct {
		server, call, headers, body string
		status                      int
		want                        string
	}{
		{open, "GET /v1/info", "", "", 200, "version"},
		{open, "GET /v1/info", "Host: localhost:1", "", 200, ""},
		{open, "GET /v1/info", "Host: [::1]", "", 200, ""},
		{open, "GET /health", "Host: other.example", "", 403, "start it with --allow-host"},
		{open, "GET /", "Host: localhost.other.example", "", 403, ""},
		{open, "GET /", "Host: 192.0.2.1", "", 403, ""},
		{open, "POST /v1/parse", "Origin: " + open, parse, 200, "greet"},
		{open, "POST /v1/parse", "Origin: http://other.example", parse, 403, "other sites"},
		{open, "POST /v1/parse", "Origin: http://127.0.0.1:1", parse, 403, ""},
		{open, "POST /v1/parse", "Origin: null", parse, 403, ""},
		{open, "GET /v1/info", "Sec-Fetch-Site: same-site", "", 403, ""},
		{open, "GET /", "Sec-Fetch-Site: cross-site|Sec-Fetch-Mode: navigate", "", 200, "<!doctype html>"},
		{open, "GET /v1/info", "Sec-Fetch-Site: cross-site|Sec-Fetch-Mode: navigate", "", 403, ""},

		{locked, "GET /health", "", "", 200, ""},
		{locked, "GET /", "", "", 401, "open /?token=TOKEN in a browser"},
		{locked, "GET /metrics", "", "", 401, ""},
		{locked, "GET /v1/info", bearer, "", 200, ""},
		{locked, "GET /v1/info", bearer + "0", "", 401, ""},
		{locked, "GET /v1/info?token=" + testToken, "", "", 401, ""},
		{locked, "POST /v1/parse", bearer + "|Host: nlu.example|Origin: https://nlu.example", parse, 200, ""},
		{locked, "POST /v1/parse", bearer + "|Host: other.example", parse, 403, ""},
		{locked, "POST /model/parse?token=" + testToken, "", parse, 200, "greet"},
		{locked, "POST /model/parse", "", `{"token": "` + testToken + `", "text": "bonjour"}`, 200, "greet"},
		{locked, "POST /model/parse", "", `{"token": null, "text": "bonjour"}`, 401, `"reason":"NotAuthenticated"`},
	} {
		method, path, _ := strings.Cut(c.call, " ")
		request := must(http.NewRequest(method, c.server+path, strings.NewReader(c.body)))
		for header := range strings.SplitSeq(c.headers, "|") {
			if name, value, given := strings.Cut(header, ": "); name == "Host" {
				request.Host = value
			} else if given {
				request.Header.Set(name, value)
			}
		}
		answer := must(http.DefaultClient.Do(request))
		body, policy := string(must(io.ReadAll(answer.Body))), answer.Header.Get("Content-Security-Policy")
		if answer.StatusCode != c.status || !strings.Contains(body, c.want) || !strings.HasPrefix(policy, "default-src 'none'") {
			t.Errorf("%s with %q: %s %s\npolicy %q", c.call, c.headers, answer.Status, body, policy)
		}
	}
}

func TestAReachableServerGetsATokenThatABrowserTradesForACookie(t *testing.T) {
	for _, access := range []Access{{Address: "0.0.0.0:0"}, {Address: "127.0.0.1:0", Hosts: []string{"nlu.example"}}} {
		server, bare := start(t, access, testAPI().Handler())
		browser := &http.Client{Jar: must(cookiejar.New(nil))}
		before := must(browser.Get(bare + "/v1/info"))
		page := must(browser.Get(bare + "/?" + must(url.Parse(server.URL())).RawQuery))
		after := must(browser.Get(bare + "/v1/info"))
		if before.StatusCode != 401 || page.Request.URL.RawQuery != "" || after.StatusCode != 200 {
			t.Errorf("%v: %s, then %s at %s, then %s", access, before.Status, page.Status, page.Request.URL, after.Status)
		}
	}
}

func TestAGivenTokenIsNotShown(t *testing.T) {
	if server, _ := start(t, Access{Address: "127.0.0.1:0", Token: testToken}, nil); strings.Contains(server.URL(), testToken) {
		t.Error(server.URL())
	}
}

const askAsRasa = `
import asyncio, sys
from rasa.core.channels import UserMessage
from rasa.core.http_interpreter import RasaNLUHttpInterpreter
from rasa.shared.core.events import UserUttered
from rasa.utils.endpoints import EndpointConfig

async def main():
    interpreter = RasaNLUHttpInterpreter(EndpointConfig(sys.argv[1], token=sys.argv[2]))
    for text in "🎉 un vol pour Londres", '/greet{"name": "Zoé"}', "?":
        parse = await interpreter.parse(UserMessage(text))
        event = UserUttered(text, parse["intent"], parse["entities"], parse)
        print(event.intent_name, [(text[e["start"]:e["end"]], e["value"], e.get("role")) for e in event.entities])
    await interpreter.session.close()

asyncio.run(main())
`

func TestRasaUsesTheServerAsItsNLUEndpoint(t *testing.T) {
	python := testenv.RasaPython(t)
	_, address := start(t, Access{Address: "127.0.0.1:0", Token: testToken}, testAPI().Handler())
	command := exec.Command(python, "-X", "utf8", "-W", "ignore", "-c", askAsRasa, address+"/fr", testToken)
	command.Stderr = t.Output()
	want := "fly [('Londres', 'London', 'to')]\ngreet [('{\"name\": \"Zoé\"}', 'Zoé', None)]\nNone []\n"
	if got, err := command.Output(); string(got) != want {
		t.Errorf("Rasa got\n%s%v", got, err)
	}
}
