// Package web serves the built browser client and the application.
package web

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"
)

// The build is committed, so that Go alone makes the whole product.
//
//go:embed dist
var build embed.FS

const (
	clientPath = "/client.js"
	// vendorPath holds the files whose names change whenever their content does.
	vendorPath = "/vendor/"
	// Articles show images from the addresses that their authors give. Nothing else may come from elsewhere.
	policy       = commonPolicy + "img-src 'self' https: http:"
	commonPolicy = "default-src 'self'; base-uri 'none'; form-action 'none'; object-src 'none'; frame-ancestors 'self'; "
	// Univer draws with images that it holds as data, and adds style elements as it runs.
	sheetPolicy = commonPolicy + "img-src 'self' data:; style-src 'self' 'unsafe-inline'"
)

type asset struct {
	plain, gzipped func() []byte
	digest         [sha256.Size]byte
}

// assets holds each file by its path. It is loaded when it is first asked for, so that start-up stays quick.
var assets = sync.OnceValue(func() map[string]func() asset {
	found := map[string]func() asset{}
	_ = fs.WalkDir(build, "dist", func(name string, entry fs.DirEntry, _ error) error { // an embedded file cannot fail
		if !entry.IsDir() {
			served := strings.TrimSuffix(strings.TrimPrefix(name, "dist"), ".gz")
			found[served] = sync.OnceValue(func() asset { return load(name) })
		}
		return nil
	})
	return found
})

// load derives the form of a file that is not embedded, once a client needs it.
func load(name string) asset {
	data, _ := build.ReadFile(name)
	embedded, digest := func() []byte { return data }, sha256.Sum256(data)
	if path.Ext(name) == ".gz" {
		return asset{plain: sync.OnceValue(func() []byte { return inflate(data) }), gzipped: embedded, digest: digest}
	}
	return asset{plain: embedded, gzipped: sync.OnceValue(func() []byte { return deflate(data) }), digest: digest}
}

func deflate(plain []byte) []byte {
	var gzipped bytes.Buffer
	w := gzip.NewWriter(&gzipped)
	_, _ = w.Write(plain)
	_ = w.Close()
	return gzipped.Bytes()
}

// inflate cannot fail on the build's files, which a test reads.
func inflate(gzipped []byte) []byte {
	r, _ := gzip.NewReader(bytes.NewReader(gzipped))
	plain, _ := io.ReadAll(r)
	return plain
}

// Handler serves the client and, if asked to, the application. Its files refer
// to each other and to the API by relative paths, so they work under any prefix.
func Handler(withApp bool) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := r.URL.Path
		if strings.HasSuffix(name, "/") {
			name += "index.html"
		}
		switch file, enabled := assets()[name], withApp || name == clientPath; {
		case enabled && file != nil:
			serve(w, r, name, file())
		case enabled && assets()[name+"/index.html"] != nil:
			// http.Redirect would make this absolute, and lose the prefix.
			w.Header().Set("Location", path.Base(name)+"/")
			w.WriteHeader(http.StatusFound)
		default:
			http.NotFound(w, r)
		}
	})
}

func serve(w http.ResponseWriter, r *http.Request, name string, file asset) {
	header := w.Header()
	if name == clientPath {
		header.Set("Access-Control-Allow-Origin", "*") // a page on another origin needs this to import a module
	}
	header.Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
	header.Set("Content-Security-Policy", policy)
	if name == "/index.html" && r.URL.Query().Has("sheet") {
		header.Set("Content-Security-Policy", sheetPolicy)
	}
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-cache")
	if strings.HasPrefix(name, vendorPath) {
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	header.Set("Vary", "Accept-Encoding")
	header.Set("ETag", fmt.Sprintf(`W/"%x"`, file.digest[:12]))
	body := file.plain
	if acceptsGzip(r) {
		header.Set("Content-Encoding", "gzip")
		body = file.gzipped
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(body()))
}

func acceptsGzip(r *http.Request) bool {
	for coding := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		if name, params, _ := mime.ParseMediaType(coding); name == "gzip" {
			weight, err := strconv.ParseFloat(params["q"], 64)
			return err != nil || weight > 0
		}
	}
	return false
}
