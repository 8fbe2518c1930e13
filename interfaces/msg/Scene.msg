# Private to this package's nodes: it may change in any release.

# What the scene parser sees in one frame.

# The image's own header, with the time of receipt where its stamp was zero.
std_msgs/Header header
# The scene parser's own clock when the frame arrived.
builtin_interfaces/Time received

string camera
# Changes whenever the tracks start afresh.
string run
uint32 width
uint32 height
# Everything that was looked for.
string[] labels
# Nothing can be seen: the lens is covered, or the room is dark.
bool covered

# The frame of the entities' positions and the viewpoint's pose. Empty means REP 103 from the camera:
# x away, y left, z up.
string position_frame
Viewpoint viewpoint

PersonTrack[] persons
ThingTrack[] things
Relation[] relations
Appearance[] appearances
Zone[] zones
SeenChange[] changes
# Ids of things that have turned out to be another one.
string[] retracted

# Room for additions that leave the type, and so recordings of it, as they are.
Attribute[] extras
