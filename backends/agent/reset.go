package agent

import (
	"cmp"
	"strings"
	"time"

	"gitreview/backends"
)

var resetTime = pattern(`(?i)(?:try again at|resets?(?: at)?) (?:([a-z]{3} \d{1,2})(?:st|nd|rd|th)?,? (?:(\d{4}) |at )?)?(\d{1,2})(:\d\d)? ?([ap]m)(?: \(([\w/+-]+)\))?`)

// resetIn returns how long a message says to wait, or 0. It knows spans ("try again in 2 days 3 hours") and
// local times ("try again at Jan 5th, 2027 3:04 PM", "resets 3pm (Europe/Paris)").
func resetIn(message string, now time.Time) time.Duration {
	if wait := backends.StatedWait(message); wait > 0 {
		return wait
	}
	found := resetTime().FindStringSubmatch(message)
	if found == nil {
		return 0
	}
	day, year, hour, minute, half, zone := found[1], found[2], found[3], found[4], found[5], found[6]
	if place, err := time.LoadLocation(zone); zone != "" && err == nil {
		now = now.In(place)
	}
	text := cmp.Or(day, now.Format("Jan 2")) + " " + cmp.Or(year, now.Format("2006")) + " " + hour + cmp.Or(minute, ":00") + strings.ToUpper(half)
	at, err := time.ParseInLocation("Jan 2 2006 3:04PM", text, now.Location())
	switch {
	case err != nil:
		return 0
	case now.Sub(at) < time.Minute: // the time is given to the minute, so it may seem to be just past
	case day == "":
		at = at.AddDate(0, 0, 1)
	case year == "" && at.Month() < now.Month():
		at = at.AddDate(1, 0, 0)
	}
	return max(at.Sub(now), 0)
}
