package luis

import (
	"slices"
	"strings"

	"calque/nlu"
	"calque/nlu/format/adapter"
	"calque/nlu/format/jsontree"
	"calque/nlu/format/platform"
)

var (
	validName = platform.Names(`[:$&%*()+~#/?{}\x00-\x1f]+`, 50)
	design    = platform.Design{Platform: "luis", Intent: validName, Slot: validName, Type: validName, Roles: true, Patterns: true, Learns: true}
)

// create writes schema 7. Each slot is a learned entity, with its list or prebuilt entity as a feature.
func create(data *nlu.Dataset) (*adapter.Tree, []adapter.Loss, error) {
	plan := design.Plan(data)
	root := jsontree.NewObject("luis_schema_version", "7.0.0", "versionId", "0.1", "name", "Assistant", "desc", "", "culture", "", "tokenizerVersion", "1.0.0")
	for key := range strings.FieldsSeq("intents entities hierarchicals composites closedLists prebuiltEntities utterances patternAnyEntities regex_entities phraselists regex_features patterns settings") {
		root.Set(key, jsontree.NewArray())
	}
	if !slices.Contains(plan.Intents, "None") {
		plan.Intents = append(plan.Intents, "None")
	}
	for _, name := range plan.Intents {
		root.Get("intents").Append(jsontree.NewObject("name", name, "features", jsontree.NewArray()))
	}
	// Entities of all kinds share one set of names.
	taken := map[string]bool{}
	for _, slot := range plan.Slots {
		taken[slot] = true
	}
	add := func(key, name, suffix string, pairs ...any) string {
		for taken[name] {
			name += suffix
		}
		taken[name] = true
		root.Get(key).Append(jsontree.NewObject(append([]any{"name", name}, pairs...)...).Set("roles", jsontree.NewArray()))
		return name
	}
	features := map[string]string{}
	for _, slot := range plan.Slots {
		if name := plan.Types[slot]; plan.BuiltIn[name] {
			if features[slot] = name; !taken[name] {
				add("prebuiltEntities", name, "")
			} else if platform.Find(root.Get("prebuiltEntities"), "name", name) == nil {
				delete(features, slot)
			}
		}
	}
	for i, list := range plan.Lists {
		plan.Lists[i].Name = add("closedLists", list.Name, "List", "subLists", jsontree.NewArray())
		for _, slot := range list.Labels {
			features[slot] = plan.Lists[i].Name
		}
	}
	for _, regex := range data.Regexes {
		add("regex_entities", validName(regex.Name), "Pattern", "regexPattern", strings.Join(regex.Patterns, "|"))
	}
	for _, u := range data.Utterances {
		defineAll(root.Get("entities"), u.Spans, features)
	}
	losses := append(plan.Losses, open(platform.Reader{}, root).fill(&nlu.Dataset{}, data)...)
	return adapter.NewFile("app.json", root.Bytes()), losses, nil
}

// defineAll adds the entities, roles and children that some spans use to a list of definitions.
func defineAll(definitions *jsontree.Node, spans []nlu.Span, features map[string]string) {
	for _, s := range spans {
		entity := platform.Find(definitions, "name", s.Label)
		if entity == nil {
			entity = jsontree.NewObject("name", s.Label, "children", jsontree.NewArray(), "roles", jsontree.NewArray(), "features", jsontree.NewArray())
			if definitions.Append(entity); features[s.Label] != "" {
				entity.Get("features").Append(jsontree.NewObject("modelName", features[s.Label], "isRequired", false))
			}
		}
		if s.Role != "" && !slices.Contains(entity.Get("roles").Texts(), s.Role) {
			entity.Get("roles").Append(s.Role)
		}
		defineAll(entity.Get("children"), s.Children, features)
	}
}
