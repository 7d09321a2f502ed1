// Naimi-Trehel with several tokens, for ad hoc networks.
export const MANET_1 = `# Modification 1 of Oubbati's thesis (2011): an idle holder announces itself, and orphans adopt it. It can deadlock.
# An orphan is a site whose father is 'none': it has heard of no holder yet.
algorithm manet-1 {
  var father: site? = if self in holders then nil else if parent(self) != nil then parent(self) else none
  var next: site? = nil
  var hasToken: bool = self in holders
  message Request(j: site)
  message Token
  message Information(j: site)
  token held when hasToken, carried by Token

  procedure eat { enter }
  procedure grant(j: site) { hasToken := false; send Token to j }
  procedure enqueue(j: site) { next := j }
  procedure pass(j: site) {
    if father != none { send Request(j) to father }
    else {
      choose k in (if neighbours = {} then others else neighbours)
      send Request(j) to k
    }
  }
  procedure forward(j: site) { pass(j) }
  procedure ask { pass(self) }
  procedure seek {
    if father = nil { eat }
    else { ask; father := nil }
  }
  procedure route(j: site) {
    if father != nil { forward(j) }
    else if not thinking { enqueue(j) }
    else { grant(j) }
    father := j
  }

  on start { if hasToken { send Information(self) to neighbours } }
  on request { seek }
  on Request(j) { route(j) }
  on Token { hasToken := true; if hungry { eat } }
  on Information(j) { if father = none { father := j } }
  on release {
    if next != nil { send Token to next; hasToken := false; next := nil }
    else { send Information(self) to neighbours }
  }

  # i -> j says that i waits for j.
  relation waits {
    for i in sites {
      if i.thinking and i.father in sites { i -> i.father }
      if i.next != nil { i.next -> i }
    }
    for Request(i) to j in flight { i -> j }
  }

  # A scenario turns one of these faults on with 'mutate NAME'.
  mutation forget-next {
    procedure enqueue(j: site) { }
  }
  mutation no-reversal {
    procedure route(j: site) {
      if father != nil { forward(j) }
      else if not thinking { enqueue(j); father := j }
      else { grant(j); father := j }
    }
  }
  mutation keep-father {
    procedure seek {
      if father = nil { eat }
      else { ask }
    }
  }
  mutation keep-next {
    on release {
      if next != nil { send Token to next; hasToken := false }
      else { send Information(self) to neighbours }
    }
  }
  mutation grant-while-busy {
    procedure enqueue(j: site) { grant(j) }
  }
  mutation drop-token {
    on release {
      if next != nil { hasToken := false; next := nil }
      else { send Information(self) to neighbours }
    }
  }
}
`;

export const MANET_2 = `# Modifications 1 and 2 of Oubbati's thesis (2011): a site remembers other holders as spares,
# and turns to one when its father's token is taken. It can deadlock, even with no orphans.
algorithm manet-2 extends manet-1 {
  var spares: queue of site = []
  message Reject(j: site)

  procedure eat { send Reject(self) to neighbours; enter }
  procedure grant(j: site) { hasToken := false; send Token to j; send Reject(self) to neighbours }
  procedure remember(j: site) {
    if j != self and j != father and j not in spares { append j to spares }
  }

  on Information(j) {
    if father = none { father := j }
    else { remember(j) }
  }
  on Reject(j) {
    if father != j { remove j from spares }
    else if spares != [] { father := head(spares); spares := tail(spares) }
  }
}
`;

export const MANET_REPAIRED = `# Ours: manet-2 without its deadlocks. A spare is only a hint, and an orphan waits for a father instead of guessing.
algorithm manet-repaired extends manet-2 {
  # A site that has forwarded a request must queue behind it, or two sites could swap the token past it for ever.
  var pinned: bool = false
  message Try(j: site, fallback: site)

  procedure forward(j: site) { pass(j); pinned := true }
  procedure ask {
    let target = father
    if spares != [] and not pinned { target := head(spares); spares := tail(spares) }
    if target = father { send Request(self) to father }
    else { send Try(self, father) to target }
  }
  procedure seekUnlessOrphan {
    if hungry and father != none { seek; pinned := false }
  }

  on start {
    if hasToken { send Information(self) to neighbours }
    else if father != none { send Information(self) to {j in neighbours: j not in holders and parent(j) = nil} }
  }
  on meet j { if father != none { send Information(self) to j } }
  on request { seekUnlessOrphan }
  on Request(j) {
    let wasOrphan = father = none
    route(j)
    if wasOrphan { seekUnlessOrphan }
  }
  on Try(j, fallback) {
    if hasToken and thinking { grant(j); father := j }
    else { send Request(j) to fallback }
  }
  on Information(j) {
    if father = none { father := j; send Information(j) to neighbours - {j}; seekUnlessOrphan }
    else { remember(j) }
  }
  on Reject(j) { remove j from spares }

  relation waits {
    for i in sites {
      if i.thinking and i.father in sites { i -> i.father }
      if i.next != nil { i.next -> i }
    }
    for Request(i) to j in flight { i -> j }
    for Try(i, _) to j in flight { i -> j }
  }
}
`;
