package datetime

import "time"

// Location returns the zone that Java knows by an id such as Europe/Paris, PST or GMT+8, or nil.
func Location(id string) *time.Location { return findLocation(id) }
