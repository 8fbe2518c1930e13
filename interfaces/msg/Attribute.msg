# A named value, such as color = "red".

string name

uint8 TEXT=0
uint8 BOOL=1
uint8 INTEGER=2
uint8 REAL=3
uint8 type

# TEXT is in text and the others in number, BOOL as 0 or 1.
string text
float64 number
