// A TREC or CLEF file is SGML with no outer element: each DOC holds a DOCNO and fields of text, whose
// names differ between collections. All fields are text, except those that identify or date the document.

package documents

import (
	"bytes"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"calque/internal/files"
)

const trecForm = "write each document as <DOC><DOCNO>id</DOCNO><TEXT>…</TEXT></DOC>"

func readTREC(path, _ string, visit func(Document) error) error {
	file, err := files.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return parseTREC(path, file, visit)
}

func parseTREC(path string, source io.Reader, visit func(Document) error) error {
	tokens := html.NewTokenizer(source)
	tokens.SetMaxBuf(files.MaxLine)
	var open *trecDocument
	for place := (files.Place{Path: path, Line: 1}); ; {
		kind := tokens.Next()
		here := place
		place.Line += bytes.Count(tokens.Raw(), []byte("\n"))
		if !utf8.Valid(tokens.Raw()) {
			return here.Errorf("save the file as UTF-8", "not valid UTF-8")
		}
		switch token := tokens.Token(); {
		case kind == html.ErrorToken && tokens.Err() != io.EOF:
			return files.Explain(path, tokens.Err())
		case kind == html.ErrorToken && open == nil:
			return nil
		case kind == html.ErrorToken, kind == html.StartTagToken && token.Data == "doc" && open != nil:
			return open.place.Errorf(trecForm, "this <DOC> is not closed")
		case kind == html.StartTagToken && token.Data == "doc":
			open = &trecDocument{place: here}
		case open == nil && kind == html.TextToken && strings.TrimSpace(token.Data) != "":
			return place.Errorf(trecForm, "text outside any <DOC>")
		case open == nil:
		case kind == html.EndTagToken && token.Data == "doc":
			if err := open.finish(visit); err != nil {
				return err
			}
			open = nil
		default:
			// A TITLE holds tags in some collections, though not in HTML.
			if token.Data == "title" {
				tokens.NextIsNotRawText()
			}
			open.add(token)
		}
	}
}

type trecDocument struct {
	place           files.Place
	field           string // the open field, if it is not plain text
	id, title, text []string
}

// list returns where a field's text goes: nil if nowhere.
func (d *trecDocument) list(field string) *[]string {
	switch field {
	case "docno":
		return &d.id
	case "title", "headline", "head", "hl", "ti":
		return &d.title
	case "docid", "docoldno", "dochdr", "fileid", "date", "script", "style":
		return nil
	}
	return &d.text
}

func (d *trecDocument) add(token html.Token) {
	switch token.Type {
	case html.StartTagToken:
		if d.field == "" && d.list(token.Data) != &d.text {
			d.field = token.Data
		}
	case html.EndTagToken:
		if token.Data == d.field {
			d.field = ""
		}
	case html.TextToken:
		if list, words := d.list(d.field), strings.Fields(token.Data); list != nil && len(words) > 0 {
			*list = append(*list, strings.Join(words, " "))
		}
	}
}

func (d *trecDocument) finish(visit func(Document) error) error {
	if len(d.id) != 1 {
		return d.place.Errorf(trecForm, "this <DOC> needs one <DOCNO>, and has %d", len(d.id))
	}
	return visit(Document{d.id[0], strings.Join(d.title, " "), strings.Join(d.text, "\n\n"), d.place})
}
