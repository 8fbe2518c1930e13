"""Graph2Seq-TDN's executor: graph attention over the scene, one layer for each step of a program."""
