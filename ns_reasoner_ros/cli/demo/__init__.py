"""The demo: a drawn scene, played through the real detector and the real nodes."""
