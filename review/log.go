// Decisions are JSON Lines that are only ever appended to, so that two people's files merge by
// keeping the lines of both. The lines of one step were decided together, and are undone together.
//
//	{"calque":"decisions","version":1}
//	{"step":"9a41c2d0","do":"edit","key":"5c0e…","source":"to city(London)","rows":[{"text":"vers city=London(Londres)"}]}
//	{"step":"77b0e1f3","do":"term","label":"city","source":"London","translation":"Londres"}
//	{"step":"77b0e1f3","do":"undo"}
//
// A step is one write, synced before it is acknowledged. Every line but its last says that more
// follow, so a step that a crash cut short is recognised, ignored, and cut off by the next write.

package review

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"calque/internal/files"
	"calque/nlu"
)

// Actions that only the file has.
const (
	undo  Action = "undo"
	add   Action = "add"   // an example that a person put in the output
	carry Action = "carry" // a person's rows outlive a change of their source, and join the new ones
	offer Action = "offer" // they no longer fit it, and become candidates
)

// line is one line of the decisions.
type line struct {
	Step        string   `json:"step"`
	Do          Action   `json:"do"`
	Key         string   `json:"key,omitempty"`
	Kind        Kind     `json:"kind,omitempty"`
	Intent      string   `json:"intent,omitempty"`
	Label       string   `json:"label,omitempty"`
	Source      string   `json:"source,omitempty"`
	Canonical   []string `json:"canonical,omitempty"` // of the source's spans, at the time
	Rows        []row    `json:"rows,omitempty"`
	Dropped     []row    `json:"dropped,omitempty"` // for carry: rows that the person had removed
	Translation string   `json:"translation,omitempty"`
	Was         string   `json:"was,omitempty"` // the translation that a term had, or the source that rows had
	Group       bool     `json:"group,omitempty"`
	OnlyWas     bool     `json:"only_was,omitempty"` // a term's other translations stay
	After       string   `json:"after,omitempty"`
	By          string   `json:"by,omitempty"` // hand, sheet or port; empty for the page
	More        bool     `json:"more,omitempty"`

	model *item // for Group: the source, analysed
}

func lineFor(it *item, do Action, rows []row) *line {
	return &line{Do: do, Key: it.Key, Kind: it.Kind, Intent: it.Intent, Source: it.Source, Canonical: it.Canonical, Rows: rows}
}

func (l *line) check() error {
	if !slices.Contains([]Action{Accept, Pick, Edit, Reject, FixTerm, undo, add, carry, offer}, l.Do) {
		return errors.New(`"do" is not an action`)
	}
	if l.Do == FixTerm && strings.TrimSpace(l.Translation) == "" {
		return errors.New("the term has no translation")
	}
	for _, r := range l.Rows {
		var err error
		if r.Exact != nil {
			err = r.Exact.Check()
		} else if l.Kind == "" {
			_, err = nlu.ParseNotation(r.Text)
		}
		if err != nil {
			return err
		}
	}
	if l.Group {
		l.model = &item{Source: l.Source}
		return l.model.analyse()
	}
	return nil
}

// decisionLog is a file of decisions, as far as it has been read.
type decisionLog struct {
	path  string
	lines []*line
	whole int64 // the bytes up to the end of the last whole step
	ended bool  // whether those end in a line break
	torn  bool  // whether an unfinished step follows
}

func readLog(path string) (*decisionLog, error) {
	if err := refuseLink(path); err != nil {
		return nil, err
	}
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, files.Explain(path, err)
	}
	return parseLog(path, content)
}

func parseLog(path string, content []byte) (*decisionLog, error) {
	const remedy = "correct or delete that line; after a merge, keep the lines of both sides"
	log, place, stamped := &decisionLog{path: path, ended: true}, files.Place{Path: path}, false
	var step []*line
	var offset int64
	for raw := range bytes.Lines(content) {
		place.Line, offset = place.Line+1, offset+int64(len(raw))
		ended := raw[len(raw)-1] == '\n'
		if raw = bytes.TrimSpace(bytes.TrimPrefix(raw, []byte("\ufeff"))); len(raw) == 0 {
			continue
		}
		var parsed struct {
			stamp
			line
		}
		if err := json.Unmarshal(raw, &parsed); err != nil {
			if !ended && (raw[0] == '{' || raw[0] == 0) {
				break
			}
			return nil, place.Errorf(remedy, "not a decision in JSON and UTF-8")
		}
		if !stamped || parsed.Calque != "" {
			if err := parsed.stamp.check(place, "decisions", "move it away"); err != nil {
				return nil, err
			}
			stamped = true
		} else if err := parsed.line.check(); err != nil {
			return nil, place.Errorf(remedy, "%v", err)
		} else if step = append(step, &parsed.line); parsed.More {
			continue
		}
		log.lines, log.whole, log.ended, step = append(log.lines, step...), offset, ended, nil
	}
	log.torn = len(bytes.TrimSpace(content[log.whole:])) > 0
	return log, nil
}

// name makes lines one step. The name depends on what came before, so a repeated decision has another.
func (log *decisionLog) name(lines []*line) {
	before := ""
	if len(log.lines) > 0 {
		before = log.lines[len(log.lines)-1].Step + string(log.lines[len(log.lines)-1].Do)
	}
	content, _ := json.Marshal([]any{len(log.lines), lines}) // strings and checked rows always encode
	step := fingerprint(5, before, string(content))
	for i, l := range lines {
		if l.More = i < len(lines)-1; l.Do != undo {
			l.Step = step
		}
	}
}

// save appends a step to the file, and returns when it is on the disk. The caller holds the lock.
func (log *decisionLog) save(lines []*line) error {
	var content bytes.Buffer
	encoder := newEncoder(&content)
	if log.whole == 0 {
		encoder.Encode(stamp{"decisions", formatVersion})
	} else if !log.ended {
		content.WriteByte('\n')
	}
	for _, l := range lines {
		if err := encoder.Encode(l); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(log.path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return files.Explain(log.path, err)
	}
	if err = file.Truncate(log.whole); err == nil {
		_, err = file.WriteAt(content.Bytes(), log.whole)
	}
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return files.Explain(log.path, err)
	}
	if log.whole == 0 {
		files.SyncFolder(filepath.Dir(log.path))
	}
	log.whole, log.ended, log.torn = log.whole+int64(content.Len()), true, false
	return nil
}
