# Private to this package's nodes: it may change in any release.

Entity entity
Box box

bool present
# When they came into view, or else when they left it.
builtin_interfaces/Time since

# False for a hand or an arm alone.
bool has_body
Box[] hands

# Probabilities measured on this very frame, such as "sitting". Most frames have none.
Score[] cues
# Measured on this very frame, where the whole body shows: x, y and the probability of being in sight,
# for each of MediaPipe's 33 joints.
float64[] joints
# Lost away from any edge or door, so they have not left.
bool is_hidden

# Room for additions that leave the type, and so recordings of it, as they are.
Attribute[] extras
