package catalog

type background struct{}

func (background) stop() {}

// StartUpkeep looks after the block store in the background until Close.
func (c *Catalog) StartUpkeep() {}
