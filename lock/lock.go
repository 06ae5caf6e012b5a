// Package lock decides who may edit which keys of a document.
//
// No two owners ever hold overlapping locks, and every grant carries a larger
// fence than the last, so that an application can refuse a stale holder.
//
// The rules only describe what should change. Callers supply the time, store
// the outcome and apply it with Put and Remove. A Table belongs to one goroutine.
package lock

import "time"

// Everything is the key that covers the whole document.
const Everything = "*"

// The range of a lock's time to live.
const (
	MinTTL = time.Second
	MaxTTL = 24 * time.Hour
)

// An Owner is one session of a user or, over REST, a user and an optional tag.
type Owner struct {
	User    string `json:"user,omitzero"`
	Session string `json:"session,omitzero"`
	Tag     string `json:"owner,omitzero"`
}

// A Lock is one held key. Its times are in milliseconds.
type Lock struct {
	Key string `json:"key"`
	Owner
	Name    string `json:"name"`
	Fence   int64  `json:"fence"`
	Since   int64  `json:"since"`
	TTL     int64  `json:"ttl"`
	Expires int64  `json:"expires"`
}

// A Reason says why a lock ended.
type Reason string

// The reasons for which a lock ends.
const (
	Released Reason = "released"
	Expired  Reason = "expired"
	Left     Reason = "left"
	Forced   Reason = "forced"
	Taken    Reason = "taken"
	Deleted  Reason = "deleted"
)

// A Release is the end of the lock on one key.
type Release struct {
	Key    string `json:"key"`
	Reason Reason `json:"reason"`
}

// End returns the releases that end locks for one reason.
func End(locks []Lock, reason Reason) []Release {
	var releases []Release
	for _, l := range locks {
		releases = append(releases, Release{Key: l.Key, Reason: reason})
	}
	return releases
}

// NextFence returns the fence that follows last. Following the clock keeps
// fences rising even when the last one was lost with its store.
func NextFence(last int64, now time.Time) int64 {
	return max(last+1, now.UnixMicro())
}
