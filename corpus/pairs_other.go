//go:build !amd64

package corpus

func addLines(planes, tile []tileLine, features []int32) { addLinesPlain(planes, tile, features) }

func readPlanes(counts *[tileWidth]uint32, planes []tileLine) { readPlanesPlain(counts, planes) }
