"""The learned parser (Graph2Seq-TDN), for wording that the grammar lacks."""
