# These questions go to the learned answerer. List other wordings of one in its brackets, in quotes.
# Delete one to leave it to the grammar.
format: ns-questions/1
questions:
  Was the part seated properly?: []
  How many knocks were needed?: []
  How did the worker look?: []
