package files

import (
	"regexp"
	"strings"
	"sync"
)

// formula matches a cell that a spreadsheet would run, and such a cell after any apostrophes, so
// that guarding can always be undone.
var formula = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^'*(?:[\t\r]|[\s\p{Z}]*[=+\-@＝＋－＠])`)
})

// GuardCell puts an apostrophe before a cell that a spreadsheet would run as a formula.
func GuardCell(cell string) string {
	if formula().MatchString(cell) {
		return "'" + cell
	}
	return cell
}

// UnguardCell is the inverse of GuardCell.
func UnguardCell(cell string) string {
	if strings.HasPrefix(cell, "'") && formula().MatchString(cell) {
		return cell[1:]
	}
	return cell
}
