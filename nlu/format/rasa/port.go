// A port puts each example's translations where the example stood, and each list's and prompt's
// likewise. What a port did not change keeps its spelling.

package rasa

import (
	"fmt"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"calque/internal/files"
	"calque/nlu"
	"calque/nlu/format/adapter"
	"calque/text"
)

var itemOpening = regexp.MustCompile(`^ *- +$`)

// porter hands out the parts of a port in the order that the files have them.
type porter struct {
	source, ported *nlu.Dataset
	bySource       map[string][]nlu.Utterance
	example        int
	list, prompt   int
	losses         []adapter.Loss
}

func port(tree *adapter.Tree, source, ported *nlu.Dataset) ([]adapter.Loss, error) {
	if len(ported.Lists) != len(source.Lists) || len(ported.Prompts) != len(source.Prompts) {
		return nil, fmt.Errorf("the port has %d lists and %d prompts, but its source has %d and %d",
			len(ported.Lists), len(ported.Prompts), len(source.Lists), len(source.Prompts))
	}
	project, err := loadInBlocks(tree)
	if err != nil {
		return nil, err
	}
	p := &porter{source: source, ported: ported}
	p.placeExamples()
	for _, f := range project.files {
		for _, examples := range f.intents {
			p.portIntent(f, examples)
		}
		for _, item := range f.lists {
			p.portList(f, item)
		}
		for _, node := range f.prompts {
			f.set(node, ported.Prompts[p.prompt].Text)
			p.prompt++
		}
		if len(f.edits) > 0 {
			edited := f.edited()
			if _, err := parseYAML(f.path, edited); err != nil {
				return nil, files.Place{Path: f.path}.Errorf("write its examples without anchors and aliases", "its port would not be valid YAML")
			}
			tree.Put(f.name, []byte(edited))
		}
	}
	return slices.Concat(p.losses, synonymClashes(ported), portProject(tree, ported.Lang)), nil
}

// loadInBlocks is load, after laying out afresh any file whose lists or listed examples do not each have
// lines of their own, as in examples: [{text: hi}].
func loadInBlocks(tree *adapter.Tree) (*project, error) {
	p, err := load(tree)
	if err != nil {
		return nil, err
	}
	changed := false
	for _, f := range p.files {
		if !f.inLines(f.lists) || slices.ContainsFunc(f.intents, func(list *yaml.Node) bool { return !f.inLines(items(list)) }) {
			clearFlow(f.root)
			laidOut, err := yaml.Marshal(f.root)
			if err != nil {
				return nil, err
			}
			tree.Put(f.name, []byte(protectEscapes(string(laidOut))))
			changed = true
		}
	}
	if changed {
		return load(tree)
	}
	return p, nil
}

func (f *yamlFile) inLines(items []*yaml.Node) bool {
	return !slices.ContainsFunc(items, func(item *yaml.Node) bool {
		return item.Style&yaml.FlowStyle != 0 || !itemOpening.MatchString(f.text[f.lineStart(item.Line):f.offset(item)])
	})
}

func clearFlow(n *yaml.Node) {
	n.Style &^= yaml.FlowStyle
	for _, child := range n.Content {
		clearFlow(child)
	}
}

// placeExamples files each ported example under its source. One without a source in these files
// goes after the last example of its intent.
func (p *porter) placeExamples() {
	intents, last := map[string]string{}, map[string]string{}
	for _, u := range p.source.Utterances {
		intents[u.ID], last[u.Intent] = u.Intent, u.ID
	}
	p.bySource = map[string][]nlu.Utterance{}
	for _, u := range p.ported.Utterances {
		id := u.Source
		if intents[id] != u.Intent {
			id = last[u.Intent]
		}
		if _, known := intents[id]; known {
			p.bySource[id] = append(p.bySource[id], u)
		} else {
			p.losses = append(p.losses, adapter.LeftOut(u, "the source does not have its intent"))
		}
	}
}

