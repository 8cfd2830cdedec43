package record

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"linkward/internal/problem"
)

const maxDateBytes = 64

// Period is the time from From up to, but not including, Until.
type Period struct {
	From  time.Time `json:"from"`
	Until time.Time `json:"until" doc:"The first instant after the period."`
}

// ParsePeriod reads two dates or times as people type them. Both ends are included, and a date is a whole day in UTC.
func ParsePeriod(from, to string) (period Period, err error) {
	if period.From, _, err = parseTime("from", from); err != nil {
		return Period{}, err
	}
	if _, period.Until, err = parseTime("to", to); err != nil {
		return Period{}, err
	}
	if !period.From.Before(period.Until) {
		return Period{}, problem.InField("to", "reversed_period", fmt.Sprintf("to (%s) is earlier than from (%s). Swap them.", to, from))
	}
	return period, nil
}

var (
	ordinalDay = regexp.MustCompile(`(\d)(ST|ND|RD|TH)\b`)
	separators = regexp.MustCompile(`[\s,./-]+`)
	// In a query string, an offset's plus sign arrives as a space unless it was escaped.
	lostPlus = regexp.MustCompile(`(:\d\d(?:\.\d+)?) (\d\d:\d\d)$`)
)

// parseTime returns the first instant of the day or the time that the text names, and the first after it.
func parseTime(field, text string) (start, end time.Time, err error) {
	if err := problem.RequireText(field, text, maxDateBytes); err != nil {
		return start, end, err
	}
	tidy := strings.ToUpper(strings.TrimSpace(text))
	instant := strings.Replace(lostPlus.ReplaceAllString(tidy, "$1+$2"), " ", "T", 1)
	if times := readings(instant, time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04"); len(times) > 0 {
		return times[0], times[0].Add(time.Microsecond), nil
	}
	date := strings.Replace(separators.ReplaceAllString(ordinalDay.ReplaceAllString(tidy, "$1"), " "), "SEPT ", "SEP ", 1)
	days := readings(date, "2006 1 2", "20060102", "2 1 2006", "1 2 2006", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006")
	switch {
	case len(days) == 0:
		return start, end, problem.InField(field, "invalid_date", fmt.Sprintf(
			"%s (%q) is not a date. Write a day as 2026-03-31, or a time as 2026-03-31T14:00:00Z.", field, text))
	case !days[0].Equal(days[len(days)-1]):
		return start, end, problem.InField(field, "ambiguous_date", fmt.Sprintf(
			"%s (%q) could mean %s or %s. Write the one that you mean.", field, text, days[0].Format(time.DateOnly), days[1].Format(time.DateOnly)))
	}
	return days[0], days[0].AddDate(0, 0, 1), nil
}

// readings returns what the text means in each layout that it fits.
func readings(text string, layouts ...string) (times []time.Time) {
	for _, layout := range layouts {
		if t, err := time.Parse(layout, text); err == nil {
			times = append(times, t.UTC())
		}
	}
	return times
}
