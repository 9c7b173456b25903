package web

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"calque/nlu"
	"calque/port"
	"calque/review"
	"calque/translate/translatetest"
)

const (
	markup = `say <img src=x onerror="throw 1"> &amp; <b>hi</b> 🎉 to`
	// chosenRow is the translation of the chosen item, with any edit.
	chosenRow = ".chosen .edges"
)

var translations = map[string]map[string][]string{
	"fr": {
		"London":                  {"Londres/0"},
		"fly to London":           {"voler/0 vers/1 Londres/2", "aller/0 à/1 Londres/2"},
		"fly to Boston":           {"voler/0 vers/1 Boston", "aller/0 à/1 Boston"},
		"weather in London today": {"météo/0 pour/1 Londres/2 maintenant/3"},
		"hall":                    {"entrée/0"},
		"light the hall now":      {"éclairer/0 l'/1entrée/2 tout de suite/3"},
	},
	"ar": {
		"London":                  {"لندن/0"},
		"weather in London today": {"الطقس/0 في/1 لندن/2 هذا اليوم/3"},
	},
}

// ported returns the output of a small port.
func ported(t *testing.T, to string) string {
	var rows []byte
	for _, u := range []nlu.Utterance{
		nlu.Example("fly", "fly to city(London)"),
		nlu.Example("fly", "fly to city(Boston)"),
		nlu.Example("weather", "weather in city(London) today"),
		nlu.Example("light", "light the room(hall) now"),
		nlu.Example("say", markup+" person(Zoe)"),
	} {
		rows = append(append(rows, must(u.MarshalJSON())...), '\n')
	}
	source, output := filepath.Join(t.TempDir(), "en.jsonl"), filepath.Join(t.TempDir(), "out.jsonl")
	must(0, os.WriteFile(source, rows, 0o600))
	options := port.Options{Translator: &translatetest.Script{Lines: translations[to]}, Without: []port.Part{port.Varying, port.Copying}}
	must(review.Update(t.Context(), review.Job{Source: source, Output: output, To: []string{to}, Options: options}))
	return output
}

func startReview(t *testing.T, to string) (output, address string) {
	output = ported(t, to)
	_, address = start(t, Access{Address: "127.0.0.1:0"}, ReviewHandler(must(review.Open(output, ""))))
	return output, address
}

// onDisk checks the decisions as a new process would find them.
func onDisk(t *testing.T, output, want string) {
	t.Helper()
	got := "\n"
	for _, u := range must(must(review.Open(output, "")).Dataset()).Utterances {
		got += u.String() + "\n"
	}
	if !holds(got, want) {
		t.Errorf("the port is%s\nwant %q", got, want)
	}
}

// find goes to the only group that has a word.
func (t tab) find(word string) {
	t.Helper()
	t.sees("#matches", "group")
	t.press("/")
	t.press("a", chromedp.ModifierCtrl)
	t.press(word + "\r")
	t.sees(".chosen:focus .source", word)
}

func TestReviewWithTheKeyboardAlone(t *testing.T) {
	output, address := startReview(t, "fr")
	page := openTab(t, address)
	page.sees("#counts", "0 of 5 items")
	page.press("n")
	page.sees(".heading", "No. 2")
	page.press("p")
	page.sees(".heading", "No. 1")

	page.find("fly")
	page.sees(".candidate", "1voler vers city(…votes\n2aller à city(")
	page.press("2")
	page.sees("#saved", "Saved · 2 items")
	onDisk(t, output, "\naller à city…(Londres)\naller à city(Boston)\n")
	page.press("u")
	page.sees("#saved", "Undone · 2 items")
	page.press("gr")
	page.sees("#saved", "Saved · 1 item")
	page.sees(".item .pill", "^Rejected\nTo review$")
	page.press("u")
	page.sees("#saved", "Undone")
	page.press("ga")
	page.sees(".item .pill", "^Accepted\nAccepted$")
	page.sees("#counts", "2 of 5 items")

	page.find("weather")
	page.press("t")
	page.press("Londres Heathrow\r")
	page.sees(chosenRow, "météo pour city(Londres Heathrow) maintenant")
	page.sees("#saved", "Saved")

	page.find("light")
	page.press("e" + strings.Repeat(kb.Backspace, len(" tout de suite")))
	page.press(" maintenant\r")
	page.sees(".chosen .pill", "Edited")
	page.sees("#saved", "Saved")
	page.press("yéclairer l'entrée maintenant")
	page.sees("#parse", "room(entrée) maintenantlight")
	page.press(kb.Escape + "w")
	page.sees("#notice", "Wrote")
	if written := string(must(os.ReadFile(output))); !holds(written, "météo pour Londres Heathrow maintenant…éclairer l'entrée maintenant") {
		t.Errorf("the output holds\n%s", written)
	}
}

