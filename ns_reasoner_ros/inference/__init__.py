"""Neural networks behind one Engine protocol, and the folder that holds them."""
