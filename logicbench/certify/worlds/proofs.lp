% What proves an answer. Only what the walks from the query's entities reach is derived. Given:
%   goal(Answer, R, X, Y)   Answer is proved if R holds of X and Y
%   accepts(R, S)           a walk that proves R may end in state S of its automaton
%   cite(I)                 the row's proof cites statement I
% and, compiled from the laws, one rule for each move of those automata:
%   step(From, To, By)      a walk goes on by a statement in force, or by value(Cell, Owner, Value)
% A point of a walk is at(R, First entity, State, Present entity).

begins(at(R,X,0,X)) :- goal(_,R,X,_).
finishes(Answer,at(R,X,S,Y)) :- goal(Answer,R,X,Y), accepts(R,S).

reached(Point) :- begins(Point).
reached(To) :- step(_,To,_).
proves(Answer) :- finishes(Answer,Point), reached(Point).

% The final values on walks that prove something, and the statements that they rest on.
useful(Point) :- finishes(_,Point), reached(Point).
useful(From) :- useful(To), step(From,To,_).
needs_value(C,X,V) :- step(_,To,value(C,X,V)), useful(To).
rests_on(J,C,X) :- needs_value(C,X,_), last(X,J).
rests_on(J,C,X) :- rests_on(I,C,X), not writes(I,C,X), before(X,I,J).
rests_on(J,D,Y) :- rests_on(I,C,X), reads(I,C,X,D,Y), before(Y,I,J).
slice(I) :- rests_on(I,C,X), writes(I,C,X).

% The same walks, over the cited statements alone.
slice_is_incomplete :- slice(I), not cite(I).
cited(value(C,X,V)) :- needs_value(C,X,V), not slice_is_incomplete.
cited(I) :- cite(I).
cited_reached(Point) :- begins(Point).
cited_reached(To) :- cited_reached(From), step(From,To,By), cited(By).
cited_proves :- finishes(_,Point), cited_reached(Point).
