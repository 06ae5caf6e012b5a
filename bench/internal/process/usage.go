package process

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"time"
)

// Fields of /proc/PID/stat, as proc(5) numbers them.
const (
	stateField           = 3
	userTimeField        = 14
	childSystemTimeField = 17
	residentPagesField   = 24
)

// tick is the unit of times in /proc, whatever the kernel's own frequency.
const tick = 10 * time.Millisecond

// A PID names a process to measure.
type PID int

// Self returns this process.
func Self() PID { return PID(os.Getpid()) }

// CPU returns the user and system time that the process has used. It includes
// finished children, because Redis forks one to rewrite its log.
func (p PID) CPU() (time.Duration, error) {
	ticks, err := p.sumStat(userTimeField, childSystemTimeField)
	return time.Duration(ticks) * tick, err
}

// RSS returns the bytes that the process has in memory.
func (p PID) RSS() (int64, error) {
	pages, err := p.sumStat(residentPagesField, residentPagesField)
	return pages * int64(os.Getpagesize()), err
}

func (p PID) sumStat(first, last int) (int64, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p))
	if err != nil {
		return 0, err
	}
	// The state follows the program's name, which is in brackets and may hold anything.
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= last-stateField {
		return 0, fmt.Errorf("the stat of process %d has no field %d", p, last)
	}
	var sum int64
	for _, field := range fields[first-stateField : last-stateField+1] {
		n, err := strconv.ParseInt(string(field), 10, 64)
		if err != nil {
			return 0, fmt.Errorf("read the stat of process %d: %w", p, err)
		}
		sum += n
	}
	return sum, nil
}
