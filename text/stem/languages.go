package stem

import (
	"github.com/blevesearch/bleve/v2/analysis/lang/ar"
	"github.com/blevesearch/bleve/v2/analysis/lang/bg"
	"github.com/blevesearch/bleve/v2/analysis/lang/ca"
	"github.com/blevesearch/bleve/v2/analysis/lang/cs"
	"github.com/blevesearch/bleve/v2/analysis/lang/da"
	"github.com/blevesearch/bleve/v2/analysis/lang/de"
	"github.com/blevesearch/bleve/v2/analysis/lang/el"
	"github.com/blevesearch/bleve/v2/analysis/lang/en"
	"github.com/blevesearch/bleve/v2/analysis/lang/es"
	"github.com/blevesearch/bleve/v2/analysis/lang/eu"
	"github.com/blevesearch/bleve/v2/analysis/lang/fa"
	"github.com/blevesearch/bleve/v2/analysis/lang/fi"
	"github.com/blevesearch/bleve/v2/analysis/lang/fr"
	"github.com/blevesearch/bleve/v2/analysis/lang/ga"
	"github.com/blevesearch/bleve/v2/analysis/lang/gl"
	"github.com/blevesearch/bleve/v2/analysis/lang/hi"
	"github.com/blevesearch/bleve/v2/analysis/lang/hu"
	"github.com/blevesearch/bleve/v2/analysis/lang/hy"
	"github.com/blevesearch/bleve/v2/analysis/lang/id"
	"github.com/blevesearch/bleve/v2/analysis/lang/it"
	"github.com/blevesearch/bleve/v2/analysis/lang/nl"
	"github.com/blevesearch/bleve/v2/analysis/lang/no"
	"github.com/blevesearch/bleve/v2/analysis/lang/pt"
	"github.com/blevesearch/bleve/v2/analysis/lang/ro"
	"github.com/blevesearch/bleve/v2/analysis/lang/ru"
	"github.com/blevesearch/bleve/v2/analysis/lang/sv"
	"github.com/blevesearch/bleve/v2/analysis/lang/tr"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/irish"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/tamil"
	"github.com/blevesearch/snowballstem/turkish"
)

var norwegianLanguage = define(norwegian.Stem, no.NorwegianStopWords, "")

var languages = map[string]*Language{
	"ar": define(arabic.Stem, ar.ArabicStopWords, ""),
	"bg": define(nil, bg.BulgarianStopWords, ""),
	"ca": define(nil, ca.CatalanStopWords, "d l m n s t"),
	"cs": define(nil, cs.CzechStopWords, ""),
	"da": define(danish.Stem, da.DanishStopWords, ""),
	"de": define(german.Stem, de.GermanStopWords, "s"),
	"el": define(nil, el.GreekStopWords, ""),
	"en": define(english.Stem, en.EnglishStopWords, "s t d m ll re ve don doesn didn isn aren wasn weren hasn haven hadn couldn wouldn shouldn mustn"),
	"es": define(spanish.Stem, es.SpanishStopWords, ""),
	"eu": define(nil, eu.BasqueStopWords, ""),
	"fa": define(nil, fa.PersianStopWords, ""),
	"fi": define(finnish.Stem, fi.FinnishStopWords, ""),
	"fr": define(french.Stem, fr.FrenchStopWords, "jusqu lorsqu puisqu quoiqu", "avions", "étés", "fût", "sommes"),
	"ga": define(irish.Stem, ga.IrishStopWords, ""),
	"gl": define(nil, gl.GalicianStopWords, ""),
	"hi": define(nil, hi.HindiStopWords, ""),
	"hu": define(hungarian.Stem, hu.HungarianStopWords, ""),
	"hy": define(nil, hy.ArmenianStopWords, ""),
	"id": define(nil, id.IndonesianStopWords, ""),
	"it": define(italian.Stem, it.ItalianStopWords, "d un"),
	"nb": norwegianLanguage,
	"nl": define(dutch.Stem, nl.DutchStopWords, "s t"),
	"no": norwegianLanguage,
	"pt": define(portuguese.Stem, pt.PortugueseStopWords, "d"),
	"ro": define(romanian.Stem, ro.RomanianStopWords, ""),
	"ru": define(russian.Stem, ru.RussianStopWords, ""),
	"sv": define(swedish.Stem, sv.SwedishStopWords, ""),
	"ta": define(tamil.Stem, nil, ""),
	"tr": define(turkish.Stem, tr.TurkishStopWords, ""),
}
