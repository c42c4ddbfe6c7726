% What each statement means. Given:
%   <op>(I, Arguments...)  the statement at position I; a switch is 1 or 0
%   statements(N)          there are N in all
% and, so that no rule has to search the history:
%   next(I, J)             of the statements about facts, J is the next after I with its entities
%   before(X, I, J)        of the statements about values, J is the last before I that names X
%   last(X, J)             and J is the last of all that names X

% Facts, and their withdrawal. A fact is a relation and two entities.
states(I,above,X,Y) :- above(I,X,Y).
states(I,above,Y,X) :- below(I,X,Y).
states(I,member,X,G) :- member(I,X,G).
states(I,subset,G,H) :- subset(I,G,H).
states(I,disjoint,G,H; I,disjoint,H,G) :- disjoint(I,G,H).
states(I,link,P,Q; I,link,Q,P) :- link(I,P,Q).
states(I,apart,P,Q; I,apart,Q,P) :- apart(I,P,Q).
withdraws(I,above,X,Y; I,above,Y,X) :- unfix(I,X,Y).
withdraws(I,member,X,G) :- unlist(I,X,G).
withdraws(I,link,P,Q; I,link,Q,P) :- unlink(I,P,Q).

% ends(I, R, X, Y, K): K is the first statement from I on that withdraws the fact.
ends(K,R,X,Y,K) :- withdraws(K,R,X,Y).
ends(I,R,X,Y,K) :- ends(J,R,X,Y,K), next(I,J), not withdraws(I,R,X,Y).
in_force(I,R,X,Y) :- states(I,R,X,Y), not ends(I,R,X,Y,_).

% fact(R, X, Y, I, K): it is in force from I until K.
fact(R,X,Y,I,K) :- states(I,R,X,Y), ends(I,R,X,Y,K).
fact(R,X,Y,I,N) :- in_force(I,R,X,Y), statements(N).

% Values. Cell C of X `was` V just before statement I, and `is` V just after it.
was(I,C,X,V) :- is(J,C,X,V), before(X,I,J).
is(I,C,X,V) :- was(I,C,X,V), not writes(I,C,X).
final(C,X,V) :- last(X,J), is(J,C,X,V).

is(I,place,X,P) :- move(I,X,P).
is(I,place,X,P) :- was(I,place,Y,P), goes_to(I,X,Y).
goes_to(I,X,Y) :- follow(I,X,Y).
goes_to(I,X,Y; I,Y,X) :- swap(I,X,Y).

is(I,count,X,N) :- set(I,X,N).
is(I,count,X,M+N) :- was(I,count,X,M), gains(I,X,N).
is(I,count,X,N) :- was(I,count,Y,N), copy(I,X,Y).
is(I,count,X,M+N*B) :- was(I,count,X,M), add_if(I,X,N,Y), was(I,switch,Y,B).
gains(I,X,N) :- add(I,X,N).
gains(I,X,-N; I,Y,N) :- give(I,X,N,Y).

is(I,switch,X,B) :- turn(I,X,B).
is(I,switch,X,1-B) :- was(I,switch,X,B), toggle(I,X).
is(I,switch,X,B) :- was(I,switch,Y,B), match(I,X,Y).
is(I,switch,X,1-B) :- was(I,switch,Y,B), oppose(I,X,Y).
is(I,switch,X,1-B) :- was(I,switch,X,B), toggle_if(I,X,Y,P), was(I,place,Y,P).
is(I,switch,X,B) :- was(I,switch,X,B), toggle_if(I,X,Y,P), was(I,place,Y,Q), P != Q.

% reads(I, C, X, D, Y): to write C of X, statement I reads D of Y.
reads(I,place,X,place,Y) :- goes_to(I,X,Y).
reads(I,count,X,count,X) :- gains(I,X,_).
reads(I,count,X,count,Y) :- copy(I,X,Y).
reads(I,count,X,count,X; I,count,X,switch,Y) :- add_if(I,X,_,Y).
reads(I,switch,X,switch,X) :- toggle(I,X).
reads(I,switch,X,switch,Y) :- match(I,X,Y).
reads(I,switch,X,switch,Y) :- oppose(I,X,Y).
reads(I,switch,X,switch,X; I,switch,X,place,Y) :- toggle_if(I,X,Y,_).
writes(I,C,X) :- reads(I,C,X,_,_).
writes(I,place,X) :- move(I,X,_).
writes(I,count,X) :- set(I,X,_).
writes(I,switch,X) :- turn(I,X,_).

% fault(I, Why): the history cannot be so.
fault(I,"reads a value that was never stated") :- reads(I,_,_,D,Y), not was(I,D,Y,_).
fault(I,"makes a count negative") :- is(I,count,X,N), N < 0, writes(I,count,X).
fault(I,"withdraws a fact that is not in force") :- withdraws(I,_,_,_), not fact(_,_,_,_,I).
