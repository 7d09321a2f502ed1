/* Classic Naimi-Trehel on FIFO channels, with the states and transitions of `tokenloop check --no-reduction`.
   It is written for Spin's speed: one process, one d_step a transition, and a small state vector. */
#define N 5
#define REQUESTS 2
#define NIL N
#define THINKING 0
#define HUNGRY 1
#define EATING 2

/* A channel is a number in base 8 whose lowest digit is its oldest message: j + 1 for Request(j), or TOKEN. */
#define TOKEN 7
#define LINK(from, to) link[(from) * N + (to)]

typedef Site {
  unsigned father : 3;
  unsigned next : 3;
  unsigned hasToken : 1;
  unsigned status : 2;
  unsigned used : 3
};
Site site[N];
short link[N * N];

/* These follow from the rest, so they add no state. */
byte hungry, eating, inFlight;
byte tokens = 1;

hidden int message, place;

inline send(from, to, content) {
  place = 0;
  do
  :: (LINK(from, to) >> place) != 0 -> place = place + 3
  :: else -> break
  od;
  LINK(from, to) = LINK(from, to) | ((content) << place);
  inFlight++
}

inline verify() {
  assert(eating <= 1 && tokens == 1 && !(hungry > 0 && eating == 0 && inFlight == 0))
}

inline request(i) {
  site[i].used++;
  if
  :: site[i].father == NIL -> site[i].status = EATING; eating++
  :: else -> site[i].status = HUNGRY; hungry++; send(i, site[i].father, i + 1); site[i].father = NIL
  fi;
  verify()
}

inline release(i) {
  site[i].status = THINKING;
  eating--;
  if
  :: site[i].next != NIL ->
     send(i, site[i].next, TOKEN); tokens = tokens + 1 - site[i].hasToken; site[i].hasToken = 0; site[i].next = NIL
  :: else
  fi;
  verify()
}

inline deliver(sender, i) {
  message = LINK(sender, i) & 7;
  LINK(sender, i) = LINK(sender, i) >> 3;
  inFlight--;
  if
  :: message == TOKEN ->
     tokens = tokens - site[i].hasToken;
     site[i].hasToken = 1;
     if
     :: site[i].status == HUNGRY -> site[i].status = EATING; hungry--; eating++
     :: else
     fi
  :: else ->
     if
     :: site[i].father != NIL -> send(i, site[i].father, message)
     :: site[i].father == NIL && site[i].status != THINKING -> site[i].next = message - 1
     :: else -> tokens = tokens + 1 - site[i].hasToken; site[i].hasToken = 0; send(i, message - 1, TOKEN)
     fi;
     site[i].father = message - 1
  fi;
  verify()
}

#define DELIVER(from, i) :: d_step { LINK(from, i) != 0 -> deliver(from, i) }
#define SITE(i, a, b, c, d) \
  :: d_step { site[i].status == THINKING && site[i].used < REQUESTS -> request(i) } \
  :: d_step { site[i].status == EATING -> release(i) } \
  DELIVER(a, i) DELIVER(b, i) DELIVER(c, i) DELIVER(d, i)

/* The set-up is one more state than the system has. */
active proctype system() {
  d_step {
    for (place : 0 .. N - 1) { site[place].next = NIL };
    site[0].father = NIL;
    site[0].hasToken = 1
  };
end:
  do
  SITE(0, 1, 2, 3, 4)
  SITE(1, 0, 2, 3, 4)
  SITE(2, 0, 1, 3, 4)
  SITE(3, 0, 1, 2, 4)
  SITE(4, 0, 1, 2, 3)
  od
}
