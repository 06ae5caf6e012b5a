// Package worker runs short jobs on goroutines that are used again. Idle sockets and
// rooms have none of their own, and a new one would grow its stack for every message.
package worker

import (
	"sync"
	"time"
)

// A Job may block. It then only keeps its goroutine for longer.
type Job interface{ Run() }

const (
	maxIdle = 64
	// Idle goroutines are let go this often, which is cheaper than a timer for each.
	dismissEvery = 10 * time.Second
)

// A Pool is ready as its zero value. Any goroutine may call it.
type Pool struct {
	mu     sync.Mutex
	idle   []chan Job // the last has the warmest stack
	closed bool
	// dismissal is nil unless it is due.
	dismissal *time.Timer
}

// Go starts a job without waiting.
func (p *Pool) Go(job Job) {
	p.mu.Lock()
	defer p.mu.Unlock()
	last := len(p.idle) - 1
	if last < 0 {
		go p.work(job)
		return
	}
	p.idle[last] <- job
	p.idle = p.idle[:last]
}

func (p *Pool) work(job Job) {
	for jobs := make(chan Job, 1); job != nil; job = <-jobs {
		job.Run()
		if !p.rest(jobs) {
			return
		}
	}
}

func (p *Pool) rest(jobs chan Job) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed || len(p.idle) == maxIdle {
		return false
	}
	if p.idle = append(p.idle, jobs); p.dismissal == nil {
		p.dismissal = time.AfterFunc(dismissEvery, func() { p.dismiss(false) })
	}
	return true
}

// Close ends the idle goroutines. Later jobs still run.
func (p *Pool) Close() { p.dismiss(true) }

func (p *Pool) dismiss(forGood bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, jobs := range p.idle {
		close(jobs)
	}
	if p.dismissal != nil {
		p.dismissal.Stop()
	}
	p.idle, p.dismissal, p.closed = nil, nil, p.closed || forGood
}
