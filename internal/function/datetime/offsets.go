package datetime

// Offsets returns a function, for one goroutine, from an instant to the offset from UTC of the zone
// that Java knows by an id. Both are in seconds. It returns nil if there is no such zone.
func Offsets(id string) func(instant int64) int64 {
	location := findLocation(id)
	if location == nil {
		return nil
	}
	return (&zone{id: id, location: location}).offsetAt
}
