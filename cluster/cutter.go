package cluster

// cutter gathers items into shards, each of which ends as soon as it reaches a size.
type cutter[Item any] struct {
	limit int64
	emit  func([]Item) error
	held  []Item
	size  int64
}

func (c *cutter[Item]) add(item Item, size int64) error {
	if c.held, c.size = append(c.held, item), c.size+size; c.size < c.limit {
		return nil
	}
	return c.flush()
}

func (c *cutter[Item]) flush() error {
	if len(c.held) == 0 {
		return nil
	}
	shard := c.held
	c.held, c.size = nil, 0
	return c.emit(shard)
}
