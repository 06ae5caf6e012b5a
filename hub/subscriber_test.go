package hub_test

import (
	"regexp"
	"slices"
	"testing"

	"github.com/collabhub/collabhub/internal/testkit"
)

func TestAWriteLargerThanASubscribersBufferArrivesWithoutCuttingItOff(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	equal(t, c.redis.ConfigSet(t.Context(), "client-output-buffer-limit", "pubsub 256kb 0 0").Err(), nil)
	a, b := c.start().Join("doc", ann), c.start().Join("doc", ben)
	subscribers := func() []string {
		list := c.redis.Do(t.Context(), "CLIENT", "LIST", "TYPE", "pubsub").String()
		return slices.Sorted(slices.Values(regexp.MustCompile(`\bid=\d+`).FindAllString(list, -1)))
	}
	testkit.Eventually(t, "both replicas listen", func() bool { return len(subscribers()) == 2 })
	before := subscribers()
	b.Reach(a.Expect("ok", "%s", paste(a.Seq, "k", 8, text(500_000))).Seq)
	equal(t, b.Values, a.Values)
	equal(t, subscribers(), before)
}
