package document

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/collabhub/collabhub/internal/rawjson"
)

// Values is a JSON object, as a list in order of its keys. A paste has 100,000, and
// everyone who handles them is quicker without a map, and with neighbouring cells together.
type Values []Row

func compareKeys(a, b Row) int { return strings.Compare(a.Key, b.Key) }

func valuesOf(byKey map[string]rawjson.Value) Values {
	values := make(Values, 0, len(byKey))
	for key, value := range byKey {
		values = append(values, Row{key, value})
	}
	slices.SortFunc(values, compareKeys)
	return values
}

// Get returns the value of a key, or nil.
func (v Values) Get(key string) rawjson.Value {
	if i, found := slices.BinarySearchFunc(v, Row{Key: key}, compareKeys); found {
		return v[i].Value
	}
	return nil
}

// MarshalJSONTo writes the object.
func (v Values) MarshalJSONTo(enc *jsontext.Encoder) error {
	err := enc.WriteToken(jsontext.BeginObject)
	for i := 0; i < len(v) && err == nil; i++ {
		if err = enc.WriteToken(jsontext.String(v[i].Key)); err == nil {
			err = enc.WriteValue(v[i].Value)
		}
	}
	if err != nil {
		return err
	}
	return enc.WriteToken(jsontext.EndObject)
}

// UnmarshalJSONFrom reads an object whose keys are in any order.
func (v *Values) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if opening, err := dec.ReadToken(); err != nil || opening.Kind() != jsontext.KindBeginObject {
		return errors.Join(errors.New("not an object"), err)
	}
	for *v = nil; dec.PeekKind() != jsontext.KindEndObject; {
		name, err := dec.ReadToken()
		if err != nil {
			return err
		}
		key := name.String()
		value, err := dec.ReadValue()
		if err != nil {
			return err
		}
		*v = append(*v, Row{key, bytes.Clone(value)})
	}
	slices.SortFunc(*v, compareKeys)
	_, err := dec.ReadToken()
	return err
}
