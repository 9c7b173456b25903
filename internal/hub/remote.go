// The hub serves a file at ENDPOINT/OWNER/NAME/resolve/REVISION/FILE. Its answer to HEAD gives the
// commit, and the file's hash as an etag. A renamed model or a small file is redirected within the
// hub. A large file is redirected to a content network, and its hash and size are then in the
// redirect's X-Linked-Etag and X-Linked-Size. Redirects are followed here, not by net/http, which
// would hide those headers and would pass the token on to a subdomain or another port.

package hub

import (
	"cmp"
	"context"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	connectLimit = 10 * time.Second
	maxRedirects = 10
	maxAttempts  = 3
)

// etagPattern keeps what a server sends safe to use as a file name.
var etagPattern = regexp.MustCompile(`^\w[\w-]{0,127}$`)

// remoteFile is what the hub says of a file.
type remoteFile struct {
	address *url.URL
	commit  string
	absent  bool // the commit has no such file
	etag    string
	size    int64 // -1 if unknown
}

func newTransport() *http.Transport {
	return &http.Transport{
		Proxy:           http.ProxyFromEnvironment,
		DialContext:     (&net.Dialer{Timeout: connectLimit}).DialContext,
		IdleConnTimeout: 30 * time.Second,
	}
}

func (c *Client) describe(ctx context.Context, repo, revision, file string) (remote remoteFile, err error) {
	address, err := url.Parse(c.endpoint)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return remote, errBadEndpoint
	}
	address.Path += "/" + repo + "/resolve/" + revision + "/" + file
	err = c.retry(ctx, func() (bool, error) {
		remote, err = c.describeOnce(ctx, address)
		return false, err
	})
	return remote, err
}

func (c *Client) describeOnce(ctx context.Context, address *url.URL) (remoteFile, error) {
	remote := remoteFile{address: address, size: -1}
	response, err := c.follow(ctx, http.MethodHead, address, 0, func(header http.Header) bool {
		remote.commit = cmp.Or(remote.commit, header.Get("X-Repo-Commit"))
		remote.etag = cmp.Or(remote.etag, header.Get("X-Linked-Etag"))
		if size, err := strconv.ParseInt(header.Get("X-Linked-Size"), 10, 64); err == nil {
			remote.size = size
		}
		return remote.etag != "" && remote.size >= 0
	})
	if err != nil {
		return remote, err
	}
	response.Body.Close()
	hasCommit := sha1Pattern.MatchString(remote.commit)
	if response.StatusCode == http.StatusNotFound && response.Header.Get("X-Error-Code") == "EntryNotFound" && hasCommit {
		remote.absent = true
		return remote, nil
	}
	if response.StatusCode >= 400 {
		return remote, statusError(response.StatusCode)
	}
	if remote.size < 0 {
		remote.size = response.ContentLength
	}
	remote.etag = strings.Trim(strings.TrimPrefix(cmp.Or(remote.etag, response.Header.Get("ETag")), "W/"), `"`)
	if !hasCommit || !etagPattern.MatchString(remote.etag) {
		return remote, errNotAHub
	}
	return remote, nil
}

// follow sends a request, and follows redirects until enough, if given, is content with an answer's headers.
func (c *Client) follow(ctx context.Context, method string, address *url.URL, from int64, enough func(http.Header) bool) (*http.Response, error) {
	hub := address
	for range maxRedirects {
		request, err := http.NewRequestWithContext(ctx, method, address.String(), nil)
		if err != nil {
			return nil, errNotAHub
		}
		request.Header.Set("User-Agent", "calque")
		request.Header.Set("Accept-Encoding", "identity") // sizes and ranges must count the file's own bytes
		if from > 0 {
			request.Header.Set("Range", "bytes="+strconv.FormatInt(from, 10)+"-")
		}
		if c.token != "" && address.Scheme == hub.Scheme && address.Host == hub.Host {
			request.Header.Set("Authorization", "Bearer "+c.token)
		}
		response, err := c.send(request)
		if err != nil {
			return nil, err
		}
		if enough != nil && enough(response.Header) || response.StatusCode/100 != 3 {
			return response, nil
		}
		response.Body.Close()
		if address, err = response.Location(); err != nil {
			return nil, errNotAHub
		}
	}
	return nil, errRedirects
}

// send makes one request, which fails with errStalled whenever the server is silent for too long.
func (c *Client) send(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	body := &watchedBody{limit: c.stallLimit, cancel: cancel}
	body.timer = time.AfterFunc(c.stallLimit, func() { cancel(errStalled) })
	response, err := c.transport.RoundTrip(request.WithContext(ctx))
	body.timer.Stop()
	if err != nil {
		cancel(nil)
		return nil, err
	}
	body.source, response.Body = response.Body, body
	return response, nil
}

type watchedBody struct {
	source io.ReadCloser
	limit  time.Duration
	timer  *time.Timer
	cancel context.CancelCauseFunc
}

func (b *watchedBody) Read(buffer []byte) (int, error) {
	b.timer.Reset(b.limit)
	defer b.timer.Stop()
	return b.source.Read(buffer)
}

func (b *watchedBody) Close() error {
	defer b.cancel(nil)
	return b.source.Close()
}

// retry repeats attempt after a passing failure. The count starts again whenever an attempt advances.
func (c *Client) retry(ctx context.Context, attempt func() (advanced bool, err error)) error {
	for failures := 0; ; {
		advanced, err := attempt()
		if advanced {
			failures = 0
		}
		if failures++; err == nil || !isTransient(err) || failures == maxAttempts {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(c.retryDelay << (failures - 1)):
		}
	}
}
