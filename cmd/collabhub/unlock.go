package main

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/rawjson"
)

type unlockCommand struct {
	Keys   []string    `arg:"" optional:"" sep:"none" name:"key" help:"The locked keys, where * is the lock on the whole document."`
	Doc    string      `required:"" env:"-" placeholder:"ID" help:"The document."`
	All    bool        `env:"-" help:"Release all its locks."`
	Output outputFlags `embed:""`
	Remote remoteFlags `embed:""`
}

func (c *unlockCommand) Validate() error {
	if c.All == (len(c.Keys) > 0) {
		return errors.New("name the keys, or give --all")
	}
	return nil
}

// Run looks first, because the hub takes a mistyped key for one that is free already.
func (c *unlockCommand) Run() error {
	held, err := c.Remote.locks(c.Doc)
	if err != nil {
		return err
	}
	for _, key := range c.Keys {
		if !slices.ContainsFunc(held, func(l lockRow) bool { return l.Key == key }) {
			return fmt.Errorf("there is no lock on %q, so nothing was released; see `collabhub locks`", key)
		}
	}
	body := struct {
		Keys  []string `json:"keys,omitempty"`
		Force bool     `json:"force"`
	}{c.Keys, true}
	request, err := c.Remote.request(http.MethodPost, c.Doc, "unlock", nil, hub.Admin, bytes.NewReader(rawjson.Marshal(body)))
	if err == nil {
		err = exchange(request, new(any))
	}
	if err != nil {
		return err
	}
	return printLocks(c.Output, slices.DeleteFunc(held, func(l lockRow) bool { return !c.All && !slices.Contains(c.Keys, l.Key) }))
}
