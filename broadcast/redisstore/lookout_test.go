package redisstore

import (
	"testing"
	"time"
)

func TestARestartedPrimaryWaitsForItsReplicasAndAPromotedOneDoesNot(t *testing.T) {
	l, start := lookout{patience: 10 * time.Second}, time.Now()
	for _, step := range []struct {
		second int
		found  server
		needed int
	}{
		{0, server{identity: "first", replicas: 2}, 2},
		{30, server{identity: "restarted"}, 2},
		{39, server{identity: "restarted", replicas: 1}, 2},
		{40, server{identity: "restarted", replicas: 1}, 1},
		{41, server{identity: "successor", promoted: true}, 0},
	} {
		l.see(step.found, start.Add(time.Duration(step.second)*time.Second))
		if got := l.latest(); got.identity != step.found.identity || got.replicas != step.needed {
			t.Errorf("after %+v the lookout has %+v, want %d replicas", step.found, got, step.needed)
		}
	}
}
