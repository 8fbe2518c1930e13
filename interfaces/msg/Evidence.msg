# The fact in words, without its times: "person take cup".
string text
Fact fact
