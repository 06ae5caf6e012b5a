package backup_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/collabhub/collabhub/internal/backup"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/testkit"
)

type entry struct {
	backup.Document
	parts []document.Part
}

func saved(id string, parts ...document.Part) entry {
	return entry{backup.Document{ID: id, Saved: &document.Saved{Seq: 9, Meta: document.Meta{Kind: "plain", Permanent: true}}}, parts}
}

var entries = []entry{
	saved("a\n\"ü", document.Part{Key: "deleted", Version: 2}, document.Part{Key: "null", Version: 9, Value: []byte("null")},
		document.Part{Key: "odd\n", Version: 1, Value: []byte(`[12345678901234567890.10,"\ud800\u00fc<"]`)}),
	{Document: backup.Document{ID: "b", Damage: "lost"}},
	saved("c"),
}

func write(entries ...entry) []byte {
	var file bytes.Buffer
	w := backup.NewWriter(&file, time.UnixMilli(1))
	for _, e := range entries {
		_ = w.Write(e.Document, e.parts)
	}
	_ = w.Close()
	return file.Bytes()
}

// read returns the documents that proved whole.
func read(file []byte) (whole []entry, err error) {
	r, err := backup.NewReader(bytes.NewReader(file))
	for err == nil {
		var e entry
		if e.Document, err = r.Next(); errors.Is(err, io.EOF) {
			return whole, nil
		}
		for err == nil {
			var part document.Part
			if part, err = r.Part(); err == nil {
				e.parts = append(e.parts, part)
			}
		}
		if errors.Is(err, io.EOF) {
			whole, err = append(whole, e), nil
		}
	}
	return whole, err
}

func unpack(file []byte) []byte {
	return testkit.Must(io.ReadAll(testkit.Must(gzip.NewReader(bytes.NewReader(file)))))
}

func pack(text []byte) []byte {
	var file bytes.Buffer
	w := testkit.Must(gzip.NewWriterLevel(&file, gzip.NoCompression))
	_, _ = w.Write(text)
	_ = w.Close()
	return file.Bytes()
}

func TestValuesComeBackAsTheyWere(t *testing.T) {
	if got, err := read(write(entries...)); err != nil || !reflect.DeepEqual(got, entries) {
		t.Fatalf("got %+v, %v", got, err)
	}
}

func TestNoCutOrChangedByteYieldsAWrongDocument(t *testing.T) {
	file := write(entries...)
	check := func(file []byte, faults ...error) {
		t.Helper()
		got, err := read(file)
		if len(got) > 0 && !reflect.DeepEqual(got, entries[:len(got)]) {
			t.Fatalf("got %+v", got)
		}
		for _, fault := range faults {
			if errors.Is(err, fault) && (err != nil || len(got) == len(entries)) {
				return
			}
		}
		t.Fatalf("got %d documents and %v, want one of %v", len(got), err, faults)
	}
	for i := 2; i < len(file); i++ {
		check(file[:i], backup.ErrTruncated)
		changed := bytes.Clone(file)
		changed[i] ^= 0x10
		check(changed, backup.ErrCorrupt, backup.ErrTruncated, backup.ErrNoBackup, backup.ErrNewer, nil) // gzip has bits that mean nothing
	}
	for text, i := unpack(file), 0; i < len(text); i++ {
		check(pack(text[:i]), backup.ErrTruncated)
		changed := bytes.Clone(text)
		changed[i] ^= 1
		check(pack(changed), backup.ErrCorrupt, backup.ErrTruncated, backup.ErrNoBackup)
	}
}

func TestAFaultIsNamed(t *testing.T) {
	part := document.Part{Key: "k", Version: 1}
	for want, file := range map[string][]byte{
		"not a collabhub backup":       []byte("a,b,c,d,e,f\n"),
		"is not a collabhub backup":    nil,
		"has format 2":                 pack([]byte(`{"format":"collabhub-backup","version":2}` + "\n")),
		`corrupt, after document "c"`:  append(write(entries...), write(entries...)...),
		`corrupt, in document "twice"`: write(saved("twice", part, part)),
		`corrupt, in document "ahead"`: write(saved("ahead", document.Part{Key: "k", Version: 10})),
		`corrupt, after document "a"`:  write(saved("a"), saved("*")),
	} {
		if _, err := read(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
