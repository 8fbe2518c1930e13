# What became of one step of a procedure.

# From 1.
uint32 number
string text

uint8 UNKNOWN=0
uint8 DONE=1
uint8 SKIPPED=2
uint8 OUT_OF_ORDER=3
uint8 NEXT=4
uint8 PENDING=5
uint8 status
# The probability that status is right.
float64 confidence
# One sentence for a person.
string reason
# Whether it breaks the procedure. A late step does, though it is done. A skipped optional one does not.
bool is_fault
Evidence[] evidence
# Why it is UNKNOWN: one of Answer's CAUSE_ values.
uint8 cause

# Room for later releases, since no field can ever be added. Ignore names that you do not know.
Attribute[] extras
