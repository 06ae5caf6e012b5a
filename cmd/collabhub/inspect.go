package main

import (
	"errors"
	"net/http"
	"net/url"
	"strconv"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/room"
	"github.com/collabhub/collabhub/lock"
)

type docsCommand struct {
	Prefix string      `env:"-" placeholder:"TEXT" help:"Only ids that begin with this."`
	Output outputFlags `embed:""`
	Remote remoteFlags `embed:""`
}

func (c *docsCommand) Run() error {
	docs, err := c.Remote.liveDocuments(c.Prefix)
	if err != nil {
		return err
	}
	return printRows(c.Output, docs, []string{"DOC", "KIND", "MEMBERS", "LOCKS", "TITLE"}, func(d room.LiveDocument) []string {
		if d.Unavailable {
			return []string{d.ID, "(unavailable)", "", "", ""}
		}
		return []string{d.ID, d.Kind, strconv.Itoa(d.Members), strconv.Itoa(d.Locks), d.Title}
	})
}

func (f remoteFlags) liveDocuments(prefix string) (docs []room.LiveDocument, err error) {
	for query := (url.Values{"prefix": {prefix}, "limit": {"1000"}}); ; {
		var page struct {
			Docs []room.LiveDocument
			More bool
			Next string
		}
		request, err := f.operatorRequest(http.MethodGet, "admin/docs", query, nil)
		if err == nil {
			err = exchange(request, &page)
		}
		if docs = append(docs, page.Docs...); err != nil || !page.More {
			return docs, err
		}
		query.Set("after", page.Next)
	}
}

// inspectFlags choose the documents whose members or locks are shown.
type inspectFlags struct {
	Doc    string      `env:"-" placeholder:"ID" help:"The document (default: all that are live)."`
	Output outputFlags `embed:""`
	Remote remoteFlags `embed:""`
}

// each reads the named document, or every live one in which count finds something.
func (f inspectFlags) each(count func(room.LiveDocument) int, read func(doc string) error) error {
	if f.Doc != "" {
		return read(f.Doc)
	}
	docs, err := f.Remote.liveDocuments("")
	if err != nil {
		return err
	}
	for _, doc := range docs {
		if count(doc) == 0 {
			continue
		}
		err := read(doc.ID)
		if refusal, ok := errors.AsType[*hubError](err); err != nil && (!ok || refusal.Code != document.Deleted) {
			return err
		}
	}
	return nil
}

func (f remoteFlags) get(doc, call string, answer any) error {
	request, err := f.request(http.MethodGet, doc, call, nil, hub.Reader, nil)
	if err != nil {
		return err
	}
	return exchange(request, answer)
}

type whoCommand struct {
	Flags inspectFlags `embed:""`
}

type memberRow struct {
	Doc string `json:"doc"`
	document.Member
}

func (c *whoCommand) Run() error {
	var rows []memberRow
	if err := c.Flags.each(func(d room.LiveDocument) int { return d.Members }, func(doc string) error {
		var answer struct {
			Members  []document.Member
			Unlisted int
		}
		err := c.Flags.Remote.get(doc, "members", &answer)
		for _, member := range answer.Members {
			rows = append(rows, memberRow{doc, member})
		}
		if answer.Unlisted > 0 {
			printNotes([]string{doc + " has " + strconv.Itoa(answer.Unlisted) + " more readers, who are only counted."})
		}
		return err
	}); err != nil {
		return err
	}
	return printRows(c.Flags.Output, rows, []string{"DOC", "USER", "ROLE", "SINCE", "NAME"}, func(m memberRow) []string {
		return []string{m.Doc, m.User, string(m.Role), localTime(m.Since), m.Name}
	})
}

type locksCommand struct {
	Flags inspectFlags `embed:""`
}

type lockRow struct {
	Doc string `json:"doc"`
	lock.Lock
}

func (c *locksCommand) Run() error {
	var rows []lockRow
	if err := c.Flags.each(func(d room.LiveDocument) int { return d.Locks }, func(doc string) error {
		held, err := c.Flags.Remote.locks(doc)
		rows = append(rows, held...)
		return err
	}); err != nil {
		return err
	}
	return printLocks(c.Flags.Output, rows)
}

func (f remoteFlags) locks(doc string) (rows []lockRow, err error) {
	var answer struct{ Locks []lock.Lock }
	err = f.get(doc, "locks", &answer)
	for _, l := range answer.Locks {
		rows = append(rows, lockRow{doc, l})
	}
	return rows, err
}

func printLocks(output outputFlags, rows []lockRow) error {
	return printRows(output, rows, []string{"DOC", "KEY", "USER", "SINCE", "EXPIRES", "NAME"}, func(l lockRow) []string {
		return []string{l.Doc, l.Key, l.User, localTime(l.Since), localTime(l.Expires), l.Name}
	})
}
