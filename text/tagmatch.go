package text

import "strings"

// TagFit says how well a file's language tag serves a wanted one: 2 if they are the same, 1 if one
// only adds a region or script to the other (fr and fr-CA), and else 0 (fr-FR and fr-CA).
func TagFit(wanted, found string) int {
	prefix := func(tag string) string { return strings.ToLower(strings.ReplaceAll(tag, "_", "-")) + "-" }
	wanted, found = prefix(wanted), prefix(found)
	switch {
	case wanted == found:
		return 2
	case strings.HasPrefix(wanted, found), strings.HasPrefix(found, wanted):
		return 1
	}
	return 0
}
