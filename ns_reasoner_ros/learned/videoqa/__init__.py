"""NS-VideoQA: a static and a dynamic scene parser, which turn tracks into relations and actions.

Here they stand in for the action parser's rules, and learn a site's own verbs from labelled recordings.
"""