// nextExample returns what takes the place of the next example, which is written as e.
func (p *porter) nextExample(e example) (texts []string) {
	source := p.source.Utterances[p.example]
	p.example++
	for _, u := range p.bySource[source.ID] {
		if u.Text == source.Text && reflect.DeepEqual(u.Spans, source.Spans) {
			texts = append(texts, e.text)
		} else if text, ok := writeExample(u, &p.losses); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

func (p *porter) portIntent(f *dataFile, list *yaml.Node) {
	examples, _ := f.intentExamples(list) // load has checked them
	if list.Kind != yaml.SequenceNode {
		f.setBlock(list, func(i int) []string { return p.nextExample(examples[i]) })
		return
	}
	for _, e := range examples {
		// Each translation gets a copy of the item's lines, and so of its metadata.
		item := f.itemLines(e.item)
		for _, text := range p.nextExample(e) {
			change := edit{start: item.end, end: item.end}
			if text != e.text {
				change = f.scalarEdit(e.node, text)
			}
			item.text += strings.TrimSuffix(f.text[item.start:change.start]+change.text+f.text[min(change.end, item.end):item.end], "\n") + "\n"
		}
		f.edits = append(f.edits, item)
	}
}

// itemLines returns an edit that removes an item: its dash's line, and those indented under it.
func (f *yamlFile) itemLines(item *yaml.Node) edit {
	lines := edit{start: f.lineStart(item.Line)}
	dash, end := indentOf(f.text[lines.start:]), lines.start
	for line := range strings.Lines(f.text[lines.start:]) {
		content := strings.TrimSpace(line)
		inside := end == lines.start || content != "" && indentOf(line) > dash
		if end += len(line); inside {
			lines.end = end
		} else if content != "" && content[0] != '#' {
			break
		}
	}
	return lines
}

// setBlock replaces each example of a block by those that replace gives, and keeps its comments.
func (f *yamlFile) setBlock(block *yaml.Node, replace func(example int) []string) {
	var lines []string
	count := 0
	for _, line := range blockLines(block) {
		old, isExample := strings.CutPrefix(line, "-")
		if !isExample {
			lines = append(lines, line)
			continue
		}
		for _, text := range replace(count) {
			if text == strings.Trim(old, padding) {
				lines = append(lines, line)
			} else {
				lines = append(lines, blockLine(text))
			}
		}
		count++
	}
	f.set(block, strings.Join(lines, "\n"))
}

func (p *porter) portList(f *dataFile, item *yaml.Node) {
	source, ported := p.source.Lists[p.list], p.ported.Lists[p.list]
	p.list++
	if reflect.DeepEqual(source.Entries, ported.Entries) {
		return
	}
	if len(source.Labels) > 0 {
		p.addSynonyms(f, item, ported)
	}
	forms := distinctForms(ported.Entries...)
	f.setBlock(get(item, "examples"), func(i int) []string {
		if i == 0 {
			return forms
		}
		return nil
	})
}

// addSynonyms puts before a lookup table the synonyms that lead from its translations to its old words.
func (p *porter) addSynonyms(f *dataFile, item *yaml.Node, table nlu.List) {
	var w writer
	for _, entry := range table.Entries {
		w.writeSynonym(entry)
	}
	start := f.lineStart(item.Line)
	insertion := edit{start: start, end: start}
	for line := range strings.Lines(w.String()) {
		insertion.text += strings.Repeat(" ", indentOf(f.text[start:])) + line
	}
	f.edits = append(f.edits, insertion)
}

// portProject sets the language in a project's configuration, and leaves its trained models behind.
func portProject(tree *adapter.Tree, lang string) (losses []adapter.Loss) {
	if _, lone := tree.Lone(); lone {
		return nil
	}
	for _, name := range tree.Names() {
		if strings.HasPrefix(name, "models/") && strings.HasSuffix(name, ".tar.gz") {
			tree.Delete(name)
			losses = append(losses, adapter.Loss{ID: name, Reason: "models trained on the source language are not copied"})
		}
		if !isYAML(name) || !strings.HasPrefix(path.Base(name), "config") {
			continue
		}
		f, err := readYAML(tree, name)
		if err != nil {
			continue // it need not be Rasa's, and is copied as it is
		}
		if language := get(f.root, "language"); !isNull(language) && text.BaseLanguage(language.Value) != text.BaseLanguage(lang) {
			f.set(language, text.BaseLanguage(lang))
			tree.Put(name, []byte(f.edited()))
			if slices.ContainsFunc(items(get(f.root, "pipeline")), namesModel) {
				losses = append(losses, adapter.Loss{ID: name, Reason: "the pipeline still names the source language's model or locale"})
			}
		}
	}
	return losses
}

func namesModel(component *yaml.Node) bool {
	return slices.ContainsFunc([]string{"model", "model_weights", "locale"}, func(key string) bool { return get(component, key) != nil })
}
