package main

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/collabhub/collabhub/hub"
)

const defaultDataDir = "collabhub-data"

// signingFlags are what serve and the other commands must agree on.
type signingFlags struct {
	Data     string `placeholder:"DIR" help:"Directory of the embedded store and its secret (default: ./collabhub-data)."`
	Secret   string `placeholder:"TEXT" help:"HS256 secret of 32 bytes or more, in place of the one in the data directory."`
	Issuer   string `placeholder:"ISS" help:"The iss claim of tokens."`
	Audience string `placeholder:"AUD" help:"The aud claim of tokens."`
}

func (f signingFlags) auth() hub.Auth {
	return hub.Auth{Secret: []byte(f.Secret), Issuer: f.Issuer, Audience: f.Audience}
}

func (f signingFlags) dataDir() string {
	if f.Data == "" {
		return defaultDataDir
	}
	return f.Data
}

func (f signingFlags) secretPath() string { return filepath.Join(f.dataDir(), "secret") }

func (f signingFlags) readSecret() ([]byte, error) {
	secret, err := os.ReadFile(f.secretPath())
	return bytes.TrimSpace(secret), err
}

func (f signingFlags) sign(identity hub.Identity) (token string, err error) {
	auth := f.auth()
	if f.Secret == "" {
		auth.Secret, err = f.readSecret()
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("there is no %s; run `collabhub serve` first, or give --data or --secret", f.secretPath())
	case err != nil:
		return "", err
	}
	return auth.Sign(identity)
}

// readOrCreateSecret is for the process that has the data directory open, so it has no rival.
func (f signingFlags) readOrCreateSecret() ([]byte, error) {
	secret, err := f.readSecret()
	if len(secret) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return secret, err
	}
	secret = []byte(rand.Text() + rand.Text())
	return secret, os.WriteFile(f.secretPath(), append(secret, '\n'), 0o600)
}

// signInLink keeps the token in the fragment, which browsers send to no server.
func signInLink(hubURL, token, doc string) (string, error) {
	link, err := url.Parse(hubURL)
	if err != nil || link.Host == "" || link.Scheme != "http" && link.Scheme != "https" {
		return "", fmt.Errorf("%q is not the address of a hub, such as http://127.0.0.1:8080", hubURL)
	}
	link.Fragment = ""
	fragment := "#token=" + token
	if doc != "" && !strings.HasSuffix(doc, "*") {
		fragment += "&doc=" + url.QueryEscape(doc)
	}
	return link.JoinPath("/").String() + fragment, nil
}
