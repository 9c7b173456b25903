package cli

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

func TestTranslatorsOfEveryKind(t *testing.T) {
	t.Setenv("CALQUE_CACHE", t.TempDir())
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		calls.Add(1)
		io.WriteString(w, `{"choices": [{"message": {"content": "{\"translations\": [\"mon overdraft\"]}"}}]}`)
	}))
	defer server.Close()
	input := tempFile(t, "in.txt", "my overdraft\n")
	list := tempFile(t, "out.nbest", "0 ||| ma overdraft ||| 0 ||| -1\n0 ||| mon overdraft ||| 0 ||| -2\n")
	chat, moses := "--translator="+server.URL+"#tiny", "--translator=moses:"+input+","+list
	lexicon := "--lexicon=" + tempFile(t, "lexicon.tsv", "overdraft\tdécouvert\t0.8\n")
	for _, c := range [][]string{{"mon overdraft", chat}, {"ma overdraft", moses}, {"mon overdraft", moses, chat}, {"mon découvert", chat, lexicon}} {
		if got := succeed(t, "my overdraft\n", append([]string{"translate", "--to=fr"}, c[1:]...)...); got.stdout != c[0]+"\n" {
			t.Errorf("%v printed %q", c, got.stdout)
		}
	}
	before := calls.Load()
	if succeed(t, "my overdraft\n", "translate", "--to=fr", chat); calls.Load() != before {
		t.Error("the server was asked again")
	}

	got := succeed(t, "my card\n", "translate", "--to=fr", moses)
	if missing, _ := os.ReadFile(input + ".missing"); string(missing) != "my card\n" || !strings.Contains(got.stderr, "no translation for 1 of the sentences") {
		t.Errorf("listed %q, and said %q", missing, got.stderr)
	}
	fail(t, 1, "write moses:INPUT,NBEST", "translate", "--to=fr", "--translator=moses:"+list)
	if got := run("", "translate", "--to=fr", moses, "-o", list); got.status == 0 {
		t.Error("the list was overwritten")
	}
}

func TestAPhraseModelIsATranslator(t *testing.T) {
	model := filepath.Join(t.TempDir(), "model")
	succeed(t, "", "smt", "train", tempFile(t, "a.tsv", strings.Repeat("my bike\tmon vélo\nmy hat\tmon chapeau\n", 3)), "--to=fr", "--no-tune", "-o", model)
	lexicon := tempFile(t, "lexicon.tsv", "overdraft\tdécouvert\n")
	if got := succeed(t, "my overdraft\n", "translate", "--to=fr", "--translator", model, "--lexicon", lexicon); got.stdout != "mon découvert\n" {
		t.Errorf("printed %q", got.stdout)
	}
}

func TestAPortTakesUpWhatMosesHasSinceTranslated(t *testing.T) {
	data := tempFile(t, "en.jsonl", `{"id": "1", "text": "my card", "intent": "card"}`+"\n"+`{"id": "2", "text": "my bike", "intent": "bike"}`+"\n")
	input, list := tempFile(t, "in.txt", "my card\n"), tempFile(t, "out.nbest", "0 ||| ma carte ||| 0 ||| -1\n")
	output := filepath.Join(t.TempDir(), "fr.jsonl")
	call := []string{"port", data, "--to=fr", "--method=vote", "--translator=moses:" + input + "," + list, "-o", output}
	succeed(t, "", call...)
	for path, content := range map[string]string{input: "my card\nmy bike\n", list: "0 ||| ma carte ||| 0 ||| -1\n1 ||| mon vélo ||| 0 ||| -1\n"} {
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	succeed(t, "", call...)
	if ported, _ := os.ReadFile(output); !strings.Contains(string(ported), "mon vélo") {
		t.Errorf("the second port wrote %s", ported)
	}
}
