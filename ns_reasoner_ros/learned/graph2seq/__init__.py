"""Graph2Seq-TDN: a learned parser, and a graph network that runs programs."""
