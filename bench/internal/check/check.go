// Package check decides whether a document's clients got what a hub promises:
// changes without a gap, every edit once and in one order, and one answer to
// each request. It knows nothing of sockets or wire formats.
package check

import (
	"fmt"
	"sync/atomic"
)

// A Document is what its clients must agree on. Any goroutine may use it.
type Document struct {
	sent atomic.Int64
	// seqs holds each edit's seq, as seen by the first client that it reached.
	seqs []atomic.Int64
}

// NewDocument returns a document that will get at most maxEdits edits.
func NewDocument(maxEdits int) *Document {
	return &Document{seqs: make([]atomic.Int64, maxEdits)}
}

// NextEdit numbers an edit that is about to be sent, from 0.
func (d *Document) NextEdit() int64 { return d.sent.Add(1) - 1 }

// A Client follows what one connection receives. Any goroutine may call
// NextRequest; the other methods belong to the one that receives.
type Client struct {
	document *Document
	seq      int64
	received bitset
	requests atomic.Int64
	answered bitset
}

// NewClient returns a client that must get every edit of the document.
func (d *Document) NewClient() *Client { return &Client{document: d} }

// NextRequest returns the id of a request that is about to be sent, from 1.
func (c *Client) NextRequest() int64 { return c.requests.Add(1) }

// Start notes the seq at which the client joined.
func (c *Client) Start(seq int64) { c.seq = seq }

// Change checks the seq of a change, whether or not that holds an edit.
func (c *Client) Change(seq int64) error {
	if seq != c.seq+1 {
		return fmt.Errorf("seq went from %d to %d", c.seq, seq)
	}
	c.seq = seq
	return nil
}

// Edit checks the edit that the latest change held.
func (c *Client) Edit(edit int64) error {
	if edit < 0 || edit >= c.document.sent.Load() {
		return fmt.Errorf("edit %d arrived, but was never sent", edit)
	}
	if !c.received.add(edit) {
		return fmt.Errorf("edit %d arrived twice", edit)
	}
	agreed := &c.document.seqs[edit]
	if agreed.Load() == 0 {
		agreed.CompareAndSwap(0, c.seq)
	}
	if seq := agreed.Load(); seq != c.seq {
		return fmt.Errorf("the order differs: edit %d has seq %d here, and %d for another client", edit, c.seq, seq)
	}
	return nil
}

// OK checks the answer to a request.
func (c *Client) OK(id int64) error {
	if id < 1 || id > c.requests.Load() {
		return fmt.Errorf("request %d was answered, but never sent", id)
	}
	if !c.answered.add(id - 1) {
		return fmt.Errorf("request %d was answered twice", id)
	}
	return nil
}

// Finish checks that the client is owed nothing.
func (c *Client) Finish() error {
	if edit := c.received.firstMissing(); edit < c.document.sent.Load() {
		return fmt.Errorf("edit %d never arrived", edit)
	}
	if id := c.answered.firstMissing() + 1; id <= c.requests.Load() {
		return fmt.Errorf("request %d was never answered", id)
	}
	return nil
}
