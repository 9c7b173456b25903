// Command calque takes a language application to a new language.
package main

import (
	"os"

	"calque/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
