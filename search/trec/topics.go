// Topics are lines of an id, a tab and a query, or the SGML of TREC and CLEF: <top> or <topic>
// elements whose fields may be left unclosed, may carry a language (<FR-title>), and may open with
// a label ("Description:"). As in Li et al. (2011), the query is the title and the description.

package trec

import (
	"html"
	"regexp"
	"strings"

	"calque/internal/files"
)

// Topic is a query with its id.
type Topic struct {
	ID, Text string
	Place    files.Place
}

const topicForm = "write each line as an id, a tab and the query, or use TREC's <top> elements"

// ReadTopics returns the topics of a file in order.
func ReadTopics(path string) ([]Topic, error) {
	content, err := files.Read(path)
	if err != nil {
		return nil, err
	}
	return parseTopics(path, string(content))
}

func parseTopics(path, content string) ([]Topic, error) {
	content = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content)
	parse := parseTopicLines
	if strings.HasPrefix(strings.TrimSpace(content), "<") {
		parse = parseTopicElements
	}
	topics, err := parse(path, content)
	if err != nil {
		return nil, err
	}
	if len(topics) == 0 {
		return nil, files.Place{Path: path}.Errorf(topicForm, "no topics")
	}
	lines := map[string]int{}
	for _, topic := range topics {
		if line, twice := lines[topic.ID]; twice {
			return nil, topic.Place.Errorf("give each topic its own id", "the id %.60q is also on line %d", topic.ID, line)
		}
		lines[topic.ID] = topic.Place.Line
	}
	return topics, nil
}

var topicHeader = regexp.MustCompile(`(?i)^"?(q|query|topic)?[-_ ]?id"?\t"?(query|text|title|topic)"?\s*$`)

func parseTopicLines(path, content string) ([]Topic, error) {
	var topics []Topic
	for n, line := range strings.Split(content, "\n") {
		if strings.TrimSpace(line) == "" || len(topics) == 0 && topicHeader.MatchString(line) {
			continue
		}
		place := files.Place{Path: path, Line: n + 1}
		id, query, found := strings.Cut(line, "\t")
		// A spreadsheet may quote its cells. In a query, quotation marks are only punctuation.
		if id = strings.Trim(id, `" `); !found || id == "" {
			return nil, place.Errorf(topicForm, "the line has no id before a tab")
		}
		topics = append(topics, Topic{id, strings.TrimSpace(query), place})
	}
	return topics, nil
}

var (
	topicOpening = regexp.MustCompile(`(?i)<top(?:ic)?(\s[^<>]*)?>`)
	topicNumber  = regexp.MustCompile(`(?i)\bnumber\s*=\s*["']([^"']+)`)
	topicField   = regexp.MustCompile(`(?i)<(?:[a-z]{1,2}-)?(num|identifier|title|query|desc|description)(?:\s[^<>]*)?>((?:[^<]|<[^/a-z<])*)`)
	fieldLabel   = regexp.MustCompile(`(?i)^(?:number|topic|description)\s*:\s*`)
)

func parseTopicElements(path, content string) ([]Topic, error) {
	var topics []Topic
	openings := topicOpening.FindAllStringIndex(content, -1)
	place, counted := files.Place{Path: path, Line: 1}, 0
	for n, opening := range openings {
		place.Line, counted = place.Line+strings.Count(content[counted:opening[0]], "\n"), opening[0]
		element := content[opening[1]:]
		if n+1 < len(openings) {
			element = content[opening[1]:openings[n+1][0]]
		}
		if !strings.Contains(strings.ToLower(element), "</top") {
			return nil, place.Errorf("close it with </top>, or copy the file again", "the topic has no end")
		}
		topic := Topic{Place: place}
		if number := topicNumber.FindStringSubmatch(content[opening[0]:opening[1]]); number != nil {
			topic.ID = number[1]
		}
		var parts []string
		for _, field := range topicField.FindAllStringSubmatch(element, -1) {
			value := fieldLabel.ReplaceAllString(strings.Join(strings.Fields(html.UnescapeString(field[2])), " "), "")
			if name := strings.ToLower(field[1]); name == "num" || name == "identifier" {
				topic.ID = value
			} else {
				parts = append(parts, value)
			}
		}
		if topic.ID == "" || parts == nil {
			return nil, place.Errorf("give it a <num> and a <title>", "the topic lacks an id or a query")
		}
		topic.ID, topic.Text = judgedID(topic.ID), strings.Join(parts, "\n")
		topics = append(topics, topic)
	}
	return topics, nil
}

var paddedID = regexp.MustCompile(`^C?0*(\d+)$`)

// judgedID returns the id under which TREC and CLEF judge a topic: 51 for 051, and 41 for C041.
func judgedID(id string) string { return paddedID.ReplaceAllString(id, "$1") }
