package article

import (
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// CheckDrafts puts the live drafts in a cursor through the same list as saved parts, and counts them.
func CheckDrafts(cursor jsontext.Value) (count int, err error) {
	if cursor.Kind() != jsontext.KindBeginObject {
		return 0, nil
	}
	var state struct {
		Drafts []struct {
			Key   string         `json:"key"`
			Value jsontext.Value `json:"value"`
			After *string        `json:"after"`
		} `json:"drafts"`
	}
	if json.Unmarshal(cursor, &state, jsontext.AllowInvalidUTF8(true)) != nil {
		return 0, errors.New(`drafts is a list of {"key","value","after"}`)
	}
	for _, draft := range state.Drafts {
		if !IsID(draft.Key) || draft.After != nil && !IsID(*draft.After) {
			return 0, errors.New("a draft names parts by their UUIDs")
		}
		if draft.Value != nil {
			if _, err := Parse(draft.Value); err != nil {
				return 0, err
			}
		}
	}
	return len(state.Drafts), nil
}
