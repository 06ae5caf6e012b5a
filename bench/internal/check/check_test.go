package check_test

import (
	"cmp"
	"testing"

	"github.com/collabhub/collabhub/bench/internal/check"
)

const noEdit = -1

type change struct{ seq, edit int64 }

func documentWith(edits int) *check.Document {
	document := check.NewDocument(edits)
	for range edits {
		document.NextEdit()
	}
	return document
}

// follow returns the first complaint of a client that joins at seq 10 and receives the changes.
func follow(document *check.Document, changes []change) error {
	client := document.NewClient()
	client.Start(10)
	var err error
	for _, c := range changes {
		if err = cmp.Or(err, client.Change(c.seq)); c.edit != noEdit {
			err = cmp.Or(err, client.Edit(c.edit))
		}
	}
	return cmp.Or(err, client.Finish())
}

func expect(t *testing.T, err error, want string) {
	t.Helper()
	var got string
	if err != nil {
		got = err.Error()
	}
	if got != want {
		t.Errorf("the complaint is %q, want %q", got, want)
	}
}

func TestChanges(t *testing.T) {
	faultless := []change{{11, 1}, {12, noEdit}, {13, 0}}
	for name, test := range map[string]struct {
		changes []change
		want    string
	}{
		"the same as another client": {faultless, ""},
		"a gap":                      {[]change{{11, 1}, {13, 0}}, "seq went from 11 to 13"},
		"a gap after joining":        {faultless[1:], "seq went from 10 to 12"},
		"a repeated change":          {[]change{{11, 1}, {11, 1}}, "seq went from 11 to 11"},
		"a repeated edit":            {[]change{{11, 1}, {12, 1}}, "edit 1 arrived twice"},
		"a missing edit":             {faultless[:2], "edit 0 never arrived"},
		"an invented edit":           {[]change{{11, 2}}, "edit 2 arrived, but was never sent"},
		"a differing order": {
			[]change{{11, 0}, {12, noEdit}, {13, 1}},
			"the order differs: edit 0 has seq 11 here, and 13 for another client",
		},
	} {
		t.Run(name, func(t *testing.T) {
			document := documentWith(2)
			expect(t, follow(document, faultless), "")
			expect(t, follow(document, test.changes), test.want)
		})
	}
}

func TestTheLastOfManyEditsIsMissed(t *testing.T) {
	var changes []change
	for edit := range int64(128) {
		changes = append(changes, change{11 + edit, edit})
	}
	expect(t, follow(documentWith(128), changes), "")
	expect(t, follow(documentWith(129), changes), "edit 128 never arrived")
}

func TestAnswers(t *testing.T) {
	for name, test := range map[string]struct {
		answers []int64
		want    string
	}{
		"one each": {[]int64{1, 2}, ""},
		"missing":  {[]int64{1}, "request 2 was never answered"},
		"repeated": {[]int64{1, 1, 2}, "request 1 was answered twice"},
		"invented": {[]int64{1, 2, 3}, "request 3 was answered, but never sent"},
	} {
		t.Run(name, func(t *testing.T) {
			client := documentWith(0).NewClient()
			client.NextRequest()
			client.NextRequest()
			var err error
			for _, id := range test.answers {
				err = cmp.Or(err, client.OK(id))
			}
			expect(t, cmp.Or(err, client.Finish()), test.want)
		})
	}
}
