// Command calque-cluster runs Calque's corpus-scale jobs on Apache Beam.
package main

import (
	"os"

	"calque/cluster"
)

func main() { os.Exit(cluster.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
