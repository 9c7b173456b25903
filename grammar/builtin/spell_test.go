package builtin

import (
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// The spellers below share nothing with the grammars. Each writes a number from 1 to 999,999,999.

func word(list string, i int) string { return strings.Fields(list)[i] }

// withRest adds the spelling of a remainder, unless that is zero.
func withRest(head, joint string, rest int, spell func(int) string) string {
	if rest == 0 {
		return head
	}
	return head + joint + spell(rest)
}

func english(n int) string {
	switch {
	case n < 20:
		return word("- one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", n)
	case n < 100:
		return withRest(word("- - twenty thirty forty fifty sixty seventy eighty ninety", n/10), "-", n%10, english)
	case n < 1000:
		return withRest(english(n/100)+" hundred", " and ", n%100, english)
	case n < 1e6:
		return withRest(english(n/1000)+" thousand", " ", n%1000, english)
	}
	return withRest(english(n/1e6)+" million", " ", n%1e6, english)
}

func french(n int) string {
	times := func(count int, unit string) string { return strings.TrimPrefix(french(count)+" "+unit, "un ") }
	switch {
	case n < 17:
		return word("- un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize", n)
	case n < 80:
		tens, joint := min(n/10, 6), "-"
		if n%10 == 1 {
			joint = " et "
		}
		return withRest(word("- dix vingt trente quarante cinquante soixante", tens), joint, n-10*tens, french)
	case n < 100:
		return withRest("quatre-vingt", "-", n-80, french)
	case n < 1000:
		return withRest(times(n/100, "cent"), " ", n%100, french)
	case n < 1e6:
		return withRest(times(n/1000, "mille"), " ", n%1000, french)
	}
	return withRest(french(n/1e6)+" millions", " ", n%1e6, french)
}

func german(n int) string {
	times := func(count int, unit string) string {
		return strings.Replace(german(count)+"|", "eins|", "ein|", 1) + unit
	}
	switch {
	case n < 20:
		return word("- eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn", n)
	case n < 100 && n%10 == 0:
		return word("- - zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig", n/10)
	case n < 100:
		return times(n%10, "und") + german(n-n%10)
	case n < 1000:
		return withRest(times(n/100, "hundert"), "", n%100, german)
	case n < 1e6:
		return withRest(times(n/1000, "tausend"), "", n%1000, german)
	}
	return withRest(times(n/1e6, " Millionen"), " ", n%1e6, german)
}

func spanish(n int) string {
	switch {
	case n < 30:
		return word(`- uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis diecisiete dieciocho
			diecinueve veinte veintiuno veintidós veintitrés veinticuatro veinticinco veintiséis veintisiete veintiocho veintinueve`, n)
	case n < 100:
		return withRest(word("- - - treinta cuarenta cincuenta sesenta setenta ochenta noventa", n/10), " y ", n%10, spanish)
	case n == 100:
		return "cien"
	case n < 1000:
		return withRest(word("- ciento doscientos trescientos cuatrocientos quinientos seiscientos setecientos ochocientos novecientos", n/100), " ", n%100, spanish)
	case n < 1e6:
		return withRest(strings.TrimPrefix(spanish(n/1000)+" mil", "uno "), " ", n%1000, spanish)
	}
	return withRest(spanish(n/1e6)+" millones", " ", n%1e6, spanish)
}

func TestSpelledNumbersParseBack(t *testing.T) {
	spellers := map[string]func(int) string{
		"en": english, "fr": french, "es": spanish,
		"de": func(n int) string { return strings.ReplaceAll(german(n), "|", "") },
	}
	check := func(t rapid.TB, n int) {
		for lang, spell := range spellers {
			if got, _ := Parse(lang, Number, spell(n), thesisDay); got != strconv.Itoa(n) {
				t.Fatalf("%s is %q, want %d", spell(n), got, n)
			}
			if same, next := Compare("en", english(n), lang, spell(n)), Compare("en", english(n+1), lang, spell(n)); same != Same || next != Different {
				t.Fatalf("%s is %v to %d, and %v to the next", spell(n), same, n, next)
			}
		}
	}
	for n := 1; n <= 200; n++ {
		check(t, n)
	}
	rapid.Check(t, func(t *rapid.T) { check(t, rapid.IntRange(1, 999_999_998).Draw(t, "n")) })
}
