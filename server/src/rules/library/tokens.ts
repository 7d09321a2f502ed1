// Other algorithms that pass a token.
export const RAYMOND = `# Raymond 1989. toward(holder) is the first hop to the first holder, on the scenario's tree.
algorithm raymond {
  var dir: site = toward(holder)
  var waiting: queue of site = []
  var asked: bool = false
  message Request
  message Token
  token held when dir = self, carried by Token

  procedure serve {
    if dir = self and not eating and waiting != [] {
      dir := head(waiting); waiting := tail(waiting); asked := false
      if dir = self { enter } else { send Token to dir }
    }
    if dir != self and waiting != [] and not asked { send Request to dir; asked := true }
  }
  on request { append self to waiting; serve }
  on Request from j { append j to waiting; serve }
  on Token { dir := self; serve }
  on release { serve }
}
`;

export const SUZUKI_KASAMI = `# Suzuki and Kasami 1985. LN and Q travel in the token; 'reset' clears the dead copies, which would split states.
algorithm suzuki-kasami {
  var RN: map of counter = 0
  var LN: map of counter = 0
  var Q: queue of site = []
  var hasToken: bool = self = holder
  message Request(n: counter)
  message Token(ln: map of counter, q: queue of site)
  token held when hasToken, carried by Token

  procedure pass(j: site) { send Token(LN, Q) to j; hasToken := false; reset LN; reset Q }
  on request {
    if hasToken { enter }
    else { RN[self] := RN[self] + 1; send Request(RN[self]) to others }
  }
  on Request(n) from j {
    RN[j] := max(RN[j], n)
    if hasToken and thinking and RN[j] = LN[j] + 1 { pass(j) }
  }
  on Token(ln, q) { hasToken := true; LN := ln; Q := q; enter }
  on release {
    LN[self] := RN[self]
    for j in others {   # in order of declaration, which turns symmetry off
      if j not in Q and RN[j] = LN[j] + 1 { append j to Q }
    }
    if Q != [] { let j = head(Q); Q := tail(Q); pass(j) }
  }
}
`;

export const TOKEN_RING = `# Le Lann 1977. The token goes round the sites for ever, and a hungry site keeps it while it eats.
algorithm token-ring {
  const successor: site = after(self)
  var hasToken: bool = self = holder
  message Token
  token held when hasToken, carried by Token

  procedure pass { hasToken := false; send Token to successor }
  on start { if hasToken { pass } }
  on Token {
    hasToken := true
    if hungry { enter }
    else { pass }
  }
  on release { pass }
}
`;
