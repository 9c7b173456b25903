// calque.yaml holds a project's settings. Its keys are data and the flags of port, so the two cannot
// drift apart, and a flag on the command line wins. Paths start from the file's folder.
//
// The file may come with a repository that someone else wrote. So it cannot name a server, which would
// be sent the user's key and examples, nor an output outside its own folder.

package cli

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"calque/internal/files"
	"calque/text"
	"calque/translate/engines"
	"calque/translate/remote"
)

const (
	settingsName     = "calque.yaml"
	maxSettingsBytes = 1 << 20
)

var (
	// oneRunFlags say what to do this time, and are not settings.
	oneRunFlags = []string{"check", "config", "fresh", "help", "json"}
	pathKeys    = []string{"data", "output", "glossary", "ontology", "trusted", "lexicon", "bitext"}
)

// setting is one key of the file.
type setting struct {
	values []string
	place  files.Place
}

type settings map[string]setting

func (s settings) first(key string) string { return append(slices.Clip(s[key].values), "")[0] }

// readSettings reads the file at path, or else calque.yaml if there is one.
func readSettings(path string, flags *pflag.FlagSet) (settings, error) {
	if _, err := os.Stat(settingsName); path == "" && errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	path = cmp.Or(path, settingsName)
	content, err := files.Read(path)
	if err != nil {
		return nil, err
	}
	return parseSettings(path, content, flags)
}

