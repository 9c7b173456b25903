// The rest of the package returns bare causes. This file decides which are worth another attempt,
// and words each for the user.

package hub

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"

	"calque/internal/files"
)

var (
	errNoSuchFile  = errors.New("no such file")
	errStalled     = errors.New("the server stopped answering")
	errCorrupt     = errors.New("the download does not match its size or checksum")
	errNotAHub     = errors.New("the server does not answer as a model hub does")
	errRedirects   = errors.New("too many redirects")
	errBadEndpoint = errors.New("HF_ENDPOINT is not a web address")
)

// statusError is an HTTP status other than success.
type statusError int

func (e statusError) Error() string {
	return fmt.Sprintf("HTTP %d %s", int(e), http.StatusText(int(e)))
}

// staleError means that the hub no longer has the commit of the files that are cached in dir.
type staleError struct{ dir string }

func (staleError) Error() string { return "the hub no longer has the version that is partly cached" }

func isUnreachable(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && (failure.Op == "dial" || failure.Op == "proxyconnect")
}

func isDiskError(err error) bool {
	return errors.As(err, new(*fs.PathError)) || errors.As(err, new(*os.LinkError)) || errors.As(err, new(*files.Error))
}

func isUntrusted(err error) bool { return errors.As(err, new(*tls.CertificateVerificationError)) }

func isTransient(err error) bool {
	if status, ok := errors.AsType[statusError](err); ok {
		return status >= 500 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout
	}
	return !isUnreachable(err) && !isDiskError(err) && !isUntrusted(err) &&
		err != errNotAHub && err != errRedirects && err != errBadEndpoint
}

func noSuchFile(repo, file string) error {
	return fmt.Errorf("%s: %s was %w in this model; check that it is a translation model", repo, file, ErrNotFound)
}

func (c *Client) explain(ctx context.Context, repo, file string, err error) error {
	host := "the hub"
	if address, err := url.Parse(c.endpoint); err == nil && address.Host != "" {
		host = address.Host
	}
	status, _ := errors.AsType[statusError](err)
	stale, isStale := errors.AsType[staleError](err)
	remedy := "run the command again, which resumes the download"
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == errNoSuchFile:
		return noSuchFile(repo, file)
	case status == http.StatusNotFound:
		return fmt.Errorf("%s: %s was %w on %s; check the model's name", repo, file, ErrNotFound, host)
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		remedy = "if the model is private or gated, set HF_TOKEN"
		if c.token != "" {
			remedy = "that your token (HF_TOKEN, or the saved login) is valid and may read it"
		}
		return fmt.Errorf("%s: %w by %s (%v); check the model's name, and %s", repo, ErrDenied, host, status, remedy)
	case isUnreachable(err):
		return fmt.Errorf("%s: %s is not in the cache, and %s seems %w (%v); check the network, or give the path of a folder that holds the model",
			repo, file, host, ErrOffline, err)
	case isStale:
		remedy = "delete " + stale.dir + " and run the command again"
	case isDiskError(err):
		remedy = "check the space and permissions there, or set HF_HOME to another folder"
	case isUntrusted(err):
		remedy = "if a proxy signs your connections, install its certificate or set SSL_CERT_FILE"
	case err == errBadEndpoint:
		remedy = "unset it, or start it with https://"
	case err == errNotAHub || err == errRedirects:
		remedy = "check HF_ENDPOINT and any proxy"
	case err == errCorrupt:
		remedy = "run the command again, and if this persists check HF_ENDPOINT and any proxy"
	}
	return fmt.Errorf("%s: cannot download %s from %s: %w; %s", repo, file, host, err, remedy)
}
