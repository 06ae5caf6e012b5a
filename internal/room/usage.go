package room

// OpenDocuments returns the number of rooms.
func (g *Registry) OpenDocuments() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.rooms)
}

// OpenBytes returns how much of their budget the rooms take.
func (g *Registry) OpenBytes() int { return int(g.open.Load()) }
