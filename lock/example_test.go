package lock_test

import (
	"fmt"
	"time"

	"github.com/collabhub/collabhub/lock"
)

func Example() {
	table, now := lock.NewTable(), time.Unix(1_800_000_000, 0)
	claim := func(user, key string) {
		grant, blockers := table.Acquire(lock.Claim{
			Owner: lock.Owner{User: user}, Keys: []string{key}, TTL: time.Minute, Fence: lock.NextFence(0, now),
		}, now)
		for _, l := range blockers {
			fmt.Println(user, "must wait for", l.User)
		}
		for _, l := range grant.Locks {
			table.Put(l)
			fmt.Println(user, "holds", l.Key)
		}
	}

	claim("ann", "title")
	claim("ben", lock.Everything)
	now = now.Add(time.Minute)
	for _, l := range table.Overdue(now) {
		table.Remove(l.Key)
	}
	claim("ben", lock.Everything)
	// Output:
	// ann holds title
	// ben must wait for ann
	// ben holds *
}