// dragEdge drags a handle of the chosen row to the middle of a word.
func (t tab) dragEdge(edge, word string) {
	t.Helper()
	at := evaluate[[4]float64](t, fmt.Sprintf(`{
		const row = document.querySelector(%q), word = %q, range = document.createRange();
		const texts = document.createTreeWalker(row, NodeFilter.SHOW_TEXT, (node) => node.data.includes(word));
		const node = texts.nextNode(), start = node.data.indexOf(word);
		range.setStart(node, start), range.setEnd(node, start + word.length);
		[row.querySelector(".handle.%s"), range].map((part) => part.getBoundingClientRect()).flatMap((box) => [box.x + box.width / 2, box.y + box.height / 2]);
	}`, chosenRow, word, edge))
	t.do(chromedp.DragAndDropXY(at[0], at[1], at[2], at[3]))
}

func TestMovingAndTypingOverEdges(t *testing.T) {
	output, address := startReview(t, "fr")
	page := openTab(t, address)
	page.find("light")
	page.dragEdge("end", "de")
	page.sees(chosenRow, "^éclairer l'room(entrée tout de) suite$")
	page.press(kb.ArrowLeft + kb.ArrowLeft + kb.ArrowLeft)
	page.sees(chosenRow, "l'room(entrée) tout")
	page.press(kb.ArrowLeft, chromedp.ModifierShift)
	page.sees(chosenRow, "l'room(entré)e tout")
	page.press(kb.Escape + "s" + kb.ArrowLeft)
	page.sees(chosenRow, " room(l'entrée) tout")
	page.press(kb.Delete)
	page.sees(chosenRow, "^éclairer l'entrée tout de suite$")

	selectWords := func(start, end int) {
		evaluate[any](page, fmt.Sprintf("document.activeElement.setSelectionRange(%d, %d)", start, end))
	}
	selectWords(11, 18)
	page.press("1", chromedp.ModifierAlt)
	page.sees(chosenRow, "l'room(entrée) tout")
	selectWords(11, 17)
	page.press("espace d'accueil")
	page.sees(chosenRow, "l'room(espace d'accueil) tout")
	page.press("\r")
	page.sees("#saved", "Saved")
	onDisk(t, output, "éclairer l'room…(espace d'accueil) tout de suite\n")
}

func TestRightToLeftText(t *testing.T) {
	output, address := startReview(t, "ar")
	page := openTab(t, address)
	page.find("weather")
	page.sees(chosenRow, "الطقس في city(لندن) هذا اليوم")
	if !evaluate[bool](page, `document.querySelector(".handle.start").getBoundingClientRect().x > document.querySelector(".handle.end").getBoundingClientRect().x`) {
		t.Error("the span starts on the left")
	}
	page.press("s" + kb.ArrowRight)
	page.sees(chosenRow, "الطقس city(في لندن) هذا اليوم")
	page.dragEdge("end", "هذا")
	page.press("\r")
	page.sees("#saved", "Saved")
	onDisk(t, output, "الطقس city…(في لندن هذا) اليوم")
}

func TestMarkupStaysText(t *testing.T) {
	output, address := startReview(t, "fr")
	page := openTab(t, address)
	page.find("say")
	page.sees(".source .text", "^"+markup+" person(Zoe)$")
	page.press("e </textarea><i>!\r")
	page.sees("#saved", "Saved")
	page.sees(chosenRow, "🎉 to person(Zoe) </textarea><i>!$")
	page.sees("main img, main b, main i, nav img, nav b", "^$")
	onDisk(t, output, "🎉 to person(Zoe) </textarea><i>!\n")
}

func TestTwoTabsLoseNothing(t *testing.T) {
	output, address := startReview(t, "fr")
	first, second := openTab(t, address), openTab(t, address)
	for _, page := range []tab{first, second} {
		page.find("weather")
	}
	first.press("e bien")
	second.press("e beaucoup")
	first.press("\r")
	first.sees("#saved", "Saved")
	second.press("\r")
	second.sees("#notice", "Not saved: this was changed elsewhere")
	second.sees(".theirs .text", "maintenant bien$")
	second.sees("textarea", "maintenant beaucoup$")
	onDisk(t, output, "maintenant bien\n")
	second.press("\r")
	second.sees("#saved", "^Saved")
	onDisk(t, output, "maintenant beaucoup\n")
}

const reviewedVariable = "CALQUE_TEST_REVIEWED"

// serveReviewAsChild prints its address, and then a line for each decision, which it never answers.
func serveReviewAsChild(output string) {
	server, handler := must(Listen(Access{Address: "127.0.0.1:0"})), ReviewHandler(must(review.Open(output, "")))
	fmt.Println(server.URL())
	go server.Serve(context.Background(), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/review/decide" {
			fmt.Println("saving")
			select {}
		}
		handler.ServeHTTP(w, r)
	}), ReviewTimeout, os.Stderr)
	io.Copy(io.Discard, os.Stdin) // so that it never outlives the test
	os.Exit(1)
}

