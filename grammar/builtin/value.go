// A match fills the fields of a frame, which says what was said: weekday 2, next 1. A reference
// time then turns the frame into a value, written as in ISO 8601 with TimeML's weekends and parts
// of the day. A date that names no year or month is the first such date from today on.

package builtin

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

type field uint8

const (
	// When one of these fields is given twice, its values add up.
	fNumber field = iota
	fYears
	fMonths
	fWeeks
	fDays
	fHours
	fMinutes
	fSeconds
	fYear
	fMinute
	// Of the others, the last value stays.
	fHour
	fMonth
	fDay
	fWeekday // 1 for Monday
	fOffset  // days from today
	fNext    // 1, 0 or -1: next, this or last
	fShift   // 1 or -1: the duration counts from now, or back from it
	fWeek
	fWeekend
	fWholeMonth
	fWholeYear
	fAM
	fPM
	fExact // the hour is on the 24-hour clock
	fMorning
	fAfternoon
	fEvening
	fNight
	fCurrency
	fieldCount
)

var fieldNames = [fieldCount]string{
	"number", "years", "months", "weeks", "days", "hours", "minutes", "seconds", "year", "minute",
	"hour", "month", "day", "weekday", "offset", "next", "shift", "week", "weekend", "wholemonth", "wholeyear",
	"am", "pm", "exact", "morning", "afternoon", "evening", "night", "currency",
}

const (
	halfDay     = 12 * 60 // minutes
	secondsADay = 24 * 3600
	maxDays     = 1e9 // of a duration
	leapYear    = 2000
)

// unitSeconds is the length of each unit from fYears on, where a month has 30 days.
var unitSeconds = [...]float64{360 * secondsADay, 30 * secondsADay, 7 * secondsADay, secondsADay, 3600, 60, 1}

type slot struct {
	field field
	value float64
}

type frame struct {
	values [fieldCount]float64
	given  uint32 // a bit for each field
}

func (s state) frame() *frame {
	f := new(frame)
	f.fill(s)
	return f
}

func (f *frame) fill(s state) {
	f.values[fNumber] = s.number
	for _, slot := range s.slots {
		if slot.field >= fHour {
			f.values[slot.field] = 0
		}
		f.values[slot.field] += slot.value
		f.given |= 1 << slot.field
	}
}

// has reports whether any of the fields is given.
func (f *frame) has(fields ...field) bool {
	for _, field := range fields {
		if f.given&(1<<field) != 0 {
			return true
		}
	}
	return false
}

func (f *frame) get(field field) int { return int(f.values[field]) }

// A currency code is kept in a field as a number in base 36.
func packCurrency(code string) float64 {
	packed, _ := strconv.ParseInt(code, 36, 32)
	return float64(packed)
}

func (f *frame) currency() string {
	return strings.ToUpper(strconv.FormatInt(int64(f.values[fCurrency]), 36))
}

func (f *frame) seconds() (total float64) {
	for i, length := range unitSeconds {
		total += length * f.values[fYears+field(i)]
	}
	return total
}

// isPossible refuses 30 February, and a duration that no calendar can hold.
func (f *frame) isPossible() bool {
	if f.has(fMonth) && f.has(fDay) {
		year := leapYear
		if f.has(fYear) {
			year = f.get(fYear)
		}
		return date(year, f.get(fMonth), f.get(fDay)).Day() == f.get(fDay)
	}
	return f.seconds() < maxDays*secondsADay
}

func (r *reading) value(now time.Time) string {
	switch number := r.values[fNumber]; r.kind {
	case Number, Ordinal:
		return formatNumber(number)
	case YesNo:
		if number > 0 {
			return "yes"
		}
		return "no"
	case Amount:
		amount := formatNumber(number)
		if _, cents, _ := strings.Cut(amount, "."); len(cents) == 1 {
			amount += "0"
		}
		return strings.TrimSpace(amount + " " + strings.TrimPrefix(r.currency(), "0"))
	case Duration:
		return r.duration()
	case Time:
		return r.timeOfDay(now)
	case Date:
		return r.date(now)
	}
	return r.date(now) + "T" + r.timeOfDay(now)
}

// formatNumber keeps maxDigits significant digits, which hides the rounding of sums.
func formatNumber(number float64) string {
	return strconv.FormatFloat(rounded(number), 'f', -1, 64)
}

func rounded(number float64) float64 {
	if number != math.Trunc(number) {
		number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', maxDigits, 64), 64)
	}
	return number + 0 // never minus zero
}

// calendar splits a duration into whole months, whole days and seconds.
func (f *frame) calendar() (months, days int, seconds float64) {
	v := &f.values
	wholeMonths, partMonth := math.Modf(12*v[fYears] + v[fMonths])
	wholeDays, partDay := math.Modf(30*partMonth + 7*v[fWeeks] + v[fDays])
	return int(wholeMonths), int(wholeDays), math.Round(1000*(secondsADay*partDay+3600*v[fHours]+60*v[fMinutes]+v[fSeconds])) / 1000
}

