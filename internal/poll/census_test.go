package poll

import (
	"testing"
	"time"
)

func TestOnlyManyDifferentSocketsAreACrowd(t *testing.T) {
	var c census
	now := time.Unix(1, 0)
	counted := make([]uint32, crowdSockets)
	crowdedAfter := func(sockets, messages int, pause time.Duration) bool {
		c.advance(now)
		for i := range messages {
			c.count(&counted[i%sockets])
		}
		now = now.Add(pause)
		c.advance(now)
		return c.crowded()
	}
	switch {
	case crowdedAfter(crowdSockets-1, 10_000, crowdPeriod):
		t.Error("a few fast clients were kept waiting")
	case !crowdedAfter(crowdSockets, crowdSockets, crowdPeriod):
		t.Error("a crowd went unnoticed")
	case crowdedAfter(1, 1, crowdPeriod):
		t.Error("a crowd that has gone was still counted")
	case crowdedAfter(crowdSockets, crowdSockets, time.Second):
		t.Error("the first message after a pause was taken for a crowd's")
	}
}
