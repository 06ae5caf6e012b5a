package link

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
)

// An API is one HTTP connection that is kept alive.
type API struct {
	client     *http.Client
	url, token string
}

// NewAPI makes calls below a URL.
func NewAPI(url, token string) *API {
	return &API{client: &http.Client{Transport: &http.Transport{}}, url: url, token: token}
}

// Close ends the connection.
func (a *API) Close() { a.client.CloseIdleConnections() }

// Post returns the body of an answer with status 200.
func (a *API) Post(ctx context.Context, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, a.url+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+a.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := a.client.Do(request)
	if err != nil {
		return nil, err
	}
	answer, err := io.ReadAll(response.Body)
	if err := errors.Join(err, response.Body.Close()); err != nil {
		return nil, fmt.Errorf("POST %s: %w", path, err)
	}
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("POST %s: %s: %.300s", path, response.Status, answer)
	}
	return answer, nil
}
