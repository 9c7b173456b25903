package web

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"calque/internal/testenv"
)

// patience bounds a whole tab's life, so that a test that hangs says where.
const patience = 2 * time.Minute

// browser is one Chromium for all the tests, started by the first that needs it.
var browser struct {
	sync.Once
	ctx  context.Context
	stop func()
	err  error
}

func TestMain(m *testing.M) {
	if output := os.Getenv(reviewedVariable); output != "" {
		serveReviewAsChild(output)
	}
	m.Run()
	if browser.stop != nil {
		browser.stop()
	}
}

type tab struct {
	*testing.T
	ctx context.Context
}

// openTab fails the test if the page throws, or breaks its Content-Security-Policy.
func openTab(t *testing.T, address string) tab {
	path := testenv.Chromium(t)
	browser.Do(func() {
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1400, 900),
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
		allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
		ctx, closeBrowser := chromedp.NewContext(allocator)
		browser.ctx, browser.stop, browser.err = ctx, func() { closeBrowser(); stop() }, chromedp.Do(ctx)
	})
	if browser.err != nil {
		t.Fatal(browser.err)
	}
	ctx, closeTab := chromedp.NewContext(browser.ctx, chromedp.WithNewWindow(true))
	ctx, cancel := context.WithTimeout(ctx, patience)
	var watching sync.WaitGroup
	messages := chromedp.Console(ctx)
	watching.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			if message.Type == chromedp.ConsoleException || message.Source == "security" {
				t.Errorf("the page said: %s", message)
			}
		}
	})
	t.Cleanup(func() { closeTab(); cancel(); watching.Wait() })
	opened := tab{t, ctx}
	opened.do(chromedp.Navigate(address))
	return opened
}

func (t tab) do(steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(t.ctx, steps...); err != nil {
		t.Fatal(err)
	}
}

// press sends each key's text with the key, as a keyboard does. chromedp.KeyEvent would type it even
// if the page takes the key as a command.
func (t tab) press(keys string, modifiers ...chromedp.Modifier) {
	t.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		if len(modifiers) == 0 {
			down.Text = events[1].Text
		}
		for _, event := range []*input.DispatchKeyEventParams{down, up} {
			chromedp.KeyModifiers(modifiers...)(event)
			if _, err := chromedp.Call(t.ctx, input.DispatchKeyEvent, *event); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func evaluate[T any](t tab, expression string) T {
	t.Helper()
	value, err := chromedp.Run(t.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// shownScript gives what elements show, a line each, with spans as slot(words).
const shownScript = `{
	const shown = (node) => {
		const inner = node.matches?.("input, textarea") ? node.value : (node.data ?? [...node.childNodes].map(shown).join(""));
		return node.localName === "mark" ? (node.dataset.slot ?? "") + "(" + inner + ")" : inner;
	};
	"^" + [...document.querySelectorAll(%q)].map(shown).join("\n") + "$";
}`

// sees waits until the elements show want, in which … is any text, and ^ and $ are the ends.
func (t tab) sees(selector, want string) {
	t.Helper()
	for deadline := time.Now().Add(patience / 6); ; time.Sleep(20 * time.Millisecond) {
		got := evaluate[string](t, fmt.Sprintf(shownScript, selector))
		if holds(got, want) {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("%s shows %q, want %q\n%s", selector, got, want, evaluate[string](t, "document.body.innerText"))
		}
	}
}

func TestSearchPage(t *testing.T) {
	api := testAPI()
	api.Searcher = testSearcher(t)
	_, address := start(t, Access{Address: "127.0.0.1:0", Token: testToken}, api.Handler())
	page := openTab(t, address+"/?token="+testToken)
	page.sees("#query-label", "Search English documents in French")
	page.press("valise perdue\r")
	page.sees("#hits li", "^<b>Lost</b> luggage🎉 If a (suitcase) is (lost), <img src=x> tell the desk.bags$")
	page.sees("#words li", "valise → suitcase")
	if visible := evaluate[string](page, "location.href + document.cookie"); strings.Contains(visible, testToken) || !strings.HasSuffix(visible, "/#q=valise+perdue") {
		t.Errorf("scripts can read %s", visible)
	}
	page.press(" zzz siège\r")
	page.sees("#summary", "2 documents. No document answers to zzz.")
	evaluate[any](page, "history.back()")
	page.sees("#summary", "^1 document.$")

	page.do(chromedp.SendKeys(chromedp.CSS("#sentence"), "un vol pour Londres"))
	page.sees("#parse", "un vol pour city:to(Londres)fly")
}
