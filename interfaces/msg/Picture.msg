# A frame with the persons and things that matter outlined.

# What it shows, for a person to read.
string caption
string camera
# A JPEG. Its header has the frame's own stamp.
sensor_msgs/CompressedImage image

# Room for later releases, since no field can ever be added. Ignore names that you do not know.
Attribute[] extras
