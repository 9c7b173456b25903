// Package files opens input, writes output whole or not at all, and reports where input is wrong.
package files

import (
	"fmt"
	"strconv"
)

// Place is a position in a file. Line counts from 1; 0 means the file as a whole.
type Place struct {
	Path string
	Line int
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.Path
	}
	return p.Path + ":" + strconv.Itoa(p.Line)
}

// Error says what is wrong with input, where, and what the user can do about it.
type Error struct {
	Place   Place
	Problem string
	Remedy  string
}

func (e *Error) Error() string {
	message := e.Problem
	if e.Place.Path != "" {
		message = e.Place.String() + ": " + message
	}
	if e.Remedy != "" {
		message += "; " + e.Remedy
	}
	return message
}

// Errorf returns an Error at p, with the remedy first so that the problem can be formatted.
func (p Place) Errorf(remedy, problem string, args ...any) error {
	return &Error{p, fmt.Sprintf(problem, args...), remedy}
}
