"""HOSTR: attention over the tracks of objects, within clips and then across them, guided by a question.

Here it answers a site's own questions that no program expresses, after training on labelled cases.
"""
