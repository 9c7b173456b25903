package documents

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"calque/internal/files"
	_ "calque/internal/testenv"
)

func folderOf(t *testing.T, contents map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, content := range contents {
		if err := files.WriteBytes(filepath.Join(folder, name), []byte(content)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func show(docs []Document) string {
	var shown []string
	for _, d := range docs {
		shown = append(shown, fmt.Sprintf("%s|%s|%s", d.ID, d.Title, strings.ReplaceAll(d.Text, "\n\n", "¶")))
	}
	return strings.Join(shown, " ; ")
}

func TestKinds(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"a/b.TXT.gz", "\ufeffOne.\r\n\r\nTwo.\r\n", "a/b.TXT.gz||One.¶Two."},
		{"p.html", "<title>Bags</title><nav>Home</nav><h1>Lost</h1><p>A <b>b</b>ag &amp; more<script>x</script><li>one<li hidden>two", "p.html|Bags|Lost¶A bag & more¶one"},
		{"p.htm", "<div>Menu</div><main><h1>Lost</h1><table><td>a<td>b</table></main>", "p.htm|Lost|Lost¶a¶b"},
		{"p.md", "# Lost *bags*\n\nSee [the desk](http://example.org)\nat `A<B>`.\n", "p.md|Lost bags|Lost bags¶See the desk at A<B>."},
		{"p.md", "---\ntitle: Fares\ntags: [a]\n---\n| a | b |\n|---|---|\n| c | d |\n", "p.md|Fares|a¶b¶c¶d"},
		{"d.jsonl", "{\"id\": 7, \"Text\": \"x\"}\n\n{\"title\": \"t\", \"text\": \"\"}", "7||x ; d.jsonl:3|t|"},
		{"d.trec", "<DOC>\n<DOCNO> A-1 </DOCNO><DATE>1994</DATE><TITLE><P>Big</P> news</TITLE>\n<TEXT>R&amp;D < 3<P>up</P></TEXT></DOC>\n<doc><docno>2</docno></doc>", "A-1|Big news|R&D < 3¶up ; 2||"},
	} {
		docs, err := Read(folderOf(t, map[string]string{c.name: c.content, ".git/x.txt": "hidden", "logo.png": "\x89"}))
		if got := show(docs); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"a.pdf", "x", "holds no documents, only files such as a.pdf; use files that end in .txt"},
		{"a.txt", "ok\ncaf\xe9", "a.txt:2: not valid UTF-8"},
		{"a.jsonl", "{\"text\": \"x\"}\n{\"body\": \"x\"}", "a.jsonl:2: the document has no text"},
		{"a.jsonl", "{\"id\": [], \"text\": \"x\"}", "a.jsonl:1: not a document"},
		{"a.trec", "\n<DOC><DOCNO>1</DOCNO>", "a.trec:2: this <DOC> is not closed"},
		{"a.trec", "<DOC>x</DOC>", "a.trec:1: this <DOC> needs one <DOCNO>, and has 0"},
		{"a.trec", "plain text", "a.trec:1: text outside any <DOC>"},
		{"a.html", strings.Repeat("<div>", 10000), "a.html: html: open stack of elements exceeds"},
	} {
		if _, err := Read(folderOf(t, map[string]string{c.name: c.content})); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

func TestWrittenDocumentsReadBack(t *testing.T) {
	path := filepath.Join(t.TempDir(), "d.jsonl")
	rapid.Check(t, func(t *rapid.T) {
		docs := []Document{{ID: rapid.StringN(1, 9, -1).Draw(t, "id"), Title: rapid.String().Draw(t, "title"), Text: rapid.String().Draw(t, "text")}}
		var out bytes.Buffer
		if err := Write(&out, docs); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, out.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
		if back, err := Read(path); err != nil || show(back) != show(docs) {
			t.Fatalf("got %q, %v", show(back), err)
		}
	})
}

func FuzzTREC(f *testing.F) {
	f.Add("<DOC><DOCNO>1</DOCNO><HEAD>a</HEAD>b</DOC>")
	f.Fuzz(func(t *testing.T, content string) {
		parseTREC("f", strings.NewReader(content), func(d Document) error {
			if d.ID == "" {
				t.Error("a document has no id")
			}
			return nil
		})
	})
}
