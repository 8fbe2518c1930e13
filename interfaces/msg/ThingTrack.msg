# Private to this package's nodes: it may change in any release.

Entity entity
Box box
# From the vocabulary: "fixed", "drink" and so on.
string[] traits

uint8 AT_REST=0
# Someone is in front of its place.
uint8 HIDDEN=1
# In someone's hands.
uint8 LOOSE=2
uint8 GONE=3
uint8 OUT_OF_VIEW=4
uint8 condition
# When the condition began, which is often known only some frames later.
builtin_interfaces/Time since
# The probability that the camera saw it come into this condition, and did not merely find it so.
float64 witnessed
# The id of the person who was in contact with it then, or empty.
string handler

# Measured on this very frame: "open", by its look alone.
Score[] cues
# When it last came into the scene, which may be long before it was found.
builtin_interfaces/Time present_since

# Room for additions that leave the type, and so recordings of it, as they are.
Attribute[] extras
