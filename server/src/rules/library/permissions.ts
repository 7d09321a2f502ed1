// Algorithms in which a site collects permissions.
export const RICART_AGRAWALA = `# Ricart and Agrawala 1981. No token. Comparing sites with < turns symmetry off.
algorithm ricart-agrawala {
  var highest: counter = 0
  var mine: counter = 0
  var awaited: set of site = {}
  var deferred: set of site = {}
  message Request(n: counter)
  message Reply

  on request {
    highest := highest + 1; mine := highest; awaited := others
    send Request(mine) to others
  }
  on Request(n) from j {
    highest := max(highest, n)
    if not thinking and (mine, self) < (n, j) { add j to deferred }
    else { send Reply to j }
  }
  on Reply from j { remove j from awaited }
  enter when awaited = {}
  on release { send Reply to deferred; reset deferred; reset mine }
}
`;

export const LAMPORT = `# Lamport 1978. Needs FIFO channels.
algorithm lamport {
  var clock: counter = 0
  var asks: map of counter = 0         # 0: no request
  var heard: map of counter = 0
  message Request(t: counter)
  message Ack(t: counter)
  message Release(t: counter)

  procedure hear(j: site, t: counter) { clock := max(clock, t) + 1; heard[j] := max(heard[j], t) }
  on request { clock := clock + 1; asks[self] := clock; send Request(clock) to others }
  on Request(t) from j { hear(j, t); asks[j] := t; send Ack(clock) to j }
  on Ack(t) from j { hear(j, t) }
  on Release(t) from j { hear(j, t); asks[j] := 0 }
  enter when all j in others: (asks[self], self) < (heard[j], j) and (asks[j] = 0 or (asks[self], self) < (asks[j], j))
  on release { clock := clock + 1; asks[self] := 0; send Release(clock) to others }
}
`;

export const COORDINATOR = `# One site, the holder, lets the others in by turns. Its own requests go through a channel like theirs.
algorithm coordinator {
  var waiting: queue of site = []      # at the coordinator; the site at its head has been let in
  message Request
  message Grant
  message Release

  on request { send Request to holder }
  on Request from j {
    if waiting = [] { send Grant to j }
    append j to waiting
  }
  on Grant { enter }
  on release { send Release to holder }
  on Release {
    waiting := tail(waiting)
    if waiting != [] { send Grant to head(waiting) }
  }
}
`;

export const MAEKAWA_BASIC = `# Maekawa 1985, without its repair: sites that each hold some of the votes can wait for each other for ever.
# The sites stand in a square grid, and a site's quorum is its row and its column. Any two quorums meet.
algorithm maekawa-basic {
  const columns: counter = count j in sites: index(j) * index(j) < size(sites)
  const quorum: set of site =
    {j in sites: index(j) / columns = index(self) / columns or index(j) mod columns = index(self) mod columns}
  var votes: set of site = {}
  var votedFor: site? = nil
  var waiting: queue of site = []
  message Request
  message Locked
  message Release

  procedure vote(j: site) { votedFor := j; send Locked to j }
  on request { send Request to quorum }
  on Request from j {
    if votedFor = nil { vote(j) }
    else { append j to waiting }
  }
  on Locked from j { add j to votes }
  enter when votes = quorum
  on release { reset votes; send Release to quorum }
  on Release {
    votedFor := nil
    if waiting != [] { vote(head(waiting)); waiting := tail(waiting) }
  }
}
`;

export const MAEKAWA = `# Maekawa 1985, with Sanders's correction of 1987. Needs FIFO channels. 'maekawa-basic' shows the deadlock that it repairs.
# Requests are ranked by (number, site). A voter that hears of a better request asks for its vote back,
# and gets it from a site that knows it cannot win yet.
algorithm maekawa {
  const columns: counter = count j in sites: index(j) * index(j) < size(sites)
  const quorum: set of site =
    {j in sites: index(j) / columns = index(self) / columns or index(j) mod columns = index(self) mod columns}
  var highest: counter = 0
  # As a requester:
  var votes: set of site = {}
  var refused: set of site = {}        # the voters that prefer another request
  var inquirers: set of site = {}
  # As a voter:
  var votedFor: site? = nil
  var asks: map of counter = 0         # 0: no request
  var waiting: set of site = {}
  var challenger: site? = nil          # the waiting site for whose sake the vote has been asked back
  message Request(n: counter)
  message Locked
  message Failed
  message Inquire
  message Relinquish
  message Release

  procedure voteForBest {
    votedFor := nil; challenger := nil
    for j in waiting {
      if all k in waiting: (asks[j], j) <= (asks[k], k) { votedFor := j }
    }
    if votedFor != nil { remove votedFor from waiting; send Locked to votedFor }
  }
  procedure giveWay {
    if refused != {} {
      send Relinquish to inquirers
      votes := votes - inquirers; refused := refused + inquirers; reset inquirers
    }
  }

  on request { highest := highest + 1; send Request(highest) to quorum }
  on Request(n) from j {
    highest := max(highest, n); asks[j] := n; add j to waiting
    if votedFor = nil { voteForBest }
    else if some k in waiting + {votedFor}: (asks[k], k) < (n, j) { send Failed to j }
    else {
      if challenger = nil { send Inquire to votedFor }
      else { send Failed to challenger }
      challenger := j
    }
  }
  on Locked from j { add j to votes; remove j from refused }
  on Failed from j { add j to refused; giveWay }
  on Inquire from j { if hungry and j in votes { add j to inquirers; giveWay } }
  on Relinquish from j { add j to waiting; voteForBest }
  enter when votes = quorum
  on release { reset votes; reset inquirers; send Release to quorum }
  on Release from j { asks[j] := 0; voteForBest }
}
`;