func parseSettings(path string, content []byte, flags *pflag.FlagSet) (settings, error) {
	place, found := files.Place{Path: path}, settings{}
	if len(content) > maxSettingsBytes {
		return nil, place.Errorf("name the project's settings", "larger than the limit of %d MB", maxSettingsBytes>>20)
	}
	var root yaml.Node
	if err := yaml.Unmarshal(content, &root); err != nil {
		parts := regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`).FindStringSubmatch(err.Error())
		place.Line, _ = strconv.Atoi(parts[1])
		return nil, place.Errorf(`write one "key: value" a line, and quote a value that starts with {`, "not valid YAML (%s)", parts[2])
	}
	if len(root.Content) == 0 || root.Content[0].Tag == "!!null" {
		return found, nil
	}
	if place.Line = root.Content[0].Line; root.Content[0].Kind != yaml.MappingNode {
		return nil, place.Errorf(`write one "key: value" a line, as in "to: fr"`, "holds no settings")
	}
	keys := []string{"data"}
	flags.VisitAll(func(f *pflag.Flag) {
		if !slices.Contains(oneRunFlags, f.Name) {
			keys = append(keys, f.Name)
		}
	})
	for pair := range slices.Chunk(root.Content[0].Content, 2) {
		key, nodes := pair[0].Value, []*yaml.Node{pair[1]}
		switch place.Line = pair[0].Line; {
		case !slices.Contains(keys, key):
			return nil, place.Errorf("choose from "+strings.Join(slices.Sorted(slices.Values(keys)), ", "), "there is no setting %q", key)
		case found[key].place.Line > 0:
			return nil, place.Errorf("keep one", "%s is set on line %d too", key, found[key].place.Line)
		case pair[1].Kind == yaml.SequenceNode && takesSeveral(flags.Lookup(key)):
			nodes = pair[1].Content
		}
		s := setting{place: place}
		for _, node := range nodes {
			if node.Kind != yaml.ScalarNode || node.Value == "" {
				return nil, place.Errorf("give it one, in quotes if it starts with {", "%s does not have a plain value", key)
			}
			s.values = append(s.values, located(key, node.Value, filepath.Dir(path)))
		}
		found[key] = s
	}
	return found, nil
}

func takesSeveral(f *pflag.Flag) bool {
	return f != nil && slices.Contains([]string{"languages", "stringArray", "stringSlice"}, f.Value.Type())
}

// located returns a value with its paths starting from the working folder.
func located(key, value, folder string) string {
	join := func(path string) string {
		if filepath.IsAbs(path) || folder == "." {
			return path
		}
		return folder + string(filepath.Separator) + path
	}
	if slices.Contains(pathKeys, key) {
		return join(value)
	}
	if key == "translator" {
		for _, path := range engines.Inputs([]string{value}) {
			// A name that is no path here is a model's on the hub.
			if matches, _ := filepath.Glob(forLanguage(join(path), "*")); len(matches) > 0 {
				value = strings.Replace(value, path, join(path), 1)
			}
		}
	}
	return value
}

// confineOutput fails if the settings put a language's output outside their folder.
func (s settings) confineOutput(languages ...string) error {
	place := s["output"].place
	for _, lang := range languages {
		if path := forLanguage(s.first("output"), lang); path != "" && !isInside(filepath.Dir(place.Path), path) {
			return place.Errorf("name a path inside it, or give this one on the command line", "the output %s is outside the project's folder", path)
		}
	}
	return nil
}

// isInside reports whether a path, with its links followed, lies under a folder and in no hidden one.
func isInside(folder, path string) bool {
	folder, _ = filepath.Abs(folder)
	path, _ = filepath.Abs(path)
	if way, err := filepath.Rel(folder, path); err != nil || !filepath.IsLocal(way) || strings.HasPrefix(way, ".") {
		return false
	}
	for _, err := os.Lstat(path); err != nil && path != folder; _, err = os.Lstat(path) {
		path = filepath.Dir(path)
	}
	return files.Contains(folder, path)
}

// apply sets the flags that the command line did not, and returns those settings.
func (s settings) apply(cmd *cobra.Command) (used settings, err error) {
	used = settings{}
	for _, key := range slices.Sorted(maps.Keys(s)) {
		if key == "data" || cmd.Flags().Changed(key) {
			continue
		}
		for _, value := range s[key].values {
			if err := cmd.Flags().Set(key, value); err != nil {
				return nil, s[key].place.Errorf("see calque port --help", "%s cannot be %q (%v)", key, value, errors.Unwrap(err))
			}
		}
		used[key] = s[key]
	}
	return used, nil
}

// refuseServers fails if the settings, and not the user, chose a translator that is a server.
func (s settings) refuseServers() error {
	if i := slices.IndexFunc(s["translator"].values, remote.IsAddress); i >= 0 {
		return s["translator"].place.Errorf("if you trust it, pass it yourself with --translator",
			"the translator %s is a server, and a settings file cannot send your examples and your key to one", s["translator"].values[i])
	}
	return nil
}

// reviewedOutput returns the output that review works on: its argument, or else the project's.
// lang picks one of several languages, and may be empty.
func reviewedOutput(args []string, lang string) (output, language string, err error) {
	if len(args) > 0 {
		if strings.Contains(args[0], "{lang}") && lang == "" {
			return "", "", usagef("name the language that {lang} stands for")
		}
		return forLanguage(args[0], lang), lang, nil
	}
	project, err := readSettings("", newPortCommand().Flags())
	if err != nil {
		return "", "", err
	}
	if project.first("output") == "" {
		return "", "", usagef("name the output of a port, or set output in %s", settingsName)
	}
	var targets languagesFlag
	for _, value := range project["to"].values {
		if err := targets.Set(value); err != nil {
			return "", "", project["to"].place.Errorf("", "%v", err)
		}
	}
	if lang != "" && !slices.Contains(targets, lang) {
		targets = slices.DeleteFunc(targets, func(tag string) bool { return text.BaseLanguage(tag) != lang })
	}
	switch {
	case len(targets) == 1:
		lang = targets[0]
	case lang == "" && len(targets) > 1:
		return "", "", usagef("%s has several languages; pick one of %s", settingsName, strings.Join(targets, ", "))
	}
	if output, lang, err = reviewedOutput(project["output"].values, lang); err != nil {
		return "", "", err
	}
	return output, lang, project.confineOutput(lang)
}
