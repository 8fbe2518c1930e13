"""Reading a picture of a node-and-line diagram."""
