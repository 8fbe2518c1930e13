# Private to this package's nodes: it may change in any release.

# A frame that the scene parser has parsed, upright and made small, for the memory to show as evidence.

builtin_interfaces/Time stamp
# As in that frame's Scene.
string camera
string run
uint8[] jpeg

# Room for additions that leave the type, and so recordings of it, as they are.
Attribute[] extras
