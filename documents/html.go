// A page's text is what a reader sees of its content: its main element if it has one, and else its
// body, without navigation, scripts and hidden parts. Markdown is rendered to HTML and read likewise.

package documents

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markdownhtml "github.com/yuin/goldmark/renderer/html"
	"go.yaml.in/yaml/v3"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

func parseHTML(content []byte) (title, text string, err error) {
	root, err := html.Parse(bytes.NewReader(content))
	if err != nil {
		return "", "", err
	}
	for _, kind := range []atom.Atom{atom.Title, atom.H1} {
		if node := find(root, kind); node != nil && title == "" {
			title = strings.ReplaceAll(visibleText(node), "\n\n", " ")
		}
	}
	if main := find(root, atom.Main); main != nil {
		root = main
	}
	return title, visibleText(root), nil
}

func find(root *html.Node, kind atom.Atom) *html.Node {
	for node := range root.Descendants() {
		if node.DataAtom == kind && node.Namespace == "" {
			return node
		}
	}
	return nil
}

func visibleText(root *html.Node) string {
	var paragraphs []string
	var open strings.Builder
	endParagraph := func() {
		if words := strings.Fields(open.String()); len(words) > 0 {
			paragraphs = append(paragraphs, strings.Join(words, " "))
		}
		open.Reset()
	}
	var walk func(*html.Node)
	walk = func(parent *html.Node) {
		for node := range parent.ChildNodes() {
			switch {
			case node.Type == html.TextNode:
				open.WriteString(node.Data)
			case node.Type != html.ElementNode || isUnseen(node):
			case isBlock(node.DataAtom):
				endParagraph()
				walk(node)
				endParagraph()
			default:
				walk(node)
			}
		}
	}
	walk(root)
	endParagraph()
	return strings.Join(paragraphs, "\n\n")
}

func isUnseen(node *html.Node) bool {
	switch node.DataAtom {
	case atom.Head, atom.Script, atom.Style, atom.Noscript, atom.Template, atom.Nav, atom.Svg, atom.Iframe, atom.Select:
		return true
	case atom.Footer:
		return node.Parent.DataAtom == atom.Body
	}
	for _, attribute := range node.Attr {
		// What is hidden until found, such as a folded answer, is there to be searched.
		if attribute.Key == "hidden" && attribute.Val != "until-found" || attribute.Key == "role" && attribute.Val == "navigation" {
			return true
		}
	}
	return false
}

func isBlock(kind atom.Atom) bool {
	switch kind {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Br, atom.Button, atom.Caption, atom.Dd, atom.Details,
		atom.Div, atom.Dt, atom.Figcaption, atom.Footer, atom.Form, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6,
		atom.Header, atom.Hr, atom.Legend, atom.Li, atom.Ol, atom.P, atom.Pre, atom.Section, atom.Summary, atom.Td, atom.Th, atom.Ul:
		return true
	}
	return false
}

var frontMatter = regexp.MustCompile(`(?s)\A---\r?\n(.*?)\n---[ \t]*(?:\r?\n|\z)`)

func parseMarkdown(content []byte) (title, text string, err error) {
	var front struct{ Title string }
	if match := frontMatter.FindSubmatch(content); match != nil && yaml.Unmarshal(match[1], &front) == nil {
		content = content[len(match[0]):]
	}
	// Embedded HTML is let through because only its text is kept.
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithRendererOptions(markdownhtml.WithUnsafe()))
	var page bytes.Buffer
	if err := markdown.Convert(content, &page); err != nil {
		return "", "", err
	}
	if title, text, err = parseHTML(page.Bytes()); front.Title != "" {
		title = front.Title
	}
	return title, text, err
}
