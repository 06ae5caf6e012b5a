package hub

import (
	_ "embed"

	"github.com/collabhub/collabhub/internal/document"
)

const descriptionPath = "/v1/openapi.json"

// description names its server by a relative address, so it is right under any prefix.
//
//go:embed openapi.json
var description []byte

func (*Hub) describe(c *restCall) *document.Refusal {
	setContentType(c.ResponseWriter, "application/json")
	write(c.ResponseWriter, description)
	return nil
}
