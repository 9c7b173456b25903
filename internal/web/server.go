// Package web holds Calque's two HTTP servers: the JSON API with its search page, and the review
// page. Both stand behind one guard. No request names a file, a model or a URL: all that a server
// can reach is opened before it starts.
package web

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"golang.org/x/net/netutil"
)

const (
	maxConnections = 4096
	maxHeaderBytes = 64 << 10
	headerTimeout  = 10 * time.Second
	// transferTimeout is the time to send a whole request, or to take a whole answer.
	transferTimeout = 30 * time.Second
	idleTimeout     = 2 * time.Minute
	minTokenLength  = 16
)

// Access says where a server listens, and who may use it.
type Access struct {
	Address string   // host:port; port 0 picks a free one
	Hosts   []string // more names by which clients know the server, as behind a proxy
	// Token, if empty, is generated for a server that other machines can reach.
	Token string
}

// Server is a bound socket and the rules for using it.
type Server struct {
	listener  net.Listener
	guard     guard
	host      string // as the user gave it
	generated bool
}

// Listen binds the address. Clients wait until Serve is called.
func Listen(access Access) (*Server, error) {
	host, _, err := net.SplitHostPort(access.Address)
	if err != nil {
		return nil, fmt.Errorf("%q is not an address; write it as 127.0.0.1:8080", access.Address)
	}
	if access.Token != "" && len(access.Token) < minTokenLength {
		return nil, fmt.Errorf("the token could be guessed; use one of %d characters or more", minTokenLength)
	}
	listener, err := net.Listen("tcp", access.Address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	bound := listener.Addr().(*net.TCPAddr)
	s := &Server{listener: netutil.LimitListener(listener, maxConnections), host: host}
	if host == "" || bound.IP.IsUnspecified() {
		s.host = "localhost"
	}
	if s.generated = access.Token == "" && (!bound.IP.IsLoopback() || len(access.Hosts) > 0); s.generated {
		access.Token = rand.Text()
	}
	s.guard = newGuard(append([]string{s.host}, access.Hosts...), access.Token, bound.Port)
	return s, nil
}

// URL returns the address to open. It holds the token only if nobody else knows that yet.
func (s *Server) URL() string {
	port := strconv.Itoa(s.listener.Addr().(*net.TCPAddr).Port)
	address := url.URL{Scheme: "http", Host: net.JoinHostPort(s.host, port), Path: "/"}
	if s.generated {
		address.RawQuery = "token=" + s.guard.token
	}
	return address.String()
}

// Close frees the address of a server that will not serve.
func (s *Server) Close() error { return s.listener.Close() }

// Serve answers until ctx ends, and then finishes the requests that it has begun. timeout is the
// longest that handler works on one. Only failures are logged, and never with a request's content.
func (s *Server) Serve(ctx context.Context, handler http.Handler, timeout time.Duration, failures io.Writer) error {
	server := &http.Server{
		Handler:           s.guard.protect(handler),
		MaxHeaderBytes:    maxHeaderBytes,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       transferTimeout,
		WriteTimeout:      timeout + 2*transferTimeout,
		IdleTimeout:       idleTimeout,
		ErrorLog:          log.New(failures, "", log.LstdFlags),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(s.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), server.WriteTimeout)
	defer cancel()
	if err := server.Shutdown(grace); err != nil {
		return errors.Join(errors.New("some requests were still running, and were cut off"), server.Close())
	}
	return nil
}
