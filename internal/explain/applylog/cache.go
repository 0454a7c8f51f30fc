package applylog

// cache is a map in bounded memory: it forgets what was stored longest ago.
type cache[K comparable, V any] struct {
	newer, older map[K]V
	size         int // of newer, in bytes
}

func (c *cache[K, V]) get(key K) (V, bool) {
	value, ok := c.newer[key]
	if !ok {
		value, ok = c.older[key]
	}
	return value, ok
}

// put stores a value. size is the length of the strings in it and its key.
func (c *cache[K, V]) put(key K, value V, size int) {
	const maxSize, overhead = 4 << 20, 128
	if c.newer == nil || c.size > maxSize {
		c.newer, c.older, c.size = map[K]V{}, c.newer, 0
	}
	c.newer[key] = value
	c.size += size + overhead
}
