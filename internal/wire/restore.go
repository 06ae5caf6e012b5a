package wire

import (
	"cmp"

	"github.com/collabhub/collabhub/internal/document"
)

// A Restore asks for a part's value as of Seq, which the caller looks up.
type Restore struct {
	document.Revert
	Seq   int64
	Owner string
}

// ParseRestore reads the body of a "restore" call.
func ParseRestore(data []byte, limits *document.Limits) (Restore, *document.Refusal) {
	var f struct {
		bodyFields
		Seq *int64 `json:"seq"`
	}
	if refusal := f.decode(data, &f, limits); refusal != nil {
		return Restore{}, refusal
	}
	if f.Key == "" || f.Epoch == "" || f.Seq == nil || f.Base == nil || min(*f.Seq, *f.Base) < 0 {
		return Restore{}, document.Refuse(document.Invalid, `this needs the "key", the "seq" to go back to, and the "epoch" and "base" of a write`)
	}
	restore := Restore{Revert: document.Revert{Base: *f.Base, Epoch: f.Epoch, Key: string(f.Key)}, Seq: *f.Seq, Owner: string(f.Owner)}
	return restore, cmp.Or(checkLength("a key", f.Key, limits.KeyBytes), checkLength("an owner tag", f.Owner, maxOwnerBytes))
}
