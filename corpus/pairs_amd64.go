package corpus

import "golang.org/x/sys/cpu"

func addLines(planes, tile []tileLine, features []int32) {
	if cpu.X86.HasAVX2 {
		addLinesAVX2(planes, tile, features)
	} else {
		addLinesPlain(planes, tile, features)
	}
}

func readPlanes(counts *[tileWidth]uint32, planes []tileLine) {
	if cpu.X86.HasAVX2 && len(planes) <= 16 {
		readPlanesAVX2(counts, planes)
	} else {
		readPlanesPlain(counts, planes)
	}
}

// addLinesAVX2 needs five planes or more, the first four zero, and whole groups of features.
//
//go:noescape
func addLinesAVX2(planes, tile []tileLine, features []int32)

// readPlanesAVX2 needs from 1 to 16 planes.
//
//go:noescape
func readPlanesAVX2(counts *[tileWidth]uint32, planes []tileLine)
