package cli

import "calque/nlu"

func overruleOntology(o *nlu.Ontology, path string) error { return nil }
