package catalog

// Generation counts the commits that the snapshot shows. What is read at one generation may be cached for it.
func (s *Snapshot) Generation() (uint64, error) {
	position, err := s.keys.Position()
	return position.Generation, err
}
