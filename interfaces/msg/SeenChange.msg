# Private to this package's nodes: it may change in any release.

# What was done to a thing, as the pixels of its place show. It is known some frames after its end.
string verb
string thing
builtin_interfaces/Time start
builtin_interfaces/Time end
float64 certainty
# The id of the person, or empty if nobody was seen.
string handler
# What it was "on" or "in" before a take, or is after being put down. Both may be empty.
string preposition
string place
