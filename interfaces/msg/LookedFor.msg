# What perception would have reported, had it been there.
string[] labels
# Verbs, relations and states alike.
string[] verbs
string[] attributes
