package hub_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/testkit"
)

const xlsxType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

func init() {
	for _, mediaType := range []string{xlsxType, "application/gzip", "application/jsonl", "text/html", "text/markdown"} {
		openapi3filter.RegisterBodyDecoder(mediaType, openapi3filter.FileBodyDecoder)
	}
}

// A contract checks each call and its answer against the description that the hub serves.
type contract struct {
	*replica
	api    *openapi3.T
	router routers.Router
	// granted has the routes that have been seen to succeed.
	granted map[string]bool
}

func newContract(t *testing.T, r *replica) *contract {
	var source any
	equal(t, json.Unmarshal(r.Expect(http.StatusOK, "", "GET /v1/openapi.json", "").Body, &source), nil)
	forbidUndescribedFields(source)
	api := testkit.Must(openapi3.NewLoader().LoadFromData(testkit.Must(json.Marshal(source))))
	equal(t, api.Validate(t.Context()), nil)
	base := testkit.Must(testkit.Must(url.Parse(r.URL + "/v1/openapi.json")).Parse(api.Servers[0].URL))
	equal(t, base.String(), r.URL+"/")
	api.Servers = nil
	return &contract{r, api, testkit.Must(gorillamux.NewRouter(api)), map[string]bool{}}
}

// forbidUndescribedFields makes the test stricter than the description, which leaves room for later fields.
func forbidUndescribedFields(node any) {
	switch node := node.(type) {
	case []any:
		for _, child := range node {
			forbidUndescribedFields(child)
		}
	case map[string]any:
		forbidUndescribedFields(slices.Collect(maps.Values(node)))
		if node["type"] == "object" && node["additionalProperties"] == nil {
			node["additionalProperties"] = false
		}
	}
}

// call is Expect. The description must call a request invalid exactly if the answer is 400 or 401.
func (c *contract) call(status int, token, request, body string, headers ...string) testkit.Response {
	t := c.T
	t.Helper()
	headers = append([]string{"Content-Type", "application/json"}, headers...)
	response := c.Expect(status, token, request, body, headers...)

	method, path, _ := strings.Cut(request, " ")
	sent := httptest.NewRequestWithContext(t.Context(), method, path, strings.NewReader(body))
	for pair := range slices.Chunk(headers, 2) {
		sent.Header.Set(pair[0], pair[1])
	}
	route, parameters, err := c.router.FindRoute(sent)
	if err != nil {
		t.Fatalf("%s: %v", request, err)
	}
	options := &openapi3filter.Options{IncludeResponseStatus: true, RejectWhenRequestBodyNotSpecified: true}
	if token != "" { // without this, a call that needs a token is invalid
		options.AuthenticationFunc = openapi3filter.NoopAuthenticationFunc
	}
	input := &openapi3filter.RequestValidationInput{Request: sent, Route: route, PathParams: parameters, Options: options}
	if err := openapi3filter.ValidateRequest(t.Context(), input); (err != nil) != (status == http.StatusBadRequest || status == http.StatusUnauthorized) {
		t.Errorf("%s got %d, and the validator says: %v", request, status, err)
	}
	for name := range sent.URL.Query() {
		if route.Operation.Parameters.GetByInAndName("query", name) == nil {
			t.Errorf("%s: %s is not described", request, name)
		}
	}
	output := &openapi3filter.ResponseValidationInput{RequestValidationInput: input, Status: status, Header: response.Header, Options: options}
	if err := openapi3filter.ValidateResponse(t.Context(), output.SetBodyBytes(response.Body)); err != nil {
		t.Errorf("the answer to %s: %v", request, err)
	}
	if status < http.StatusBadRequest {
		c.granted[method+" "+route.Path] = true
	}
	return response
}

func (c *contract) described() (routes []string) {
	for path, item := range c.api.Paths.Map() {
		for method := range item.Operations() {
			routes = append(routes, method+" "+path)
		}
	}
	return routes
}

func (c *contract) expectRoutes(problem string, all, some []string) {
	for _, route := range all {
		if !slices.Contains(some, route) {
			c.T.Errorf("%s %s", route, problem)
		}
	}
}

func TestTheOpenAPIDescriptionIsTrue(t *testing.T) {
	t.Parallel()
	c := newContract(t, startEmbedded(t, limits(hub.Limits{Ops: 3, ReplicaConnections: 2})))
	routes := append(hub.Routes(), "GET /healthz", "GET /readyz")
	for i, route := range routes {
		routes[i] = strings.Replace(route, "{item}", "{id}", 1)
	}
	c.expectRoutes("is not in openapi.json", routes, c.described())
	c.expectRoutes("is described, and does not exist", c.described(), routes)

	for _, request := range []string{"GET /healthz", "GET /readyz", "GET /v1/openapi.json"} {
		c.call(200, "", request, "")
	}
	c.edit()
	c.convert()
	c.share()
	c.operate()
	c.expectRoutes("is never seen to succeed in this test", c.described(), slices.Collect(maps.Keys(c.granted)))
}

