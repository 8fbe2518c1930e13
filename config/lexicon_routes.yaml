# The wording of route questions. The rules in maps/grammar/ name a class as $name.
classes:
  be: is, are, lie, lies
  can: do, does, can, could, should, shall, would, will, may, might, must
  who: i, we, you, one, it, the robot, someone, somebody, a person, people, they
  must: have to, need to, got to, has to, needs to
  go: >-
    get, go, travel, walk, drive, move, navigate, come, head, ride, proceed, get back, go back, return, get over,
    find my way, find the way, make my way, make it, getting, going, travelling, traveling, walking, driving
  reach: reach, arrive at, find, access, enter, reaching
  to: to, into, towards, toward, over to, back to, and, until
  from: from, starting from, starting at, starting in, out of, leaving from, if i am in, if i am at, when i am in
  route: route, path, way, itinerary, journey, trip, connection, directions, course
  routes: routes, paths, ways, itineraries, journeys, possible routes, possible paths, possible ways, simple paths
  shortest: shortest, quickest, fastest, best, most direct, easiest, optimal, good, short, shortest possible
  distinct: distinct, different, separate, unique, alternative, other
  give: >-
    what is, what are, which is, find, find me, plan, give, give me, show, get me, list, name, compute, calculate,
    describe, suggest, work out, i need, i want
  guide: take me, guide me, lead me, bring me, get me, direct me, route me, navigate, i need to get, i want to go,
    i want to get, i need to go, how to get, how to go, which way, which way is it
  pass: >-
    pass, pass through, pass by, go through, go via, go past, go by, cross, traverse, visit, enter, use, take,
    run through, walk through, drive through, travel through, stop at, call at, serve, go into, cover, include,
    contain, have, connect, passes, passes through, goes through, runs through, stops at, calls at, serves, go to,
    goes to
  passing: >-
    passing, passing through, passing by, going through, going via, going past, going by, going into, going in,
    going near, crossing, traversing, visiting, entering, using, taking, walking through, driving through,
    travelling through, traveling through, stopping at, stopping in, touching, having to pass, having to go through,
    having to pass through
  avoiding: >-
    avoiding, without, while avoiding, but avoiding, and avoiding, that avoids, which avoids, that avoid, and avoid,
    but avoid, if i avoid, if we avoid, avoid, bypassing, skipping, excluding, staying out of, keeping out of,
    staying away from, keeping away from, steering clear of, going around, not, but not, never, not via, not through,
    but not via, but not through, except through, other than through, except via, other than via
  without: without, not, but not, never, while not, without ever, and not
  that_not: that does not, which does not, that do not, if i do not, if i cannot, if i can t, but do not, so i do not
  via: via, through, by way of, past, stopping by, that goes via, and via, calling at
  shut: closed, blocked, locked, shut, off limits, out of service, out of order, unavailable, closed off, impassable
  hops: stops, stop, hops, hop, steps, step, stations, station, rooms, room, moves, links, edges, connections, legs
  or_less: or closer, or less, or fewer, at most, or nearer
  at_most: at most, no more than, up to, not more than, within
  away: from, of, away from, to
  adjacent: >-
    adjacent, directly connected, connected directly, directly linked, neighbours, neighbors, neighbouring,
    neighboring, next to each other, adjacent to each other, one stop apart, next door, adjoining
  adjacent_to: >-
    adjacent to, next to, directly connected to, connected directly to, directly connected with, directly linked to,
    connected to, connected with, linked to, a neighbour of, a neighbor of, neighbours of, neighbors of, next door to,
    right next to, beside, adjoining, bordering, neighbouring, neighboring, directly reachable from
  adjoins: >-
    adjoin, adjoins, border, borders, neighbour, neighbours, neighbor, neighbors, connect to, connects to,
    connect with, connect directly to, lead to, leads to, lead into, leads into, open onto, opens onto, lead out of
  no_change: without changing, without changing lines, without changing trains, without a change, on one line
  neighbours: >-
    neighbours, neighbors, neighbour, neighbor, connections, direct connections, adjacent stations,
    neighbouring stations, neighboring stations
  cycle: cycle, loop, circuit, ring, cycles, loops, circular route, round trip, closed loop
  nearest: nearest, closest, next
  with: with, that has, which has, that have, which have, having, offering, that is, which is, that are, which are
  lacking: without, with no, that has no, that have no, lacking, that is not, that are not
  kinds: styles, style, kinds, kind, types, type, sorts, sort, levels, level, genres, genre, values
  on_map: on the map, in the map, on this map, in this map, in the network, in total, altogether, in the diagram, in all
  called: called, named, by the name of, with the name, labelled, labeled
  here: here, where i am, where we are, where you are, me, us, my position, my location, my current location, this room
  filler: quickly, still, actually, currently, now, ever, even, just, really, then

# Other words for an attribute's key.
keys:
  architecture: architectural, architectural style, building style, architecture style
  cleanliness: clean, dirty
  size: big, large, small

# Values, and (with two words) features that a place has or lacks, each with other words for it. A world's own use of a word goes first.
qualities:
  clean: spotless
  dirty: filthy
  new: brand new
  large: big
  small: little
  disabled access: accessible, wheelchair access, wheelchair accessible, step free, step free access
  rail connections: rail connection, rail, train connections, a rail connection
