// A key belongs to one origin, and goes nowhere else. Its variable names the host and port, so a
// mistyped or unfamiliar address gets no key. OPENAI_API_KEY follows the rule of OpenAI's own
// clients: it is for OPENAI_BASE_URL if that is set, and else for OpenAI.

package remote

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
)

const (
	openAI         = "https://api.openai.com"
	exampleAddress = "http://localhost:8080/v1 or https://HOST/v1#MODEL"
)

var (
	// nameableHost leaves out the hosts that could share a variable with another.
	nameableHost = regexp.MustCompile(`^(?:[a-z0-9]+(?:(?:\.|-+)[a-z0-9]+)*|\[::1\])(?::\d+)?$`)
	hostSpelling = strings.NewReplacer("[::1]", "LOCALHOST", ".", "_", ":", "_", "-", "__")
	printableKey = regexp.MustCompile(`^[!-~]*$`)
)

// IsAddress reports whether a translator's name is that of a server.
func IsAddress(name string) bool { return strings.Contains(name, "://") }

type endpoint struct {
	base          string // with no final slash
	model         string
	key, variable string // the variable is where the key is, or would be
	isLocal       bool
}

// parseEndpoint's errors never repeat the address, which may hold a secret.
func parseEndpoint(address string, getenv func(string) string) (endpoint, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return endpoint{}, errors.New("the translator's address is not an http or https URL; write it as " + exampleAddress)
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	e := endpoint{model: u.Fragment, isLocal: ip.IsLoopback() || strings.EqualFold(u.Hostname(), "localhost")}
	scheme, host := originOf(u)
	if nameableHost.MatchString(host) {
		e.variable = "CALQUE_API_KEY_" + strings.ToUpper(hostSpelling.Replace(host))
	}
	if meant, err := url.Parse(cmp.Or(getenv("OPENAI_BASE_URL"), openAI)); err == nil && getenv(e.variable) == "" {
		if meantScheme, meantHost := originOf(meant); meantScheme == scheme && meantHost == host {
			e.variable = "OPENAI_API_KEY"
		}
	}
	if u.User != nil || u.RawQuery != "" {
		return endpoint{}, fmt.Errorf("the translator's address has a user, a password or a query; remove it, and %s", e.keyAdvice())
	}
	path := strings.TrimSuffix(strings.TrimRight(u.EscapedPath(), "/"), "/chat/completions")
	e.base, e.key = scheme+"://"+host+cmp.Or(path, "/v1"), strings.TrimSpace(getenv(e.variable))
	switch {
	case !printableKey.MatchString(e.key):
		return endpoint{}, fmt.Errorf("%s holds a space or a character that is not ASCII; set it to the key alone", e.variable)
	case e.key != "" && scheme == "http" && !e.isLocal:
		return endpoint{}, fmt.Errorf("the key in %s would travel to %s unencrypted; use https, or unset it", e.variable, host)
	}
	return e, nil
}

func originOf(u *url.URL) (scheme, host string) {
	return u.Scheme, strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
}

func (e endpoint) keyAdvice() string {
	if e.variable == "" {
		return "set OPENAI_BASE_URL to the address and OPENAI_API_KEY to its key"
	}
	return "set " + e.variable + " to the server's key"
}
