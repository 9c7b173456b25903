// Package examples holds the sample assistant that calque demo ports.
package examples

import _ "embed"

// Airline is a small assistant in Rasa's format.
//
//go:embed airline.yml
var Airline []byte