func TestAServerKilledDuringASave(t *testing.T) {
	output, child := ported(t, "fr"), exec.CommandContext(t.Context(), must(os.Executable()))
	child.Env = append(os.Environ(), reviewedVariable+"="+output)
	must(child.StdinPipe())
	lines := bufio.NewReader(must(child.StdoutPipe()))
	must(0, child.Start())
	address := strings.TrimSpace(must(lines.ReadString('\n')))
	page := openTab(t, address)
	page.find("weather")
	page.press("e beaucoup\r")
	must(lines.ReadString('\n'))
	page.sees("#saved", "^Saving")
	must(0, child.Process.Kill())
	child.Wait()
	page.sees("#notice", "Not saved.The server did not answer")
	page.sees("#saved", "^Not saved$")
	page.sees("textarea", "maintenant beaucoup$")
	onDisk(t, output, "maintenant\n")

	start(t, Access{Address: strings.Trim(strings.TrimPrefix(address, "http:"), "/")}, ReviewHandler(must(review.Open(output, ""))))
	if kept := evaluate[string](page, "JSON.stringify(sessionStorage)"); !strings.Contains(kept, "maintenant beaucoup") {
		t.Errorf("a reload would find only %s", kept)
	}
	page.do(chromedp.Click(chromedp.CSS("#notice button")))
	page.sees("#saved", "^Saved")
	page.sees("#notice", "^$")
	onDisk(t, output, "maintenant beaucoup\n")
}

func TestASheetGoesOutAndComesBack(t *testing.T) {
	output, address := startReview(t, "fr")
	sheet := string(must(io.ReadAll(must(http.Get(address + "/review/sheet?search=weather")).Body)))
	page, path := openTab(t, address), filepath.Join(t.TempDir(), "sheet.csv")
	upload := func(content string) {
		must(0, os.WriteFile(path, []byte(content), 0o600))
		page.do(chromedp.SetUploadFiles(chromedp.CSS("#sheet"), []string{path}, chromedp.NodeReady))
	}
	page.sees("#counts", "0 of 5")
	upload("not a sheet")
	page.sees("#notice", "Not saved…no columns headed verdict")
	upload(strings.Replace(sheet, "météo pour", "le temps à", 1))
	page.sees("#notice", "sheet.csv: 0 accepted, 1 edited, 0 rejected, 0 rows skipped")
	page.sees("#counts", "1 of 5")
	onDisk(t, output, "le temps à city")
	page.press("u")
	page.sees("#counts", "0 of 5")
}

func TestReviewingAMinedGlossary(t *testing.T) {
	mined, output := filepath.Join(t.TempDir(), "mined.tsv"), filepath.Join(t.TempDir(), "glossary.tsv")
	must(0, os.WriteFile(mined, []byte("gate\tgrille\t0.5\ngate\tporte\t0.4\n"), 0o600))
	_, address := start(t, Access{Address: "127.0.0.1:0"}, ReviewHandler(must(review.OpenGlossary(mined, output, "en", "fr"))))
	page := openTab(t, address)
	page.sees(".candidate", "1grille…2porte")
	page.press("2")
	page.sees("#saved", "Saved · 1 term")
	page.press("w")
	page.sees("#notice", "Wrote")
	if written := string(must(os.ReadFile(output))); !strings.Contains(written, "gate\tporte") || strings.Contains(written, "grille") {
		t.Errorf("the glossary holds %q", written)
	}
}

func TestTheListFillsATallWindow(t *testing.T) {
	mined, terms := filepath.Join(t.TempDir(), "mined.tsv"), ""
	for i := range 100 {
		terms += fmt.Sprintf("gate%d\tporte\t0.5\n", i)
	}
	must(0, os.WriteFile(mined, []byte(terms), 0o600))
	_, address := start(t, Access{Address: "127.0.0.1:0"}, ReviewHandler(must(review.OpenGlossary(mined, "", "en", "fr"))))
	page := openTab(t, address)
	page.sees("#matches", "100 groups")
	page.do(chromedp.EmulateViewport(1000, 3000))
	page.sees("#queue li:nth-child(100)", "gate")
}

func TestReviewRoutes(t *testing.T) {
	opened := must(review.Open(ported(t, "fr"), ""))
	handler, group := ReviewHandler(opened), must(opened.Page(review.Query{Search: "fly"})).Groups[0]
	first, second := group.Items[0].Key, group.Items[1].Key
	call := func(name string, request any, status int, want string) {
		t.Helper()
		expect(t, ask(handler, "POST /review/"+name, string(must(json.Marshal(request)))), status, want)
	}
	call("group", groupRequest{ID: group.ID, Keys: []string{second}, More: 1}, 200, second+"…"+first)
	call("group", groupRequest{ID: "gone"}, 404, "no such item")
	call("decide", review.Decision{Action: review.Accept, Key: first, Revision: "old"}, 409, "someone else changed this")
	call("decide", review.Decision{Action: review.Pick, Key: first, Revision: group.Revision, Candidate: 99}, 422, "no candidate 99")
	call("decide", review.Decision{Action: review.Accept, Key: first, Revision: group.Revision}, 200, `"changed":1`)
	call("group", groupRequest{ID: group.ID, More: 1, Pending: true}, 200, `"items":[{"key":"`+second)
	call("write", map[string]string{"output": "other.yml"}, 400, "unknown field 'output'")
}
