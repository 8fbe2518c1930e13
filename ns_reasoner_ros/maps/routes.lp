% Each answer set is one route that passes no place twice.
% Given: link(A, B), start(A), goal(A), via(A) and cost(A, C). Places are numbers.
#defined link/2. #defined via/1. #defined cost/2.

arc(A, B) :- link(A, B).
arc(B, A) :- link(A, B).

% The route grows from the start, a step at a time, and ends at a goal.
at(A) :- start(A).
at(B) :- step(_, B).
{ step(A, B) : arc(A, B), not start(B); end(A) : goal(A) } = 1 :- at(A).

% No place is entered twice.
:- at(B), 2 { step(A, B) : arc(A, B) }.

% It passes every place that it was asked to.
:- via(A), not at(A).

% With costs given, only the cheapest is wanted.
#minimize { C, A : at(A), cost(A, C), not start(A) }.

#show step/2.
