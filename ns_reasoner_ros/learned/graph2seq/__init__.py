"""Graph2Seq-TDN: a graph-to-sequence parser, and a graph network that runs its programs on a scene.

Here the parser reads wording that the grammar lacks, and the executor tolerates faulty scenes.
"""
