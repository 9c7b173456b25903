package alexa

import (
	"regexp"
	"slices"
	"strings"

	"calque/nlu"
	"calque/nlu/format/adapter"
	"calque/nlu/format/jsontree"
	"calque/nlu/format/platform"
)

const invocationName = "my assistant"

// requiredIntents must be in every model.
var requiredIntents = []string{"AMAZON.CancelIntent", "AMAZON.HelpIntent", "AMAZON.StopIntent", "AMAZON.NavigateHomeIntent"}

var (
	lettersOnly   = platform.Names(`[^A-Za-z_]+|^_`, 100)
	builtInName   = regexp.MustCompile(`^AMAZON\.\w+$`)
	spelledDigits = strings.NewReplacer("0", "Zero", "1", "One", "2", "Two", "3", "Three", "4", "Four", "5", "Five", "6", "Six", "7", "Seven", "8", "Eight", "9", "Nine")
	design        = platform.Design{Platform: "alexa", Intent: validName, Slot: validName, Type: validName, Patterns: true}
)

func validName(name string) string {
	if builtInName.MatchString(name) {
		return name
	}
	return lettersOnly(spelledDigits.Replace(name))
}

func create(data *nlu.Dataset) (*adapter.Tree, []adapter.Loss, error) {
	plan := design.Plan(data)
	locale, losses := locales.PickRegional(data.Lang)
	intents, types := jsontree.NewArray(), jsontree.NewArray()
	for _, name := range requiredIntents {
		if !slices.Contains(plan.Intents, name) {
			plan.Intents = append(plan.Intents, name)
		}
	}
	for _, name := range plan.Intents {
		slots := jsontree.NewArray()
		for _, slot := range plan.SlotsOf[name] {
			slots.Append(jsontree.NewObject("name", slot, "type", plan.Types[slot]))
		}
		intents.Append(jsontree.NewObject("name", name, "slots", slots, "samples", jsontree.NewArray()))
	}
	for _, list := range plan.Lists {
		if len(list.Entries) > 0 {
			types.Append(jsontree.NewObject("name", list.Name, "values", jsontree.NewArray()))
		}
	}
	language := jsontree.NewObject("invocationName", invocationName, "intents", intents, "types", types)
	root := jsontree.NewObject("interactionModel", jsontree.NewObject("languageModel", language))
	losses = slices.Concat(plan.Losses, losses, platform.Note(invocationName, "the invocation name is a placeholder; choose your own"),
		dialect.Fill(modelOf(&platform.Reader{}, root), &nlu.Dataset{}, &nlu.Dataset{}, data))
	intents.Replace(slices.DeleteFunc(intents.Items(), func(intent *jsontree.Node) bool {
		name := intent.Get("name").Text()
		empty := len(intent.Get("samples").Items()) == 0 && !builtInName.MatchString(name)
		if empty {
			losses = append(losses, platform.Note(name, "an intent without a sample is dropped, as Alexa would not build it")...)
		}
		return empty
	}))
	return adapter.NewFile(locale+".json", root.Bytes()), losses, nil
}
