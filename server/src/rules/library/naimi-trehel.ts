export const NAIMI_TREHEL = `# Naimi and Trehel 1987. A request climbs the tree of fathers, and turns each site that it passes towards the requester.
algorithm naimi-trehel {
  var father: site? = if self = holder then nil else if parent(self) != nil then parent(self) else holder
  var next: site? = nil
  var hasToken: bool = self = holder
  message Request(j: site)
  message Token
  token held when hasToken, carried by Token

  on request {
    if father = nil { enter }
    else { send Request(self) to father; father := nil }
  }
  on Request(j) {
    if father != nil { send Request(j) to father }
    else if not thinking { next := j }
    else { hasToken := false; send Token to j }
    father := j
  }
  on Token { hasToken := true; if hungry { enter } }
  on release {
    if next != nil { send Token to next; hasToken := false; next := nil }
  }

  # The rest serves the proof of progress. i -> j says that i waits for j.
  relation waits {
    for i in sites {
      if i.thinking and i.father != nil { i -> i.father }
      if i.next != nil { i.next -> i }
    }
    for Request(i) to j in flight { i -> j }
  }

  # The sites that have handled this site's request. A second visit is noted by adding the requester itself.
  ghost var visited: set of site = {}
  # Those of them that were thinking at the time.
  ghost var turned: set of site = {}
  ghost on Request(j) {
    add (if self in j.visited then j else self) to j.visited
    if thinking { add self to j.turned }
  }
  ghost on release { reset visited; reset turned }

  invariant acyclic "No site waits for itself: → has no cycle.":
    acyclic(waits)
    else "These sites wait in a circle"
  invariant root-has-token (A4) "A site that waits for nobody holds the token, or is about to receive it.":
    all i in sites: waits(i) != {} or i.hasToken or some Token to j in flight: j = i
    else "{i} waits for nobody, yet it has no token and none is on its way."
  invariant no-revisit (A7) "A request reaches no site twice, and never returns to its requester.":
    all i in sites: i not in i.visited
    else "The request of {i} has come back to it, or has reached a site a second time."
  invariant visited-lead-back (A8) "From each site that forwarded or granted a request while thinking, → leads to the requester.":
    all i in sites: all j in i.turned: reaches(waits, j, i)
    else "{j} handled the request of {i} while thinking, but → does not lead from {j} to {i}."

  # A scenario turns one of these faults on with 'mutate NAME'.
  mutation forget-next {
    on Request(j) {
      if father != nil { send Request(j) to father }
      else if thinking { hasToken := false; send Token to j }
      father := j
    }
  }
  mutation no-reversal {
    on Request(j) {
      if father != nil { send Request(j) to father }
      else if not thinking { next := j; father := j }
      else { hasToken := false; send Token to j; father := j }
    }
  }
  mutation keep-father {
    on request {
      if father = nil { enter }
      else { send Request(self) to father }
    }
  }
  mutation keep-next {
    on release {
      if next != nil { send Token to next; hasToken := false }
    }
  }
  mutation grant-while-busy {
    on Request(j) {
      if father != nil { send Request(j) to father }
      else { hasToken := false; send Token to j }
      father := j
    }
  }
  mutation drop-token {
    on release {
      if next != nil { hasToken := false; next := nil }
    }
  }
}
`;

export const NAIMI_TREHEL_RECOVERING = `# Ours, and no published algorithm: on each crash, freeze, count the token, and rebuild a star. Safe only with a perfect detector.
# Messages carry the sender's view of who is down; later views wait, and earlier ones are dropped.
algorithm naimi-trehel-recovering {
  var father: site? = if self = holder then nil else holder
  var next: site? = nil
  var hasToken: bool = self = holder
  var down: set of site = {}
  var frozen: bool = false
  var silent: set of site = {}
  var owner: site? = nil
  message Request(view: set of site, j: site)
  message Token(view: set of site)
  message Report(view: set of site, has: bool)
  message Restart(view: set of site, root: site)

  procedure ask {
    if father = nil { enter } else { send Request(down, self) to father; father := nil }
  }
  on request { if not frozen { ask } }
  on Request(view, j) when view subset down and (view != down or not frozen) {
    if view = down {
      if father != nil { send Request(down, j) to father }
      else if not thinking { next := j }
      else { hasToken := false; send Token(down) to j }
      father := j
    }
  }
  on Token(view) { if view = down { hasToken := true; enter } }
  on release {
    if next != nil { send Token(down) to next; hasToken := false; next := nil }
  }
  on suspect j {
    add j to down; frozen := true; father := nil; next := nil
    silent := sites - down; owner := nil
    send Report(down, hasToken) to min(sites - down)
  }
  on Report(view, has) from j when view subset down {
    if view = down {
      remove j from silent
      if has { owner := j }
      if silent = {} { send Restart(down, if owner = nil then self else owner) to sites - down }
    }
  }
  on Restart(view, root) {
    if view = down {
      frozen := false; reset silent; reset owner
      if root = self { hasToken := true } else { father := root }
      if hungry { ask }
    }
  }
}
`;
