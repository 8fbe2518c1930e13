# An entity that an answer is about.

string id
string label

# The frame of position. Empty means REP 103 from the viewer: x away, y left, z up.
string frame
bool has_position
geometry_msgs/Point position

bool has_last_seen
builtin_interfaces/Time last_seen
