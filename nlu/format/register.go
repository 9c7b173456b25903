package format

// Register adds formats from a package that lies above this one. Call it from an init function.
func Register(added ...*Format) { register(added...) }

// inForm returns the document in the format f, if that is its twin, and else as it is.
func (d *Document) inForm(f *Format) (*Document, error) {
	if d.Format.Twin == "" || d.Format.Twin != f.Name {
		return d, nil
	}
	tree := d.tree.Clone()
	if err := f.FromTwin(tree); err != nil {
		return nil, err
	}
	return Open(tree, f.Name)
}
