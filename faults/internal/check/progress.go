package check

import (
	"fmt"
	"time"

	"github.com/collabhub/collabhub/faults/internal/history"
)

// Progress counts what clients got done. A hub that did nothing would break no rule.
type Progress struct {
	Requests, Writes, Grants, Locked, Conflicts int
	Resent, Unknown, Connections                int
	// Lost counts the changes that someone saw and that were then replaced, and Forks the new epochs.
	Lost, Forks int
	// Pause is the longest time for which one document acknowledged no write.
	Pause time.Duration
}

// Add counts a history in.
func (p *Progress) Add(doc *history.Document) {
	p.Requests += len(doc.Ops)
	p.Lost, p.Forks = p.Lost+len(doc.Replaced), p.Forks+max(0, len(doc.Epochs)-1)
	p.Connections += len(doc.Streams)
	for _, op := range doc.Ops {
		if op.Sends > 1 {
			p.Resent++
		}
		switch {
		case op.Answer == nil:
			p.Unknown++
		case op.Answer.Code == "locked":
			p.Locked++
		case op.Answer.Code == "conflict":
			p.Conflicts++
		case op.Succeeded() && op.Request.Type == "write":
			p.Writes++
		case op.Succeeded() && op.Request.Type == "lock":
			p.Grants++
		}
	}
	last := doc.Log[1].Seen
	for seq := range int64(len(doc.Log)) {
		if change := doc.Log[seq+1]; len(change.Set) > 0 {
			p.Pause, last = max(p.Pause, change.Seen-last), change.Seen
		}
	}
}

// Enough fails unless a run had two writes and a grant a second, and met both refusals.
func (p Progress) Enough(run time.Duration) error {
	if seconds := int(run.Seconds()); p.Writes < 2*seconds || p.Grants < seconds || p.Locked == 0 || p.Conflicts == 0 {
		return fmt.Errorf("too little progress: %s", p)
	}
	return nil
}

func (p Progress) String() string {
	return fmt.Sprintf("%d requests on %d connections: %d writes, %d grants, %d locked, %d conflicts, %d sent again, %d unknown; "+
		"%d changes seen and then lost, %d forks; longest pause %s",
		p.Requests, p.Connections, p.Writes, p.Grants, p.Locked, p.Conflicts, p.Resent, p.Unknown, p.Lost, p.Forks, p.Pause.Round(100*time.Millisecond))
}
