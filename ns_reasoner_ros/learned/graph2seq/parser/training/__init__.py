"""Questions with their programs, and the learned parser that is trained on them."""
