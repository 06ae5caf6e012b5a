package collabhub

import (
	"testing"
	"time"
)

// heard keeps the latest of what a receiver is told.
type heard struct {
	welcome, seq, id int64
	valueBytes       int
	ready            bool
}

func (h *heard) Welcome(seq int64) { h.welcome = seq }
func (h *heard) Ready()            { h.ready = true }
func (h *heard) Heartbeat()        {}

func (h *heard) Change(seq int64, value []byte, _ time.Time) error {
	h.seq, h.valueBytes = seq, len(value)
	return nil
}

func (h *heard) OK(id int64, _ time.Time) error {
	h.id = id
	return nil
}

const sampleFrame = `[{"type":"welcome","seq":41,"members":[{"name":"a \"}] \\","seq":1}],"locks":[],"resumed":false},
	{ "type": "ready" }, {"seq":42,"set":{"k":"seven"},"type":"change"}, {"type":"ok","id":4,"seq":42}]`

func TestReceiveReadsAFrameWithoutAllocating(t *testing.T) {
	var got heard
	c, frame := &conn{receiver: &got}, []byte(sampleFrame)
	allocations := testing.AllocsPerRun(10, func() {
		if err := c.receive(frame, time.Time{}); err != nil {
			t.Fatal(err)
		}
	})
	if want := (heard{welcome: 41, seq: 42, id: 4, valueBytes: len("seven"), ready: true}); got != want {
		t.Errorf("heard %+v, want %+v", got, want)
	}
	if allocations > 0 {
		t.Errorf("a frame costs %v allocations", allocations)
	}
}

func TestReceiveFailsOnRefusalsAndMalformedFrames(t *testing.T) {
	frames := []string{
		`[{"type":"error","id":4,"code":"conflict"}]`,
		sampleFrame + "]",
	}
	for length := range len(sampleFrame) {
		frames = append(frames, sampleFrame[:length])
	}
	for _, frame := range frames {
		if c := (&conn{receiver: &heard{}}); c.receive([]byte(frame), time.Time{}) == nil {
			t.Errorf("accepted %s", frame)
		}
	}
}
