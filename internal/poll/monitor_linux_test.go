package poll

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"sync/atomic"
	"testing"
	"time"
)

// Another process sends, because any timer or system call of ours would wake the monitor.
// Left asleep, it would preempt the computation only after a minute.
func TestAComputationOnTheOnlyCoreKeepsNoOtherSocketWaiting(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	pair := pairs(t)
	sender := exec.CommandContext(t.Context(), "sh", "-c", "sleep 0.2; echo >&3; sleep 0.05; echo >&4")
	var heard atomic.Bool
	var waited time.Duration
	finished := make(chan struct{})
	for _, then := range []func(){
		func() {
			for began := time.Now(); !heard.Load() && waited < 10*time.Second; {
				waited = time.Since(began)
			}
			close(finished)
		},
		func() { heard.Store(true) },
	} {
		ours, theirs := pair()
		file := must(theirs.(interface{ File() (*os.File, error) }).File())
		defer file.Close()
		sender.ExtraFiles = append(sender.ExtraFiles, file)
		var read job
		read = func() {
			if _, err := ours.ReadOrWait(make([]byte, 8), read); !errors.Is(err, ErrWouldBlock) {
				then()
			}
		}
		read()
	}
	must(0, sender.Start())
	<-finished
	must(0, sender.Wait())
	if t.Log(waited); waited >= 10*time.Second {
		t.Fatal("the computation was never preempted")
	}
}
