# Fractions of the image's width and height, from its top left corner.
float64 left
float64 top
float64 right
float64 bottom
