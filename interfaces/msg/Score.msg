# How well a word fits: a label, a state or a verb.
string name
float64 value
