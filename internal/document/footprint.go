package document

// About what a row takes in memory, beyond a part's key and value.
const (
	PartOverhead = 100
	rowBytes     = 400
	// A session has up to Window outcomes.
	sessionBytes = 2 << 10
)

// Footprint estimates the memory that the state takes.
func (s *State) Footprint() int {
	bytes := len(s.sessions.rows.byID)*sessionBytes + (s.locks.rows.Len()+len(s.receipts.rows.byKey))*rowBytes
	if s.content != nil {
		bytes += s.content.rows.bytes + s.content.rows.byKey.Len()*PartOverhead
	}
	return bytes
}

// Growth estimates the most that a write adds to a footprint. With a state that
// has its content, it takes off what the write replaces.
func (w Write) Growth(s *State) (bytes int) {
	const perArgumentByte = 16 // a style's target is a few bytes, and may become a part
	replaced := map[string]bool{}
	for _, op := range w.Ops {
		if op.Value != nil {
			bytes += len(op.Key) + len(op.Value) + PartOverhead
		}
		if op.Name == "style" {
			bytes += len(op.Args) * perArgumentByte
		}
		if s != nil && s.HasContent() && !replaced[op.Key] {
			if old := s.part(op.Key).Value; old != nil {
				replaced[op.Key] = true
				bytes -= len(op.Key) + len(old) + PartOverhead
			}
		}
	}
	return max(bytes, 0)
}
