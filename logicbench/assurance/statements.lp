% What each statement means. Given:
%   <op>(I, Arguments...)  the Ith statement; a switch is 1 or 0
%   before(X, I, J)        J is the last statement before I that names X
%   last(X, J)             J is the last statement of all that names X

% Facts, and their withdrawal.
states(I, above(X,Y)) :- above(I,X,Y).
states(I, above(Y,X)) :- below(I,X,Y).
states(I, member(X,G)) :- member(I,X,G).
states(I, subset(G,H)) :- subset(I,G,H).
states(I, (disjoint(G,H); disjoint(H,G))) :- disjoint(I,G,H).
states(I, (link(P,Q); link(Q,P))) :- link(I,P,Q).
states(I, (apart(P,Q); apart(Q,P))) :- apart(I,P,Q).
withdraws(I, (above(X,Y); above(Y,X))) :- unfix(I,X,Y).
withdraws(I, member(X,G)) :- unlist(I,X,G).
withdraws(I, (link(P,Q); link(Q,P))) :- unlink(I,P,Q).

ends(I,F,J) :- states(I,F), withdraws(_,F), J = #min { K : withdraws(K,F), K > I }, J < #sup.
in_force(I,F) :- states(I,F), not ends(I,F,_).

% Values. `was` holds just before statement I, and `is` just after it.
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

% The slice of a final value that some proof needs.
rests_on(v(C,X),J,C,X) :- needs_value(C,X), last(X,J).
rests_on(R,J,C,X) :- rests_on(R,I,C,X), not writes(I,C,X), before(X,I,J).
rests_on(R,J,D,Y) :- rests_on(R,I,C,X), reads(I,C,X,D,Y), before(Y,I,J).
slice(R,I) :- rests_on(R,I,C,X), writes(I,C,X).

% fault(I, Why): the history cannot be so.
fault(I,"reads a value that was never stated") :- reads(I,_,_,D,Y), not was(I,D,Y,_).
fault(I,"makes a count negative") :- is(I,count,X,N), writes(I,count,X), N < 0.
fault(I,"withdraws a fact that is not in force") :- withdraws(I,_), not ends(_,_,I).
clash("an ordering runs in a circle") :- now_over(X,X).
clash("someone is in two disjoint groups") :- now_inside(X,G), now_disjoint(G,H), now_inside(X,H).
clash("a group is provably empty") :- now_disjoint(G,H), now_within(K,G), now_within(K,H).
clash("a route joins two places that are apart") :- now_apart(P,Q), now_connected(P,Q).

% Any set of statements may be cited. Given `fewer_than(N)` and `shorter`, only smaller sets.
{ cite(I) } :- citable(I).
citable(I) :- slice(_,I).
:- not cited_proves(true), not cited_proves(false).
#external shorter. [free]
:- shorter, fewer_than(N), #count { I : cite(I) } >= N.
