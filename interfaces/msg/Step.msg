# One step of an answer's program, and what it gave.
string program
string result
