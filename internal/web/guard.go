// The guard stands between any web page that the user visits and a server on their machine.
//
//   - The Host header must name the server, so a foreign name that resolves to it gets nothing.
//   - A request that a browser sends for another site is refused, unless it only follows a link.
//   - If there is a token, every path but /health needs it. A browser gives it once, in the query
//     of the first page, and trades it for a cookie that scripts cannot read.

package web

import (
	"bytes"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"calque/nlu"
)

// maxPeekBytes is how much of a stranger's request is read in search of Rasa's token.
const maxPeekBytes = 2 * nlu.MaxTextBytes

var securityHeaders = http.Header{
	"Content-Security-Policy": {"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"},
	"Cross-Origin-Resource-Policy": {"same-origin"},
	"X-Content-Type-Options":       {"nosniff"},
	"Referrer-Policy":              {"same-origin"},
	"Cache-Control":                {"no-store"},
}

type guard struct {
	hosts []string
	token string
	// A browser sends a host's cookies to all its ports, so each server names its own.
	cookie http.Cookie
}

func newGuard(hosts []string, token string, port int) guard {
	g := guard{hosts: []string{"localhost"}, token: token}
	for _, host := range hosts {
		g.hosts = append(g.hosts, hostName(host))
	}
	g.cookie = http.Cookie{
		Name: fmt.Sprint("calque-", port), Value: fmt.Sprintf("%x", sha256.Sum256([]byte(token))),
		Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode,
	}
	return g
}

func (g guard) protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, values := range securityHeaders {
			w.Header()[name] = values
		}
		switch {
		case !g.knowsHost(r):
			refuse(w, r, problemf(http.StatusForbidden, "the server is not known as %q; if it should be, start it with --allow-host", hostName(r.Host)))
		case isForeign(r):
			refuse(w, r, problemf(http.StatusForbidden, "requests from the pages of other sites are refused"))
		case g.token == "" || r.URL.Path == healthPath:
			next.ServeHTTP(w, r)
		case r.Method == http.MethodGet && r.URL.Path == "/" && same(r.URL.Query().Get("token"), g.token):
			http.SetCookie(w, &g.cookie)
			http.Redirect(w, r, "/", http.StatusSeeOther)
		case g.hasToken(r):
			next.ServeHTTP(w, r)
		default:
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, r, problemf(http.StatusUnauthorized, "the token is missing or wrong; send Authorization: Bearer TOKEN, or open /?token=TOKEN in a browser"))
		}
	})
}

func hostName(host string) string {
	return strings.ToLower(strings.TrimSuffix((&url.URL{Host: host}).Hostname(), "."))
}

// knowsHost accepts the given names, loopback, and the address at which the request arrived.
func (g guard) knowsHost(r *http.Request) bool {
	name := hostName(r.Host)
	if slices.Contains(g.hosts, name) {
		return true
	}
	address, err := netip.ParseAddr(name)
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return err == nil && (address.IsLoopback() || local != nil && address == local.AddrPort().Addr().Unmap())
}

func isForeign(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		return !strings.EqualFold(origin, "http://"+r.Host) && !strings.EqualFold(origin, "https://"+r.Host)
	}
	site := r.Header.Get("Sec-Fetch-Site")
	followsLink := r.Method == http.MethodGet && r.URL.Path == "/" && r.Header.Get("Sec-Fetch-Mode") == "navigate"
	return (site == "cross-site" || site == "same-site") && !followsLink
}

func (g guard) hasToken(r *http.Request) bool {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") && same(token, g.token) {
		return true
	}
	if cookie, err := r.Cookie(g.cookie.Name); err == nil && same(cookie.Value, g.cookie.Value) {
		return true
	}
	return isRasa(r) && (same(r.URL.Query().Get("token"), g.token) || same(tokenInBody(r), g.token))
}

// tokenInBody finds the token where Rasa's nlu endpoint puts it, and leaves the body to be read again.
func tokenInBody(r *http.Request) string {
	var seen bytes.Buffer
	var body struct{ Token string }
	json.NewDecoder(io.TeeReader(io.LimitReader(r.Body, maxPeekBytes), &seen)).Decode(&body) // a bad body has no token
	r.Body = io.NopCloser(io.MultiReader(&seen, r.Body))
	return body.Token
}

func same(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}
