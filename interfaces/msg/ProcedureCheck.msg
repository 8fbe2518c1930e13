# How one run of a procedure went, or is going. All times are on the clock of the images' stamps.

string title

uint8 UNKNOWN=0
uint8 FOLLOWED=1
uint8 NOT_FOLLOWED=2
# Nothing is wrong so far, but steps remain.
uint8 UNFINISHED=3
uint8 status
# The probability that status is right.
float64 confidence
# One sentence for a person.
string reason

# Which run this is, from 1.
uint32 cycle
StepCheck[] steps
# What must not be done. Each is DONE if it was, and PENDING if it was not.
StepCheck[] forbidden

# The stamp from which the reasons count their seconds.
builtin_interfaces/Time time_origin

# Room for later releases, since no field can ever be added. Ignore names that you do not know.
Attribute[] extras
