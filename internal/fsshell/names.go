package fsshell

// Names lists the commands, each with its dash, for completion.
func Names() (names []string) {
	for _, c := range commands() {
		names = append(names, "-"+c.name)
	}
	return names
}
