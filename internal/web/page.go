package web

import (
	"embed"
	"net/http"
	"path"
)

// assets are served as they are written: ES modules and CSS, with no build step.
//
//go:embed assets
var assets embed.FS

// assetTypes spares asking the system, whose table is often wrong about scripts on Windows.
var assetTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml",
}

// pageMux returns routes that serve one page at the root, and the assets.
func pageMux(page string) *http.ServeMux {
	send := func(w http.ResponseWriter, r *http.Request, name string) {
		content, err := assets.ReadFile("assets/" + name)
		if err != nil {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", assetTypes[path.Ext(name)])
		w.Write(content)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { send(w, r, page) })
	mux.HandleFunc("GET /assets/{name...}", func(w http.ResponseWriter, r *http.Request) { send(w, r, r.PathValue("name")) })
	return mux
}
