package text

import (
	"fmt"
	"strings"

	"golang.org/x/text/language"
)

// ParseTag checks a BCP 47 tag, in any letter case and with - or _, and returns its usual spelling.
func ParseTag(tag string) (string, error) {
	parsed, err := language.Raw.Parse(tag)
	if err != nil || parsed == language.Und {
		return "", fmt.Errorf("%q is not a language tag; use one such as fr, de or pt-BR", tag)
	}
	return parsed.String(), nil
}

// BaseLanguage returns the language of a tag without its region or script: fr for fr-CA or fr_CA.
func BaseLanguage(tag string) string {
	base, _, _ := strings.Cut(strings.ReplaceAll(tag, "_", "-"), "-")
	return strings.ToLower(base)
}