func (f *frame) duration() string {
	months, days, seconds := f.calendar()
	part := func(count float64, unit string) string {
		if count == 0 {
			return ""
		}
		return formatNumber(count) + unit
	}
	long := part(float64(months/12), "Y") + part(float64(months%12), "M") + part(float64(days), "D")
	short := part(math.Floor(seconds/3600), "H") + part(math.Mod(math.Floor(seconds/60), 60), "M") + part(math.Round(1000*math.Mod(seconds, 60))/1000, "S")
	switch {
	case short != "":
		return "P" + long + "T" + short
	case long != "":
		return "P" + long
	}
	return "PT0S"
}

// shifted returns now moved by the frame's duration, if that is a shift.
func (f *frame) shifted(now time.Time) time.Time {
	months, days, seconds := f.calendar()
	sign := f.get(fShift)
	moved := now.AddDate(0, sign*months, 0)
	if moved.Day() != now.Day() { // a month after 31 January is the end of February
		moved = moved.AddDate(0, 0, -moved.Day())
	}
	return time.Unix(moved.AddDate(0, 0, sign*days).Unix()+int64(sign)*int64(seconds), 0).In(now.Location())
}

// clock returns the minutes since midnight, and whether twelve hours later would also fit.
func (f *frame) clock() (minutes int, ambiguous bool) {
	hour := f.get(fHour)
	minutes = (60*hour + f.get(fMinute) + 2*halfDay) % (2 * halfDay)
	if hour == 0 || hour > 12 || f.has(fExact) {
		return minutes, false
	}
	dial := minutes % halfDay
	switch {
	case f.has(fAM):
		return dial, false
	case f.has(fPM), f.has(fAfternoon) && dial < 10*60, f.has(fEvening) && dial >= 3*60, f.has(fNight) && dial >= 6*60:
		return dial + halfDay, false
	case f.has(fMorning, fAfternoon, fEvening, fNight):
		return dial, false
	case minutes < 60: // a quarter to one
		return minutes + halfDay, true
	}
	return minutes, true
}

func (f *frame) timeOfDay(now time.Time) string {
	switch {
	case f.has(fHour):
		minutes, _ := f.clock()
		return fmt.Sprintf("%02d:%02d", minutes/60, minutes%60)
	case f.has(fMorning):
		return "MO"
	case f.has(fAfternoon):
		return "AF"
	case f.has(fEvening):
		return "EV"
	case f.has(fNight):
		return "NI"
	}
	return strings.TrimSuffix(f.shifted(now).Format(time.TimeOnly), ":00")
}

func date(year, month, day int) time.Time {
	return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
}

func (f *frame) date(now time.Time) string {
	year, month, day := f.shifted(now).Date()
	today, next := date(year, int(month), day), f.get(fNext)
	weekday := (int(today.Weekday())+6)%7 + 1
	switch {
	case f.has(fDay):
		return f.dayOfMonth(today).Format(time.DateOnly)
	case f.has(fOffset):
		offset := f.get(fOffset)
		if minutes, _ := f.clock(); f.has(fHour) && f.has(fEvening) && minutes < halfDay {
			offset++ // tonight at midnight
		}
		return today.AddDate(0, 0, offset).Format(time.DateOnly)
	case f.has(fWeekday) && f.has(fWeek):
		return today.AddDate(0, 0, 7*next+f.get(fWeekday)-weekday).Format(time.DateOnly)
	case f.has(fWeekday):
		return today.AddDate(0, 0, stepsTo(f.get(fWeekday)-weekday, 7, next)).Format(time.DateOnly)
	case f.has(fMonth) && f.has(fYear):
		return date(f.get(fYear), f.get(fMonth), 1).Format("2006-01")
	case f.has(fMonth):
		return date(year, int(month)+stepsTo(f.get(fMonth)-int(month), 12, next), 1).Format("2006-01")
	case f.has(fWeek, fWeekend):
		year, week := today.AddDate(0, 0, 7*next).ISOWeek()
		if f.has(fWeekend) {
			return fmt.Sprintf("%04d-W%02d-WE", year, week)
		}
		return fmt.Sprintf("%04d-W%02d", year, week)
	case f.has(fWholeMonth):
		return date(year, int(month)+next, 1).Format("2006-01")
	case f.has(fWholeYear):
		return strconv.Itoa(year + next)
	case f.has(fYear):
		return strconv.Itoa(f.get(fYear))
	}
	return today.Format(time.DateOnly)
}

// stepsTo returns how far a weekday or month is, given its difference from the present one. The
// present one is neither the next nor the last.
func stepsTo(difference, cycle, next int) int {
	ahead := (difference + cycle) % cycle
	switch {
	case next < 0:
		return ahead - cycle
	case next > 0 && ahead == 0:
		return cycle
	}
	return ahead
}

// dayOfMonth returns the nearest date that fits, going back from today only for a "last" one.
func (f *frame) dayOfMonth(today time.Time) time.Time {
	if f.has(fYear) {
		return date(f.get(fYear), f.get(fMonth), f.get(fDay))
	}
	step := 1
	if f.get(fNext) < 0 {
		step = -1
	}
	const longestWait = 8 * 12 // months between two leap days
	for months := range longestWait + 1 {
		d := date(today.Year(), int(today.Month())+step*months, f.get(fDay))
		if d.Day() == f.get(fDay) && d.Compare(today) != -step && (!f.has(fMonth) || int(d.Month()) == f.get(fMonth)) {
			return d
		}
	}
	return today
}
