"""The learned relation and action parsers at run time. `training` makes their networks."""
