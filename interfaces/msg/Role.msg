# Further entities of a fact, by preposition: "from", ["table1"].
string preposition
string[] entities