func (c *contract) edit() {
	c.call(200, ann, "GET /v1/me", "")
	c.call(401, "", "GET /v1/me", "")
	c.call(200, ann, "GET /v1/docs/unused", "")
	c.call(403, ann, "PUT /v1/docs/doc", `{}`)
	epoch := c.call(200, owner, "PUT /v1/docs/doc", `{"kind":"plain","title":"Plan"}`).Epoch
	c.call(400, owner, "PUT /v1/docs/other", `{"kind":"poem"}`)
	c.call(409, owner, "PUT /v1/docs/doc", `{"kind":"article"}`)
	c.call(200, owner, "PATCH /v1/docs/doc", `{"title":"Plans"}`)
	c.call(400, owner, "PATCH /v1/docs/doc", `{}`)
	c.call(200, owner, "PUT /v1/docs/a%2Fb", `{}`)
	c.call(200, ann, "GET /v1/docs?limit=1&after=a", "")
	c.call(400, ann, "GET /v1/docs?limit=0", "")

	const write = "POST /v1/docs/doc/write"
	c.call(200, ann, write, `{"base":0,"unlock":true,"ops":[{"op":"set","key":"a","value":null},{"op":"set","key":"b","value":[1]}]}`, "Idempotency-Key", "1")
	c.call(200, ann, write, `{"epoch":"`+epoch+`","base":3,"owner":"w1","ops":[{"op":"delete","key":"b"}]}`)
	c.call(409, ben, write, `{"base":0,"ops":[{"op":"delete","key":"a"},{"op":"delete","key":"b"}]}`)
	c.call(400, ben, write, `{"ops":[]}`)
	c.call(413, ben, write, `{"base":0,"ops":[`+strings.Repeat(`{"op":"delete","key":"x"},`, 3)+`{"op":"delete","key":"x"}]}`)
	c.call(200, ann, "POST /v1/docs/doc/lock", `{"keys":["a"],"ttl":60000,"owner":"w1","takeover":true}`)
	c.call(423, ben, "POST /v1/docs/doc/lock", `{"keys":["*"]}`)
	c.call(400, ben, "POST /v1/docs/doc/lock", `{"keys":["c"],"ttl":1}`)

	a, b := c.Join("doc", ann), c.Join("doc", ben)
	c.granted["GET /v1/docs/{doc}/ws"] = true
	c.call(503, "", "GET /v1/docs/doc/ws", "")
	c.call(403, "", "GET /v1/docs/doc/ws", "", "Origin", "https://example.com")
	b.Expect("ok", `"type":"ask","key":"a"`)
	c.call(200, admin, "POST /v1/docs/doc/unlock", `{"keys":["a"],"force":true}`)
	b.Expect("ok", `"type":"renew"`)
	a.Close(1000)
	awaitLeave(b)
	for _, call := range []string{"", "/members", "/locks", "/changes?after=0", "/history?key=a&key=b&before=99&limit=9"} {
		c.call(200, reader, "GET /v1/docs/doc"+call, "")
	}
	c.call(400, reader, "GET /v1/docs/doc/changes?after=-1", "")
	c.call(200, ann, "POST /v1/docs/doc/restore", `{"key":"b","seq":3,"epoch":"`+epoch+`","base":4,"owner":"w1"}`)
	c.call(400, ann, "POST /v1/docs/doc/restore", `{"key":"b"}`)
	c.call(204, owner, "DELETE /v1/docs/a%2Fb", "")
	c.call(410, reader, "GET /v1/docs/a%2Fb", "")
}

func (c *contract) convert() {
	c.call(200, owner, "POST /v1/docs/sheet/import?title=Prices&delimiter=,&decimal=.", "a,1\n", "Content-Type", "text/csv")
	c.call(409, owner, "POST /v1/docs/sheet/import", "a,1\n", "Content-Type", "text/csv")
	c.call(400, owner, "POST /v1/docs/copy/import", "{}")
	c.call(200, reader, "GET /v1/docs/sheet/export?format=csv&sheet=Sheet1", "")
	c.call(400, reader, "GET /v1/docs/sheet/export?format=pdf", "")
	workbook := c.call(200, reader, "GET /v1/docs/sheet/export?format=xlsx", "")
	c.call(200, owner, "POST /v1/docs/copy/import", string(workbook.Body), "Content-Type", xlsxType)
	c.call(200, owner, "PUT /v1/docs/article", `{"kind":"article"}`)
	c.call(200, ann, "POST /v1/docs/article/write", `{"base":0,"ops":[{"op":"insert","key":"`+partID+`","after":null,"value":`+linked("https://example.com")+`}]}`)
	c.call(200, reader, "GET /v1/docs/article/export?format=html", "")
	c.call(200, reader, "GET /v1/docs/article/export?format=md", "")
}

func (c *contract) share() {
	var made struct{ ID, Code string }
	_ = json.Unmarshal(c.call(200, owner, "POST /v1/docs/doc/invitations", `{"role":"editor","ttl":60000}`).Body, &made)
	c.call(400, owner, "POST /v1/docs/doc/invitations", `{"role":"admin"}`)
	c.call(200, owner, "GET /v1/docs/doc/invitations", "")
	c.call(200, "", "POST /v1/invitations/preview", `{"code":"`+made.Code+`"}`)
	c.call(200, "", "POST /v1/invitations/accept", `{"code":"`+made.Code+`","name":"Gil"}`)
	c.call(400, "", "POST /v1/invitations/accept", `{"code":"`+made.Code+`"}`)
	c.call(204, owner, "POST /v1/docs/doc/revoke", `{"user":"bob"}`)
	c.call(400, owner, "POST /v1/docs/doc/revoke", `{}`)
	c.call(200, owner, "GET /v1/docs/doc/invitations", "")
	c.call(204, owner, "DELETE /v1/docs/doc/invitations/"+made.ID, "")
	c.call(403, "", "POST /v1/invitations/preview", `{"code":"`+made.Code+`"}`)
}

func (c *contract) operate() {
	c.call(200, admin, "GET /v1/admin/docs?prefix=d&after=a&limit=1", "")
	c.call(200, admin, "GET /v1/admin/replicas", "")
	c.call(200, admin, "GET /v1/admin/webhooks", "")
	file := c.call(200, admin, "GET /v1/backup", "")
	c.call(403, owner, "GET /v1/backup", "")
	c.call(200, admin, "POST /v1/restore?doc=sheet&doc=copy&replace=true", string(file.Body), "Content-Type", "application/gzip")
}
