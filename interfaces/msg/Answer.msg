# All times are on the clock of the images' stamps.

uint8 UNKNOWN=0
uint8 ANSWERED=1
uint8 AMBIGUOUS=2
uint8 NOT_UNDERSTOOD=3
uint8 status

# The short answer: "yes", "3", "before", "red cup, box". Empty unless ANSWERED.
string text
# The probability that text is right.
float64 confidence
# One sentence for a person.
string reason

# Why there is no answer. Later releases may add values.
uint8 CAUSE_NONE=0
uint8 CAUSE_NOT_WATCHING=1
uint8 CAUSE_OUT_OF_VIEW=2
uint8 CAUSE_NOT_LOOKED_FOR=3
uint8 CAUSE_FORGOTTEN=4
uint8 CAUSE_LOW_CONFIDENCE=5
uint8 CAUSE_TIMED_OUT=6
uint8 CAUSE_BAD_REQUEST=7
# What was supposed cannot be done.
uint8 CAUSE_IMPOSSIBLE=8
# The question takes for granted something that is not so.
uint8 CAUSE_FALSE_PREMISE=9
uint8 cause

# The answer for a program. A false truth means "no" only when has_truth is set.
bool has_truth
bool truth
bool has_number
float64 number
Referent[] entities

# The moment that the answer describes.
bool has_as_of
builtin_interfaces/Time as_of
# The stamp from which reason, trace, files and the command line count their seconds.
builtin_interfaces/Time time_origin

string understood_as
string program
Evidence[] evidence
Step[] trace

# "learned" if a learned part read the question, predicted a step or estimated the answer. "estimated" for what has not
# happened yet. Otherwise "exact" where something was supposed, and empty where not.
# Then what a supposition takes for granted.
string method
Assumption[] assumptions

# Room for later releases, since no field can ever be added. Ignore names that you do not know.
Attribute[] extras
