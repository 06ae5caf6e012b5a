package workload

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// A metronome keeps a fixed schedule with a timerfd. Go's own timers wake up to
// a millisecond late, which is more than the latency of a quiet hub.
type metronome struct {
	timer    *os.File
	interval time.Duration
	due      time.Time
}

func startMetronome(interval time.Duration) (*metronome, error) {
	fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return nil, fmt.Errorf("create a timer: %w", err)
	}
	m := &metronome{timer: os.NewFile(uintptr(fd), "timerfd"), interval: interval}
	period := unix.NsecToTimespec(interval.Nanoseconds())
	m.due = time.Now() // before the timer starts, so that no tick comes early
	if err := unix.TimerfdSettime(fd, 0, &unix.ItimerSpec{Value: period, Interval: period}, nil); err != nil {
		m.stop()
		return nil, fmt.Errorf("set a timer: %w", err)
	}
	return m, nil
}

// next waits for a beat, and returns when that was due. A caller who is behind misses none.
func (m *metronome) next() (time.Time, error) {
	m.due = m.due.Add(m.interval)
	for time.Now().Before(m.due) {
		var ticks [8]byte
		if _, err := m.timer.Read(ticks[:]); err != nil {
			return time.Time{}, fmt.Errorf("wait for a timer: %w", err)
		}
	}
	return m.due, nil
}

func (m *metronome) stop() { _ = m.timer.Close() }
