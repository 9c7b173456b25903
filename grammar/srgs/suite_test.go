package srgs

import (
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"calque/grammar"
	"calque/internal/testenv"
)

// excluded gives the reason for each voice-mode case of the W3C suite that is not run.
var excluded = map[string]string{
	"lang-ruleref.gram 1":        "it needs grammars from the network",
	"lang-ruleref.grxml 1":       "it needs grammars from the network",
	"conformance-5.grxml 1":      "it needs a made-up vendor's element, and says that it may be rejected",
	"repeat-abnf-symbols.gram 3": `it expects "multiple" twice from an input that has it once`,
}

var (
	// Many files are invalid on purpose, so their cases are not found with the readers.
	suiteCase = regexp.MustCompile(`["'](in|out)\.(\d+)["']\s+(?:is\s+|content\s*=\s*)("[^"]*"|'[^']*')`)
	dtmfMode  = regexp.MustCompile(`mode(?: |=")dtmf`)
)

// logicalParse writes the best parse as appendix H of the specification does, or REJECT.
func logicalParse(d *Document, input string) string {
	l, err := d.lower(func(e *Expansion) (bool, bool) { return e.Kind <= Reference, false })
	if err != nil {
		return "REJECT"
	}
	parser, err := grammar.Compile(l.grammar)
	if err != nil {
		return err.Error()
	}
	derivations, _ := parser.Derive(input, 1)
	if len(derivations) == 0 {
		return "REJECT"
	}
	var write func(matches []grammar.Match) string
	write = func(matches []grammar.Match) string {
		var parts []string
		for _, m := range matches {
			switch e := l.expansionOf(m); {
			case e.Kind == Token:
				parts = append(parts, `"`+e.Text+`"`)
			case e.Kind == Tag:
				parts = append(parts, "{!{"+e.Text+"}!}")
			case e.Text[0] == '#':
				parts = append(parts, "$"+e.Text[1:]+"["+write(m.Children)+"]")
			default:
				parts = append(parts, "$<"+d.base()+e.Text+">["+write(m.Children)+"]")
			}
		}
		return strings.Join(parts, ",")
	}
	return write(derivations[0].Matches)
}

// rewritten returns a document after a trip through one of the forms.
func rewritten(t testing.TB, d *Document, asXML bool) *Document {
	t.Helper()
	other := *d
	other.IsXML = asXML
	content, err := other.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	again, err := Parse(d.Path, content)
	if err == nil {
		err = again.link(false)
	}
	if err != nil {
		t.Fatalf("%v in\n%s", err, content)
	}
	return again
}

func TestW3CSuite(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "data/formats/srgs/w3c-ir-20021017/test"), "*.gr*"))
	nested, _ := filepath.Glob(filepath.Join(filepath.Dir(paths[0]), "test", "*.gr*"))
	ran, skipped := 0, 0
	for _, path := range append(paths, nested...) {
		content, _ := os.ReadFile(path)
		source, _ := decode(path, content)
		if dtmfMode.MatchString(source) {
			continue
		}
		inputs := map[string]string{}
		for _, m := range suiteCase.FindAllStringSubmatch(source, -1) {
			name, written := filepath.Base(path)+" "+m[2], html.UnescapeString(m[3][1:len(m[3])-1])
			if m[1] == "in" {
				inputs[name] = written
			} else if excluded[name] != "" {
				skipped++
			} else {
				ran++
				t.Run(name, func(t *testing.T) { checkCase(t, path, inputs[name], written) })
			}
		}
	}
	if t.Logf("%d cases", ran); ran < 250 || skipped != len(excluded) {
		t.Errorf("ran %d cases and excluded %d", ran, skipped)
	}
}

func checkCase(t *testing.T, path, input, want string) {
	d, err := Load(path)
	if err != nil {
		if want != "REJECT" {
			t.Fatal(err)
		}
		return
	}
	if strings.HasPrefix(want, "$parallel[") { // these cases ask for a second active rule
		d.Root = "parallel"
	}
	for form, version := range map[string]*Document{"as read": d, "as XML": rewritten(t, d, true), "as ABNF": rewritten(t, d, false)} {
		if got := logicalParse(version, input); got != want {
			t.Errorf("%s: %q gives %s, want %s", form, input, got, want)
		}
	}
	ported, _ := fakePort(t, d, func(s string) string { return s })
	if got := logicalParse(rewritten(t, ported, true), input); (got == "REJECT") != (want == "REJECT") {
		t.Errorf("after a port that changes no word, %q gives %s, want %s", input, got, want)
	}
}
