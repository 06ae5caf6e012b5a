package fault

import (
	"context"
	"errors"
	"syscall"
	"time"

	"github.com/collabhub/collabhub/faults/internal/rig"
)

func (s strike) key() string { return "collabhub:{" + s.doc + "}:head" }

// onPrimary breaks the node that has the document, and waits until Redis could take another such fault.
func (s strike) onPrimary(inject func(*rig.Node) error) error {
	primary, err := s.PrimaryOf(s, s.key())
	if err != nil {
		return errors.Join(s.AwaitRedis(s), err)
	}
	if err := inject(primary); err != nil {
		return err
	}
	return s.AwaitRedis(s)
}

func restartRedis(s strike) error {
	return s.onPrimary(func(n *rig.Node) error {
		n.End([]syscall.Signal{syscall.SIGKILL, syscall.SIGKILL, syscall.SIGTERM}[s.random.IntN(3)])
		s.wait(s.lasts)
		return n.Start(s)
	})
}

func exhaustMemory(s strike) error {
	return s.onPrimary(func(n *rig.Node) error {
		if err := n.Client.ConfigSet(s, "maxmemory", "1").Err(); err != nil {
			return err
		}
		s.wait(s.lasts)
		return n.Client.ConfigSet(s, "maxmemory", "0").Err()
	})
}

func failOver(how func(*rig.Rig, context.Context, *rig.Node) error) func(strike) error {
	return func(s strike) error { return s.onPrimary(func(n *rig.Node) error { return how(s.Rig, s, n) }) }
}

func moveSlot(s strike) error {
	return s.onPrimary(func(n *rig.Node) error {
		return s.MoveSlot(s, n, s.key(), func() { s.wait(min(s.lasts/8, time.Second)) })
	})
}

func killSubscriptions(s strike) error {
	var killed int64
	for _, n := range s.Nodes {
		killed += n.Client.ClientKillByFilter(s, "type", "pubsub").Val()
	}
	return hit(killed > 0)
}

func flushScripts(s strike) error {
	flushed := false
	for _, n := range s.Primaries(s) {
		flushed = n.Client.ScriptFlush(s).Err() == nil || flushed
	}
	return hit(flushed)
}
