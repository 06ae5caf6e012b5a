package hub_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/collabhub/collabhub/internal/testkit"
)

type values = map[string]string

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %.400s, want %.400s", fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want))
	}
}

func contains(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Fatalf("%.400s lacks %s", text, part)
	}
}

func lockedKeys(c *testkit.Client) string {
	return strings.Join(slices.Sorted(maps.Keys(c.Locks)), " ")
}

func users(c *testkit.Client) string {
	var names []string
	for _, member := range c.Members {
		names = append(names, member.User)
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func awaitLeave(c *testkit.Client) testkit.Message {
	return c.Until(func(m testkit.Message) bool { return len(m.Left) > 0 })
}

func awaitUnlock(c *testkit.Client) testkit.Message {
	return c.Until(func(m testkit.Message) bool { return len(m.Unlocked) > 0 })
}

func sawLeave(c *testkit.Client) bool {
	return slices.ContainsFunc(c.Changes, func(m testkit.Message) bool { return len(m.Left) > 0 })
}

// text returns a JSON string of a size, quotes included.
func text(size int) string { return `"` + strings.Repeat("x", size-2) + `"` }

// paste returns the fields of a write of many parts.
func paste(base int64, prefix string, parts int, value string) string {
	ops := make([]string, parts)
	for i := range ops {
		ops[i] = fmt.Sprintf(`{"op":"set","key":"%s%d","value":%s}`, prefix, i, value)
	}
	return fmt.Sprintf(`"type":"write","base":%d,"ops":[%s]`, base, strings.Join(ops, ","))
}
