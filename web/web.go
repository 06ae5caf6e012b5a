// Package web serves the built browser client and the example page.
package web

import (
	"embed"
	"io/fs"
	"net/http"
)

// The build is committed, so that Go alone makes the whole product.
//
//go:embed dist
var build embed.FS

// Handler serves the assets. They refer to each other and to the API by
// relative paths, so they work under any prefix.
func Handler() http.Handler {
	assets, _ := fs.Sub(build, "dist") // it fails only for a malformed name
	files := http.FileServerFS(assets)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		if r.URL.Path == "/" {
			// http.Redirect would make this absolute, and lose the prefix.
			header.Set("Location", "example/")
			w.WriteHeader(http.StatusFound)
			return
		}
		if r.URL.Path == "/client.js" {
			header.Set("Access-Control-Allow-Origin", "*") // a page on another origin needs this to import a module
		}
		header.Set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; frame-ancestors 'self'")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-cache")
		files.ServeHTTP(w, r)
	})
}
