package dfs

// GobEncode implements gob.GobEncoder.
func (p Path) GobEncode() ([]byte, error) { return p.MarshalText() }

// GobDecode implements gob.GobDecoder.
func (p *Path) GobDecode(data []byte) error { return p.UnmarshalText(data) }
