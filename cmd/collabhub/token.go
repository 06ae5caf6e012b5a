package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/document"
)

type tokenCommand struct {
	User    string        `required:"" placeholder:"ID" help:"The user's id."`
	Name    string        `placeholder:"TEXT" help:"The name that others see (default: the id)."`
	Doc     []string      `required:"" sep:"none" placeholder:"ID" help:"A document, or a prefix and *. May be repeated."`
	Role    hub.Role      `enum:"reader,editor,owner,admin" default:"editor" help:"One of: ${enum}."`
	TTL     time.Duration `default:"24h" help:"How long the token lasts."`
	Link    string        `placeholder:"URL" help:"Print a sign-in link to the hub at this address."`
	Signing signingFlags  `embed:""`
}

func (c *tokenCommand) Run() error {
	if c.TTL <= 0 {
		return errors.New("--ttl must be positive")
	}
	identity := hub.Identity{User: c.User, Name: c.Name, Expires: time.Now().Add(c.TTL), Docs: map[string]hub.Role{}}
	for _, doc := range c.Doc {
		example := doc
		if prefix, ok := strings.CutSuffix(doc, "*"); ok {
			example = prefix + "x"
		}
		if refusal := document.CheckID(example); refusal != nil {
			return fmt.Errorf("--doc %q: %s", doc, refusal.Message)
		}
		identity.Docs[doc] = c.Role
	}

	output, err := c.Signing.sign(identity)
	if err == nil && c.Link != "" {
		output, err = signInLink(c.Link, output, c.Doc[0])
	}
	if err != nil {
		return err
	}
	_, err = fmt.Println(output)
	return err
}
