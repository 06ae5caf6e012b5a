package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/document"
)

// remoteFlags say how a command reaches a running hub.
type remoteFlags struct {
	Hub     string       `default:"http://127.0.0.1:8080" help:"Address of the hub."`
	Token   string       `placeholder:"JWT" help:"A token for the hub. Without one, the secret signs one."`
	Signing signingFlags `embed:""`
}

// request prepares a call about a document, with no more than the role that it needs.
func (f remoteFlags) request(method, doc, call string, query url.Values, role hub.Role, body io.Reader) (*http.Request, error) {
	return f.prepare(method, "docs/"+url.PathEscape(doc)+"/"+call, query, map[string]hub.Role{doc: role}, body)
}

// operatorRequest prepares a call about all documents.
func (f remoteFlags) operatorRequest(method, call string, query url.Values, body io.Reader) (*http.Request, error) {
	return f.prepare(method, call, query, map[string]hub.Role{"*": hub.Admin}, body)
}

func (f remoteFlags) prepare(method, path string, query url.Values, roles map[string]hub.Role, body io.Reader) (*http.Request, error) {
	token := f.Token
	if token == "" {
		var err error
		token, err = f.Signing.sign(hub.Identity{User: "admin", Name: "Admin", Docs: roles, Expires: time.Now().Add(time.Hour)})
		if err != nil {
			return nil, err
		}
	}
	address := strings.TrimSuffix(f.Hub, "/") + "/v1/" + path + "?" + query.Encode()
	request, err := http.NewRequestWithContext(context.Background(), method, address, body)
	if err == nil {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	return request, err
}

// send returns a response only if it is a success, and otherwise the hub's own words.
func send(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultClient.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("reach the hub at %s (is it running? see --hub): %w", request.URL.Host, failure.Err)
	}
	if err != nil || response.StatusCode == http.StatusOK {
		return response, err
	}
	defer response.Body.Close()
	var problem hubError
	if json.NewDecoder(response.Body).Decode(&problem) != nil || problem.Message == "" {
		return nil, fmt.Errorf("%s answered %s", request.URL.Host, response.Status)
	}
	return nil, &problem
}

func exchange(request *http.Request, answer any) error {
	response, err := send(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(answer); err != nil {
		return fmt.Errorf("read the answer of %s (is it a hub? see --hub): %w", request.URL.Host, err)
	}
	return nil
}

// A hubError is a refusal in the hub's own words.
type hubError struct {
	Code    document.Code
	Message string
}

func (e *hubError) Error() string { return printable(e.Message) }
